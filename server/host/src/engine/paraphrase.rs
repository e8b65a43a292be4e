//! The engine's part of paraphrase.

use lexent_core::tasks::paraphrase::{self, Query, Variant};

use super::{Answer, Engine, Route, limits};
use crate::Result;

impl Engine {
    /// Makes variants of a text.
    pub fn paraphrase(&self, route: Route, query: &Query) -> Result<Answer<Vec<Variant>>> {
        let selection = self.select(route)?;
        limits::check_paraphrase(query)?;
        let (fused, settings) = (&selection.language.methods.fused, &selection.language.paraphrasing);
        self.run(route, &selection, query.level.profile(), |resources| {
            paraphrase::paraphrase(resources, fused, settings, query)
        })
    }
}
