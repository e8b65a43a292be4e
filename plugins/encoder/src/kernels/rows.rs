//! The vectorised steps that treat each row of a matrix alone.

use ndarray::Array2;
use rayon::prelude::*;
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Gelu, LogSoftmax, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};

/// Fewer rows than this are not worth handing to another thread.
const MIN_ROWS: usize = 8;

pub(crate) fn gelu(matrix: &mut Array2<f32>) {
    for_each_row(matrix, |row| Gelu {}.map_mut(row));
}

pub(crate) fn layer_norm(matrix: &mut Array2<f32>, scale: &[f32], bias: &[f32], epsilon: f32) {
    for_each_row(matrix, |row| {
        let mean = Sum::new(row).dispatch() / row.len() as f32;
        let variance = SumSquareSub::new(row, mean).dispatch() / row.len() as f32;
        let options = NormalizeOptions {
            pre_scale_bias: mean,
            scale: (variance + epsilon).sqrt().recip(),
            element_scale: Some(scale),
            bias: 0.0,
            element_bias: Some(bias),
        };
        Normalize::new_mut(row, options).dispatch();
    });
}

pub(crate) fn softmax(row: &mut [f32]) {
    Softmax::new_mut(row).dispatch();
}

pub(crate) fn log_softmax(row: &mut [f32]) {
    LogSoftmax::new_mut(row).dispatch();
}

fn for_each_row(matrix: &mut Array2<f32>, step: impl Fn(&mut [f32]) + Send + Sync) {
    let width = matrix.ncols();
    matrix
        .as_slice_mut()
        .expect("activations are contiguous")
        .par_chunks_mut(width)
        .with_min_len(MIN_ROWS)
        .for_each(step);
}
