//! Softmax regression: each choice scores a weighted sum of its features, and a softmax turns the scores into probabilities.

use ndarray::{Array1, Array2, Axis};

/// Newton's method converges in far fewer steps than this.
const MAX_STEPS: usize = 100;

/// Some choices, and how the votes were divided among them.
#[derive(Debug, Clone)]
pub struct Example {
    /// A row for each choice.
    pub features: Array2<f64>,
    /// For each choice, its share of the votes. The rest went to none of them.
    pub votes: Array1<f64>,
}

/// The probability of each choice. `features` has a row for each.
pub(crate) fn shares(weights: &Array1<f64>, features: &Array2<f64>) -> Array1<f64> {
    let sums = features.dot(weights);
    let highest = sums.fold(f64::NEG_INFINITY, |a, &b| a.max(b));
    let shares = (sums - highest).exp();
    &shares / shares.sum()
}

/// The logistic function, which turns log-odds into a probability.
pub(crate) fn logistic(value: f64) -> f64 {
    (1.0 + (-value).exp()).recip()
}

/// The inverse of [`logistic`], kept within `bound` of zero.
pub(crate) fn logit(probability: f64, bound: f64) -> f64 {
    (probability / (1.0 - probability).max(0.0)).ln().clamp(-bound, bound)
}

/// Finds the weights whose shares are closest to the votes, by cross-entropy. Moving a weight from
/// its value in `start` costs `penalty` times half its square. The loss is convex, so Newton's method
/// reaches the one minimum, whatever the order of the examples.
pub(crate) fn refit(start: &Array1<f64>, examples: &[&Example], penalty: f64) -> Array1<f64> {
    let loss =
        |weights: &Array1<f64>| cross_entropy(weights, examples) + penalty / 2.0 * (weights - start).pow2().sum();
    let mut weights = start.clone();
    for _ in 0..MAX_STEPS {
        let (gradient, hessian) = derivatives(&weights, examples);
        let step =
            solve(hessian + Array2::<f64>::eye(gradient.len()) * penalty, gradient + (&weights - start) * penalty);
        let before = loss(&weights);
        let mut tries = (0..20).map(|halvings| &weights - &step / f64::from(1 << halvings));
        match tries.find(|next| loss(next) < before - 1e-8) {
            Some(next) => weights = next,
            None => break,
        }
    }
    weights
}

fn cross_entropy(weights: &Array1<f64>, examples: &[&Example]) -> f64 {
    let log_shares = |example: &Example| (shares(weights, &example.features) + f64::MIN_POSITIVE).ln();
    examples.iter().map(|example| -example.votes.dot(&log_shares(example))).sum()
}

/// The gradient and the Hessian of the cross-entropy.
fn derivatives(weights: &Array1<f64>, examples: &[&Example]) -> (Array1<f64>, Array2<f64>) {
    let mut gradient = Array1::zeros(weights.len());
    let mut hessian = Array2::zeros((weights.len(), weights.len()));
    for Example { features, votes } in examples.iter().copied() {
        let shares = shares(weights, features);
        let centered = features - &shares.dot(features);
        gradient -= &votes.dot(&centered);
        hessian.scaled_add(votes.sum(), &centered.t().dot(&(&centered * &shares.insert_axis(Axis(1)))));
    }
    (gradient, hessian)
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
