use std::sync::Arc;

use crate::capability::{Analyzer, Capability, Lexicon, MaskedModel, PairModel, PlainAnalyzer};
use crate::{Error, Result};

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
}

impl Resources {
    pub(crate) fn analyzer(&self) -> &dyn Analyzer {
        self.analyzer.as_deref().unwrap_or(&PlainAnalyzer)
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
