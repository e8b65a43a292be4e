//! The AdamW optimiser, with a step size that falls to zero in a straight line.

use ndarray::{Array, Dimension, Zip};

/// Adam's usual constants: the decay of the gradient's mean and of its square, and a guard against dividing by zero.
const BETA_1: f32 = 0.9;
const BETA_2: f32 = 0.999;
const EPSILON: f32 = 1e-8;

/// How far the training has come. The first step has number 1.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub number: usize,
    pub total: usize,
    pub first_rate: f32,
}

/// Adam's running means of the gradient and of its square, for one array of parameters.
pub(super) struct Moments<D: Dimension> {
    mean: Array<f32, D>,
    square: Array<f32, D>,
}

impl<D: Dimension> Moments<D> {
    pub fn like(parameters: &Array<f32, D>) -> Self {
        Self { mean: Array::zeros(parameters.raw_dim()), square: Array::zeros(parameters.raw_dim()) }
    }

    pub fn update(&mut self, parameters: &mut Array<f32, D>, gradient: &Array<f32, D>, step: Step, decay: f32) {
        let rate = step.first_rate * (1.0 - (step.number - 1) as f32 / step.total as f32);
        // The running means start at zero, and so are too small at first.
        let [of_mean, of_square] = [BETA_1, BETA_2].map(|beta| (1.0 - beta.powi(step.number as i32)).recip());
        let all = Zip::from(parameters).and(gradient).and(&mut self.mean).and(&mut self.square);
        all.for_each(|parameter, &gradient, mean, square| {
            *mean = flush(BETA_1 * *mean + (1.0 - BETA_1) * gradient);
            *square = flush(BETA_2 * *square + (1.0 - BETA_2) * gradient * gradient);
            *parameter -= rate * (*mean * of_mean / ((*square * of_square).sqrt() + EPSILON) + decay * *parameter);
        });
    }
}

/// Rounds a vanishing number to zero, since arithmetic on subnormal numbers is many times slower.
fn flush(value: f32) -> f32 {
    if value.abs() < 1e-30 { 0.0 } else { value }
}
