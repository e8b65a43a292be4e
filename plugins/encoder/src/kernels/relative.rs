//! DeBERTa's scores between the content of one token and its distance from another, for one head.
//!
//! A distance is the place of a query less that of a key.

use std::ops::Range;

use ndarray::ArrayView2;
use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp};

use super::buffer::Buffer;
use super::pack::{PANEL, Packed, STRIP};
use super::tile::{TILE_ROWS, Tile};
use super::{Kernel, quantize, vectorized};

/// The longest distance in a table beyond those in the window, since scores are computed for whole tiles.
pub(crate) const MARGIN: usize = 2 * PANEL;

/// The words that one tile fetches ahead.
const SHARE_OF_A_TILE: usize = 16 * STRIP;

/// The projections of the distances' embeddings.
pub(crate) struct Positions {
    kernel: Kernel,
    /// A quantised row for each bucket.
    queries: Buffer<u32>,
    /// A column for each distance, from the highest down. So a query meets them in the order of the keys.
    keys: Packed<Buffer<u32>>,
    /// The bucket of each distance, from the lowest up, with [`MARGIN`] further ones at each end.
    buckets: Vec<u16>,
}

/// The scores of each key with its distance from each query, as `[strip of keys][query][key]`.
pub(super) struct KeyScores {
    scores: Buffer<f32>,
    /// The rows of each strip, of which the last are padding.
    rows: usize,
}

impl Positions {
    /// `queries` and `keys` have a row for each bucket.
    pub fn new(kernel: Kernel, queries: ArrayView2<f32>, keys: ArrayView2<f32>, buckets: Vec<u16>) -> Self {
        let (precision, depth) = (kernel.precision(), keys.ncols());
        let stride = quantize::stride(precision.steps(depth));
        let mut rows = Buffer::zeroed(queries.nrows() * stride);
        for (query, row) in queries.as_standard_layout().rows().into_iter().zip(rows.chunks_mut(stride)) {
            precision.quantize(query.to_slice().expect("the layout is standard"), row);
        }
        let keys = keys.as_standard_layout();
        let columns = buckets.iter().rev().skip(MARGIN);
        let columns = columns.map(|&bucket| keys.row(bucket.into()).to_slice().expect("the layout is standard"));
        let keys = Packed::new(precision, (columns.len(), depth), columns, Buffer::zeroed);
        Self { kernel, queries: rows, keys, buckets }
    }

    /// Scores the first `count` keys against their distances from some queries.
    pub(super) fn score_keys(&self, keys: &Packed<Buffer<u32>>, count: usize, queries: Range<usize>) -> KeyScores {
        let (steps, rows) = (keys.steps, queries.len() + STRIP - 1);
        let stride = quantize::stride(steps);
        let mut scores = Buffer::temporary(count.next_multiple_of(STRIP) * rows);
        let mut by_bucket = Buffer::temporary((queries.len() + PANEL) * PANEL);
        // The tables are too large to stay in the cache between passes, so the columns for the queries are fetched meanwhile.
        let origin = self.buckets.len() / 2 - MARGIN;
        let next = &self.keys.words
            [(origin + 1 - queries.end) / STRIP * STRIP * steps..(origin + count - queries.start) * steps];
        let mut shares = next.chunks(SHARE_OF_A_TILE);
        for (first, strips) in (0..).step_by(PANEL).zip(scores.chunks_mut(PANEL * rows)) {
            let width = strips.len() / rows;
            // From the distance of the first query to the last key, up to that of the last query to the first key.
            let lowest = self.buckets.len() / 2 + queries.start + 1 - first - width;
            let buckets = &self.buckets[lowest..][..queries.len() + width - 1];
            let reached = usize::from(buckets[0])..usize::from(buckets[buckets.len() - 1]) + 1;
            let tiles = self.queries[reached.start * stride..reached.end * stride].chunks(TILE_ROWS * stride);
            for (rows, output) in tiles.zip(by_bucket.chunks_mut(TILE_ROWS * PANEL)) {
                let ahead = shares.next().unwrap_or_default();
                self.kernel.multiply(Tile { ahead, ..Tile::new(rows, keys.panel(first), output, PANEL) });
            }
            for (column, strip) in (0..).step_by(STRIP).zip(strips.chunks_mut(STRIP * rows)) {
                let (buckets, by_bucket) = (&buckets[width - column - STRIP..], &by_bucket[column..]);
                Diagonals { by_bucket, buckets, first_bucket: reached.start, strip }.dispatch();
            }
        }
        KeyScores { scores, rows }
    }

    /// Adds both kinds of score to those of a tile of queries with some keys.
    ///
    /// `queries` are quantised rows. The first is number `index` of those that `of_keys` has, and stands at `place`.
    pub(super) fn add_scores(
        &self,
        (queries, index, place): (&[u32], usize, usize),
        (of_keys, keys): (&KeyScores, Range<usize>),
        scores: &mut [f32],
        scores_stride: usize,
    ) {
        let steps = self.keys.steps;
        let height = queries.len() / quantize::stride(steps);
        // The column for the distance between the first query and the first key. Each later query has one less.
        let origin = self.buckets.len() / 2 - MARGIN + keys.start - place;
        let first = (origin + 1 - height) / STRIP * STRIP;
        let width = (origin + keys.len() - first).next_multiple_of(PANEL);
        let mut of_queries = Buffer::temporary(TILE_ROWS * width);
        for column in (0..width).step_by(PANEL) {
            let panel = self.keys.panel(first + column);
            self.kernel.multiply(Tile::new(queries, panel, &mut of_queries[column..], width));
        }
        let (of_keys, rows) = (of_keys.scores.as_chunks::<STRIP>().0, of_keys.rows);
        vectorized(
            #[inline(always)]
            || {
                for row in 0..height {
                    let scores = scores[row * scores_stride..][keys.clone()].as_chunks_mut::<STRIP>().0;
                    let of_query = of_queries[row * width + origin - row - first..].as_chunks::<STRIP>().0;
                    for ((scores, of_query), strip) in scores.iter_mut().zip(of_query).zip(keys.start / STRIP..) {
                        let (before, of_query, of_keys) = (*scores, *of_query, of_keys[strip * rows + index + row]);
                        *scores = std::array::from_fn(|key| before[key] + (of_query[key] + of_keys[key]));
                    }
                }
            },
        );
    }
}

/// Turns a strip's scores by bucket into its scores by query.
///
/// A query has another distance from each key, so its scores lie on a diagonal. Gathering them one by one would take
/// longer than computing them. So each key's column is moved up as a whole, by one power of two after another.
struct Diagonals<'a> {
    /// A panel of scores for each bucket from `first_bucket` on.
    by_bucket: &'a [f32],
    first_bucket: usize,
    /// The bucket of each distance, from that between the first query and the strip's last key.
    buckets: &'a [u16],
    strip: &'a mut [f32],
}

impl SimdOp for Diagonals<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let (ops, rows) = (isa.f32(), self.strip.as_chunks_mut::<STRIP>().0);
        for (row, &bucket) in rows.iter_mut().zip(self.buckets) {
            row.copy_from_slice(&self.by_bucket[(usize::from(bucket) - self.first_bucket) * PANEL..][..STRIP]);
        }
        for shift in (0..STRIP.ilog2()).map(|power| 1 << power) {
            let moves: [f32; STRIP] = std::array::from_fn(|key| ((STRIP - 1 - key) & shift) as f32);
            for key in (0..STRIP).step_by(ops.len()) {
                let moves = ops.gt(ops.load(&moves[key..]), ops.zero());
                for row in 0..rows.len() - shift {
                    let moved = ops.select(ops.load(&rows[row + shift][key..]), ops.load(&rows[row][key..]), moves);
                    ops.store(moved, &mut rows[row][key..]);
                }
            }
        }
    }
}
