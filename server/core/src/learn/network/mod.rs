//! Small feed-forward networks, which are linear or have hidden layers. Heads and rankers are made of them.

mod adam;
mod training;

use ndarray::{Array1, Array2, ArrayView2};

pub use self::training::Settings;
pub(super) use self::training::{Descent, Scaling};

/// Fully connected layers, with a ReLU after each but the last.
#[derive(Debug, Clone, PartialEq)]
pub struct Network {
    layers: Vec<Dense>,
}

/// A fully connected layer.
#[derive(Debug, Clone, PartialEq)]
pub struct Dense {
    /// A row for each input, and a column for each unit.
    pub weights: Array2<f32>,
    /// One for each unit.
    pub bias: Array1<f32>,
}

impl Dense {
    fn apply(&self, input: ArrayView2<f32>) -> Array2<f32> {
        input.dot(&self.weights) + &self.bias
    }
}

impl Network {
    /// Puts a network together. Gives none if the sizes do not fit one another, or a number is not finite.
    pub fn new(layers: Vec<Dense>) -> Option<Self> {
        let is_sound = |layer: &Dense| {
            layer.weights.ncols() == layer.bias.len()
                && layer.weights.iter().chain(&layer.bias).all(|value| value.is_finite())
        };
        let fits = !layers.is_empty()
            && layers.iter().all(is_sound)
            && layers.windows(2).all(|pair| pair[0].bias.len() == pair[1].weights.nrows());
        fits.then_some(Self { layers })
    }

    /// Its layers, from the input on.
    pub fn layers(&self) -> &[Dense] {
        &self.layers
    }

    /// The number of values that it reads.
    pub fn input_size(&self) -> usize {
        self.layers[0].weights.nrows()
    }

    /// The number of scores that it gives.
    pub fn output_size(&self) -> usize {
        self.layers[self.layers.len() - 1].bias.len()
    }

    /// The scores for each row of `inputs`.
    pub fn scores(&self, inputs: ArrayView2<f32>) -> Array2<f32> {
        self.activations(inputs).pop().expect("a network has a layer")
    }

    /// The output of each layer.
    fn activations(&self, inputs: ArrayView2<f32>) -> Vec<Array2<f32>> {
        let mut activations = vec![self.layers[0].apply(inputs)];
        for layer in &self.layers[1..] {
            let hidden = activations.last_mut().expect("the first layer was applied");
            hidden.mapv_inplace(|value| value.max(0.0));
            let next = layer.apply(hidden.view());
            activations.push(next);
        }
        activations
    }
}
