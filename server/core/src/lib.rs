//! The algorithms of lexent, over one trait for each capability.
//!
//! This crate knows no language, no file format and no wire format. It takes plain values and
//! [`Resources`], and returns plain values.
#![forbid(unsafe_code)]

mod base;
pub mod capability;
pub mod judge;
pub mod learn;
pub mod lexical;
mod memo;
pub mod rank;
mod retrieve;
pub mod tag;
pub mod tasks;
pub mod text;

pub use base::{ByteSpan, Error, Feature, Result};
pub use capability::{Profile, Resources};
pub use memo::Memo;
