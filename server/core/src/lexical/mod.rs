//! A target word with its senses, the candidates that may replace it, and the edits that put them in.

pub(crate) mod candidates;
mod compounds;
pub(crate) mod exclusion;
mod gap;
mod gate;
mod grouping;
mod headword;
pub(crate) mod offence;
mod offer;
mod query;
pub(crate) mod realize;
mod rewriting;
pub(crate) mod senses;
mod target;
mod variety;

pub use candidates::{Ranking, Scored};
pub use grouping::SenseGroup;
pub use offer::Offer;
pub use query::Query;
pub use realize::Substitute;
pub use target::Target;
