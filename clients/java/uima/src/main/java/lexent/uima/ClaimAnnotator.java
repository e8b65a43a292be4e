package lexent.uima;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import lexent.LexentException;
import lexent.uima.type.Citation;
import lexent.uima.type.Claim;
import lexent.v1.CheckRequest;
import org.apache.uima.analysis_engine.AnalysisEngineProcessException;
import org.apache.uima.cas.CASException;
import org.apache.uima.fit.descriptor.ConfigurationParameter;
import org.apache.uima.fit.descriptor.TypeCapability;
import org.apache.uima.fit.util.FSCollectionFactory;
import org.apache.uima.jcas.JCas;
import org.apache.uima.jcas.cas.FSArray;

/** Checks each sentence of the document against other views, and puts a {@link Claim} over it. */
@TypeCapability(outputs = {"lexent.uima.type.Claim", "lexent.uima.type.Citation"})
public class ClaimAnnotator extends LexentAnnotator {
  /** The sources are the view of this name, and those that go on from it with a dot. */
  public static final String PARAM_SOURCE_VIEW = "sourceView";

  @ConfigurationParameter(name = PARAM_SOURCE_VIEW, defaultValue = "source")
  private String sourceView;

  @Override
  public void process(JCas document) throws AnalysisEngineProcessException {
    var request =
        CheckRequest.newBuilder()
            .setAnswer(document.getDocumentText())
            .setLanguage(languageOf(document))
            .setMethod(method);
    try {
      document
          .getViewIterator(sourceView)
          .forEachRemaining(
              view ->
                  request
                      .addPassagesBuilder()
                      .setId(view.getViewName())
                      .setText(view.getDocumentText()));
      for (var found : client.check(request.build()).getClaimsList()) {
        var claim = new Claim(document, found.getSpan().getStart(), found.getSpan().getEnd());
        if (found.hasError()) {
          claim.setError(found.getError().getMessage());
        } else {
          claim.setVerdict(
              found.getVerdict().name().replace("VERDICT_", "").toLowerCase(Locale.ROOT));
        }
        claim.setProbability(found.getProbability());
        claim.setSupporting(cite(document, found.getSupportingList()));
        claim.setContradicting(cite(document, found.getContradictingList()));
        claim.addToIndexes();
      }
    } catch (CASException | LexentException failure) {
      throw new AnalysisEngineProcessException(failure);
    }
  }

  private static FSArray<Citation> cite(JCas document, List<lexent.v1.Citation> found)
      throws CASException {
    var citations = new ArrayList<Citation>();
    for (var own : found) {
      var citation =
          new Citation(
              document.getView(own.getPassageId()),
              own.getSpan().getStart(),
              own.getSpan().getEnd());
      citation.setProbability(own.getProbability());
      citation.addToIndexes();
      citations.add(citation);
    }
    return FSCollectionFactory.createFSArray(document, citations);
  }
}
