//! What a check finds.

use crate::capability::{Label, Probabilities};
use crate::{ByteSpan, Result};

/// What the sources say of an answer.
#[derive(Debug, Clone)]
pub struct Report {
    /// One for each sentence, in order.
    pub claims: Vec<Claim>,
}

impl Report {
    /// The least probability of support among the claims: 0 if one could not be checked, and 1 if there are none.
    pub fn score(&self) -> f64 {
        let probability = |claim: &Claim| match &claim.finding {
            Ok(finding) => finding.as_ref().map_or(1.0, |finding| finding.probabilities.entailment),
            Err(_) => 0.0,
        };
        self.claims.iter().map(probability).fold(1.0, f64::min)
    }

    /// Whether every claim was checked and is supported.
    pub fn is_supported(&self) -> bool {
        self.claims
            .iter()
            .all(|claim| matches!(claim.finding, Ok(None | Some(Finding { label: Label::Entailment, .. }))))
    }
}

/// One sentence of an answer.
#[derive(Debug, Clone)]
pub struct Claim {
    /// Where it stands.
    pub span: ByteSpan,
    /// What was checked, if that is not the sentence as it stands: citations are left out, a lead-in or the question
    /// may come first, a pronoun may be replaced by what it refers to, and a table's cells get the names of their columns.
    pub read_as: Option<String>,
    /// What the sources say of it, or why it could not be checked. None if it makes no claim.
    pub finding: Result<Option<Finding>>,
}

/// What the sources say of a claim.
#[derive(Debug, Clone)]
pub struct Finding {
    /// Entailment if any source supports it.
    pub label: Label,
    /// The probabilities that the deciding passage got.
    pub probabilities: Probabilities,
    /// What supports it, the surest first.
    pub supporting: Vec<Citation>,
    /// What contradicts it, the surest first.
    pub contradicting: Vec<Citation>,
    /// The words of the answer that the sources do not bear out.
    pub unsupported_spans: Vec<ByteSpan>,
    /// The sources that the answer cites for it.
    pub cited: Vec<Cited>,
}

impl Finding {
    /// The finding on a sentence of which the sources say nothing.
    pub fn baseless(sentence: ByteSpan) -> Self {
        Self {
            label: Label::Neutral,
            probabilities: Probabilities { entailment: 0.0, neutral: 1.0, contradiction: 0.0 },
            supporting: Vec::new(),
            contradicting: Vec::new(),
            unsupported_spans: vec![sentence],
            cited: Vec::new(),
        }
    }
}

/// A source that the answer cites.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cited {
    /// Where the marker stands in the answer.
    pub span: ByteSpan,
    /// The index of the source. None if the marker names no source of the query.
    pub source: Option<usize>,
    /// Whether that source supports the claim.
    pub supports: bool,
}

/// A stretch of a source.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Citation {
    /// The index of the source.
    pub source: usize,
    /// Where it stands in that source.
    pub span: ByteSpan,
    /// The probability that it supports the claim, or contradicts it. Stretches that do so only together share one.
    pub probability: f64,
}

impl Citation {
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.source == other.source && self.span.overlaps(other.span)
    }
}
