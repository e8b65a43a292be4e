//! Pseudo-relevance feedback: the terms of the documents that are likeliest to answer a query.
//!
//! Feedback is only as good as its first ranking. So BM25's best documents are ranked again, by their cosine to the
//! query in the space, and by the scores of the documents that resemble them (Diaz, 2005).

use std::collections::BTreeMap;

use lexent_sdk::Result;
use ndarray::Array2;

use super::{Index, keep_heaviest};
use crate::matrix;

/// How many of BM25's best documents are ranked again.
const POOL: usize = 100;

/// The weight of a document's cosine, where the best BM25 score counts 1.
const COSINE_WEIGHT: f32 = 0.25;

/// How many of a document's nearest neighbours in the pool add their mean score to its own.
const NEIGHBORS: usize = 5;

/// The temperature of the softmax that turns the documents' scores, of which the best is 1, into their shares.
const TEMPERATURE: f32 = 0.15;

/// A document gives no terms if its own score is below this share of the best. It has only a part of the query, and often in
/// another sense.
const MIN_SCORE_SHARE: f32 = 0.5;

/// How many documents give their terms. Later ones would have next to no share.
const FEEDBACK_DOCUMENTS: usize = 30;

/// From this many documents on, a term that only one of them has is left out. It could find no further document, and is
/// often a typing error or an identifier.
const LARGE_CORPUS: usize = 100;

/// The `limit` heaviest terms of the best documents, by row. Their weights have a length of one.
pub(super) fn terms(index: &Index, query: &[Option<u32>], limit: usize) -> Result<Vec<(u32, f32)>> {
    let (vector, pool) = (index.fold_in(query)?, search(index, query)?);
    let (mut scores, mut keywords) = (Vec::new(), Vec::new());
    for &(document, score) in &pool {
        let own = index.document_vectors.row(document).filter(|own| own.len() == vector.len());
        scores.push(score / pool[0].1 + COSINE_WEIGHT * own.map_or(0.0, |own| own.dot(&vector).max(0.0)));
        keywords.push(Vec::from_iter(index.keywords.row(document)?));
    }
    let mut ranking = regularized(&scores, &similarities(&keywords));
    let best = scores.iter().copied().fold(0.0, f32::max);
    ranking.retain(|&(place, _)| scores[place as usize] >= MIN_SCORE_SHARE * best);
    keep_heaviest(&mut ranking, FEEDBACK_DOCUMENTS);

    let mut weights = BTreeMap::<u32, f32>::new();
    for &(place, score) in &ranking {
        let share = ((score / ranking[0].1 - 1.0) / TEMPERATURE).exp();
        keywords[place as usize].iter().for_each(|&(row, weight)| *weights.entry(row).or_default() += share * weight);
    }
    let mut terms = Vec::new();
    for (row, weight) in weights {
        if index.documents() < LARGE_CORPUS || index.frequency(row)? > 1 {
            terms.push((row, weight));
        }
    }
    keep_heaviest(&mut terms, limit);
    matrix::normalize(&mut terms);
    Ok(terms)
}

/// The best documents by BM25 with their scores, the best first.
fn search(index: &Index, query: &[Option<u32>]) -> Result<Vec<(u32, f32)>> {
    let mut scores = vec![0.0; index.documents()];
    for (row, count) in matrix::counts(query.iter().flatten().copied()) {
        for (document, score) in index.postings.row(row)? {
            if let Some(sum) = scores.get_mut(document as usize) {
                *sum += count * score;
            }
        }
    }
    let mut found = Vec::from_iter((0..).zip(scores).filter(|&(_, score)| score > 0.0));
    keep_heaviest(&mut found, POOL);
    Ok(found)
}

/// The cosine of every two documents. The diagonal is zero.
fn similarities(documents: &[Vec<(u32, f32)>]) -> Array2<f32> {
    let mut entries = Vec::new();
    for (place, document) in documents.iter().enumerate() {
        let mut document = document.clone();
        matrix::normalize(&mut document);
        entries.extend(document.into_iter().map(|(row, weight)| (row, place, weight)));
    }
    entries.sort_unstable_by_key(|&(row, place, _)| (row, place));
    let mut products = Array2::zeros((documents.len(), documents.len()));
    for of_term in entries.chunk_by(|a, b| a.0 == b.0) {
        for (position, &(_, one, weight)) in of_term.iter().enumerate() {
            of_term[..position]
                .iter()
                .for_each(|&(_, other, its_weight)| products[(one, other)] += weight * its_weight);
        }
    }
    &products + &products.t()
}

/// Adds to each score the mean of its nearest neighbours' scores, weighted by their similarity. Relevant documents
/// resemble one another, and one that matches by chance resembles none of them.
fn regularized(scores: &[f32], similarities: &Array2<f32>) -> Vec<(u32, f32)> {
    let regularize = |(place, score): (usize, &f32)| {
        let mut neighbors = Vec::from_iter((0..).zip(similarities.row(place).iter().copied()));
        keep_heaviest(&mut neighbors, NEIGHBORS);
        let total = neighbors.iter().map(|&(_, similarity)| similarity).sum::<f32>().max(f32::MIN_POSITIVE);
        let sum: f32 = neighbors.iter().map(|&(other, similarity)| similarity * scores[other as usize]).sum();
        (place as u32, score + sum / total)
    };
    scores.iter().enumerate().map(regularize).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_document_that_resembles_other_good_ones_overtakes_one_that_stands_alone() {
        let documents = [vec![(9, 1.0)], vec![(1, 3.0), (2, 4.0)], vec![(2, 2.0)]];
        let similarities = similarities(&documents);
        assert_eq!(similarities, ndarray::array![[0.0, 0.0, 0.0], [0.0, 0.0, 0.8], [0.0, 0.8, 0.0]]);
        assert_eq!(regularized(&[1.0, 0.75, 0.5], &similarities), [(0, 1.0), (1, 1.25), (2, 1.25)]);
    }
}
