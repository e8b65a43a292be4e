//! The scorer: a weighted sum of features, and a softmax over a target's candidates.

use std::collections::BTreeMap;

use ndarray::{Array1, Array2, Axis};

use super::Stage;

const MAX_STEPS: usize = 100;

/// One weight for each feature of a stage.
#[derive(Debug, Clone, PartialEq)]
pub struct Weights {
    stage: Stage,
    values: Array1<f64>,
}

/// A target's candidates, with people's judgement of them.
#[derive(Debug, Clone)]
pub struct Example {
    /// A row for each candidate.
    pub features: Array2<f64>,
    /// For each candidate, its share of the votes. The rest went to words that are no candidates.
    pub votes: Array1<f64>,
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

    /// Each candidate's share of the scorer's belief.
    pub fn shares(&self, features: &Array2<f64>) -> Array1<f64> {
        let sums = features.dot(&self.values);
        let highest = sums.fold(f64::NEG_INFINITY, |a, &b| a.max(b));
        let shares = (sums - highest).exp();
        &shares / shares.sum()
    }

    /// Finds the weights whose shares are closest to the votes, by cross-entropy. Moving a weight from
    /// its value in `self` costs `stiffness` times half its square. The loss is convex, so Newton's method
    /// reaches the one minimum, whatever the order of the examples.
    pub fn refit(&self, examples: &[&Example], stiffness: f64) -> Self {
        let loss = |weights: &Self| {
            weights.cross_entropy(examples) + stiffness / 2.0 * (&weights.values - &self.values).pow2().sum()
        };
        let mut weights = self.clone();
        for _ in 0..MAX_STEPS {
            let (gradient, hessian) = weights.derivatives(examples);
            let step = solve(
                hessian + Array2::<f64>::eye(gradient.len()) * stiffness,
                gradient + (&weights.values - &self.values) * stiffness,
            );
            let before = loss(&weights);
            let mut tries =
                (0..20).map(|halvings| Self { values: &weights.values - &step / f64::from(1 << halvings), ..*self });
            match tries.find(|next| loss(next) < before - 1e-8) {
                Some(next) => weights = next,
                None => break,
            }
        }
        weights
    }

    fn cross_entropy(&self, examples: &[&Example]) -> f64 {
        let log_shares = |example: &Example| (self.shares(&example.features) + f64::MIN_POSITIVE).ln();
        examples.iter().map(|example| -example.votes.dot(&log_shares(example))).sum()
    }

    fn derivatives(&self, examples: &[&Example]) -> (Array1<f64>, Array2<f64>) {
        let mut gradient = Array1::zeros(self.values.len());
        let mut hessian = Array2::zeros((self.values.len(), self.values.len()));
        for Example { features, votes } in examples.iter().copied() {
            let shares = self.shares(features);
            let centered = features - &shares.dot(features);
            gradient -= &votes.dot(&centered);
            hessian.scaled_add(votes.sum(), &centered.t().dot(&(&centered * &shares.insert_axis(Axis(1)))));
        }
        (gradient, hessian)
    }
}

/// Solves `matrix · x = vector` by elimination. A positive definite matrix needs no pivoting.
fn solve(mut matrix: Array2<f64>, mut vector: Array1<f64>) -> Array1<f64> {
    for pivot in 0..vector.len() {
        let (pivot_row, pivot_value) = (matrix.row(pivot).to_owned(), vector[pivot]);
        for row in (0..vector.len()).filter(|&row| row != pivot) {
            let factor = matrix[(row, pivot)] / pivot_row[pivot];
            matrix.row_mut(row).scaled_add(-factor, &pivot_row);
            vector[row] -= factor * pivot_value;
        }
    }
    vector / matrix.diag()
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
