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

/// Knows how often word sequences occur.
pub trait Ngrams: Send + Sync {
    /// Counts sequences of [`tokens`](crate::tag::corpus::tokens), each with spaces between them.
    fn counts(&self, ngrams: Vec<String>) -> Result<Vec<u64>>;
}
