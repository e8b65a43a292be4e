//! The pair role: whether a text entails a hypothesis.

use indexmap::IndexSet;

use super::{Input, Model, Reads};
use crate::Result;

/// A model that was trained to label pairs of texts.
pub trait PairModel: Model {
    /// Whether each of some pairs fits the window.
    fn fits(&self, pairs: &[(&str, &str)]) -> Result<bool> {
        let sizes =
            self.count_tokens(&Vec::from_iter(pairs.iter().flat_map(|&(text, hypothesis)| [text, hypothesis])))?;
        Ok(sizes.counts.chunks(2).all(|pair| pair[0] + pair[1] <= sizes.window))
    }

    /// Gives the label probabilities of each text with its hypothesis. Every pair must fit the window.
    fn classify(&self, pairs: &[(&str, &str)]) -> Result<Vec<Probabilities>> {
        let input = |&(text, hypothesis): &(&str, &str)| Input {
            text: text.to_owned(),
            second: Some(hypothesis.to_owned()),
            reads: Reads { labels: true, ..Reads::default() },
            ..Input::default()
        };
        // A repetitive text asks the same question many times.
        let distinct: IndexSet<_> = pairs.iter().copied().collect();
        let outputs = self.run(&Vec::from_iter(distinct.iter().map(input)))?;
        Ok(pairs.iter().filter_map(|pair| outputs[distinct.get_index_of(pair)?].labels).collect())
    }
}

/// The relation between a text and a hypothesis.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Label {
    /// The text implies the hypothesis.
    Entailment,
    /// The text leaves the hypothesis open.
    Neutral,
    /// The text implies that the hypothesis is false.
    Contradiction,
}

/// The probability of each [`Label`]. They sum to 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Probabilities {
    /// The probability of [`Label::Entailment`].
    pub entailment: f64,
    /// The probability of [`Label::Neutral`].
    pub neutral: f64,
    /// The probability of [`Label::Contradiction`].
    pub contradiction: f64,
}

impl Probabilities {
    /// The likeliest label.
    pub fn label(self) -> Label {
        if self.entailment > self.neutral.max(self.contradiction) {
            Label::Entailment
        } else if self.contradiction > self.neutral {
            Label::Contradiction
        } else {
            Label::Neutral
        }
    }

    /// Entailment if that is likelier than not, and else the likelier of the other labels.
    pub fn verdict(self) -> Label {
        if self.entailment > 0.5 { Label::Entailment } else { Self { entailment: 0.0, ..self }.label() }
    }

    /// Replaces the probability of entailment. The other two keep their proportion.
    pub fn with_entailment(self, entailment: f64) -> Self {
        let contradiction =
            (1.0 - entailment) * self.contradiction / (self.neutral + self.contradiction).max(f64::MIN_POSITIVE);
        Self { entailment, neutral: (1.0 - entailment - contradiction).max(0.0), contradiction }
    }

    /// The probability of a label.
    pub fn of(self, label: Label) -> f64 {
        match label {
            Label::Entailment => self.entailment,
            Label::Neutral => self.neutral,
            Label::Contradiction => self.contradiction,
        }
    }
}
