use std::sync::Arc;

use crate::capability::{
    Analyzer, Capability, Graph, Lexicon, MaskedModel, Ngrams, PairModel, PartOfSpeech, PlainAnalyzer, Subsumption,
    Vectors,
};
use crate::{Error, Memo, Result};

/// The open resources of one language, by what they can answer.
#[derive(Clone, Default)]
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
    /// What earlier requests found with the same analyzer and lexicons.
    pub memo: Arc<Memo>,
}

impl Resources {
    /// None yet, but with what earlier requests found.
    pub fn with(memo: Arc<Memo>) -> Self {
        let (analyzer, masked_model, pair_model, graph, vectors, ngrams) = Default::default();
        Self { analyzer, lexicons: Vec::new(), masked_model, pair_model, graph, vectors, ngrams, memo }
    }

    pub(crate) fn analyzer(&self) -> &dyn Analyzer {
        self.analyzer.as_deref().unwrap_or(&PlainAnalyzer)
    }

    /// What all lexicons know of which `narrow` lemmas are kinds of which `wide` ones.
    pub(crate) fn subsume(
        &self,
        narrow: &[&str],
        wide: &[&str],
        class: Option<PartOfSpeech>,
    ) -> Result<Vec<Subsumption>> {
        let lexicons = self.lexicons.iter().filter(|_| !narrow.is_empty() && !wide.is_empty());
        Ok(lexicons.map(|lexicon| lexicon.subsume(narrow, wide, class)).collect::<Result<Vec<_>>>()?.concat())
    }

    /// The graph, or the error for a language with none.
    pub fn graph(&self) -> Result<&dyn Graph> {
        self.graph.as_deref().ok_or(Error::Missing(Capability::Graph))
    }

    pub(crate) fn vectors(&self) -> Result<&dyn Vectors> {
        self.vectors.as_deref().ok_or(Error::Missing(Capability::Vectors))
    }

    pub(crate) fn ngrams(&self) -> Result<&dyn Ngrams> {
        self.ngrams.as_deref().ok_or(Error::Missing(Capability::Ngrams))
    }

    pub(crate) fn masked_model(&self) -> Result<&dyn MaskedModel> {
        self.masked_model.as_deref().ok_or(Error::Missing(Capability::MaskedModel))
    }

    pub(crate) fn pair_model(&self) -> Result<&dyn PairModel> {
        self.pair_model.as_deref().ok_or(Error::Missing(Capability::PairModel))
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
