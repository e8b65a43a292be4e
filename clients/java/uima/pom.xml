<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>lexent</groupId>
    <artifactId>lexent-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>lexent-uima</artifactId>
  <description>Apache UIMA annotators that ask lexent</description>

  <dependencies>
    <dependency>
      <groupId>lexent</groupId>
      <artifactId>lexent-client</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.uima</groupId>
      <artifactId>uimafit-core</artifactId>
      <version>3.6.1</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.apache.uima</groupId>
        <artifactId>jcasgen-maven-plugin</artifactId>
        <version>3.6.1</version>
        <configuration>
          <typeSystemIncludes>src/main/resources/lexent/uima/TypeSystem.xml</typeSystemIncludes>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>generate</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
