//! The f32 arithmetic of one attention head. Its matrices are so small that a general routine would spend
//! as long packing them as multiplying.

use std::ops::Range;

use ndarray::{Array2, ArrayView2};
use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp, SimdUnaryOp};
use rten_vecmath::Exp;

/// The rows of one tile. With two vectors of columns, its sums fit the sixteen registers of AVX2.
const TILE_ROWS: usize = 6;

/// Two of the widest vectors. The right operand of a product has a multiple of this many columns.
pub(crate) const LANES: usize = 32;

/// Copies a matrix, with zeros up to a multiple of [`LANES`] columns.
pub(crate) fn padded(matrix: ArrayView2<f32>) -> Array2<f32> {
    let width = matrix.ncols().next_multiple_of(LANES);
    let mut values = vec![0.0; matrix.nrows() * width];
    for (row, own) in values.chunks_exact_mut(width).zip(matrix.rows()) {
        match own.as_slice() {
            Some(own) => row[..own.len()].copy_from_slice(own),
            None => (0..own.len()).zip(row).for_each(|(column, value)| *value = own[column]),
        }
    }
    Array2::from_shape_vec((matrix.nrows(), width), values).expect("the values have that shape")
}

/// Computes `a · b`. For each range of rows, `wanted` names the columns that are needed; others may be skipped.
/// Rows are contiguous in both operands.
pub(crate) fn product(
    a: ArrayView2<f32>,
    b: ArrayView2<f32>,
    wanted: impl Fn(Range<usize>) -> Range<usize>,
) -> Array2<f32> {
    let mut output = Array2::zeros((a.nrows(), b.ncols()));
    Product { a, b, wanted, output: output.as_slice_mut().expect("a new array is contiguous") }.dispatch();
    output
}

struct Product<'a, 'b, 'c, F> {
    a: ArrayView2<'a, f32>,
    b: ArrayView2<'b, f32>,
    wanted: F,
    output: &'c mut [f32],
}

impl<F: Fn(Range<usize>) -> Range<usize>> SimdOp for Product<'_, '_, '_, F> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let (ops, (rows, depth), width) = (isa.f32(), self.a.dim(), self.b.ncols());
        let b = Vec::from_iter(self.b.rows().into_iter().map(|row| row.to_slice().expect("a row is contiguous")));
        for first in (0..rows).step_by(TILE_ROWS) {
            let height = TILE_ROWS.min(rows - first);
            // A tile that is too short repeats its last row, and does not store the repeats.
            let a: [&[f32]; TILE_ROWS] = std::array::from_fn(|row| {
                &self.a.row(first + row.min(height - 1)).to_slice().expect("a row is contiguous")[..depth]
            });
            let (columns, step) = ((self.wanted)(first..first + height), 2 * ops.len());
            for column in (columns.start / step * step..columns.end).step_by(step) {
                let mut sums = [[ops.zero(); 2]; TILE_ROWS];
                for (k, b) in b[..depth].iter().enumerate() {
                    let b = ops.load_many::<2>(&b[column..]);
                    for (sums, a) in sums.iter_mut().zip(a) {
                        let a = ops.splat(a[k]);
                        *sums = [ops.mul_add(a, b[0], sums[0]), ops.mul_add(a, b[1], sums[1])];
                    }
                }
                for (row, sums) in sums.into_iter().enumerate().take(height) {
                    let output = &mut self.output[(first + row) * width + column..];
                    ops.store(sums[0], output);
                    ops.store(sums[1], &mut output[ops.len()..]);
                }
            }
        }
    }
}

/// Replaces the first `length` scores of each padded row by their softmax.
pub(crate) fn softmax(scores: &mut Array2<f32>, length: usize) {
    let width = scores.ncols();
    Softmax { scores: scores.as_slice_mut().expect("the scores are contiguous"), width, length }.dispatch();
}

struct Softmax<'a> {
    scores: &'a mut [f32],
    width: usize,
    length: usize,
}

/// A score this far under the highest has no weight, and its exponential is not yet a slow subnormal number.
const NEGLIGIBLE: f32 = -60.0;

impl SimdOp for Softmax<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let ops = isa.f32();
        for row in self.scores.chunks_exact_mut(self.width) {
            row[self.length..].fill(f32::MIN);
            let mut highest = ops.splat(f32::MIN);
            for scores in row.chunks_exact(ops.len()) {
                highest = ops.max(highest, ops.load(scores));
            }
            let (highest, mut sum) = (ops.fold_splat(highest, f32::MIN, f32::max), ops.zero());
            for scores in row.chunks_exact_mut(ops.len()) {
                let gap = ops.sub(ops.load(scores), highest);
                let weights = Exp::apply(isa, ops.max(gap, ops.splat(NEGLIGIBLE)));
                let weights = ops.select(ops.zero(), weights, ops.lt(gap, ops.splat(NEGLIGIBLE)));
                sum = ops.add(sum, weights);
                ops.store(weights, scores);
            }
            let scale = ops.splat(ops.sum(sum).recip());
            for scores in row.chunks_exact_mut(ops.len()) {
                ops.store(ops.mul(ops.load(scores), scale), scores);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::s;

    use super::*;

    #[test]
    fn products_and_softmax_match_plain_loops_at_odd_sizes() {
        for (rows, depth, columns) in [(1, 1, 1), (7, 33, 17), (13, 4, 67)] {
            let a = Array2::from_shape_fn((rows, depth), |(i, k)| ((i * 7 + k * 3) % 11) as f32 - 5.0);
            let b = Array2::from_shape_fn((columns, depth), |(j, k)| ((j * 5 + k) % 7) as f32 - 3.0);
            let mut scores = product(a.view(), padded(b.t()).view(), |_| 0..columns);
            let expected = a.dot(&b.t());
            assert_eq!(scores.slice(s![.., ..columns]), expected);

            softmax(&mut scores, columns);
            for (actual, expected) in scores.rows().into_iter().zip(expected.rows()) {
                let weights = expected.mapv(|score| f64::from(score).exp());
                assert!(actual.iter().zip(&weights / weights.sum()).all(|(&a, b)| (f64::from(a) - b).abs() < 1e-5));
            }
        }
    }
}
