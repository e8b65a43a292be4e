//! The encoder's forward pass, over any number of sequences in one matrix with no padding.

mod attention;
mod embeddings;
mod weights;

use std::ops::Range;

use lexent_sdk::Result;
use ndarray::{Array2, Axis};
use serde::{Deserialize, Serialize};

use self::attention::Attention;
use self::embeddings::Embeddings;
pub(crate) use self::weights::{Linear, Norm, Weights};
use crate::kernels::rows;

/// The most tokens that go through the layers together. It bounds the memory of a pass at about 100 MB.
const MAX_ROWS_PER_PASS: usize = 2048;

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
    pub taps: Vec<Tap>,
}

/// A state to read from a sequence: the mean of some tokens' states at one layer.
#[derive(Debug, Clone)]
pub(crate) struct Tap {
    /// Zero for the token embeddings, and else the number of layers that have been applied.
    pub layer: usize,
    pub rows: Range<usize>,
}

impl Sequence {
    /// How many layers must be computed to serve the taps.
    pub fn depth(&self) -> usize {
        self.taps.iter().filter(|tap| !tap.rows.is_empty()).map(|tap| tap.layer).max().unwrap_or(0)
    }

    /// The shortest range that holds all rows that are read at a layer.
    fn rows_read_at(&self, layer: usize) -> Range<usize> {
        let taps = self.taps.iter().filter(|tap| tap.layer == layer && !tap.rows.is_empty());
        taps.map(|tap| tap.rows.clone()).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or(0..0)
    }
}

/// One row of the input.
///
/// A sequence may hold several variants of one stretch of its text, as branches off a shared trunk. A
/// token sees the trunk and its own branch, and the trunk sees branch 1, if there is one. So trying another word
/// in a sentence costs that word's rows, and not a pass.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Token {
    pub id: u32,
    /// Which text of a pair it belongs to.
    pub segment: u32,
    pub position: usize,
    /// Zero for the trunk.
    pub branch: usize,
    /// The first and the end position of the trunk's tokens that its branch replaces, and so does not see.
    pub replaces: (usize, usize),
}

impl Token {
    fn sees(self, other: Self) -> bool {
        let is_replaced = (self.replaces.0..self.replaces.1).contains(&other.position);
        other.branch == 0 && !is_replaced || other.branch == self.branch.max(1)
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

impl<'a> Extent<'a> {
    /// Lays sequences out one after another. `computed` gives the tokens of a sequence that act as queries.
    fn of(sequences: &[&'a Sequence], computed: impl Fn(&Sequence) -> Range<usize>) -> Vec<Self> {
        let (mut extents, mut tokens, mut queries) = (Vec::new(), 0..0, 0..0);
        for &sequence in sequences {
            let computed = computed(sequence);
            tokens = tokens.end..tokens.end + sequence.tokens.len();
            queries = queries.end..queries.end + computed.len();
            let first_query = computed.start;
            extents.push(Self { sequence, tokens: tokens.clone(), queries: queries.clone(), first_query });
        }
        extents
    }

    /// The rows of its queries among the keys and values.
    fn query_tokens(&self) -> Range<usize> {
        let first = self.tokens.start + self.first_query;
        first..first + self.queries.len()
    }
}

/// The embeddings and layers of a model, without its head.
pub(crate) struct Transformer {
    embeddings: Embeddings,
    layers: Vec<Layer>,
    hidden: usize,
}

impl Transformer {
    pub fn open(weights: &Weights) -> Result<Self> {
        let layers = (0..weights.shape.layers).map(|index| Layer::open(weights, index)).collect::<Result<_>>()?;
        Ok(Self { embeddings: Embeddings::open(weights)?, layers, hidden: weights.shape.hidden })
    }

    /// Gives a matrix for each sequence, with a row for each of its taps.
    pub fn read(&self, sequences: &[Sequence]) -> Result<Vec<Array2<f32>>> {
        let mut tapped = sequences.iter().map(|sequence| self.read_embeddings(sequence)).collect::<Result<Vec<_>>>()?;

        // Sequences of one depth share a pass, as far as they fit into it.
        let mut waiting = Vec::from_iter(sequences.iter().zip(&mut tapped));
        waiting.retain(|(sequence, _)| sequence.depth() > 0);
        waiting.sort_by_key(|(sequence, _)| sequence.depth());
        let mut waiting = waiting.into_iter().peekable();
        while let Some(first) = waiting.next() {
            let (depth, mut rows) = (first.0.depth(), first.0.tokens.len());
            let mut batch = vec![first];
            while let Some(next) =
                waiting.next_if(|(next, _)| next.depth() == depth && rows + next.tokens.len() <= MAX_ROWS_PER_PASS)
            {
                rows += next.0.tokens.len();
                batch.push(next);
            }
            self.forward(&mut batch, depth)?;
        }
        Ok(tapped)
    }

    /// Makes the matrix of a sequence's taps, and fills the rows of those at layer 0.
    fn read_embeddings(&self, sequence: &Sequence) -> Result<Array2<f32>> {
        let mut tapped = Array2::zeros((sequence.taps.len(), self.hidden));
        for (tap, mut state) in sequence.taps.iter().zip(tapped.rows_mut()) {
            if tap.layer == 0 && !tap.rows.is_empty() {
                for token in &sequence.tokens[tap.rows.clone()] {
                    state += &self.embeddings.centred(token.id)?;
                }
                state /= tap.rows.len() as f32;
            }
        }
        Ok(tapped)
    }

    /// Runs some sequences through the first `depth` layers as one matrix, and fills the rows of their taps.
    fn forward(&self, batch: &mut [(&Sequence, &mut Array2<f32>)], depth: usize) -> Result<()> {
        let sequences = Vec::from_iter(batch.iter().map(|(sequence, _)| *sequence));
        let mut states = self.embeddings.embed(&sequences)?;
        for (number, layer) in (1..).zip(&self.layers[..depth]) {
            let extents;
            if number < depth {
                extents = Extent::of(&sequences, |sequence| 0..sequence.tokens.len());
                states = layer.forward(&states, &states, &extents);
            } else {
                // No later layer needs the other rows, so only those that are read are computed.
                extents = Extent::of(&sequences, |sequence| sequence.rows_read_at(depth));
                let rows = Vec::from_iter(extents.iter().flat_map(Extent::query_tokens));
                states = layer.forward(&states.select(Axis(0), &rows), &states, &extents);
            }

            for ((sequence, tapped), extent) in batch.iter_mut().zip(&extents) {
                for (tap, mut state) in sequence.taps.iter().zip(tapped.rows_mut()) {
                    if tap.layer == number && !tap.rows.is_empty() {
                        let first = extent.queries.start + tap.rows.start - extent.first_query;
                        (first..first + tap.rows.len()).for_each(|row| state += &states.row(row));
                        state /= tap.rows.len() as f32;
                    }
                }
            }
        }
        Ok(())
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
