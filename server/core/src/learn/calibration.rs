//! Logistic regression from named features to the probability of entailment.

use indexmap::IndexMap;
use ndarray::{Array1, Array2, array};
use serde::{Deserialize, Serialize};

use super::Example;
use crate::Feature;
use crate::learn::softmax;

/// The feature that holds the pair model's log-odds of entailment.
pub(crate) const MODEL: &str = "model";

/// The L2 penalty on moving a weight from its present value. It was chosen by cross-validation.
const PENALTY: f64 = 20.0;

/// The bias is the weight of a constant feature. A large constant leaves it free to follow a user's share of positives.
const BIAS_FEATURE: f64 = 3.0;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Calibration {
    bias: f64,
    terms: IndexMap<String, Term>,
}

/// The weight of a feature, which applies to the feature's distance from its mean in training, its centre. So a
/// feature that a language cannot measure counts as average.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Term {
    centre: f64,
    weight: f64,
}

impl Default for Calibration {
    fn default() -> Self {
        Self { bias: 0.0, terms: [(MODEL.to_owned(), Term { centre: 0.0, weight: 1.0 })].into() }
    }
}

impl Calibration {
    pub fn log_odds(&self, features: &[Feature]) -> f64 {
        self.bias + features.iter().map(|feature| self.contribution(feature)).sum::<f64>()
    }

    /// Sets each feature's contribution to the log-odds.
    pub fn attribute(&self, features: &mut [Feature]) {
        features.iter_mut().for_each(|feature| feature.contribution = Some(self.contribution(feature)));
    }

    pub fn is_sound(&self) -> bool {
        self.terms
            .values()
            .flat_map(|term| [term.centre, term.weight])
            .chain([self.bias])
            .all(|number| number.abs() < 1e6)
    }

    /// Fits the weights to examples, starting from the present ones. All examples must have the same features.
    pub fn refit(&self, examples: &[Example]) -> Self {
        let mut terms = self.terms.clone();
        for (column, feature) in examples.iter().take(1).flat_map(|example| example.0).enumerate() {
            let centre =
                rounded(examples.iter().map(|example| example.0[column].value).sum::<f64>() / examples.len() as f64);
            terms.entry(feature.name.to_owned()).or_insert(Term { centre, weight: 0.0 });
        }
        // Logistic regression is softmax regression with two choices, of which the second has no features.
        let choice = |&(features, entailed): &Example| {
            let mut rows = Array2::zeros((2, terms.len() + 1));
            rows[(0, terms.len())] = BIAS_FEATURE;
            for feature in features {
                let (column, _, term) = terms.get_full(feature.name).expect("every feature has a term");
                rows[(0, column)] = feature.value - term.centre;
            }
            softmax::Example { features: rows, votes: array![f64::from(entailed), f64::from(!entailed)] }
        };
        let choices: Vec<_> = examples.iter().map(choice).collect();
        let start = Array1::from_iter(terms.values().map(|term| term.weight).chain([self.bias / BIAS_FEATURE]));
        let fitted = softmax::refit(&start, &Vec::from_iter(&choices), PENALTY);
        terms.values_mut().zip(&fitted).for_each(|(term, &weight)| term.weight = rounded(weight));
        Self { bias: rounded(fitted[terms.len()] * BIAS_FEATURE), terms }
    }

    /// This with all log-odds multiplied by `factor`.
    pub fn scaled(&self, factor: f64) -> Self {
        let terms = self
            .terms
            .iter()
            .map(|(name, term)| (name.clone(), Term { weight: rounded(term.weight * factor), ..*term }));
        Self { bias: rounded(self.bias * factor), terms: terms.collect() }
    }

    fn contribution(&self, feature: &Feature) -> f64 {
        self.terms.get(feature.name).map_or(0.0, |term| term.weight * (feature.value - term.centre))
    }
}

fn rounded(number: f64) -> f64 {
    (number * 1e4).round() / 1e4
}
