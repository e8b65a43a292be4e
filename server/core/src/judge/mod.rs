//! The entailment methods. Each judges a hypothesis against one passage.

pub mod classifier;
pub mod features;
pub mod fused;
mod neural;
pub(crate) mod reader;

pub use neural::Neural;

use crate::capability::{Label, Probabilities, Relation};
pub use crate::learn::Example;
use crate::{ByteSpan, Feature, Profile, Resources, Result};

/// How one passage bears on a hypothesis.
#[derive(Debug, Clone, PartialEq)]
pub struct Judgement {
    /// The method's answer.
    pub label: Label,
    /// Of each label.
    pub probabilities: Probabilities,
    /// What the method measured.
    pub features: Vec<Feature>,
    /// What each content word of the hypothesis rests on, if that was asked and the method aligns words.
    pub alignments: Vec<Alignment>,
    /// Why the method decided so, if that was asked and it can tell.
    pub reason: String,
}

impl Judgement {
    fn new(label: Label, probabilities: Probabilities) -> Self {
        Self { label, probabilities, features: Vec::new(), alignments: Vec::new(), reason: String::new() }
    }
}

/// A word of the hypothesis, and its counterpart in the text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Alignment {
    /// Where it stands in the hypothesis.
    pub hypothesis: ByteSpan,
    /// The text's word, if there is one.
    pub text: Option<ByteSpan>,
    /// What it is to that word, unless it is the same.
    pub relation: Option<Relation>,
    /// The word of the text that turns the direction round there.
    pub reversed_by: Option<ByteSpan>,
}

/// How much of a text a method is given.
#[derive(Debug, Clone, Copy)]
pub struct Appetite {
    /// A longer text is searched, as is one that does not fit the pair model's window.
    pub whole_bytes: usize,
    /// The most passages of it that are judged.
    pub passages: usize,
    /// Whether the method can also be trusted with parts of a passage, to narrow the evidence.
    pub narrows: bool,
}

/// A way to judge a hypothesis.
pub trait Method: Send + Sync {
    /// Its name, and the resources that it reads.
    fn profile(&self) -> Profile;

    /// How much it reads.
    fn appetite(&self) -> Appetite;

    /// Judges a hypothesis against each passage. They fit the pair model's window, if the method has one.
    fn judge(
        &self,
        resources: &Resources,
        passages: &[&str],
        hypothesis: &str,
        explain: bool,
    ) -> Result<Vec<Judgement>>;
}
