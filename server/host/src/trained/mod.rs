//! The parameter files that `lexent train` writes.

pub(crate) mod model;
pub mod weights;
