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
    /// Reads a corpus with one document on each line. Terms are weighted by log frequency and IDF, and each document is
    /// normalised to a length of one. With raw counts, common words and long documents would use up the dimensions.
    pub fn read(path: &Path, most_terms: usize) -> Result<Self> {
        let (terms, total) = vocabulary(path, most_terms)?;
        let rows: HashMap<_, _> = terms.iter().map(|(term, _)| term.as_str()).zip(0u32..).collect();
        let mut documents = Vec::with_capacity(total);
        source::for_each_line(path, |line| {
            let mut counts = BTreeMap::<u32, f32>::new();
            for &row in line.split('\t').filter_map(|term| rows.get(term)) {
                *counts.entry(row).or_default() += 1.0;
            }
            let weights = counts.into_iter().map(|(row, count)| (row, (1.0 + count.ln()) * terms[row as usize].1));
            let mut document: Vec<_> = weights.collect();
            let length = document.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
            document.iter_mut().for_each(|(_, weight)| *weight /= length);
            documents.push(document);
            Ok(())
        })?;
        Ok(Self { terms, documents })
    }
}

/// The `most_terms` terms that occur in the most documents, each with its IDF, and the number of documents.
fn vocabulary(path: &Path, most_terms: usize) -> Result<(Vec<(String, f32)>, usize)> {
    let (mut frequencies, mut total) = (HashMap::<String, u32>::new(), 0);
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
    let idf = |frequency: u32| ((total + 1) as f32 / frequency as f32).ln();
    Ok((terms.into_iter().take(most_terms).map(|(term, frequency)| (term, idf(frequency))).collect(), total))
}
