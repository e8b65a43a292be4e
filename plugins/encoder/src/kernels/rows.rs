//! The vectorised steps that treat each row of a matrix alone.

use ndarray::Array2;
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Gelu, LogSoftmax, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};

use crate::pool;

/// Fewer rows than this are not worth handing to another thread.
pub(super) const ROWS_PER_UNIT: usize = 16;

pub(crate) fn gelu(values: &mut [f32]) {
    Gelu {}.map_mut(values);
}

pub(crate) fn tanh(values: &mut [f32]) {
    values.iter_mut().for_each(|value| *value = value.tanh());
}

/// Applies layer normalisation to each row, after adding `residual` if there is one.
pub(crate) fn layer_norm(
    matrix: &mut Array2<f32>,
    residual: Option<&Array2<f32>>,
    scale: &[f32],
    bias: &[f32],
    epsilon: f32,
) {
    let width = matrix.ncols();
    let blocks = matrix.as_slice_mut().expect("activations are contiguous").chunks_mut(ROWS_PER_UNIT * width);
    let residual = residual.map_or(&[][..], |residual| residual.as_slice().expect("activations are contiguous"));
    pool::for_each(blocks.enumerate(), |(index, block)| {
        let residual = residual.get(index * ROWS_PER_UNIT * width..).unwrap_or_default();
        block.iter_mut().zip(residual).for_each(|(value, residual)| *value += residual);
        for row in block.chunks_mut(width) {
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
        }
    });
}

pub(crate) fn softmax(row: &mut [f32]) {
    Softmax::new_mut(row).dispatch();
}

pub(crate) fn log_softmax(row: &mut [f32]) {
    LogSoftmax::new_mut(row).dispatch();
}
