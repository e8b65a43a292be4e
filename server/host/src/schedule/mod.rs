//! Batching: the model inputs of many requests in one call, and many requests in progress at once.

pub mod bulk;
pub(crate) mod scheduler;
