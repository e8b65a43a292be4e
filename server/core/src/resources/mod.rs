//! A language's resources as one request uses them, and what they know of a word between them.

mod sensitive;
mod vocabulary;

use std::sync::Arc;

pub use self::sensitive::SensitiveWords;
pub(crate) use self::sensitive::WordList;
pub use self::vocabulary::AnalysisCache;
pub(crate) use self::vocabulary::{Attestation, Entries, Entry, WORDS_PER_CALL};
use crate::capability::{
    Analyzer, Capability, Corpus, Graph, Lexicon, MaskedModel, Ngrams, Orthography, PairModel, PartOfSpeech,
    PlainAnalyzer, Subsumption, Vectors,
};
use crate::{Budget, Error, Result};

/// The open resources of one language, by what they can answer.
#[derive(Clone)]
pub struct Resources {
    /// Without one, words are split by Unicode's rules and never inflected.
    pub analyzer: Option<Arc<dyn Analyzer>>,
    /// Their evidence is merged.
    pub lexicons: Vec<Arc<dyn Lexicon>>,
    /// For substitution.
    pub masked_model: Option<Arc<dyn MaskedModel>>,
    /// For entailment.
    pub pair_model: Option<Arc<dyn PairModel>>,
    /// For distances between senses.
    pub graph: Option<Arc<dyn Graph>>,
    /// For domain proximity.
    pub vectors: Option<Arc<dyn Vectors>>,
    /// For syntagmatic coherence.
    pub ngrams: Option<Arc<dyn Ngrams>>,
    /// For query expansion.
    pub corpus: Option<Arc<dyn Corpus>>,
    /// The words that must be handled with care.
    pub sensitive_words: Arc<SensitiveWords>,
    /// The region of the request's language tag, such as "GB". It picks a variety of spelling.
    pub region: Option<Arc<str>>,
    /// What earlier requests found with the same analyzer and lexicons.
    pub cache: Arc<AnalysisCache>,
    /// The work that the request may do. The resources above charge it themselves.
    pub budget: Budget,
}

impl Resources {
    /// A set with no resource in it yet.
    pub fn new(cache: Arc<AnalysisCache>, sensitive_words: Arc<SensitiveWords>, budget: Budget) -> Self {
        let (analyzer, lexicons, masked_model, pair_model, graph, vectors, ngrams, corpus) = Default::default();
        Self {
            analyzer,
            lexicons,
            masked_model,
            pair_model,
            graph,
            vectors,
            ngrams,
            corpus,
            sensitive_words,
            region: None,
            cache,
            budget,
        }
    }

    pub(crate) fn analyzer(&self) -> &dyn Analyzer {
        self.analyzer.as_deref().unwrap_or(&PlainAnalyzer)
    }

    /// The language's spelling conventions. The analyzer is asked for them once.
    pub(crate) fn orthography(&self) -> Result<&Orthography> {
        if let Some(orthography) = self.cache.orthography.get() {
            return Ok(orthography);
        }
        let orthography = self.analyzer().orthography()?;
        Ok(self.cache.orthography.get_or_init(|| orthography))
    }

    /// Asks all lexicons which of the `narrow` lemmas are synonyms or kinds of which `wide` ones.
    pub(crate) fn subsume(
        &self,
        narrow: &[&str],
        wide: &[&str],
        class: Option<PartOfSpeech>,
    ) -> Result<Vec<Subsumption>> {
        let lexicons = self.lexicons.iter().filter(|_| !narrow.is_empty() && !wide.is_empty());
        Ok(lexicons.map(|lexicon| lexicon.subsume(narrow, wide, class)).collect::<Result<Vec<_>>>()?.concat())
    }

    pub(crate) fn graph(&self) -> Result<&dyn Graph> {
        self.graph.as_deref().ok_or(Error::Missing(Capability::Graph.name()))
    }

    pub(crate) fn vectors(&self) -> Result<&dyn Vectors> {
        self.vectors.as_deref().ok_or(Error::Missing(Capability::Vectors.name()))
    }

    pub(crate) fn ngrams(&self) -> Result<&dyn Ngrams> {
        self.ngrams.as_deref().ok_or(Error::Missing(Capability::Ngrams.name()))
    }

    /// The masked model, which a profile that needs one always has.
    pub fn masked_model(&self) -> Result<&dyn MaskedModel> {
        self.masked_model.as_deref().ok_or(Error::Missing(Capability::MaskedModel.name()))
    }

    /// The pair model, which a profile that needs one always has.
    pub fn pair_model(&self) -> Result<&dyn PairModel> {
        self.pair_model.as_deref().ok_or(Error::Missing(Capability::PairModel.name()))
    }
}

/// What a method is called, and which resources it reads.
#[derive(Debug, Clone, Copy)]
pub struct Profile {
    /// The name that requests use.
    pub name: &'static str,
    /// It cannot run without these.
    pub needs: &'static [Capability],
    /// It also reads these, where a language has them.
    pub uses: &'static [Capability],
}
