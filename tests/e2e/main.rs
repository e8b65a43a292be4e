//! Tests of the `lexent` binary, through real servers, shared libraries and files.
//!
//! Tests of answers use the built-in resources, which the first run downloads. Tests of files and
//! faults use the tiny ones in `tests/fixtures`.

mod build;
mod classifiers;
mod cli;
mod config;
mod encoder;
mod entailment;
mod eval;
mod formats;
mod graph;
mod italian;
mod plugins;
mod pull;
mod resources;
mod service;
mod substitution;
mod support;
