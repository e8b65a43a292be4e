//! Matrix products in 16-bit integers, which are nearly as exact as f32.
//!
//! Each row of weights and of activations is scaled to an L2 norm of at most [`NORM`]. By
//! Cauchy-Schwarz no partial sum of a dot product can then pass `NORM²`, which fits an `i32`. So
//! nothing needs calibrating, and a row's result does not depend on the rows beside it.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use ndarray::{Array2, ArrayView2, Axis};

use super::Finish;
use super::rows::ROWS_PER_UNIT;
#[cfg(target_arch = "x86_64")]
pub(crate) use super::x86::Isa;
use crate::pool;

/// Just under the square root of `i32::MAX`. The rest is room for rounding, which adds at most
/// half the square root of the depth to a norm.
const NORM: f32 = 46_000.0;

/// The columns whose weights are interleaved, so that two steps of depth fill a cache line.
pub(super) const STRIP: usize = 16;

/// The columns of one unit of work: four strips.
pub(super) const PANEL: usize = 4 * STRIP;

/// The most rows that a kernel keeps in registers.
pub(super) const TILE_ROWS: usize = 6;

/// The dot products of a few rows with one panel.
pub(super) type Tile = [[i32; PANEL]; TILE_ROWS];

/// Other architectures have no int16 kernel, so no value of this type exists there.
#[cfg(not(target_arch = "x86_64"))]
#[derive(Debug, Clone, Copy)]
pub(crate) enum Isa {}

#[cfg(not(target_arch = "x86_64"))]
impl Isa {
    pub fn vnni() -> Option<Self> {
        None
    }

    pub fn avx2() -> Option<Self> {
        None
    }

    fn multiply(self, _rows: &[i16], _panel: &[i16], _ahead: &[i16], _tile: &mut Tile) {
        match self {}
    }

    fn vectorized<T>(self, _work: impl FnOnce() -> T) -> T {
        match self {}
    }
}

/// Weights in the kernels' layout, with a scale for each column.
#[derive(Clone, Copy)]
pub(crate) struct Packed<'a> {
    pub values: &'a [i16],
    pub scales: &'a [f32],
}

/// The number of values that [`pack`] gives.
pub(crate) fn packed_len(columns: usize, depth: usize) -> usize {
    columns.next_multiple_of(PANEL) * depth.next_multiple_of(2)
}

/// Packs weights that have one row for each output column, as `[strip][depth / 2][column][2]`.
pub(crate) fn pack(weights: ArrayView2<f32>) -> (Vec<i16>, Vec<f32>) {
    let depth = weights.ncols().next_multiple_of(2);
    let mut values = vec![0; packed_len(weights.nrows(), depth)];
    let mut quantized = vec![MaybeUninit::uninit(); depth];
    let scales = weights.rows().into_iter().enumerate().map(|(column, row)| {
        let scale = quantize(&row.to_vec(), &mut quantized);
        let strip = &mut values[column / STRIP * STRIP * depth..];
        // SAFETY: `quantize` has written all of it.
        for (step, pair) in unsafe { quantized.assume_init_ref() }.chunks_exact(2).enumerate() {
            strip[(step * STRIP + column % STRIP) * 2..][..2].copy_from_slice(pair);
        }
        scale
    });
    let scales = scales.collect();
    (values, scales)
}

/// Computes `input · weights + bias`, and hands stretches of that to `finish` while they are in the cache.
pub(crate) fn multiply(isa: Isa, input: ArrayView2<f32>, weights: Packed, bias: &[f32], finish: Finish) -> Array2<f32> {
    let (rows, depth) = (input.nrows(), input.ncols().next_multiple_of(2));
    let (quantized, row_scales) = quantize_rows(isa, input, depth);

    // Rows are divided too where there are more threads than panels to keep them busy.
    let (panels, threads) = (bias.len().div_ceil(PANEL), rayon::current_num_threads());
    let block_rows = rows.div_ceil((4 * threads).div_ceil(panels)).max(2 * TILE_ROWS);
    // The output is left uninitialised. Zeroing it would take a twentieth of the pass, on one thread.
    let mut output = Array2::uninit((rows, bias.len()));
    let mut blocks: Vec<_> = output.axis_chunks_iter_mut(Axis(0), block_rows).collect();
    let units = blocks.iter_mut().enumerate().flat_map(|(block, output)| {
        output
            .axis_chunks_iter_mut(Axis(1), PANEL)
            .enumerate()
            .map(move |(panel, output)| (block * block_rows, panel, output))
    });
    let panel = |index: usize| &weights.values[index * PANEL * depth..][..PANEL * depth];

    pool::share(units, |units| {
        let (mut units, mut sums, mut values) = (units.peekable(), [[0; PANEL]; TILE_ROWS], [[0.0; PANEL]; TILE_ROWS]);
        while let Some((first_row, index, mut output)) = units.next() {
            // Tiles of nearly equal height keep more sums in flight than full ones and a thin remainder.
            let (rows, columns) = output.dim();
            let tile_rows = rows.div_ceil(rows.div_ceil(TILE_ROWS));
            // Weights come from memory far more slowly than they are used, so each tile fetches its share of the next panel.
            let next = panel(units.peek().map_or(index, |unit| unit.1));
            let shares = next.chunks(next.len().div_ceil(rows.div_ceil(tile_rows)));
            let (scales, bias) = (&weights.scales[index * PANEL..][..columns], &bias[index * PANEL..][..columns]);

            let tiles = output.axis_chunks_iter_mut(Axis(0), tile_rows).zip((first_row..).step_by(tile_rows));
            for ((mut output, first), ahead) in tiles.zip(shares.chain(std::iter::repeat(&[][..]))) {
                let height = output.nrows();
                isa.multiply(&quantized[first * depth..][..height * depth], panel(index), ahead, &mut sums);
                isa.vectorized(
                    #[inline(always)]
                    || {
                        for ((sums, values), &row_scale) in
                            sums.iter().zip(&mut values).zip(&row_scales[first..][..height])
                        {
                            dequantize(sums, row_scale, scales, bias, values);
                        }
                    },
                );
                finish(values[..height].as_flattened_mut());
                for (row, values) in output.rows_mut().into_iter().zip(&values) {
                    row.into_slice().expect("a row is contiguous").write_copy_of_slice(&values[..columns]);
                }
            }
        }
    });
    // SAFETY: The units cover the output, and `share` has returned only after each was written whole.
    unsafe { output.assume_init() }
}

fn quantize_rows(isa: Isa, input: ArrayView2<f32>, depth: usize) -> (Box<[i16]>, Vec<f32>) {
    let (input, width) = (input.as_standard_layout(), input.ncols());
    let (mut quantized, mut scales) = (Box::new_uninit_slice(input.nrows() * depth), vec![0.0; input.nrows()]);
    let blocks = input.as_slice().expect("the layout is standard").chunks(ROWS_PER_UNIT * width);
    let blocks = blocks.zip(quantized.chunks_mut(ROWS_PER_UNIT * depth)).zip(scales.chunks_mut(ROWS_PER_UNIT));
    pool::for_each(blocks, |((input, quantized), scales)| {
        for ((row, quantized), scale) in input.chunks(width).zip(quantized.chunks_mut(depth)).zip(scales) {
            *scale = isa.vectorized(
                #[inline(always)]
                || quantize(row, quantized),
            );
        }
    });
    // SAFETY: Each row has a block, and `quantize` writes all of a row.
    (unsafe { quantized.assume_init() }, scales)
}

/// Rounds a row to integers, with zeros after it, and returns the scale that turns them back.
#[inline(always)]
fn quantize(row: &[f32], quantized: &mut [MaybeUninit<i16>]) -> f32 {
    // Separate lanes let the compiler vectorise, and fix the order of additions on every CPU.
    let (mut squares, mut peaks) = ([0.0f32; 32], [0.0f32; 32]);
    let mut measure = |values: &[f32]| {
        for ((square, peak), value) in squares.iter_mut().zip(&mut peaks).zip(values) {
            *square += value * value;
            *peak = if value.abs() > *peak { value.abs() } else { *peak };
        }
    };
    let (chunks, rest) = row.as_chunks::<32>();
    chunks.iter().for_each(|chunk| measure(chunk));
    measure(rest);
    let (norm, peak) = (squares.iter().sum::<f32>().sqrt(), peaks.into_iter().fold(0.0, f32::max));

    let unit = (norm / NORM).max(peak / f32::from(i16::MAX - 1));
    let factor = if unit.is_normal() { unit.recip() } else { 0.0 };
    // Adding 1.5 · 2²³ leaves the rounded integer in the low bits. A cast would not vectorise.
    for (quantized, value) in quantized.iter_mut().zip(row) {
        quantized.write((value * factor + 12_582_912.0).to_bits() as i16);
    }
    quantized[row.len()..].fill(MaybeUninit::new(0));
    // A row that is not finite must give NaN, and not zeros.
    if norm.is_finite() { unit } else { f32::NAN }
}

#[inline(always)]
fn dequantize(sums: &[i32], row_scale: f32, scales: &[f32], bias: &[f32], output: &mut [f32]) {
    for (((output, &sum), scale), bias) in output.iter_mut().zip(sums).zip(scales).zip(bias) {
        *output = sum as f32 * (row_scale * scale) + bias;
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array1;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn matrix(rows: usize, columns: usize) -> impl Strategy<Value = Array2<f32>> {
        let value = prop_oneof![20 => -1.0f32..1.0, 1 => -50.0f32..50.0];
        prop::collection::vec(value, rows * columns)
            .prop_map(move |values| Array2::from_shape_vec((rows, columns), values).unwrap())
    }

    fn operands() -> impl Strategy<Value = (Array2<f32>, Array2<f32>)> {
        (1..40usize, 1..90usize, 1..140usize)
            .prop_flat_map(|(rows, depth, columns)| (matrix(rows, depth), matrix(columns, depth)))
    }

    fn products(input: &Array2<f32>, weights: &Array2<f32>) -> Vec<Array2<f32>> {
        let (values, scales) = pack(weights.view());
        let bias = Array1::range(0.0, weights.nrows() as f32, 1.0).to_vec();
        let isas = [Isa::vnni(), Isa::avx2()].into_iter().flatten();
        isas.map(|isa| multiply(isa, input.view(), Packed { values: &values, scales: &scales }, &bias, |_| {}))
            .collect()
    }

    #[track_caller]
    fn assert_matches_plain_loop(input: &Array2<f32>, weights: &Array2<f32>) {
        let products = products(input, weights);
        for product in &products {
            assert_eq!(product, &products[0], "integer kernels must agree to the bit");
            for ((row, column), &actual) in product.indexed_iter() {
                let (a, b) = (input.row(row), weights.row(column));
                let expected = a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>() + column as f32;
                // Each element of each operand is off by at most half a unit.
                let tolerance = (a.len() as f32 * a.dot(&a) * b.dot(&b)).sqrt() / 32_000.0 + 1e-4;
                assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected}");
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn kernels_match_a_plain_loop_at_odd_sizes((input, weights) in operands()) {
            assert_matches_plain_loop(&input, &weights);
        }

        #[test]
        fn a_row_does_not_depend_on_its_batch((input, weights) in operands()) {
            let alone = products(&input.select(Axis(0), &[0]), &weights);
            for (together, alone) in products(&input, &weights).iter().zip(alone) {
                prop_assert_eq!(together.row(0), alone.row(0));
            }
        }
    }

    #[test]
    fn the_largest_sums_do_not_overflow() {
        for depth in [1, 2, 3, 768, 4096] {
            let rows = Array2::from_shape_fn((3, depth), |(row, _)| [3.0, -3.0, 0.0][row]);
            assert_matches_plain_loop(&rows, &rows);
        }
    }
}
