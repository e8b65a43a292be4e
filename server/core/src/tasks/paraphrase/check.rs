//! Asks the pair model whether an edited sentence means what the original does.

use std::collections::HashMap;

use super::{Level, Query};
use crate::{ByteSpan, Edit, Resources, Result};

/// How sure the pair model must be, in each direction, that the meaning is kept.
const ENTAILED: f64 = 0.9;

/// Checks the sentences of one text.
pub(super) struct Checker<'a> {
    resources: &'a Resources,
    query: &'a Query<'a>,
    /// The probabilities so far, by the span of a sentence and what it became.
    entailments: HashMap<(ByteSpan, String), f64>,
}

impl<'a> Checker<'a> {
    pub fn new(resources: &'a Resources, query: &'a Query<'a>) -> Self {
        Self { resources, query, entailments: HashMap::new() }
    }

    /// Whether a sentence and its edited form entail each other.
    pub fn keeps_meaning(&mut self, sentence: ByteSpan, edits: &[Edit]) -> Result<bool> {
        Ok(self.entailment(sentence, edits)? >= ENTAILED)
    }

    /// The probability that the one entails the other, in the less sure direction, or in the first that fails. At a level
    /// with no check, it is 1.
    pub fn entailment(&mut self, sentence: ByteSpan, edits: &[Edit]) -> Result<f64> {
        if self.query.level != Level::Checked {
            return Ok(1.0);
        }
        let key = (sentence, Edit::apply(edits, self.query.text, sentence));
        if let Some(&entailment) = self.entailments.get(&key) {
            return Ok(entailment);
        }
        let (model, old, new) = (self.resources.pair_model()?, sentence.of(self.query.text), key.1.as_str());
        // A sentence that is too long to check is not changed.
        let mut entailment = if model.fits(&[(old, new)])? { 1.0 } else { 0.0 };
        for pair in [(old, new), (new, old)] {
            if entailment >= ENTAILED {
                entailment = model.classify(&[pair])?.iter().map(|answer| answer.entailment).fold(entailment, f64::min);
            }
        }
        self.entailments.insert(key, entailment);
        Ok(entailment)
    }
}
