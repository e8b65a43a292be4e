//! Textual entailment: does this text imply that hypothesis?

pub mod classifier;
pub mod features;
mod neural;
mod passages;

pub use neural::Neural;

use crate::capability::Probabilities;
use crate::{ByteSpan, Feature, Profile, Resources, Result};

/// How a text bears on a hypothesis.
#[derive(Debug, Clone, PartialEq)]
pub struct Verdict {
    /// Of each label.
    pub probabilities: Probabilities,
    /// The part of the text that this rests on.
    pub evidence: ByteSpan,
    /// What the method measured.
    pub features: Vec<Feature>,
}

/// A way to judge a hypothesis.
pub trait Method: Send + Sync {
    /// Its name, and the resources that it reads.
    fn profile(&self) -> Profile;

    /// Judges a hypothesis against a text of any length.
    fn judge(&self, resources: &Resources, text: &str, hypothesis: &str) -> Result<Verdict>;
}
