//! Builds the index and the space of a corpus.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use indexmap::IndexMap;
use lexent_sdk::store::{Table, Writer};
use lexent_sdk::{Build, Result, source};
use ndarray::Array1;

use super::rows::{DenseRows, SparseRows};
use super::{FORMAT, Options, Spellings, keep_heaviest, unit};
use crate::{matrix, svd};

/// BM25's parameters, as Lucene and tantivy set them.
const K1: f32 = 1.2;
const B: f32 = 0.75;

/// The most terms that get a vector, and the most documents that the space is fitted on. They bound the time of the SVD.
const SPACE_TERMS: usize = 50_000;
const SPACE_DOCUMENTS: usize = 30_000;

/// A small corpus gets one dimension for so many documents. With one for each, words would be close only if they share
/// a document, and synonyms seldom do.
const DOCUMENTS_PER_DIMENSION: usize = 4;

/// The most terms of one document that feedback reads, which bounds the time of a query.
const KEYWORDS: usize = 200;

/// The most spellings of a term that are kept.
const SPELLINGS: usize = 4;

/// A term of the corpus.
#[derive(Default)]
struct Term {
    /// How many documents have it.
    frequency: usize,
    /// How often it has each spelling.
    spellings: Vec<(String, usize)>,
}

/// A corpus as counts.
struct Counts {
    /// In the order of their rows.
    terms: IndexMap<String, Term>,
    /// For each document, how often it has each row.
    documents: Vec<Vec<(u32, f32)>>,
}

pub(crate) fn build(build: &Build, documents: &Path) -> Result<()> {
    let options = Options::of(&build.settings)?;
    if options.stemmer.is_none() {
        eprintln!("No stemmer is known for the corpus's `language`, so its words are matched by their lemmas");
    }
    let mut counts = Counts::read(documents, &options)?;
    counts.sort_by_frequency();

    let mut writer = Writer::create(&build.output, FORMAT)?;
    write_index(&mut writer, &counts)?;
    let Counts { terms, mut documents } = counts;
    let idf = Vec::from_iter(terms.values().map(|term| matrix::idf(term.frequency, documents.len())));
    documents.iter_mut().for_each(|document| *document = matrix::column(document, |row| idf[row as usize]));
    write_space(&mut writer, terms.len(), &documents, options.dimensions)?;

    Table::write(&mut writer, "rows", BTreeMap::from_iter(terms.keys().zip(0u32..)))?;
    let spellings = (0u32..).map(u32::to_be_bytes).zip(terms.into_values().map(Term::commonest_spellings));
    Table::write(&mut writer, "spellings", spellings)?;
    writer.finish()
}

/// Writes the BM25 score of each term in each document: all of them by term, and the highest by document.
fn write_index(writer: &mut Writer, Counts { terms, documents }: &Counts) -> Result<()> {
    let length = |document: &Vec<(u32, f32)>| document.iter().map(|&(_, count)| f64::from(count)).sum::<f64>();
    let total = documents.len() as f64;
    let mean_length = documents.iter().map(length).sum::<f64>() / total;
    let idf = Vec::from_iter(terms.values().map(|term| ((total + 1.0) / (term.frequency as f64 + 0.5)).ln() as f32));
    let scores = |document: &Vec<(u32, f32)>| {
        let saturation = K1 * (1.0 - B + B * (length(document) / mean_length) as f32);
        let score = |&(row, count): &(u32, f32)| (row, idf[row as usize] * count * (K1 + 1.0) / (count + saturation));
        Vec::from_iter(document.iter().map(score))
    };

    let mut postings = Vec::from_iter(terms.values().map(|term| Vec::with_capacity(term.frequency)));
    for (document, number) in documents.iter().zip(0..) {
        scores(document).into_iter().for_each(|(row, score)| postings[row as usize].push((number, score)));
    }
    SparseRows::write(writer, "postings", &postings)?;
    drop(postings);

    let mut keywords = Vec::from_iter(documents.iter().map(scores));
    keywords.iter_mut().for_each(|document| keep_heaviest(document, KEYWORDS));
    SparseRows::write(writer, "keywords", &keywords)
}

/// Fits the space to the documents' columns, and writes the vectors of the terms and of the documents.
fn write_space(writer: &mut Writer, terms: usize, documents: &[Vec<(u32, f32)>], dimensions: usize) -> Result<()> {
    let terms = terms.min(SPACE_TERMS);
    let in_space = |document: &Vec<(u32, f32)>| {
        Vec::from_iter(document.iter().copied().filter(|&(row, _)| (row as usize) < terms))
    };
    let sample = Vec::from_iter(documents.iter().step_by(documents.len().div_ceil(SPACE_DOCUMENTS)).map(in_space));
    let rank = dimensions.min(documents.len().div_ceil(DOCUMENTS_PER_DIMENSION).max(2));
    let (vectors, values) = svd::truncated(terms, &sample, rank);

    let fold_in = |document| {
        let mut vector = Array1::zeros(vectors.ncols());
        in_space(document).into_iter().for_each(|(row, weight)| vector.scaled_add(weight, &vectors.row(row as usize)));
        unit(vector)
    };
    DenseRows::write(writer, "singular_values", values.len(), values.iter().copied())?;
    DenseRows::write(writer, "term_vectors", vectors.ncols(), vectors.iter().copied())?;
    DenseRows::write(writer, "document_vectors", vectors.ncols(), documents.iter().flat_map(fold_in))
}

impl Counts {
    /// Reads the documents that the host has analysed, or a sample of them.
    fn read(path: &Path, options: &Options) -> Result<Self> {
        let share = share_to_read(path, options.words)?;
        // A fixed seed, so that one corpus always gives one file.
        let mut random = fastrand::Rng::with_seed(0);
        let mut counts = Self { terms: IndexMap::new(), documents: Vec::new() };
        source::for_each_line(path, |line| {
            if counts.documents.is_empty() || random.f64() < share {
                counts.add(line, options);
            }
            Ok(())
        })?;
        Ok(counts)
    }

    fn add(&mut self, line: &str, options: &Options) {
        let rows = line.split('\t').filter_map(|word| word.split_once('\u{1f}')).map(|(lemma, spelling)| {
            let entry = self.terms.entry(options.term(lemma).into_owned());
            let row = entry.index() as u32;
            entry.or_default().count(spelling);
            row
        });
        let document = matrix::counts(rows);
        document.iter().for_each(|&(row, _)| self.terms[row as usize].frequency += 1);
        self.documents.push(document);
    }

    /// Numbers the rows anew, the commonest term first.
    fn sort_by_frequency(&mut self) {
        let mut order = Vec::from_iter(0..self.terms.len());
        // Both sorts are stable, so they agree.
        order.sort_by_key(|&row| Reverse(self.terms[row].frequency));
        self.terms.sort_by_key(|_, term| Reverse(term.frequency));
        let mut new_rows = vec![0; order.len()];
        order.into_iter().zip(0..).for_each(|(old, new)| new_rows[old] = new);
        self.documents.iter_mut().flatten().for_each(|(row, _)| *row = new_rows[*row as usize]);
    }
}

/// The share of the documents that has at most `most_words` words.
fn share_to_read(path: &Path, most_words: usize) -> Result<f64> {
    let mut words = 0;
    source::for_each_line(path, |line| {
        words += line.split('\t').count();
        Ok(())
    })?;
    if words > most_words {
        eprintln!(
            "Indexing a random sample of the documents, with about {most_words} of their {words} content words; the \
             setting `words` changes that"
        );
    }
    Ok(most_words as f64 / words as f64)
}

impl Term {
    fn count(&mut self, spelling: &str) {
        match self.spellings.iter_mut().find(|(own, _)| own == spelling) {
            Some((_, count)) => *count += 1,
            None => self.spellings.push((spelling.to_owned(), 1)),
        }
    }

    fn commonest_spellings(mut self) -> Spellings {
        self.spellings.sort_by_key(|&(_, count)| Reverse(count));
        Spellings { spellings: self.spellings.into_iter().take(SPELLINGS).map(|(spelling, _)| spelling).collect() }
    }
}
