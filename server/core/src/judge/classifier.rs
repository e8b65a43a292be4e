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

/// One passage is read, since a long text inflates word overlap.
const READING_LIMITS: ReadingLimits = ReadingLimits { whole_bytes: MAX_WHOLE_BYTES, passages: 1, narrows: false };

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

/// A learner with the features that it is to read. As a [`Method`], it measures those and leaves every pair neutral.
#[derive(Debug, Clone, Copy)]
pub struct ClassifierTrainer {
    /// The way to learn.
    pub learner: Learner,
    /// The features to learn from.
    pub feature_set: FeatureSet,
}

impl ClassifierTrainer {
    /// Trains on examples of both classes.
    pub fn fit(self, examples: &[Example]) -> Classifier {
        let features: Vec<_> = self.feature_set.names().into_iter().map(str::to_owned).collect();
        let values =
            Array2::from_shape_fn((examples.len(), features.len()), |(row, column)| examples[row].0[column].value);
        let labels: Vec<_> = examples.iter().map(|example| example.1).collect();
        let parameters = match self.learner {
            Learner::Svm => Parameters::Svm(Svm::fit(&values, &labels)),
            Learner::KStar => Parameters::KStar(KStar::fit(&values, labels)),
        };
        Classifier { feature_set: self.feature_set, features, parameters }
    }
}

impl Method for ClassifierTrainer {
    fn profile(&self) -> Profile {
        self.learner.profile(self.feature_set)
    }

    fn reading_limits(&self) -> ReadingLimits {
        READING_LIMITS
    }

    fn judge(
        &self,
        resources: &Resources,
        passages: &[&Document],
        hypothesis: &Document,
        _: bool,
    ) -> Result<Vec<Judgement>> {
        let measured = measure(resources, self.feature_set, passages, hypothesis)?;
        Ok(measured.into_iter().map(|features| judgement(features, 0.0)).collect())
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

    fn reading_limits(&self) -> ReadingLimits {
        READING_LIMITS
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
        let judge = |features: Vec<Feature>| {
            let entailment = self.probability(&features);
            judgement(features, entailment)
        };
        Ok(measure(resources, self.feature_set, passages, hypothesis)?.into_iter().map(judge).collect())
    }
}

/// The features of each passage with the hypothesis.
fn measure(
    resources: &Resources,
    set: FeatureSet,
    passages: &[&Document],
    hypothesis: &Document,
) -> Result<Vec<Vec<Feature>>> {
    let hypothesis = RuleTagger::Prose.tag_all(resources, hypothesis)?;
    let measure = |passage: &&Document| {
        features::measure(resources, set, &RuleTagger::Prose.tag_all(resources, passage)?, &hypothesis)
    };
    passages.iter().map(measure).collect()
}

fn judgement(features: Vec<Feature>, entailment: f64) -> Judgement {
    let probabilities = Probabilities { entailment, neutral: 1.0 - entailment, contradiction: 0.0 };
    Judgement { features, reason: BLIND_TO_NEGATION.into(), ..Judgement::new(probabilities.label(), probabilities) }
}
