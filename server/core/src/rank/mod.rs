//! The substitution methods. Each gathers the candidates of a target, and scores them.

pub mod fused;
mod lexicon;
mod lsa;
mod ngram;

pub use lexicon::LexiconOrder;
pub use lsa::DomainProximity;
pub use ngram::{ORDERS, SyntagmaticCoherence};

use crate::lexical::{Target, candidates};
pub use crate::tasks::substitute::Method;
use crate::tasks::substitute::{Ranking, Scored};
