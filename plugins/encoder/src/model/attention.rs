//! Self-attention: the one step that works sequence by sequence.

use std::sync::Arc;

use lexent_sdk::{Error, Result};
use ndarray::{ArrayView2, ArrayViewMut2, Axis, s};

use super::{Extent, Linear, Relative, Shape, Weights};
use crate::kernels::Kernel;
use crate::kernels::attention::Head;
use crate::kernels::buffer::Buffer;
use crate::kernels::relative::{MARGIN, Positions};
use crate::pool;

pub(super) struct Attention {
    head_size: usize,
    kernel: Kernel,
    /// Its weights are already divided by the square root that scales the scores.
    pub query: Linear,
    pub key_value: Linear,
    /// For each head, if the model has relative positions.
    positions: Arc<[Positions]>,
}

impl Attention {
    pub fn open(weights: &Weights, kernel: Kernel, layer: usize, positions: Arc<[Positions]>) -> Result<Self> {
        let Shape { hidden, heads, .. } = weights.shape;
        Ok(Self {
            head_size: hidden / heads,
            kernel: kernel.exact(),
            query: weights.linear_in(kernel, &format!("{layer}.query"), hidden, hidden)?,
            key_value: weights.linear_in(kernel, &format!("{layer}.key_value"), 2 * hidden, hidden)?,
            positions,
        })
    }

    pub fn forward(&self, wanted: &[f32], states: &[f32], extents: &[Extent]) -> Buffer<f32> {
        let (hidden, queries, keys_values) =
            (self.query.outputs, self.query.apply(wanted), self.key_value.apply(states));
        let mut context = Buffer::temporary(queries.len());
        let (keys, values) = matrix(&keys_values, 2 * hidden).split_at(Axis(1), hidden);
        let queries = matrix(&queries, hidden);
        let mut output = ArrayViewMut2::from_shape(queries.dim(), &mut context).expect("the values have that shape");
        let units = output.axis_chunks_iter_mut(Axis(1), self.head_size).enumerate().flat_map(|(head, output)| {
            extents.iter().scan(Some(output), move |rest, extent| {
                let (own, others) = rest.take()?.split_at(Axis(0), extent.queries.len());
                *rest = Some(others);
                Some((head, extent, own))
            })
        });
        pool::for_each(units, |(head, extent, output)| {
            let columns = head * self.head_size..(head + 1) * self.head_size;
            let queries = queries.slice_move(s![extent.queries.clone(), columns.clone()]);
            let [keys, values] = [keys, values].map(|all| all.slice_move(s![extent.tokens.clone(), columns.clone()]));
            let (first_query, mask, positions) = (extent.first_query, extent.mask, self.positions.get(head));
            Head { queries, first_query, keys, values, mask, positions }.attend(self.kernel, output);
        });
        context
    }
}

fn matrix(values: &[f32], columns: usize) -> ArrayView2<'_, f32> {
    ArrayView2::from_shape((values.len() / columns, columns), values).expect("the values are whole rows")
}

/// Quantises a layer's projected positions. The file has them with a row for each hidden unit.
pub(super) fn open_positions(weights: &Weights, layer: usize) -> Result<Arc<[Positions]>> {
    let Some(relative) = weights.shape.relative else { return Ok(Arc::default()) };
    let (Shape { hidden, heads, window, .. }, width) = (&weights.shape, relative.stored_columns());
    let read = |kind| weights.vector(&format!("{layer}.position_{kind}"), hidden * width);
    let (queries, keys, reach) = (read("queries")?, read("keys")?, (window - 1 + MARGIN) as isize);
    let buckets = (-reach..=reach).map(|distance| u16::try_from(bucket(relative, distance)).map_err(Error::fault));
    let (buckets, size) = (buckets.collect::<Result<Vec<_>>>()?, hidden / heads * width);
    let head = |(queries, keys)| {
        Positions::new(weights.kernel.exact(), matrix(queries, width).t(), matrix(keys, width).t(), buckets.clone())
    };
    Ok(queries.chunks(size).zip(keys.chunks(size)).map(head).collect())
}

/// Near distances have a bucket each, and far ones share buckets on a logarithmic scale.
fn bucket(Relative { buckets, reach }: Relative, distance: isize) -> usize {
    let (near, far) = ((buckets / 2) as f32, distance.abs() as f32);
    let size = match far <= near {
        true => far,
        false => ((far / near).ln() / ((reach - 1) as f32 / near).ln() * (near - 1.0)).ceil() + near,
    };
    buckets.saturating_add_signed(distance.signum() * size as isize).min(2 * buckets - 1)
}
