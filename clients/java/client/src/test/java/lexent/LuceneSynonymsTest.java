package lexent;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.custom.CustomAnalyzer;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.util.QueryBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Loads the rules of {@code lexent synonyms} as Solr and Elasticsearch do, and searches with them.
 */
class LuceneSynonymsTest {
  private static final List<String> CORPUS =
      List.of(
          "The automobile needs new tyres and a new engine.",
          "She parked her car in the garage.",
          "The poodle barked at the postman.",
          "A dog needs a walk every day.",
          "The physician examined the patient.",
          "The doctor prescribed rest, => fluids # and a\\b.");

  @TempDir private Path folder;

  private Analyzer analyzer(boolean hasRules) throws IOException {
    var builder =
        CustomAnalyzer.builder(folder).withTokenizer("standard").addTokenFilter("lowercase");
    if (hasRules) {
      builder.addTokenFilter("synonymGraph", "synonyms", "rules.txt", "format", "solr");
    }
    return builder.build();
  }

  private List<Integer> search(String words, boolean hasRules) throws IOException {
    var index = new ByteBuffersDirectory();
    try (var writer = new IndexWriter(index, new IndexWriterConfig(analyzer(false)))) {
      for (String text : CORPUS) {
        writer.addDocument(List.of(new TextField("text", text, Field.Store.NO)));
      }
    }
    try (var reader = DirectoryReader.open(index)) {
      var query = new QueryBuilder(analyzer(hasRules)).createBooleanQuery("text", words);
      var found = new ArrayList<Integer>();
      for (var hit : new IndexSearcher(reader).search(query, CORPUS.size()).scoreDocs) {
        found.add(hit.doc);
      }
      return found.stream().sorted().toList();
    }
  }

  @Test
  void synonymsFindBothWaysAndHypernymsOneWay() throws Exception {
    Files.write(folder.resolve("corpus.txt"), CORPUS);
    var command =
        new ProcessBuilder(
            "lexent", "synonyms", "corpus.txt", "--hypernyms", "query", "-o", "rules.txt");
    assertEquals(
        0,
        command
            .directory(folder.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start()
            .waitFor());

    assertEquals(List.of(1), search("car", false));
    assertEquals(List.of(0, 1), search("car", true));
    assertEquals(List.of(4, 5), search("physician", true));
    assertEquals(List.of(2, 3), search("dog", true));
    assertEquals(List.of(2), search("poodle", true));
  }
}
