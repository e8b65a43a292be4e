package lexent.uima;

import java.io.File;
import lexent.LexentClient;
import org.apache.uima.UimaContext;
import org.apache.uima.cas.CAS;
import org.apache.uima.fit.component.JCasAnnotator_ImplBase;
import org.apache.uima.fit.descriptor.ConfigurationParameter;
import org.apache.uima.jcas.JCas;
import org.apache.uima.resource.ResourceInitializationException;

/**
 * An annotator that asks a server. A key comes from $LEXENT_KEY, so that no descriptor holds one.
 */
public abstract class LexentAnnotator extends JCasAnnotator_ImplBase {
  /** HOST:PORT, or https://HOST:PORT. By default $LEXENT_SERVER, or 127.0.0.1:50051. */
  public static final String PARAM_ADDRESS = "address";

  /** A PEM file of the authority to trust. It turns TLS on. */
  public static final String PARAM_CA = "ca";

  /** One of the server's languages. By default the document's, or else the server's default. */
  public static final String PARAM_LANGUAGE = "language";

  /** One of that language's methods. */
  public static final String PARAM_METHOD = "method";

  @ConfigurationParameter(name = PARAM_ADDRESS, mandatory = false)
  private String address;

  @ConfigurationParameter(name = PARAM_CA, mandatory = false)
  private File ca;

  @ConfigurationParameter(name = PARAM_LANGUAGE, mandatory = false)
  private String language;

  @ConfigurationParameter(name = PARAM_METHOD, mandatory = false)
  String method = "";

  LexentClient client;

  @Override
  public void initialize(UimaContext context) throws ResourceInitializationException {
    super.initialize(context);
    var builder = LexentClient.builder().ca(ca == null ? null : ca.toPath());
    client = (address == null ? builder : builder.address(address)).build();
  }

  @Override
  public void destroy() {
    if (client != null) {
      client.close();
    }
  }

  String languageOf(JCas document) {
    if (language != null) {
      return language;
    }
    String own = document.getDocumentLanguage();
    return CAS.DEFAULT_LANGUAGE_NAME.equals(own) ? "" : own.split("-")[0];
  }
}
