//! The arithmetic of one attention head in one sequence.
//!
//! A query's result depends only on the keys that it sees and on their order, to the bit. So the branches of a sequence
//! do not affect one another, even through rounding.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use ndarray::{ArrayView1, ArrayView2, ArrayViewMut2, Axis};
use rten_simd::ops::{BitOps, FloatOps, NumOps};
use rten_simd::{Isa, Simd, SimdOp, SimdUnaryOp};
use rten_vecmath::Exp;

use super::buffer::Buffer;
use super::pack::{PANEL, Packed, STRIP};
use super::relative::Positions;
use super::tile::{TILE_ROWS, Tile};
use super::{Kernel, quantize};

/// Which keys each token of a sequence sees.
pub(crate) struct Mask {
    /// For each token, a bit for each key, by strips.
    bits: Vec<u16>,
    strips: usize,
}

impl Mask {
    pub fn new<T: Copy>(tokens: &[T], sees: impl Fn(T, T) -> bool) -> Self {
        let strip = |query, keys: &[T]| keys.iter().rfold(0, |bits, &key| bits << 1 | u16::from(sees(query, key)));
        let bits = tokens.iter().flat_map(|&query| tokens.chunks(STRIP).map(move |keys| strip(query, keys)));
        Self { bits: bits.collect(), strips: tokens.len().div_ceil(STRIP) }
    }

    /// The mask of tokens that all see one another.
    pub fn full(tokens: usize) -> Self {
        let row = (0..tokens).step_by(STRIP).map(|first| u16::MAX >> (first + STRIP).saturating_sub(tokens));
        Self { bits: Vec::from_iter(row).repeat(tokens), strips: tokens.div_ceil(STRIP) }
    }

    fn row(&self, query: usize) -> &[u16] {
        &self.bits[query * self.strips..][..self.strips]
    }

    /// Lists the stretches of keys, in whole strips, that any of some queries sees.
    fn seen(&self, queries: Range<usize>, runs: &mut Vec<Range<usize>>) {
        runs.clear();
        for strip in (0..self.strips).filter(|&strip| queries.clone().any(|query| self.row(query)[strip] != 0)) {
            match runs.last_mut() {
                Some(run) if run.end == strip * STRIP => run.end += STRIP,
                _ => runs.push(strip * STRIP..(strip + 1) * STRIP),
            }
        }
    }
}

/// The operands of a head. Each matrix has a contiguous row for each token.
pub(crate) struct Head<'a> {
    pub queries: ArrayView2<'a, f32>,
    /// The place in the sequence of the first query.
    pub first_query: usize,
    pub keys: ArrayView2<'a, f32>,
    pub values: ArrayView2<'a, f32>,
    pub mask: &'a Mask,
    pub positions: Option<&'a Positions>,
}

impl Head<'_> {
    /// Writes each query's weighted mean of the values. `kernel` computes the scores, and must be an exact one.
    pub fn attend(&self, kernel: Kernel, mut output: ArrayViewMut2<f32>) {
        let (precision, (count, depth)) = (kernel.precision(), self.keys.dim());
        let (steps, width) = (precision.steps(depth), count.next_multiple_of(STRIP));
        // A panel may start at the last strip.
        let padded = width + PANEL - STRIP;
        let keys = Packed::new(precision, (padded, depth), self.keys.outer_iter().map(contiguous), Buffer::temporary);
        let values = pack_values(self.values, width);
        let places = self.first_query..self.first_query + self.queries.nrows();
        let relative = self.positions.map(|positions| (positions, positions.score_keys(&keys, count, places)));

        let (query_stride, weight_stride) = (quantize::stride(steps), quantize::stride(width));
        let mut queries = Buffer::<u32>::temporary(TILE_ROWS * query_stride);
        let mut scores = Buffer::<f32>::temporary(TILE_ROWS * padded);
        let mut weights = Buffer::<u32>::temporary(TILE_ROWS * weight_stride);
        let (mut mixed, mut runs) = (Buffer::<f32>::temporary(TILE_ROWS * PANEL), Vec::new());
        let tiles =
            self.queries.axis_chunks_iter(Axis(0), TILE_ROWS).zip(output.axis_chunks_iter_mut(Axis(0), TILE_ROWS));
        for ((tile, mut output), index) in tiles.zip((0..).step_by(TILE_ROWS)) {
            let (place, height) = (self.first_query + index, tile.nrows());
            for (query, row) in tile.outer_iter().zip(queries.chunks_mut(query_stride)) {
                precision.quantize(contiguous(query), row);
            }
            let queries = &queries[..height * query_stride];
            self.mask.seen(place..place + height, &mut runs);
            for run in &runs {
                for first in run.clone().step_by(PANEL) {
                    kernel.multiply(Tile::new(queries, keys.panel(first), &mut scores[first..], padded));
                }
                if let Some((positions, of_keys)) = &relative {
                    positions.add_scores((queries, index, place), (of_keys, run.clone()), &mut scores, padded);
                }
            }

            let weights = &mut weights[..height * weight_stride];
            for ((scores, row), query) in scores.chunks_mut(padded).zip(weights.chunks_mut(weight_stride)).zip(place..)
            {
                let seen = self.mask.row(query);
                let sum = Softmax { scores, seen, runs: &runs, weights: cast_slice_mut(row) }.dispatch();
                quantize::set_scale(row, width, sum.recip());
            }
            for first in (0..depth).step_by(PANEL) {
                let tile = Tile::new(weights, values.panel(first), &mut mixed, PANEL);
                Kernel::Float.multiply(Tile { only: Some(&runs), ..tile });
                for (row, mixed) in output.outer_iter_mut().zip(mixed.chunks(PANEL)) {
                    let row = &mut row.into_slice().expect("a row is contiguous")[first..depth.min(first + PANEL)];
                    row.copy_from_slice(&mixed[..row.len()]);
                }
            }
        }
    }
}

fn contiguous(row: ArrayView1<'_, f32>) -> &[f32] {
    row.to_slice().expect("a row is contiguous")
}

/// Packs the values in f32, with a step for each key, and zeros up to `steps`.
fn pack_values(values: ArrayView2<f32>, steps: usize) -> Packed<Buffer<u32>> {
    let columns = values.ncols().next_multiple_of(PANEL);
    let mut words = Buffer::temporary(columns * steps);
    words.fill(0);
    let lines = words.as_chunks_mut::<STRIP>().0;
    for (step, row) in values.outer_iter().enumerate() {
        let (strips, rest) = cast_slice(contiguous(row)).as_chunks();
        strips.iter().enumerate().for_each(|(strip, &words)| lines[strip * steps + step] = words);
        if !rest.is_empty() {
            lines[strips.len() * steps + step][..rest.len()].copy_from_slice(rest);
        }
    }
    Packed { words, scales: vec![1.0; columns], steps, groups: 1 }
}

/// Turns a query's scores into weights, and gives the sum by which those are still to be divided.
struct Softmax<'a> {
    scores: &'a mut [f32],
    /// The query's row of the mask.
    seen: &'a [u16],
    runs: &'a [Range<usize>],
    weights: &'a mut [f32],
}

/// A score this far under the highest has no weight, and its exponential is not yet a slow subnormal number.
const NEGLIGIBLE: f32 = -60.0;

/// Weights are summed as multiples of its inverse, since a sum of integers does not depend on which lane each key has.
/// A lane then has room for 4,096 keys.
const WEIGHT_LEVELS: f32 = (1 << 20) as f32;

impl SimdOp for Softmax<'_> {
    type Output = f32;

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> f32 {
        let (ops, integers) = (isa.f32(), isa.i32());
        let bits: [i32; STRIP] = std::array::from_fn(|key| 1 << key);
        let mut highest = ops.splat(f32::MIN);
        for run in self.runs {
            let strips = self.scores[run.clone()].as_chunks_mut::<STRIP>().0;
            for (strip, &seen) in strips.iter_mut().zip(&self.seen[run.start / STRIP..]) {
                for (scores, bits) in strip.chunks_exact_mut(ops.len()).zip(bits.chunks_exact(ops.len())) {
                    let bits = integers.and(integers.load(bits), integers.splat(seen.into()));
                    let masked = ops.select(ops.splat(f32::MIN), ops.load(scores), integers.eq(bits, integers.zero()));
                    highest = ops.max(highest, masked);
                    ops.store(masked, scores);
                }
            }
        }
        let (highest, mut sums) = (ops.splat(largest(highest.to_array().as_ref())), integers.zero());
        for run in self.runs {
            let weights = self.weights[run.clone()].chunks_exact_mut(ops.len());
            for (scores, weights) in self.scores[run.clone()].chunks_exact(ops.len()).zip(weights) {
                let gap = ops.sub(ops.load(scores), highest);
                let weight = Exp::apply(isa, ops.max(gap, ops.splat(NEGLIGIBLE)));
                let weight = ops.select(ops.zero(), weight, ops.lt(gap, ops.splat(NEGLIGIBLE)));
                sums = integers.add(sums, ops.to_int_round(ops.mul(weight, ops.splat(WEIGHT_LEVELS))));
                ops.store(weight, weights);
            }
        }
        sums.to_array().into_iter().map(|sum| u64::from(sum as u32)).sum::<u64>() as f32 / WEIGHT_LEVELS
    }
}

/// The largest of some values. They are compared as integers in the same order, which the compiler vectorises.
#[inline(always)]
fn largest(values: &[f32]) -> f32 {
    let flip_negative = |bits: i32| bits ^ ((bits >> 31) & i32::MAX);
    let largest = values.iter().fold(i32::MIN, |largest, value| largest.max(flip_negative(value.to_bits() as i32)));
    f32::from_bits(flip_negative(largest) as u32)
}

#[cfg(test)]
mod tests {
    use ndarray::{Array1, Array2, s};

    use super::super::relative::MARGIN;
    use super::*;

    /// A trunk of 20 tokens, and then branches of three.
    fn sees(query: usize, key: usize) -> bool {
        key < 20 || query >= 20 && (query - 20) / 3 == (key - 20) / 3
    }

    #[test]
    fn a_head_matches_a_plain_loop_at_odd_sizes() {
        let mut random = fastrand::Rng::with_seed(1);
        let cases = [(1, 1, 0..1), (7, 33, 0..7), (67, 64, 0..67), (150, 70, 40..141), (129, 4, 128..129)];
        for ((count, depth, places), variant) in
            cases.into_iter().flat_map(|case| [0, 1, 2, 3].map(|n| (case.clone(), n)))
        {
            let (has_branches, has_positions) = (variant & 1 != 0, variant & 2 != 0);
            let [queries, keys, values, position_queries, position_keys] = [count, count, count, 81, 81]
                .map(|rows| Array2::from_shape_fn((rows, depth), |_| random.f32() * 2.0 - 1.0));
            // Far distances share buckets. The window is as short as it may be.
            let bucket = |distance: isize| (distance.clamp(-20, 20) + (distance / 5).clamp(-20, 20) + 40) as usize;
            let reach = (count - 1 + MARGIN) as isize;
            let buckets = Vec::from_iter((-reach..=reach).map(|distance| bucket(distance) as u16));

            let expected = Vec::from_iter(places.clone().map(|query| {
                let weights = Array1::from_shape_fn(count, |key| {
                    let bucket = bucket(query as isize - key as isize);
                    let mut score = queries.row(query).dot(&keys.row(key));
                    if has_positions {
                        score += queries.row(query).dot(&position_keys.row(bucket));
                        score += keys.row(key).dot(&position_queries.row(bucket));
                    }
                    if has_branches && !sees(query, key) { 0.0 } else { score.exp() }
                });
                weights.dot(&values) / weights.sum()
            }));

            let mask = if has_branches { Mask::new(&Vec::from_iter(0..count), sees) } else { Mask::full(count) };
            for kernel in Kernel::available().map(|(_, kernel)| kernel.exact()) {
                let positions = Positions::new(kernel, position_queries.view(), position_keys.view(), buckets.clone());
                let head = Head {
                    queries: queries.slice(s![places.clone(), ..]),
                    first_query: places.start,
                    keys: keys.view(),
                    values: values.view(),
                    mask: &mask,
                    positions: has_positions.then_some(&positions),
                };
                let mut output = Array2::zeros((places.len(), depth));
                head.attend(kernel, output.view_mut());
                for (actual, expected) in output.outer_iter().zip(&expected) {
                    assert!((&actual - expected).iter().all(|error| error.abs() < 2e-3), "{actual} is not {expected}");
                }
            }
        }
    }
}
