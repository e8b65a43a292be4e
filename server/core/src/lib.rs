//! The algorithms of lexent, over one trait for each capability.
//!
//! This crate knows no language, no resource format and no wire format. It takes plain values and
//! [`Resources`], and returns plain values.
//!
//! The modules are layers. Each imports only those above it in this table.
//!
//! | Module | Job |
//! |---|---|
//! | `base` | spans, edits, errors, and the [`Budget`] of a request |
//! | [`capability`] | the traits that plugins implement |
//! | [`learn`] | learners, which fit parameters to examples |
//! | [`resources`] | a language's resources as one request uses them, and the look-up of words |
//! | [`text`] | the [`Document`](text::Document): a text's blocks, sentences and words |
//! | [`tag`] | each word's lemma, class and form in its sentence |
//! | [`lexical`] | a target word, its senses and candidates, and the edits that put them in |
//! | [`rank`] | the substitution methods |
//! | [`retrieve`] | the search for the passages of long texts that bear on a statement |
//! | [`judge`] | the entailment methods |
//! | [`tasks`] | one entry point for each thing that a caller can ask |
#![forbid(unsafe_code)]

mod base;
pub mod capability;
pub mod judge;
pub mod learn;
pub mod lexical;
pub mod rank;
pub mod resources;
pub mod retrieve;
pub mod tag;
pub mod tasks;
#[cfg(test)]
mod testing;
pub mod text;

pub use base::{Budget, ByteSpan, Edit, Error, Feature, Result, Work};
pub use resources::{Profile, Resources};
