package lexent.uima;

import static org.apache.uima.fit.factory.AnalysisEngineFactory.createEngineDescription;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import lexent.uima.type.Claim;
import lexent.uima.type.Substitution;
import lexent.uima.type.Target;
import org.apache.uima.fit.factory.JCasFactory;
import org.apache.uima.fit.pipeline.SimplePipeline;
import org.junit.jupiter.api.Test;

/** The tests in {@code tests/clients} run this, with a server at $LEXENT_SERVER. */
class PipelineTest {
  @Test
  void targetsGetSubstitutesAndSentencesGetVerdicts() throws Exception {
    String text = "🙂".repeat(700) + " It rained. She has purchased a new car. The shop is open.";
    var document = JCasFactory.createText(text, "en-GB");
    int start = text.indexOf("purchased");
    new Target(document, start, start + 9).addToIndexes();
    new Target(document, text.length() - 1, text.length()).addToIndexes();
    SimplePipeline.runPipeline(
        document,
        createEngineDescription(SubstitutionAnnotator.class, SubstitutionAnnotator.PARAM_LIMIT, 3));

    var substitutions = document.select(Substitution.class).asList();
    var best = substitutions.get(0).getSubstitutes(0);
    assertEquals(3, substitutions.get(0).getSubstitutes().size());
    assertEquals("purchased bought", best.getCoveredText() + " " + best.getReplacement());
    assertEquals("purchase", substitutions.get(0).getLemma());
    assertEquals("verb", substitutions.get(0).getPartOfSpeech());
    assertTrue(substitutions.get(1).getError().contains("no word"));

    var answer = JCasFactory.createText("🙂 She bought a car. The shop is open.");
    answer.createView("source.1").setDocumentText(text.substring(1396, text.indexOf(" The shop")));
    answer.createView("source.2").setDocumentText("The shop is shut.");
    SimplePipeline.runPipeline(answer, createEngineDescription(ClaimAnnotator.class));

    var claims = answer.select(Claim.class).asList();
    assertEquals("supported", claims.get(0).getVerdict());
    assertEquals("She has purchased a new car.", claims.get(0).getSupporting(0).getCoveredText());
    assertEquals("contradicted", claims.get(1).getVerdict());
    assertEquals("source.2", claims.get(1).getContradicting(0).getView().getViewName());
  }
}
