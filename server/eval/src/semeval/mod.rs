//! The files and the official measures of SemEval-2007 task 10, English lexical substitution.
//!
//! The scores follow the task's final scorer, its oddities included, so that they compare with
//! published ones.

mod answers;
mod gold;
mod items;
mod lines;
pub mod multiword;
mod scores;

pub use answers::Answers;
pub use gold::{Gold, Judgement};
pub use items::{Item, read_items};
pub use lines::Letters;
pub use scores::Scores;
