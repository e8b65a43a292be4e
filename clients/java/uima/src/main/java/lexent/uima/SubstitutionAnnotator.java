package lexent.uima;

import io.grpc.Status.Code;
import java.util.List;
import java.util.Locale;
import lexent.LexentException;
import lexent.Outcome;
import lexent.uima.type.Substitute;
import lexent.uima.type.Substitution;
import lexent.v1.PartOfSpeech;
import lexent.v1.Span;
import lexent.v1.SubstituteRequest;
import lexent.v1.SubstituteResponse;
import org.apache.uima.analysis_engine.AnalysisEngineProcessException;
import org.apache.uima.cas.text.AnnotationFS;
import org.apache.uima.fit.descriptor.ConfigurationParameter;
import org.apache.uima.fit.descriptor.TypeCapability;
import org.apache.uima.fit.util.CasUtil;
import org.apache.uima.fit.util.FSCollectionFactory;
import org.apache.uima.jcas.JCas;

/** Puts a {@link Substitution} over each target. One that is no word gets an {@code error}. */
@TypeCapability(outputs = "lexent.uima.type.Substitution")
public class SubstitutionAnnotator extends LexentAnnotator {
  /** The type of the annotations to find substitutes for, such as a tagger's nouns. */
  public static final String PARAM_TARGET_TYPE = "targetType";

  /** The most substitutes of each. */
  public static final String PARAM_LIMIT = "limit";

  /** The server reads less than this on each side of a target, so no more is sent. */
  private static final int REACH = 1000;

  @ConfigurationParameter(name = PARAM_TARGET_TYPE, defaultValue = "lexent.uima.type.Target")
  private String targetType;

  @ConfigurationParameter(name = PARAM_LIMIT, defaultValue = "10")
  private int limit;

  @Override
  public void process(JCas document) throws AnalysisEngineProcessException {
    var type = CasUtil.getAnnotationType(document.getCas(), targetType);
    var targets = List.copyOf(CasUtil.select(document.getCas(), type));
    var pending = targets.iterator();
    try (var outcomes =
        client.substituteAll(targets.stream().map(target -> request(document, target))::iterator)) {
      outcomes.forEachOrdered(outcome -> annotate(document, pending.next(), outcome));
    } catch (LexentException failure) {
      throw new AnalysisEngineProcessException(failure);
    }
  }

  private static int origin(AnnotationFS target) {
    return Math.max(target.getBegin() - REACH, 0);
  }

  private SubstituteRequest request(JCas document, AnnotationFS target) {
    String text = document.getDocumentText();
    int origin = origin(target);
    return SubstituteRequest.newBuilder()
        .setText(text.substring(origin, Math.min(target.getEnd() + REACH, text.length())))
        .setTarget(
            Span.newBuilder().setStart(target.getBegin() - origin).setEnd(target.getEnd() - origin))
        .setLanguage(languageOf(document))
        .setMethod(method)
        .setLimit(limit)
        .build();
  }

  private static void annotate(
      JCas document, AnnotationFS target, Outcome<SubstituteResponse> outcome) {
    var substitution = new Substitution(document, target.getBegin(), target.getEnd());
    List<lexent.v1.Substitute> found = List.of();
    if (outcome.error() != null && outcome.error().code() == Code.INVALID_ARGUMENT) {
      substitution.setError(outcome.error().getMessage());
    } else {
      var response = outcome.orElseThrow();
      found = response.getSubstitutesList();
      substitution.setLemma(response.getLemma());
      substitution.setPartOfSpeech(name(response.getPartOfSpeech()));
    }
    var substitutes = found.stream().map(own -> convert(document, own, origin(target))).toList();
    substitution.setSubstitutes(FSCollectionFactory.createFSArray(document, substitutes));
    substitution.addToIndexes();
  }

  private static String name(PartOfSpeech part) {
    return part == PartOfSpeech.PART_OF_SPEECH_UNSPECIFIED
        ? null
        : part.name().replace("PART_OF_SPEECH_", "").toLowerCase(Locale.ROOT);
  }

  private static Substitute convert(JCas document, lexent.v1.Substitute found, int origin) {
    var edit = found.getEdit();
    var substitute = new Substitute(document, origin + edit.getStart(), origin + edit.getEnd());
    substitute.setLemma(found.getLemma());
    substitute.setText(found.getText());
    substitute.setReplacement(edit.getReplacement());
    substitute.setScore(found.getScore());
    return substitute;
  }
}
