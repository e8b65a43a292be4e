//! Heads: small classifiers over the word states of a frozen model.
//!
//! A head is linear, or has one hidden layer. It has several outputs, each a softmax over its own labels.

mod training;

use std::ops::Range;

use ndarray::{Array2, ArrayView2, ArrayViewMut1, Axis};
use serde::{Deserialize, Serialize};

pub use self::training::Examples;
use super::network::Network;
pub use super::network::{Dense, Settings};

/// A trained classifier of word states.
#[derive(Debug, Clone, PartialEq)]
pub struct Head {
    /// It gives a score for every label of every output.
    network: Network,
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

impl Head {
    /// Puts a head together. Gives none if the sizes do not fit one another, or a number is not finite.
    pub fn new(layers: Vec<Dense>, outputs: Vec<Output>) -> Option<Self> {
        let network = Network::new(layers)?;
        let labels: usize = outputs.iter().map(|output| output.labels.len()).sum();
        let fits = network.output_size() == labels && outputs.iter().all(|output| !output.labels.is_empty());
        fits.then_some(Self { network, outputs })
    }

    /// Its layers, from the input on.
    pub fn layers(&self) -> &[Dense] {
        self.network.layers()
    }

    /// What it predicts.
    pub fn outputs(&self) -> &[Output] {
        &self.outputs
    }

    /// The number of values in a state that it reads.
    pub fn input_size(&self) -> usize {
        self.network.input_size()
    }

    /// Predicts every output for each row of `states`.
    pub fn predict(&self, states: ArrayView2<f32>) -> Vec<Prediction<'_>> {
        let mut probabilities = self.network.scores(states);
        self.to_probabilities(&mut probabilities);
        let prediction = |row: ndarray::ArrayView1<f32>| Prediction { head: self, probabilities: row.to_vec() };
        probabilities.rows().into_iter().map(prediction).collect()
    }

    fn to_probabilities(&self, scores: &mut Array2<f32>) {
        for mut scores in scores.rows_mut() {
            self.columns().for_each(|columns| softmax(scores.slice_axis_mut(Axis(0), columns.into())));
        }
    }

    /// The columns of the last layer that belong to each output.
    fn columns(&self) -> impl Iterator<Item = Range<usize>> {
        self.outputs.iter().scan(0, |end, output| {
            *end += output.labels.len();
            Some(*end - output.labels.len()..*end)
        })
    }
}

pub(super) fn softmax(mut scores: ArrayViewMut1<f32>) {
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
