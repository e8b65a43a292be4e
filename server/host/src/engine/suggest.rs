//! The engine's entry point for `Suggest`.

use lexent_core::rank::fused::Fused;
use lexent_core::tasks::suggest::{self, Offer, Query};

use super::{Answer, Engine, Route, limits};
use crate::Result;

impl Engine {
    /// Finds substitutes for every word of a text.
    pub fn suggest(&self, route: Route, query: &Query) -> Result<Answer<Vec<Offer>>> {
        let selection = self.select(route)?;
        limits::check_suggestion(query)?;
        let fused = &selection.language.methods.fused;
        self.run(route, &selection, Fused::PROFILE, |resources| suggest::suggest(resources, fused, query))
    }
}
