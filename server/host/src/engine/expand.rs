//! The engine's part of query expansion.

use lexent_core::tasks::expand::{self, Expanded, Query};

use super::{Answer, Engine, Route, limits};
use crate::Result;

impl Engine {
    /// Expands a search query, with the help of the language's corpus and masked model if it has them.
    pub fn expand(&self, route: Route, query: &Query) -> Result<Answer<Expanded>> {
        let selection = self.select(route)?;
        limits::check_expansion(query)?;
        self.run(route, &selection, query.profile(), |resources| expand::expand(resources, query))
    }
}
