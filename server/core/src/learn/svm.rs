//! A linear support vector machine as Weka has it by default: C = 1, on features scaled to [0, 1].

use ndarray::{Array1, Array2, ArrayView1, Axis, aview1};
use serde::{Deserialize, Serialize};

use super::bisect;
use crate::learn::softmax::logistic;

const C: f64 = 1.0;

/// The bias is the weight of a constant feature. A large constant leaves it all but unpenalised.
const BIAS_FEATURE: f64 = 3.0;

const TOLERANCE: f64 = 1e-3;
const MAX_EPOCHS: usize = 2_000;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Svm {
    /// The weights of the unscaled features.
    weights: Vec<f64>,
    bias: f64,
    /// The slope of the logistic curve that turns the decision value into a probability.
    slope: f64,
}

impl Svm {
    /// Solves the dual by coordinate descent (Hsieh and others, 2008), so a pass is linear in the examples.
    pub fn fit(values: &Array2<f64>, labels: &[bool]) -> Self {
        let range =
            |column: ArrayView1<f64>| column.fold(f64::MIN, |a, &b| a.max(b)) - column.fold(f64::MAX, |a, &b| a.min(b));
        let scales = values.map_axis(Axis(0), range).mapv(|range| if range > 0.0 { range.recip() } else { 0.0 });
        // Centring moves only the bias, and keeps that small.
        let means = values.sum_axis(Axis(0)) / values.nrows() as f64;
        let points = (values - &means) * &scales;
        let signs: Array1<_> = labels.iter().map(|&label| if label { 1.0 } else { -1.0 }).collect();

        let (mut weights, mut bias) = (Array1::zeros(values.ncols()), 0.0);
        let (mut alphas, mut order) = (vec![0.0; labels.len()], Vec::from_iter(0..labels.len()));
        let mut random = fastrand::Rng::with_seed(0);
        for _ in 0..MAX_EPOCHS {
            let mut violation = 0.0f64;
            random.shuffle(&mut order);
            for &index in &order {
                let (point, sign) = (points.row(index), signs[index]);
                let curvature = point.dot(&point) + BIAS_FEATURE * BIAS_FEATURE;
                let gradient = sign * (point.dot(&weights) + bias) - 1.0;
                let step = (alphas[index] - gradient / curvature).clamp(0.0, C) - alphas[index];
                alphas[index] += step;
                weights.scaled_add(step * sign, &point);
                bias += step * sign * BIAS_FEATURE * BIAS_FEATURE;
                violation = violation.max((step * curvature).abs());
            }
            if violation < TOLERANCE {
                break;
            }
        }

        // The slope of greatest likelihood, where the derivative of the log-loss passes zero.
        let margins = (points.dot(&weights) + bias) * signs;
        let slope = bisect(0.01, 10.0, 30, |slope| {
            margins.iter().map(|margin| margin * logistic(-slope * margin)).sum::<f64>() < 0.0
        });
        let weights = weights * scales;
        Self { bias: bias - weights.dot(&means), weights: weights.to_vec(), slope }
    }

    pub fn is_sound(&self, features: usize) -> bool {
        self.weights.len() == features
            && self.weights.iter().chain([&self.bias, &self.slope]).all(|value| value.abs() < 1e100)
    }

    pub fn probability(&self, values: ArrayView1<f64>) -> f64 {
        logistic(self.slope * (values.dot(&aview1(&self.weights)) + self.bias))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Twenty copies of each point make the margin hard: it runs from 30 to 50.
    #[test]
    fn the_margin_is_the_widest() {
        let points = [(20.0, false), (30.0, false), (50.0, true), (70.0, true)].repeat(20);
        let values =
            Array2::from_shape_fn((points.len(), 2), |(row, column)| if column == 0 { points[row].0 } else { 7.0 });
        let svm = Svm::fit(&values, &Vec::from_iter(points.iter().map(|point| point.1)));
        assert!(
            (svm.weights[0] - 0.1).abs() < 0.002 && svm.weights[1] == 0.0 && (svm.bias + 4.0).abs() < 0.08,
            "{svm:?}"
        );
    }
}
