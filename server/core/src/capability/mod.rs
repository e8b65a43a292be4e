//! One trait for each kind of knowledge that a plugin can supply.
//!
//! Calls take batches, and give one answer for each item, in order.

mod analyzer;
mod corpus;
mod graph;
mod lexicon;
pub mod model;
mod orthography;
mod plain;
mod rewrite;

pub use analyzer::{
    Analysis, Analyzer, Anaphor, Classes, Mention, PartOfSpeech, Reading, References, Reversal, Token, TokenKind,
    Tokenized,
};
pub use corpus::{Associate, Corpus, Ngrams, Proximity, TermVector, Vectors};
pub use graph::{Distances, Graph, Path, PathQuery, Step};
pub use lexicon::{Gloss, Lexicon, Neighbor, Relation, Sense, Subsumption, Usage};
pub use model::{Filler, Filling, Gap, Label, MaskedModel, Model, PairModel, Probabilities, TokenCounts};
pub use orthography::Orthography;
pub(crate) use plain::PlainAnalyzer;
pub use rewrite::{Fit, Frame, Particle, Replacement, Rewrite, Site};

/// The name of one of this module's traits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Capability {
    /// See [`Analyzer`].
    Analyzer,
    /// See [`Lexicon`].
    Lexicon,
    /// See [`MaskedModel`].
    MaskedModel,
    /// See [`PairModel`].
    PairModel,
    /// See [`Graph`].
    Graph,
    /// See [`Vectors`].
    Vectors,
    /// See [`Ngrams`].
    Ngrams,
    /// See [`Corpus`].
    Corpus,
}

impl Capability {
    /// Whether a language can use several resources with this capability at once.
    pub fn combines(self) -> bool {
        self == Self::Lexicon
    }

    /// Its name in messages, in the configuration and in trained files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Analyzer => "analyzer",
            Self::Lexicon => "lexicon",
            Self::MaskedModel => "masked model",
            Self::PairModel => "pair model",
            Self::Graph => "graph",
            Self::Vectors => "vectors",
            Self::Ngrams => "n-grams",
            Self::Corpus => "corpus",
        }
    }
}

impl std::fmt::Display for Capability {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}
