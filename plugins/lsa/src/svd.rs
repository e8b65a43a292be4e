//! A truncated SVD by randomised subspace iteration (Halko, Martinsson and Tropp, 2011).
//!
//! It holds a basis for the terms only, never one for the documents, so only the sparse matrix itself grows with
//! the number of documents.

use linfa_linalg::eigh::{EigSort, EighInto};
use ndarray::{Array1, Array2, Axis, s};

/// How often the basis is multiplied by the matrix and its transpose. Each pass brings it closer to the true one.
const ITERATIONS: usize = 4;

/// How many more directions are computed than are wanted, so that the last wanted ones converge too.
const OVERSAMPLING: usize = 50;

/// Directions weaker than this, relative to the strongest, are rounding noise.
const NOISE: f64 = 1e-11;

/// With more terms than this, a pass takes long enough to be reported.
const REPORT_ABOVE_TERMS: usize = 10_000;

/// Decomposes a matrix with a row for each of `terms`, and a sparse column for each document.
///
/// Gives the left singular vectors as columns, and their values, the largest first. There are fewer
/// than `rank` if the matrix has no more.
pub(crate) fn truncated(terms: usize, documents: &[Vec<(u32, f32)>], rank: usize) -> (Array2<f32>, Array1<f32>) {
    let width = rank.saturating_add(OVERSAMPLING).min(terms).min(documents.len());
    // A fixed seed, so that one corpus always gives one space.
    let mut random = fastrand::Rng::with_seed(0);
    let mut basis = Array2::from_shape_simple_fn((terms, width), || random.f32() - 0.5);
    for iteration in 1..=ITERATIONS {
        if terms > REPORT_ABOVE_TERMS {
            eprintln!("Decomposing, pass {iteration} of {ITERATIONS}");
        }
        basis = times_gram(documents, &basis);
        // Makes the basis orthonormal again.
        let (directions, squares) = eigen(&basis, &basis);
        basis = basis.dot(&(directions / squares.sqrt()));
    }
    let (directions, squares) = eigen(&basis, &times_gram(documents, &basis));
    let rank = rank.min(squares.len());
    (basis.dot(&directions.slice(s![.., ..rank])), squares.slice(s![..rank]).sqrt())
}

/// Computes `A · Aᵀ · basis`, a document at a time.
fn times_gram(documents: &[Vec<(u32, f32)>], basis: &Array2<f32>) -> Array2<f32> {
    let mut product = Array2::zeros(basis.raw_dim());
    for document in documents {
        let mut projection = Array1::zeros(basis.ncols());
        document.iter().for_each(|&(row, weight)| projection.scaled_add(weight, &basis.row(row as usize)));
        document.iter().for_each(|&(row, weight)| product.row_mut(row as usize).scaled_add(weight, &projection));
    }
    product
}

/// The eigenvectors and eigenvalues of the symmetric `aᵀ · b`, the largest first. The product squares
/// the spread of the values, so it is taken in double precision.
fn eigen(a: &Array2<f32>, b: &Array2<f32>) -> (Array2<f32>, Array1<f32>) {
    let size = a.ncols();
    let mut product = Array2::<f64>::zeros((size, size));
    for (a, b) in a.axis_chunks_iter(Axis(0), 2048).zip(b.axis_chunks_iter(Axis(0), 2048)) {
        product += &a.mapv(f64::from).t().dot(&b.mapv(f64::from));
    }
    let (values, vectors) = product.eigh_into().expect("the product is square").sort_eig_desc();
    let kept = values.iter().take_while(|&&value| value > NOISE * values[0]).count();
    (vectors.slice(s![.., ..kept]).mapv(|value| value as f32), values.slice(s![..kept]).mapv(|value| value as f32))
}

#[cfg(test)]
mod tests {
    use linfa_linalg::svd::{SVD, SvdSort};

    use super::*;

    #[test]
    fn it_matches_a_dense_decomposition() {
        let mut random = fastrand::Rng::with_seed(1);
        // Five topics, so that five values stand clear of the rest.
        let weight =
            |term: usize, document: usize| if term % 5 == document % 5 { 1.0 + (term % 5) as f32 } else { 0.2 };
        let dense = Array2::from_shape_fn((90, 120), |(term, document)| random.f32() * weight(term, document));
        let documents: Vec<_> =
            dense.columns().into_iter().map(|column| (0..).zip(column.iter().copied()).collect()).collect();

        let (vectors, values) = truncated(90, &documents, 5);
        let (expected_vectors, expected_values, _) = dense.svd(true, false).unwrap().sort_svd_desc();
        for (index, value) in values.iter().enumerate() {
            assert!((value / expected_values[index] - 1.0).abs() < 1e-3, "value {index}");
            let cosine = vectors.column(index).dot(&expected_vectors.as_ref().unwrap().column(index));
            assert!(cosine.abs() > 0.999, "vector {index}");
        }
        assert_eq!(values.len(), 5);
    }

    #[test]
    fn a_matrix_of_low_rank_gives_fewer_dimensions() {
        let (_, values) = truncated(3, &vec![vec![(0, 3.0), (2, 4.0)]; 4], 300);
        assert!(values.len() == 1 && (values[0] - 10.0).abs() < 1e-3, "{values}");
    }
}
