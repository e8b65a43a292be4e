//! The plain values that every layer shares.

mod error;
mod feature;
mod span;

pub use error::{Error, Result};
pub use feature::Feature;
pub use span::ByteSpan;
