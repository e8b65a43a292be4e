//! Self-attention: the one step that works sequence by sequence.

use lexent_sdk::Result;
use lexent_sdk::store::Section;
use ndarray::parallel::prelude::*;
use ndarray::{Array2, ArrayView2, Axis, s};

use super::{Extent, Linear, Relative, Shape, Weights};
use crate::kernels::{float, rows};

pub(super) struct Attention {
    head_size: usize,
    /// Already divided by the square root that scales the scores.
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
        let heads = context.axis_chunks_iter_mut(Axis(1), self.head_size).into_par_iter();
        heads.enumerate().for_each(|(head, mut context)| {
            let columns = head * self.head_size..(head + 1) * self.head_size;
            for extent in extents {
                let queries = queries.slice(s![extent.queries.clone(), columns.clone()]).to_owned();
                let keys = keys.slice(s![extent.tokens.clone(), columns.clone()]).to_owned();
                let values = values.slice(s![extent.tokens.clone(), columns.clone()]).to_owned();

                let mut scores = float::product(queries.view(), keys.t());
                if let Some(positions) = &self.positions {
                    positions.add_scores(head, queries.view(), keys.view(), extent.first_query, &mut scores);
                }
                let tokens = &extent.sequence.tokens;
                let has_branches = tokens.iter().any(|token| token.branch > 0);
                for (row, query) in scores.rows_mut().into_iter().zip(&tokens[extent.first_query..]) {
                    let row = row.into_slice().expect("a row is contiguous");
                    if has_branches {
                        row.iter_mut()
                            .zip(tokens)
                            .filter(|(_, key)| !query.sees(**key))
                            .for_each(|(score, _)| *score = f32::MIN);
                    }
                    rows::softmax(row);
                }
                context.slice_mut(s![extent.queries.clone(), ..]).assign(&float::product(scores.view(), values.view()));
            }
        });
        context
    }
}

/// DeBERTa's scores between the content of one token and its distance from another.
struct Positions {
    /// By head, then by bucket.
    queries: Section<f32>,
    keys: Section<f32>,
    bucket_count: usize,
    /// The bucket of each distance from key to query, from the most negative that the window allows.
    buckets: Vec<usize>,
}

impl Positions {
    fn open(weights: &Weights, layer: usize, relative: Relative) -> Result<Self> {
        let Shape { hidden, window, .. } = weights.shape;
        let bucket_count = 2 * relative.buckets;
        Ok(Self {
            queries: weights.values(&format!("{layer}.position_queries"), bucket_count * hidden)?,
            keys: weights.values(&format!("{layer}.position_keys"), bucket_count * hidden)?,
            bucket_count,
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
        // Only the buckets that this sequence reaches are multiplied.
        let (length, head_size) = keys.dim();
        let nearest = self.buckets.len() / 2 + first_query + 1 - length;
        let buckets = &self.buckets[nearest..][..length + queries.nrows() - 1];
        let (first, count) = (buckets[0], buckets[buckets.len() - 1] - buckets[0] + 1);
        let by_bucket = |table: &[f32], content: ArrayView2<f32>| {
            let rows = &table[(head * self.bucket_count + first) * head_size..][..count * head_size];
            let rows = ArrayView2::from_shape((count, head_size), rows).expect("the slice has that size");
            float::product(content, rows.t()).into_raw_vec_and_offset().0
        };
        let (of_queries, of_keys) = (by_bucket(&self.keys, queries), by_bucket(&self.queries, keys));

        for (query, (scores, of_query)) in scores.rows_mut().into_iter().zip(of_queries.chunks_exact(count)).enumerate()
        {
            let scores = scores.into_slice().expect("a row is contiguous").iter_mut();
            let buckets = buckets[query..][..length].iter().rev();
            for ((score, of_key), bucket) in scores.zip(of_keys.chunks_exact(count)).zip(buckets) {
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
