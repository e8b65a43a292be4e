//! Words and their places in a text.

pub(crate) mod casing;
pub(crate) mod phrases;
pub(crate) mod selection;
pub(crate) mod vocabulary;

pub use phrases::Phrase;
pub use selection::{MAX_TARGET_BYTES, locate};
