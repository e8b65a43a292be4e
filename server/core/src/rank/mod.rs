//! The substitution methods. Each gathers the candidates of a target, and scores them.

pub mod fused;
mod lexicon;
mod lsa;
mod ngram;

pub use lexicon::LexiconOrder;
pub use lsa::DomainProximity;
pub use ngram::{ORDERS, SyntagmaticCoherence};

use crate::lexical::{Ranking, Target};
use crate::{Profile, Resources, Result};

/// A way to gather and score the candidates of a target.
pub trait Method: Send + Sync {
    /// Its name, and the resources that it reads.
    fn profile(&self) -> Profile;

    /// Reads the target, and scores its candidates.
    fn score(&self, resources: &Resources, target: &Target) -> Result<Ranking>;
}
