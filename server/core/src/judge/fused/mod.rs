//! The `fused` method. It corrects the pair model in downward-entailing contexts, and then calibrates it with the
//! features of the 2009 paper and of the words' alignment.

mod alignment;
mod reason;
mod reversal;

use serde::{Deserialize, Serialize};

use self::alignment::{Aligned, ContentWords};
use self::reversal::ScopeRewrite;
use super::features::{self, FeatureSet};
use super::{Example, Judgement, Method, ReadingLimits};
use crate::capability::{Capability, Probabilities};
use crate::learn::calibration::{Calibration, MODEL};
use crate::learn::softmax::{logistic, logit};
use crate::text::Document;
use crate::{Feature, Profile, Resources, Result};

/// The longest text that is read whole: about 200 words. In a longer one, the model finds more support by chance.
const MAX_WHOLE_BYTES: usize = 1_200;

/// The bound on the model's log-odds as a feature. Beyond it, they only reflect rounding.
const MAX_LOG_ODDS: f64 = 8.0;

/// The `fused` method. By default it takes the pair model's probabilities as they are.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Fused {
    calibration: Calibration,
}

impl Fused {
    /// Its name, and the resources that it reads.
    pub const PROFILE: Profile = Profile {
        name: "fused",
        needs: &[Capability::PairModel],
        uses: &[Capability::Analyzer, Capability::Lexicon, Capability::Graph],
    };

    /// Fits the calibration to examples. With few, it stays near this one.
    pub fn refit(&self, examples: &[Example]) -> Self {
        Self { calibration: self.calibration.refit(examples) }
    }

    /// With its log-odds multiplied. A factor under 1 makes it less sure, and changes no verdict.
    pub fn tempered(&self, factor: f64) -> Self {
        Self { calibration: self.calibration.scaled(factor) }
    }

    /// The probability of entailment.
    pub fn probability(&self, features: &[Feature]) -> f64 {
        logistic(self.calibration.log_odds(features))
    }

    /// Whether one that was read from a file has usable numbers.
    pub fn is_sound(&self) -> bool {
        self.calibration.is_sound()
    }
}

impl Method for Fused {
    fn profile(&self) -> Profile {
        Self::PROFILE
    }

    fn reading_limits(&self) -> ReadingLimits {
        ReadingLimits { whole_bytes: MAX_WHOLE_BYTES, passages: usize::MAX, narrows: true }
    }

    fn judge(
        &self,
        resources: &Resources,
        passages: &[&Document],
        hypothesis: &Document,
        explain: bool,
    ) -> Result<Vec<Judgement>> {
        let hypothesis = ContentWords::of(resources, hypothesis)?;
        let texts = passages.iter().map(|passage| ContentWords::of(resources, passage)).collect::<Result<Vec<_>>>()?;
        let rewrites =
            texts.iter().map(|text| ScopeRewrite::find(resources, text, &hypothesis)).collect::<Result<Vec<_>>>()?;

        // All that the model has to read goes in one call.
        let claim = hypothesis.text();
        let questions = rewrites.iter().flatten().flat_map(|rewrite| rewrite.questions(claim));
        let pairs: Vec<_> = passages.iter().map(|passage| (passage.text(), claim)).chain(questions).collect();
        let answers = resources.pair_model()?.classify(&pairs)?;
        let mut further = answers[passages.len()..].iter().copied();

        let set = if resources.graph.is_some() && resources.analyzer.is_some() {
            FeatureSet::All
        } else {
            FeatureSet::Lexical
        };
        let judge = |((text, rewrite), &direct): ((&ContentWords, &Option<ScopeRewrite>), &Probabilities)| {
            let outcome = rewrite.as_ref().map(|rewrite| rewrite.outcome(direct, &mut further));
            let read = outcome.as_ref().map_or(direct, |outcome| outcome.probabilities);
            let aligned = Aligned::new(resources, text, &hypothesis, explain)?;

            // `model_belief` lets the calibration scale positive log-odds differently from negative ones.
            let log_odds = logit(read.entailment, MAX_LOG_ODDS);
            let mut features = vec![
                Feature::new(MODEL, log_odds),
                Feature::new("model_belief", log_odds.max(0.0)),
                Feature::new("model_contradiction", read.contradiction),
            ];
            features.extend(aligned.features());
            features.extend(features::measure(resources, set, &text.tagged, &hypothesis.tagged)?);
            let probabilities = read.with_entailment(self.probability(&features));
            self.calibration.attribute(&mut features);

            let mut judgement = Judgement { features, ..Judgement::new(probabilities.verdict(), probabilities) };
            if explain {
                judgement.alignments = aligned.alignments();
                judgement.reason = reason::of(&judgement, direct, outcome.as_ref(), text.text(), hypothesis.text());
            }
            Ok(judgement)
        };
        texts.iter().zip(&rewrites).zip(&answers).map(judge).collect()
    }
}
