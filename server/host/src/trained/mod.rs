//! The parameter files that `lexent train` writes.

pub mod checker;
pub mod head;
pub(crate) mod model;
mod networks;
pub mod tagger;
pub mod weights;
