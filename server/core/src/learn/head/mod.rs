//! Heads: small classifiers over the word states of a frozen model.
//!
//! A head is linear, or has one hidden layer. It has several outputs, each a softmax over its own labels.

mod training;

use std::ops::Range;

use ndarray::{Array1, Array2, ArrayView2, ArrayViewMut1, Axis};
use serde::{Deserialize, Serialize};

pub use self::training::{Examples, Settings};

/// A trained classifier of word states.
#[derive(Debug, Clone, PartialEq)]
pub struct Head {
    /// A ReLU follows each but the last, which has a column for every label of every output.
    layers: Vec<Dense>,
    outputs: Vec<Output>,
}

/// One of the things that a head predicts.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Output {
    /// What it predicts, such as `Number`.
    pub name: String,
    /// The values that it chooses among, such as `Sing` and `Plur`.
    pub labels: Vec<String>,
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

impl Head {
    /// Puts a head together. Gives none if the sizes do not fit one another, or a number is not finite.
    pub fn new(layers: Vec<Dense>, outputs: Vec<Output>) -> Option<Self> {
        let is_sound = |layer: &Dense| {
            layer.weights.ncols() == layer.bias.len()
                && layer.weights.iter().chain(&layer.bias).all(|value| value.is_finite())
        };
        let labels: usize = outputs.iter().map(|output| output.labels.len()).sum();
        let fits = layers.iter().all(is_sound)
            && layers.windows(2).all(|pair| pair[0].bias.len() == pair[1].weights.nrows())
            && layers.last()?.bias.len() == labels
            && outputs.iter().all(|output| !output.labels.is_empty());
        fits.then_some(Self { layers, outputs })
    }

    /// Its layers, from the input on.
    pub fn layers(&self) -> &[Dense] {
        &self.layers
    }

    /// What it predicts.
    pub fn outputs(&self) -> &[Output] {
        &self.outputs
    }

    /// The number of values in a state that it reads.
    pub fn input_size(&self) -> usize {
        self.layers[0].weights.nrows()
    }

    /// Predicts every output for each row of `states`.
    pub fn predict(&self, states: ArrayView2<f32>) -> Vec<Prediction<'_>> {
        let probabilities = self.activations(states).pop().expect("a head has a layer");
        let prediction = |row: ndarray::ArrayView1<f32>| Prediction { head: self, probabilities: row.to_vec() };
        probabilities.rows().into_iter().map(prediction).collect()
    }

    /// The output of each layer. That of the last holds the probabilities.
    fn activations(&self, states: ArrayView2<f32>) -> Vec<Array2<f32>> {
        let mut activations = vec![self.layers[0].apply(states)];
        for layer in &self.layers[1..] {
            let hidden = activations.last_mut().expect("the first layer was applied");
            hidden.mapv_inplace(|value| value.max(0.0));
            let next = layer.apply(hidden.view());
            activations.push(next);
        }
        for mut scores in activations.last_mut().expect("the first layer was applied").rows_mut() {
            self.columns().for_each(|columns| softmax(scores.slice_axis_mut(Axis(0), columns.into())));
        }
        activations
    }

    /// The columns of the last layer that belong to each output.
    fn columns(&self) -> impl Iterator<Item = Range<usize>> {
        self.outputs.iter().scan(0, |end, output| {
            *end += output.labels.len();
            Some(*end - output.labels.len()..*end)
        })
    }
}

fn softmax(mut scores: ArrayViewMut1<f32>) {
    let highest = scores.fold(f32::NEG_INFINITY, |a, &b| a.max(b));
    scores.mapv_inplace(|score| (score - highest).exp());
    let sum = scores.sum();
    scores /= sum;
}

/// What a head predicts for one word.
#[derive(Debug, Clone)]
pub struct Prediction<'a> {
    head: &'a Head,
    probabilities: Vec<f32>,
}

impl Prediction<'_> {
    /// Each label of an output with its probability. There are none if the head lacks that output.
    pub fn labels(&self, output: &str) -> impl Iterator<Item = (&str, f32)> {
        let found = self.head.outputs.iter().zip(self.head.columns()).find(|(own, _)| own.name == output);
        found.into_iter().flat_map(|(output, columns)| {
            output.labels.iter().map(String::as_str).zip(self.probabilities[columns].iter().copied())
        })
    }

    /// The probability of a label, if the head has that output and label.
    pub fn probability(&self, output: &str, label: &str) -> Option<f32> {
        self.labels(output).find(|(own, _)| *own == label).map(|(_, probability)| probability)
    }
}
