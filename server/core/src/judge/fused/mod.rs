//! The `fused` method: the pair model, set right where inference runs backwards, and then calibrated
//! with the features of the 2009 paper and of lexical entailment.

mod alignment;
mod reason;
mod reversal;

use serde::{Deserialize, Serialize};

use self::alignment::{Aligned, Sentence};
use self::reversal::Turn;
use super::features::{self, FeatureSet};
use super::{Appetite, Example, Judgement, Method};
use crate::capability::{Capability, Probabilities};
use crate::learn::calibration::{Calibration, MODEL};
use crate::learn::softmax::{logistic, logit};
use crate::tag::Tagger;
use crate::{Feature, Profile, Resources, Result};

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

    fn appetite(&self) -> Appetite {
        Appetite { whole_bytes: 1_200, passages: usize::MAX, narrows: true }
    }

    fn judge(
        &self,
        resources: &Resources,
        passages: &[&str],
        hypothesis: &str,
        explain: bool,
    ) -> Result<Vec<Judgement>> {
        let mut tagger = Tagger::new(resources);
        let hypothesis = Sentence::new(&mut tagger, hypothesis)?;
        let texts = passages.iter().map(|passage| Sentence::new(&mut tagger, passage)).collect::<Result<Vec<_>>>()?;
        let turns = texts.iter().map(|text| Turn::find(resources, text, &hypothesis)).collect::<Result<Vec<_>>>()?;

        // All that the model has to read goes in one call.
        let claim = hypothesis.text.trim();
        let questions = turns.iter().flatten().flat_map(|turn| turn.questions(claim));
        let pairs: Vec<_> = passages.iter().map(|&passage| (passage, claim)).chain(questions).collect();
        let answers = resources.pair_model()?.classify(&pairs)?;
        let mut further = answers[passages.len()..].iter().copied();

        let set = if resources.graph.is_some() && resources.analyzer.is_some() {
            FeatureSet::All
        } else {
            FeatureSet::Lexical
        };
        let judge = |((text, turn), &direct): ((&Sentence, &Option<Turn>), &Probabilities)| {
            let outcome = turn.as_ref().map(|turn| turn.outcome(direct, &mut further));
            let read = outcome.as_ref().map_or(direct, |outcome| outcome.probabilities);
            let aligned = Aligned::new(resources, text, &hypothesis, explain)?;

            // A model's doubt and its belief may each need a scale of their own.
            let log_odds = logit(read.entailment, 8.0);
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
                judgement.reason = reason::of(&judgement, direct, outcome.as_ref(), text.text, hypothesis.text);
            }
            Ok(judgement)
        };
        texts.iter().zip(&turns).zip(&answers).map(judge).collect()
    }
}
