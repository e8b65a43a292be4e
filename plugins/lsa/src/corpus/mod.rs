//! The role `corpus`: an index of the documents that are searched, with a latent semantic space of them.
//!
//! Its terms are the stems of lemmas, since a search engine matches by stem. A term's row is its place in the order of
//! falling document frequency, and only the first rows have a vector.

mod build;
mod feedback;
mod rows;

use std::borrow::Cow;

use frostem::Stemmer;
use lexent_sdk::proto::{Associate, Capability, DescribeResponse, Proximity, ProximityRequest, Terms};
use lexent_sdk::store::{Format, Table};
use lexent_sdk::{Corpus, Open, Result, Settings};
use ndarray::Array1;

pub(crate) use self::build::build;
use self::rows::{DenseRows, SparseRows};
use crate::matrix;

const FORMAT: Format = Format { name: "corpus", version: 1 };

/// The default of the setting `dimensions`. From 50 to 200, rankings hardly differ.
const DIMENSIONS: usize = 100;

/// The default of the setting `words`. It keeps the memory of a build near a gigabyte.
const WORDS: usize = 30_000_000;

/// What the settings say.
struct Options {
    dimensions: usize,
    /// The most words to index. Of a larger corpus, a random sample of the documents is taken.
    words: usize,
    /// Snowball's stemmer for the setting `language`, if it has one.
    stemmer: Option<Stemmer>,
}

impl Options {
    fn of(settings: &Settings) -> Result<Self> {
        settings.allow(&["role", "language", "dimensions", "words"])?;
        Ok(Self {
            dimensions: settings.number("dimensions")?.unwrap_or(DIMENSIONS),
            words: settings.number("words")?.unwrap_or(WORDS),
            stemmer: settings.get("language").and_then(|language| Stemmer::try_from_name(language).ok()),
        })
    }

    fn term<'a>(&self, lemma: &'a str) -> Cow<'a, str> {
        self.stemmer.map_or(lemma.into(), |stemmer| stemmer.stem(lemma))
    }
}

pub(crate) fn describe(settings: &Settings) -> Result<DescribeResponse> {
    let Options { dimensions, words, stemmer } = Options::of(settings)?;
    let stemmer = stemmer.map_or("unstemmed", |stemmer| stemmer.algorithm().name());
    Ok(DescribeResponse {
        capabilities: vec![Capability::Corpus.into()],
        format: format!("{FORMAT}-{stemmer}-{words}x{dimensions}"),
        terms: Terms::Words.into(),
        ..Default::default()
    })
}

/// The ways in which a corpus spells a term, the commonest first.
#[derive(Clone, PartialEq, prost::Message)]
struct Spellings {
    #[prost(string, repeated, tag = 1)]
    spellings: Vec<String>,
}

/// An open corpus.
pub(crate) struct Index {
    options: Options,
    /// The row of each term.
    rows: Table<u32>,
    /// By row, in big-endian bytes.
    spellings: Table<Spellings>,
    /// For each term, the documents that have it, with its BM25 score in each.
    postings: SparseRows,
    /// For each document, the terms with the highest of those scores.
    keywords: SparseRows,
    term_vectors: DenseRows,
    singular_values: Array1<f32>,
    /// Each has a length of one, or is zero.
    document_vectors: DenseRows,
}

impl Index {
    pub fn open(open: &Open) -> Result<Self> {
        let store = open.store(FORMAT)?;
        let term_vectors = DenseRows::open(&store, "term_vectors")?;
        let values = DenseRows::open(&store, "singular_values")?.row(0).filter(|own| own.len() == term_vectors.width());
        Ok(Self {
            singular_values: values.ok_or_else(|| store.damaged("has no singular value for each dimension"))?,
            term_vectors,
            options: Options::of(&open.settings)?,
            rows: Table::open(&store, "rows")?,
            spellings: Table::open(&store, "spellings")?,
            postings: SparseRows::open(&store, "postings")?,
            keywords: SparseRows::open(&store, "keywords")?,
            document_vectors: DenseRows::open(&store, "document_vectors")?,
        })
    }

    fn documents(&self) -> usize {
        self.keywords.len()
    }

    /// How many documents have a term.
    fn frequency(&self, row: u32) -> Result<usize> {
        Ok(self.postings.row(row)?.len())
    }

    /// The row of each lemma, if the corpus has it.
    fn look_up(&self, lemmas: &[String]) -> Result<Vec<Option<u32>>> {
        lemmas.iter().map(|lemma| self.rows.get(self.options.term(lemma).as_bytes())).collect()
    }

    /// Folds a text into the space, as if it were a document. The vector has a length of one, or is zero.
    fn fold_in(&self, rows: &[Option<u32>]) -> Result<Array1<f32>> {
        let mut vector = Array1::zeros(self.term_vectors.width());
        for (row, count) in matrix::counts(rows.iter().flatten().copied()) {
            if let Some(own) = self.term_vectors.row(row) {
                vector.scaled_add((1.0 + count.ln()) * matrix::idf(self.frequency(row)?, self.documents()), &own);
            }
        }
        Ok(unit(vector))
    }
}

impl Corpus for Index {
    fn associate(&self, query: &[String], limit: usize) -> Result<Vec<Associate>> {
        let associate = |(row, strength): (u32, f32)| {
            let Spellings { spellings } = self.spellings.get(row.to_be_bytes())?.unwrap_or_default();
            Ok(Associate { spellings, strength: strength.min(1.0) })
        };
        feedback::terms(self, &self.look_up(query)?, limit)?.into_iter().map(associate).collect()
    }

    fn proximities(&self, request: &ProximityRequest) -> Result<Vec<Proximity>> {
        let context = request.context.as_ref().map_or(&[][..], |context| &context.lemmas);
        // Scaled by the singular values, two words are close if they occur in documents of the same subjects.
        let place = |rows: &[Option<u32>]| self.fold_in(rows).map(|vector| unit(vector * &self.singular_values));
        let context = place(&self.look_up(context)?)?;
        let proximity = |lemmas: &[String]| {
            let rows = self.look_up(lemmas)?;
            // Rows are in the order of falling frequency, so the last is the rarest.
            let rarest = rows.iter().flatten().max().filter(|_| !rows.contains(&None));
            Ok(Proximity {
                cosine: place(&rows)?.dot(&context).clamp(-1.0, 1.0),
                documents: rarest.map_or(Ok(0), |&row| self.frequency(row))? as u32,
            })
        };
        request.texts.iter().map(|text| proximity(&text.lemmas)).collect()
    }
}

/// A vector shorter than this is rounding noise: it belongs to words that the space's dimensions do not reach.
const MIN_LENGTH: f32 = 1e-4;

/// Scales a vector to a length of one, unless it is next to zero.
fn unit(vector: Array1<f32>) -> Array1<f32> {
    let length = vector.dot(&vector).sqrt();
    vector * if length > MIN_LENGTH { length.recip() } else { 0.0 }
}

/// Keeps the `limit` heaviest entries of a sparse vector, the heaviest first. Of two equals, the lower index wins.
fn keep_heaviest(entries: &mut Vec<(u32, f32)>, limit: usize) {
    let order = |a: &(u32, f32), b: &(u32, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
    if entries.len() > limit {
        entries.select_nth_unstable_by(limit, order);
        entries.truncate(limit);
    }
    entries.sort_unstable_by(order);
}
