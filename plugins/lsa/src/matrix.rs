//! The sparse lemma-by-document matrix.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use lexent_sdk::{Error, Result, source};

/// A row for each term, and a column for each document.
pub(crate) struct Matrix {
    /// The term of each row, with its inverse document frequency.
    pub terms: Vec<(String, f32)>,
    /// Each document's column, as the rows of its terms with their weights.
    pub documents: Vec<Vec<(u32, f32)>>,
}

impl Matrix {
    /// Reads a corpus with one document on each line.
    pub fn read(path: &Path, most_terms: usize) -> Result<Self> {
        let (terms, total) = vocabulary(path, most_terms)?;
        let rows: HashMap<_, _> = terms.iter().map(|(term, _)| term.as_str()).zip(0u32..).collect();
        let mut documents = Vec::with_capacity(total);
        source::for_each_line(path, |line| {
            let counts = counts(line.split('\t').filter_map(|term| rows.get(term).copied()));
            documents.push(column(&counts, |row| terms[row as usize].1));
            Ok(())
        })?;
        Ok(Self { terms, documents })
    }
}

/// How often each row occurs, in the order of the rows.
pub(crate) fn counts(rows: impl Iterator<Item = u32>) -> Vec<(u32, f32)> {
    let mut counts = BTreeMap::new();
    rows.for_each(|row| *counts.entry(row).or_default() += 1.0);
    counts.into_iter().collect()
}

/// Weighs a document's counts by log frequency and IDF, and normalises them to a length of one. With raw counts, common
/// words and long documents would use up the dimensions.
pub(crate) fn column(counts: &[(u32, f32)], idf: impl Fn(u32) -> f32) -> Vec<(u32, f32)> {
    let mut column = Vec::from_iter(counts.iter().map(|&(row, count)| (row, (1.0 + count.ln()) * idf(row))));
    normalize(&mut column);
    column
}

/// Scales a sparse vector to a length of one.
pub(crate) fn normalize(vector: &mut [(u32, f32)]) {
    let length = vector.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
    vector.iter_mut().for_each(|(_, weight)| *weight /= length);
}

/// The inverse document frequency of a term that `frequency` of `total` documents have.
pub(crate) fn idf(frequency: usize, total: usize) -> f32 {
    ((total + 1) as f32 / frequency as f32).ln()
}

/// The `most_terms` terms that occur in the most documents, each with its IDF, and the number of documents.
fn vocabulary(path: &Path, most_terms: usize) -> Result<(Vec<(String, f32)>, usize)> {
    let (mut frequencies, mut total) = (HashMap::<String, usize>::new(), 0);
    source::for_each_line(path, |line| {
        let mut terms: Vec<_> = line.split_terminator('\t').collect();
        terms.sort_unstable();
        terms.dedup();
        terms.into_iter().for_each(|term| *frequencies.entry(term.to_owned()).or_default() += 1);
        total += 1;
        Ok(())
    })?;
    if total < 2 {
        return Err(Error::Invalid("a space needs two documents or more; put one on each line of the corpus".into()));
    }
    let mut terms: Vec<_> = frequencies.into_iter().collect();
    terms.sort_unstable_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    if terms.len() > most_terms {
        eprintln!("Keeping the {most_terms} commonest of {} lemmas; the setting `terms` changes that", terms.len());
    }
    Ok((terms.into_iter().take(most_terms).map(|(term, frequency)| (term, idf(frequency, total))).collect(), total))
}
