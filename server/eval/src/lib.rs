//! Evaluation and training: the public test sets, their official measures, and fitting on them.

pub mod entailment;
mod error;
pub mod rte;
pub mod semeval;
pub mod substitution;
pub mod training;
mod xml;

pub use error::{Error, Result};

/// A share in percent, rounded half up to two decimals as the official scorers print it.
fn percent(part: f64, whole: usize) -> f64 {
    if whole == 0 { 0.0 } else { (part / whole as f64 * 10_000.0 + 0.5).floor() / 100.0 }
}
