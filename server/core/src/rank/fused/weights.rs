//! The scorer: a weighted sum of features, and a softmax over a target's candidates.

use std::collections::BTreeMap;

use ndarray::{Array1, Array2};

use super::Stage;
use crate::learn::softmax::{self, Example};

/// One weight for each feature of a stage.
#[derive(Debug, Clone, PartialEq)]
pub struct Weights {
    stage: Stage,
    values: Array1<f64>,
}

impl Weights {
    /// Takes weights by name. A feature with none counts for nothing; an unknown name is returned.
    pub fn from_named(stage: Stage, named: &BTreeMap<String, f64>) -> Result<Self, &str> {
        let names = stage.features();
        match named.keys().find(|name| !names.contains(&name.as_str())) {
            Some(unknown) => Err(unknown),
            None => Ok(Self {
                stage,
                values: names.into_iter().map(|name| named.get(name).copied().unwrap_or(0.0)).collect(),
            }),
        }
    }

    /// Weights under which all candidates are alike.
    pub fn zero(stage: Stage) -> Self {
        Self { stage, values: Array1::zeros(stage.features().len()) }
    }

    /// Each feature's name with its weight.
    pub fn named(&self) -> impl Iterator<Item = (&'static str, f64)> {
        self.stage.features().into_iter().zip(self.values.iter().copied())
    }

    pub(super) fn stage(&self) -> Stage {
        self.stage
    }

    /// These weights, but with another for one feature, if the stage has that.
    pub(super) fn with(&self, feature: &str, weight: f64) -> Self {
        Self { values: self.named().map(|(name, own)| if name == feature { weight } else { own }).collect(), ..*self }
    }

    /// The weighted sum of each candidate's features.
    pub(super) fn sums(&self, features: &Array2<f64>) -> Array1<f64> {
        features.dot(&self.values)
    }

    /// The probability of each candidate.
    pub fn shares(&self, features: &Array2<f64>) -> Array1<f64> {
        softmax::shares(&self.values, features)
    }

    /// Finds the weights whose shares are closest to the votes. The L2 `penalty` pulls them towards these.
    pub fn refit(&self, examples: &[&Example], penalty: f64) -> Self {
        Self { values: softmax::refit(&self.values, examples, penalty), ..*self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fitting_recovers_the_weights_behind_the_votes() {
        let count = Stage::First.features().len();
        let truth = Weights { stage: Stage::First, values: Array1::linspace(-1.0, 1.0, count) };
        let examples: Vec<_> = (0..400)
            .map(|seed| {
                let value = |(row, column)| ((seed * 7919 + row * 104_729 + column * 31) as f64).powf(1.3).sin();
                let features = Array2::from_shape_fn((12, count), value);
                Example { votes: truth.shares(&features), features }
            })
            .collect();

        let fitted = Weights::zero(Stage::First).refit(&examples.iter().collect::<Vec<_>>(), 0.1);
        for ((name, fitted), (_, truth)) in fitted.named().zip(truth.named()) {
            assert!((fitted - truth).abs() < 0.01, "{name}: {fitted} is not {truth}");
        }
    }
}
