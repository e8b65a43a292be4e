//! Self-attention: the one step that works sequence by sequence.

use lexent_sdk::Result;
use lexent_sdk::store::Section;
use ndarray::{Array2, ArrayView2, Axis, s};

use super::{Extent, Linear, Relative, Shape, Weights};
use crate::kernels::attention::{LANES, padded, product, softmax};
use crate::pool;

pub(super) struct Attention {
    head_size: usize,
    /// Its weights are already divided by the square root that scales the scores.
    query: Linear,
    key_value: Linear,
    positions: Option<Positions>,
}

impl Attention {
    pub fn open(weights: &Weights, layer: usize) -> Result<Self> {
        let Shape { hidden, heads, relative, .. } = weights.shape;
        Ok(Self {
            head_size: hidden / heads,
            query: weights.linear(&format!("{layer}.query"), hidden, hidden)?,
            key_value: weights.linear(&format!("{layer}.key_value"), 2 * hidden, hidden)?,
            positions: relative.map(|relative| Positions::open(weights, layer, relative)).transpose()?,
        })
    }

    pub fn forward(&self, wanted: &Array2<f32>, states: &Array2<f32>, extents: &[Extent]) -> Array2<f32> {
        let (queries, keys_values) = (self.query.apply(wanted), self.key_value.apply(states));
        let (keys, values) = keys_values.view().split_at(Axis(1), queries.ncols());
        let mut context = Array2::zeros(queries.raw_dim());
        let heads = context.axis_chunks_iter_mut(Axis(1), self.head_size).enumerate();
        let units = heads.flat_map(|(head, context)| {
            extents.iter().scan(Some(context), move |rest, extent| {
                let (own, others) = rest.take()?.split_at(Axis(0), extent.queries.len());
                *rest = Some(others);
                Some((head, extent, own))
            })
        });
        pool::for_each(units, |(head, extent, mut context)| {
            let columns = head * self.head_size..(head + 1) * self.head_size;
            let queries = queries.slice(s![extent.queries.clone(), columns.clone()]);
            let [keys, values] = [keys, values].map(|all| all.slice_move(s![extent.tokens.clone(), columns.clone()]));
            let weights = self.weights(head, queries, keys, extent);
            let mixed = product(weights.slice(s![.., ..keys.nrows()]), padded(values).view(), |_| 0..self.head_size);
            context.assign(&mixed.slice(s![.., ..self.head_size]));
        });
        context
    }

    /// The attention weights: a padded row for each query, with a column for each key.
    fn weights(&self, head: usize, queries: ArrayView2<f32>, keys: ArrayView2<f32>, extent: &Extent) -> Array2<f32> {
        let mut scores = product(queries, padded(keys.t()).view(), |_| 0..keys.nrows());
        if let Some(positions) = &self.positions {
            positions.add_scores(head, queries, keys, extent.first_query, &mut scores);
        }
        let tokens = &extent.sequence.tokens;
        if tokens.iter().any(|token| token.branch > 0) {
            for (row, query) in scores.rows_mut().into_iter().zip(&tokens[extent.first_query..]) {
                let scores = row.into_slice().expect("a row is contiguous").iter_mut();
                scores.zip(tokens).filter(|(_, key)| !query.sees(**key)).for_each(|(score, _)| *score = f32::MIN);
            }
        }
        softmax(&mut scores, keys.nrows());
        scores
    }
}

/// DeBERTa's scores between the content of one token and its distance from another.
struct Positions {
    /// A row for each hidden unit, and a column for each bucket.
    queries: Section<f32>,
    keys: Section<f32>,
    /// The number of buckets, padded.
    width: usize,
    /// The bucket of each distance from key to query, from the most negative that the window allows.
    buckets: Vec<usize>,
}

impl Positions {
    fn open(weights: &Weights, layer: usize, relative: Relative) -> Result<Self> {
        let Shape { hidden, window, .. } = weights.shape;
        let width = (2 * relative.buckets).next_multiple_of(LANES);
        Ok(Self {
            queries: weights.values(&format!("{layer}.position_queries"), width * hidden)?,
            keys: weights.values(&format!("{layer}.position_keys"), width * hidden)?,
            width,
            buckets: (1 - window as isize..window as isize).map(|distance| bucket(relative, distance)).collect(),
        })
    }

    fn add_scores(
        &self,
        head: usize,
        queries: ArrayView2<f32>,
        keys: ArrayView2<f32>,
        first_query: usize,
        scores: &mut Array2<f32>,
    ) {
        let ((length, head_size), count) = (keys.dim(), queries.nrows());
        // The bucket between query `i` and key `j` is at `i + length - 1 - j`.
        let buckets = &self.buckets[self.buckets.len() / 2 + first_query + 1 - length..][..length + count - 1];
        let first = buckets[0] / LANES * LANES;
        let columns = first..(buckets[buckets.len() - 1] + 1).next_multiple_of(LANES);
        let table = |all| {
            let all =
                ArrayView2::from_shape((self.keys.len() / self.width, self.width), all).expect("the size was checked");
            all.slice_move(s![head * head_size..(head + 1) * head_size, columns.clone()])
        };
        // Each token is multiplied only with the buckets that it reaches.
        let reached = |nearest: usize, furthest: usize| buckets[nearest] - first..buckets[furthest] - first + 1;
        let of_queries = product(queries, table(&self.keys), |rows| reached(rows.start, rows.end + length - 2));
        let of_keys =
            product(keys, table(&self.queries), |rows| reached(length - rows.end, length - rows.start + count - 2));
        let [of_queries, of_keys] = [&of_queries, &of_keys].map(|all| all.as_slice().expect("a product is contiguous"));

        for (query, (scores, of_query)) in
            scores.rows_mut().into_iter().zip(of_queries.chunks_exact(columns.len())).enumerate()
        {
            let scores = scores.into_slice().expect("a row is contiguous").iter_mut();
            let buckets = buckets[query..][..length].iter().rev();
            for ((score, of_key), bucket) in scores.zip(of_keys.chunks_exact(columns.len())).zip(buckets) {
                *score += of_query[bucket - first] + of_key[bucket - first];
            }
        }
    }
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
