use ndarray::Array1;

use crate::Result;

/// Knows which domains a term belongs to.
pub trait Vectors: Send + Sync {
    /// Places lemmas in a latent semantic space. All vectors have one length.
    fn vectors(&self, lemmas: &[&str]) -> Result<Vec<Option<TermVector>>>;
}

/// A term's place in a latent semantic space.
#[derive(Debug, Clone)]
pub struct TermVector {
    /// Its relevance to each domain.
    pub domains: Array1<f32>,
    /// Its inverse document frequency.
    pub idf: f32,
}

/// Knows which words go together in the documents that are searched.
///
/// Its queries and texts are lemmas in lower case, as [`words`](crate::tag::corpus::words) gives them.
pub trait Corpus: Send + Sync {
    /// Gives at most `limit` words that belong with a query as a whole, the strongest first.
    fn associate(&self, query: &[String], limit: usize) -> Result<Vec<Associate>>;

    /// Tells how close each text is to a context.
    fn proximities(&self, context: &[String], texts: Vec<Vec<String>>) -> Result<Vec<Proximity>>;
}

/// A word of a corpus that belongs with a query. It may be one of the query's own.
#[derive(Debug, Clone)]
pub struct Associate {
    /// Its commonest spellings in the corpus, the commonest first.
    pub spellings: Vec<String>,
    /// From 0 to 1. The squares of the strengths for one query sum to at most 1.
    pub strength: f64,
}

/// How close a text is to a context, by the subjects of a corpus.
#[derive(Debug, Clone, Copy)]
pub struct Proximity {
    /// From -1 to 1. It is 0 if the corpus has no word of one of them.
    pub cosine: f64,
    /// How many documents have the text's rarest word.
    pub documents: u32,
}

/// Knows how often word sequences occur.
pub trait Ngrams: Send + Sync {
    /// Counts sequences of [`tokens`](crate::tag::corpus::tokens), each with spaces between them.
    fn counts(&self, ngrams: Vec<String>) -> Result<Vec<u64>>;
}
