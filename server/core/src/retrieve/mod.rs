//! Retrieval: finds the passages of long texts that bear on a statement.
//!
//! A model that read every window of a long text would be slow, and would find support by chance more often the longer
//! the text is. So the texts are indexed once, each statement becomes a `Query` of weighted terms, and `search`
//! picks a few passages for the model. `premise` instead gathers a single one, along the `outline` of its document.

mod cache;
pub(crate) mod chance;
mod index;
pub(crate) mod nearest;
mod outline;
pub(crate) mod passage;
pub(crate) mod premise;
mod query;
pub(crate) mod search;

pub use self::cache::IndexCache;
pub(crate) use self::index::Index;
pub(crate) use self::query::Query;
