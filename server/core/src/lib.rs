//! The algorithms of lexent, over one trait for each capability.
//!
//! This crate knows no language, no file format and no wire format. It takes plain values and
//! [`Resources`], and returns plain values.
#![forbid(unsafe_code)]

pub mod capability;
pub mod corpus;
pub mod entailment;
mod error;
pub mod expansion;
mod feature;
mod memo;
pub mod paraphrase;
mod phrases;
mod resources;
mod senses;
mod softmax;
mod span;
pub mod substitution;
pub mod tagging;
mod vocabulary;

pub use error::{Error, Result};
pub use feature::Feature;
pub use memo::Memo;
pub use phrases::Phrase;
pub use resources::{Profile, Resources};
pub use span::ByteSpan;
