//! The entailment methods. Each judges a hypothesis against one passage.

pub mod classifier;
pub mod features;
pub mod fused;
pub(crate) mod linking;
mod negation;
mod neural;
pub(crate) mod reader;

pub use negation::NegationCheck;
pub use neural::Neural;

use crate::capability::{Label, Probabilities, Relation};
pub use crate::learn::Example;
use crate::text::Document;
use crate::{ByteSpan, Feature, Profile, Resources, Result};

/// How one passage bears on a hypothesis.
#[derive(Debug, Clone, PartialEq)]
pub struct Judgement {
    /// The method's answer.
    pub label: Label,
    /// The probability of each label.
    pub probabilities: Probabilities,
    /// What the method measured.
    pub features: Vec<Feature>,
    /// The counterpart of each content word of the hypothesis, if that was asked and the method aligns words.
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
    /// The word of the text that reverses the direction of inference there.
    pub reversed_by: Option<ByteSpan>,
}

/// How much of a text a method is given.
#[derive(Debug, Clone, Copy)]
pub struct ReadingLimits {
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

    /// How much of a text it reads.
    fn reading_limits(&self) -> ReadingLimits;

    /// Whether it can tell a sentence from its negation. A method that cannot is run inside a [`NegationCheck`].
    fn sees_negation(&self) -> bool {
        true
    }

    /// Judges a hypothesis against each passage. They fit the pair model's window, if the method has one.
    fn judge(
        &self,
        resources: &Resources,
        passages: &[&Document],
        hypothesis: &Document,
        explain: bool,
    ) -> Result<Vec<Judgement>>;
}
