//! The vectorised steps that treat each row of a matrix alone.

use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Gelu, LogSoftmax, Softmax};

use super::quantize::sum_of;
use super::vectorized;
use crate::pool;

/// Fewer rows than this are not worth handing to another thread.
pub(super) const ROWS_PER_UNIT: usize = 8;

pub(crate) fn gelu(values: &mut [f32]) {
    Gelu {}.map_mut(values);
}

pub(crate) fn tanh(values: &mut [f32]) {
    values.iter_mut().for_each(|value| *value = value.tanh());
}

/// Applies layer normalisation to each row, after adding `residual` if there is one.
pub(crate) fn layer_norm(matrix: &mut [f32], residual: Option<&[f32]>, scale: &[f32], bias: &[f32], epsilon: f32) {
    let width = scale.len();
    pool::for_each(matrix.chunks_mut(ROWS_PER_UNIT * width).enumerate(), |(index, block)| {
        let mut residuals = residual.map_or(&[][..], |rows| &rows[index * ROWS_PER_UNIT * width..]).chunks(width);
        vectorized(
            #[inline(always)]
            || {
                for row in block.chunks_mut(width) {
                    row.iter_mut().zip(residuals.next().unwrap_or_default()).for_each(|(value, other)| *value += other);
                    let mean = sum_of(row, |value| value) / width as f32;
                    let variance = sum_of(row, |value| (value - mean) * (value - mean)) / width as f32;
                    let factor = (variance + epsilon).sqrt().recip();
                    for ((value, scale), bias) in row.iter_mut().zip(scale).zip(bias) {
                        *value = (*value - mean) * factor * scale + bias;
                    }
                }
            },
        );
    });
}

pub(crate) fn softmax(row: &mut [f32]) {
    Softmax::new_mut(row).dispatch();
}

pub(crate) fn log_softmax(row: &mut [f32]) {
    LogSoftmax::new_mut(row).dispatch();
}
