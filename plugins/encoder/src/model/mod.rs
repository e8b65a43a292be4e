//! The encoder's forward pass, over any number of sequences in one matrix with no padding.

mod attention;
mod embeddings;
mod weights;

use std::ops::Range;

use lexent_sdk::Result;
use ndarray::{Array2, Axis};
use serde::{Deserialize, Serialize};

use self::attention::Attention;
pub(crate) use self::embeddings::Embeddings;
pub(crate) use self::weights::{Linear, Norm, Weights};
use crate::kernels::rows;

/// The sizes of a packed model.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Shape {
    pub hidden: usize,
    pub intermediate: usize,
    pub heads: usize,
    pub layers: usize,
    pub vocabulary: usize,
    /// The most tokens in a sequence, special ones included.
    pub window: usize,
    pub epsilon: f32,
    pub relative: Option<Relative>,
    /// What follows the first layer of a pair model's head.
    pub pooling: Activation,
    /// The names of a pair model's outputs.
    pub labels: Vec<String>,
}

/// DeBERTa's relative positions.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Relative {
    /// How many distances it tells apart in each direction.
    pub buckets: usize,
    /// The distance that falls in the last bucket.
    pub reach: usize,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Activation {
    Gelu,
    Tanh,
}

/// One input of the model.
#[derive(Debug, Clone, Default)]
pub(crate) struct Sequence {
    pub tokens: Vec<Token>,
    /// The tokens whose final states are wanted.
    pub read: Range<usize>,
}

/// One row of the input.
///
/// A sequence may hold several variants of one stretch of its text, as branches off a shared trunk. A
/// token sees the trunk and its own branch, and the trunk sees the first branch. So trying another word
/// in a sentence costs that word's rows, and not a pass.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Token {
    pub id: u32,
    /// Which text of a pair it belongs to.
    pub segment: u32,
    pub position: usize,
    /// Zero for the trunk.
    pub branch: usize,
}

impl Token {
    fn sees(self, other: Self) -> bool {
        other.branch == 0 || other.branch == self.branch.max(1)
    }
}

/// Where one sequence lies in a layer's matrices.
struct Extent<'a> {
    sequence: &'a Sequence,
    /// Its rows among the keys and values.
    tokens: Range<usize>,
    /// Its rows among the queries.
    queries: Range<usize>,
    /// The place in the sequence of its first query.
    first_query: usize,
}

pub(crate) struct Model {
    pub embeddings: Embeddings,
    layers: Vec<Layer>,
}

impl Model {
    pub fn open(weights: &Weights) -> Result<Self> {
        let layers = (0..weights.shape.layers).map(|index| Layer::open(weights, index)).collect::<Result<_>>()?;
        Ok(Self { embeddings: Embeddings::open(weights)?, layers })
    }

    /// Gives the final states of the tokens that the sequences ask for, in their order.
    pub fn forward(&self, sequences: &[Sequence]) -> Result<Array2<f32>> {
        self.forward_through(sequences, self.layers.len())
    }

    /// The same through the first layers alone.
    pub fn forward_through(&self, sequences: &[Sequence], depth: usize) -> Result<Array2<f32>> {
        let (mut every_token, mut read_tokens, mut read_rows) = (Vec::new(), Vec::new(), Vec::new());
        let mut start = 0;
        for sequence in sequences {
            let tokens = start..start + sequence.tokens.len();
            let queries = read_rows.len()..read_rows.len() + sequence.read.len();
            read_rows.extend(sequence.read.clone().map(|place| start + place));
            start = tokens.end;
            every_token.push(Extent { sequence, tokens: tokens.clone(), queries: tokens.clone(), first_query: 0 });
            read_tokens.push(Extent { sequence, tokens, queries, first_query: sequence.read.start });
        }

        let (last, layers) = self.layers[..depth].split_last().expect("a model has layers");
        let mut states = self.embeddings.embed(sequences)?;
        for layer in layers {
            states = layer.forward(&states, &states, &every_token);
        }
        // Nothing reads the other rows of the last layer.
        Ok(last.forward(&states.select(Axis(0), &read_rows), &states, &read_tokens))
    }

    pub fn depth(&self) -> usize {
        self.layers.len()
    }
}

struct Layer {
    attention: Attention,
    mix: Linear,
    mix_norm: Norm,
    expand: Linear,
    contract: Linear,
    norm: Norm,
}

impl Layer {
    fn open(weights: &Weights, index: usize) -> Result<Self> {
        let Shape { hidden, intermediate, .. } = weights.shape;
        Ok(Self {
            attention: Attention::open(weights, index)?,
            mix: weights.linear(&format!("{index}.mix"), hidden, hidden)?,
            mix_norm: weights.norm(&format!("{index}.mix_norm"))?,
            expand: weights.linear(&format!("{index}.expand"), intermediate, hidden)?,
            contract: weights.linear(&format!("{index}.contract"), hidden, intermediate)?,
            norm: weights.norm(&format!("{index}.norm"))?,
        })
    }

    /// Gives the next state of the rows in `wanted`, which attend to those in `states`.
    fn forward(&self, wanted: &Array2<f32>, states: &Array2<f32>, extents: &[Extent]) -> Array2<f32> {
        let mixed = self.mix.apply(&self.attention.forward(wanted, states, extents));
        let mixed = self.mix_norm.apply(mixed, Some(wanted));
        self.norm.apply(self.contract.apply(&self.expand.activate(&mixed, rows::gelu)), Some(&mixed))
    }
}
