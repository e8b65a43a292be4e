//! The `svm` and `kstar` methods: the two learners of Ferrández, Toral and Muñoz (2009), over their
//! features. They tell entailment from its absence, and never find a contradiction.

use ndarray::{Array2, aview1};
use serde::{Deserialize, Serialize};

use super::features::{self, FeatureSet};
use super::{Example, Judgement, Method, ReadingLimits};
use crate::capability::{Capability, Probabilities};
use crate::learn::kstar::KStar;
use crate::learn::svm::Svm;
use crate::tag::{RuleTagger, Tagger};
use crate::text::Document;
use crate::{Feature, Profile, Resources, Result};

/// The longest text that is measured whole. Nearly all texts that the built-in models were trained on are shorter.
const MAX_WHOLE_BYTES: usize = 800;

/// The reason that the paper's methods give for every answer.
const BLIND_TO_NEGATION: &str = "This method compares content words alone, as the paper does, and cannot see negation.";

/// A way to learn from labelled pairs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Learner {
    /// A linear support vector machine.
    Svm,
    /// Cleary and Trigg's instance-based K*.
    KStar,
}

impl Learner {
    /// The name of its method, and the resources that it reads with a set of features.
    pub fn profile(self, set: FeatureSet) -> Profile {
        let name = if self == Self::Svm { "svm" } else { "kstar" };
        Profile { name, needs: set.needs(), uses: &[Capability::Analyzer, Capability::Lexicon] }
    }
}

/// A trained learner.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Classifier {
    /// The features that it reads.
    pub feature_set: FeatureSet,
    /// The names of those features when it was trained.
    features: Vec<String>,
    parameters: Parameters,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Parameters {
    Svm(Svm),
    KStar(KStar),
}

impl Classifier {
    /// Trains on examples of both classes.
    pub fn fit(learner: Learner, feature_set: FeatureSet, examples: &[Example]) -> Self {
        let features: Vec<_> = feature_set.names().into_iter().map(str::to_owned).collect();
        let values =
            Array2::from_shape_fn((examples.len(), features.len()), |(row, column)| examples[row].0[column].value);
        let labels: Vec<_> = examples.iter().map(|example| example.1).collect();
        let parameters = match learner {
            Learner::Svm => Parameters::Svm(Svm::fit(&values, &labels)),
            Learner::KStar => Parameters::KStar(KStar::fit(&values, labels)),
        };
        Self { feature_set, features, parameters }
    }

    /// One that finds every pair as likely entailed as not. It serves to measure the pairs that train another.
    pub fn untrained(learner: Learner, feature_set: FeatureSet) -> Self {
        let features = Vec::from_iter(feature_set.names().into_iter().map(|name| Feature::new(name, 0.0)));
        Self::fit(learner, feature_set, &[(&features, false), (&features, true)])
    }

    /// The learner that fitted it.
    pub fn learner(&self) -> Learner {
        match self.parameters {
            Parameters::Svm(_) => Learner::Svm,
            Parameters::KStar(_) => Learner::KStar,
        }
    }

    /// Whether one that was read from a file fits the features of this release.
    pub fn is_sound(&self) -> bool {
        self.features == self.feature_set.names()
            && match &self.parameters {
                Parameters::Svm(svm) => svm.is_sound(self.features.len()),
                Parameters::KStar(kstar) => kstar.is_sound(self.features.len()),
            }
    }

    /// The probability of entailment.
    pub fn probability(&self, features: &[Feature]) -> f64 {
        let values = &Vec::from_iter(features.iter().map(|feature| feature.value));
        match &self.parameters {
            Parameters::Svm(svm) => svm.probability(aview1(values)),
            Parameters::KStar(kstar) => kstar.probability(values),
        }
    }
}

impl Method for Classifier {
    fn profile(&self) -> Profile {
        self.learner().profile(self.feature_set)
    }

    /// Reads one passage, since a long text inflates word overlap.
    fn reading_limits(&self) -> ReadingLimits {
        ReadingLimits { whole_bytes: MAX_WHOLE_BYTES, passages: 1, narrows: false }
    }

    fn sees_negation(&self) -> bool {
        false
    }

    fn judge(
        &self,
        resources: &Resources,
        passages: &[&Document],
        hypothesis: &Document,
        _: bool,
    ) -> Result<Vec<Judgement>> {
        let hypothesis = RuleTagger::Prose.tag_all(resources, hypothesis)?;
        let judge = |passage: &&Document| {
            let text = RuleTagger::Prose.tag_all(resources, passage)?;
            let features = features::measure(resources, self.feature_set, &text, &hypothesis)?;
            let entailment = self.probability(&features);
            let probabilities = Probabilities { entailment, neutral: 1.0 - entailment, contradiction: 0.0 };
            Ok(Judgement {
                features,
                reason: BLIND_TO_NEGATION.into(),
                ..Judgement::new(probabilities.label(), probabilities)
            })
        };
        passages.iter().map(judge).collect()
    }
}
