//! The encoder's forward pass, over any number of sequences in one matrix with no padding.

mod attention;
mod embeddings;
mod layer;
mod weights;

use std::ops::Range;

use lexent_sdk::Result;
use ndarray::{Array2, aview1};
use serde::{Deserialize, Serialize};

use self::embeddings::Embeddings;
use self::layer::Layer;
pub(crate) use self::weights::{Linear, Norm, Samples, Weights};
use crate::kernels::attention::Mask;

/// The most tokens that go through the layers together, unless one sequence has more. Their states then stay in the
/// processor's cache.
const MAX_ROWS_PER_PASS: usize = 512;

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

impl Relative {
    /// The columns of a stored table of positions: one for each bucket, and padding.
    pub fn stored_columns(self) -> usize {
        (2 * self.buckets).next_multiple_of(32)
    }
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

    fn mask(&self) -> Mask {
        match self.tokens.iter().any(|token| token.branch > 0) {
            true => Mask::new(&self.tokens, Token::sees),
            false => Mask::full(self.tokens.len()),
        }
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
    mask: &'a Mask,
    /// Its rows among the keys and values.
    tokens: Range<usize>,
    /// Its rows among the queries.
    queries: Range<usize>,
    /// The place in the sequence of its first query.
    first_query: usize,
}

impl<'a> Extent<'a> {
    /// Lays sequences out one after another. `computed` gives the tokens of a sequence that act as queries.
    fn of(sequences: &[&Sequence], masks: &'a [Mask], computed: impl Fn(&Sequence) -> Range<usize>) -> Vec<Self> {
        let (mut extents, mut tokens, mut queries) = (Vec::new(), 0..0, 0..0);
        for (&sequence, mask) in sequences.iter().zip(masks) {
            let computed = computed(sequence);
            tokens = tokens.end..tokens.end + sequence.tokens.len();
            queries = queries.end..queries.end + computed.len();
            let first_query = computed.start;
            extents.push(Self { mask, tokens: tokens.clone(), queries: queries.clone(), first_query });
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
    /// The same layers in int16, if `layers` are in int8.
    exact_layers: Vec<Layer>,
    hidden: usize,
}

impl Transformer {
    pub fn open(weights: &Weights) -> Result<Self> {
        let (mut layers, mut exact_layers) = (Vec::new(), Vec::new());
        for index in 0..weights.shape.layers {
            let positions = attention::open_positions(weights, index)?;
            if weights.is_int8() {
                exact_layers
                    .push(Layer::open(weights, weights.kernel.exact(), index, positions.clone())?.seldom_used());
            }
            layers.push(Layer::open(weights, weights.kernel, index, positions)?);
        }
        Ok(Self { embeddings: Embeddings::open(weights)?, layers, exact_layers, hidden: weights.shape.hidden })
    }

    /// Gives a matrix for each sequence, with a row for each of its taps.
    pub fn read(&self, sequences: &[Sequence]) -> Result<Vec<Array2<f32>>> {
        self.read_with(&self.layers, sequences)
    }

    /// [`read`](Self::read) in int16. Gives none if that is no more exact.
    pub fn read_exactly(&self, sequences: &[Sequence]) -> Result<Option<Vec<Array2<f32>>>> {
        (!self.exact_layers.is_empty()).then(|| self.read_with(&self.exact_layers, sequences)).transpose()
    }

    fn read_with(&self, layers: &[Layer], sequences: &[Sequence]) -> Result<Vec<Array2<f32>>> {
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
            self.forward(&layers[..depth], &mut batch)?;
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

    /// Runs some sequences through the first layers as one matrix, and fills the rows of their taps.
    fn forward(&self, layers: &[Layer], batch: &mut [(&Sequence, &mut Array2<f32>)]) -> Result<()> {
        let (sequences, depth) = (Vec::from_iter(batch.iter().map(|(sequence, _)| *sequence)), layers.len());
        let (masks, hidden) = (Vec::from_iter(sequences.iter().map(|sequence| sequence.mask())), self.hidden);
        let mut states = self.embeddings.embed(&sequences)?;
        for (number, layer) in (1..).zip(layers) {
            let extents;
            if number < depth {
                extents = Extent::of(&sequences, &masks, |sequence| 0..sequence.tokens.len());
                states = layer.forward(&states, &states, &extents);
            } else {
                // No later layer needs the other rows, so only those that are read are computed.
                extents = Extent::of(&sequences, &masks, |sequence| sequence.rows_read_at(depth));
                let rows = extents.iter().map(Extent::query_tokens);
                let wanted = Vec::from_iter(rows.map(|rows| &states[rows.start * hidden..rows.end * hidden])).concat();
                states = layer.forward(&wanted, &states, &extents);
            }

            for ((sequence, tapped), extent) in batch.iter_mut().zip(&extents) {
                for (tap, mut state) in sequence.taps.iter().zip(tapped.rows_mut()) {
                    if tap.layer == number && !tap.rows.is_empty() {
                        let first = extent.queries.start + tap.rows.start - extent.first_query;
                        states[first * hidden..]
                            .chunks(hidden)
                            .take(tap.rows.len())
                            .for_each(|row| state += &aview1(row));
                        state /= tap.rows.len() as f32;
                    }
                }
            }
        }
        Ok(())
    }
}
