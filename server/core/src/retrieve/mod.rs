//! Retrieval: finds the passages of long texts that bear on a statement.
//!
//! A model that read every window of a long text would be slow, and would find support by chance more often the longer
//! the text is. So the texts are [indexed](Index) once, each statement becomes a `Query` of weighted terms, and `search`
//! picks a few passages for the model.

mod cache;
pub(crate) mod chance;
mod index;
pub(crate) mod nearest;
pub(crate) mod passage;
mod query;
pub(crate) mod search;

pub use self::cache::IndexCache;
pub(crate) use self::index::Index;
pub(crate) use self::query::Query;
