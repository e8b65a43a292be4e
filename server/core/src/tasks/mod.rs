//! One module for each thing that a caller can ask. No task imports another.

pub mod check;
pub mod entail;
pub mod entail_word;
pub mod expand;
pub mod paraphrase;
pub mod path;
pub mod substitute;
pub mod suggest;
#[cfg(test)]
mod tests;
