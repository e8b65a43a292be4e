//! Fits a network by minibatch gradient descent with dropout. The caller supplies the examples and the loss.

use ndarray::{Array1, Array2, ArrayView2, Axis};

use super::adam::{Moments, Step};
use super::{Dense, Network};

const WEIGHT_DECAY: f32 = 0.05;

/// A value that varies less than this counts as constant.
const MIN_DEVIATION: f32 = 1e-3;

/// The size of a network, and how long it is trained.
#[derive(Debug, Clone, Copy)]
pub struct Settings {
    /// The units of the hidden layer, or zero for a linear network.
    pub hidden_units: usize,
    /// How many times each example is seen.
    pub epochs: usize,
    /// The share of the inputs that is zeroed in each step.
    pub dropout: f32,
    /// The same examples, settings and seed give the same network.
    pub seed: u64,
}

/// One run of gradient descent.
pub(in crate::learn) struct Descent<'a> {
    /// The indices of the examples.
    pub examples: Vec<usize>,
    pub batch_size: usize,
    /// The first step size.
    pub rate: f32,
    pub settings: Settings,
    pub scaling: &'a Scaling,
    pub random: &'a mut fastrand::Rng,
}

impl Descent<'_> {
    /// Trains a network that reads scaled inputs, and gives one that reads them unscaled.
    ///
    /// `inputs` gives the rows of a batch. `errors` turns their scores into the gradient of the batch's loss.
    pub fn run(
        self,
        mut network: Network,
        inputs: impl Fn(&[usize]) -> Array2<f32>,
        errors: impl Fn(&[usize], &mut Array2<f32>),
    ) -> Network {
        let Self { mut examples, batch_size, rate, settings, scaling, random } = self;
        let moments = |layer: &Dense| (Moments::like(&layer.weights), Moments::like(&layer.bias));
        let mut moments = Vec::from_iter(network.layers.iter().map(moments));
        let total = settings.epochs * examples.len().div_ceil(batch_size);
        let mut step = Step { number: 0, total, first_rate: rate };
        for _ in 0..settings.epochs {
            random.shuffle(&mut examples);
            for batch in examples.chunks(batch_size) {
                let mut inputs = scaling.apply(inputs(batch));
                if settings.dropout > 0.0 {
                    let kept = 1.0 - settings.dropout;
                    inputs.mapv_inplace(|value| if random.f32() < kept { value / kept } else { 0.0 });
                }
                let gradients = network.gradients(inputs.view(), |scores| errors(batch, scores));
                step.number += 1;
                for (layer, gradient, (of_weights, of_bias)) in
                    itertools::izip!(&mut network.layers, gradients, &mut moments)
                {
                    of_weights.update(&mut layer.weights, &gradient.weights, step, WEIGHT_DECAY);
                    of_bias.update(&mut layer.bias, &gradient.bias, step, 0.0);
                }
            }
        }
        scaling.fold_into(&mut network);
        network
    }
}

impl Network {
    /// A network with small random weights.
    pub(in crate::learn) fn untrained(
        inputs: usize,
        hidden_units: usize,
        outputs: usize,
        random: &mut fastrand::Rng,
    ) -> Self {
        let sizes = if hidden_units == 0 { vec![inputs, outputs] } else { vec![inputs, hidden_units, outputs] };
        let layer = |sizes: &[usize]| {
            let bound = (sizes[0] as f32).sqrt().recip();
            let weights = Array2::from_shape_simple_fn((sizes[0], sizes[1]), || (2.0 * random.f32() - 1.0) * bound);
            Dense { weights, bias: Array1::zeros(sizes[1]) }
        };
        Self { layers: sizes.windows(2).map(layer).collect() }
    }

    /// The gradient of the loss, for each layer.
    fn gradients(&self, inputs: ArrayView2<f32>, to_errors: impl Fn(&mut Array2<f32>)) -> Vec<Dense> {
        let mut hidden = self.activations(inputs);
        let mut errors = hidden.pop().expect("a network has a layer");
        to_errors(&mut errors);

        let gradient = |input: ArrayView2<f32>, errors: &Array2<f32>| Dense {
            weights: input.t().dot(errors),
            bias: errors.sum_axis(Axis(0)),
        };
        let mut gradients = Vec::new();
        for (layer, input) in self.layers[1..].iter().zip(&hidden).rev() {
            gradients.push(gradient(input.view(), &errors));
            errors = errors.dot(&layer.weights.t());
            // A ReLU passes no error back where it was off.
            errors.zip_mut_with(input, |error, &value| *error *= f32::from(value > 0.0));
        }
        gradients.push(gradient(inputs, &errors));
        gradients.reverse();
        gradients
    }
}

/// Gives each input a mean of zero and a variance of one. A few values of a transformer's states are far larger than
/// the rest, and would dominate the training.
pub(in crate::learn) struct Scaling {
    mean: Array1<f32>,
    factor: Array1<f32>,
}

impl Scaling {
    pub fn of(inputs: ArrayView2<f32>) -> Self {
        let mean = inputs.mean_axis(Axis(0)).expect("there is an example");
        Self { mean, factor: inputs.std_axis(Axis(0), 0.0).mapv(|deviation| deviation.max(MIN_DEVIATION).recip()) }
    }

    /// Makes a network ignore the inputs that are constant here. It could learn nothing of their other values.
    pub fn without_constants(mut self) -> Self {
        self.factor.mapv_inplace(|factor| if factor < MIN_DEVIATION.recip() { factor } else { 0.0 });
        self
    }

    /// Makes a network that works on unscaled inputs work on scaled ones.
    pub fn take_out_of(&self, network: &mut Network) {
        let layer = &mut network.layers[0];
        layer.bias += &self.mean.dot(&layer.weights);
        layer.weights /= &self.factor.view().insert_axis(Axis(1));
    }

    /// The reverse of [`take_out_of`](Self::take_out_of).
    fn fold_into(&self, network: &mut Network) {
        let layer = &mut network.layers[0];
        layer.weights *= &self.factor.view().insert_axis(Axis(1));
        layer.bias -= &self.mean.dot(&layer.weights);
    }

    fn apply(&self, inputs: Array2<f32>) -> Array2<f32> {
        (inputs - &self.mean) * &self.factor
    }
}
