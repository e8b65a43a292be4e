use crate::Result;

/// Knows which words fit a gap.
pub trait MaskedModel: Send + Sync {
    /// Makes one pass: proposes some words for the gap, and scores the given ones.
    fn fill(&self, gap: &Gap, proposals: usize, fillers: &[&str]) -> Result<Filling>;

    /// Gives the cosine between a word and each of the others, out of context.
    fn compare(&self, word: &str, others: &[&str]) -> Result<Vec<f64>>;

    /// Makes one short pass: tries other words in a gap, and gives the cosine of each to the one left out.
    fn resemble(&self, gap: &Gap, others: &[&str]) -> Result<Vec<f64>>;
}

/// A place in a text where a word is left out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Gap {
    /// The text on its left.
    pub before: String,
    /// The word that is left out.
    pub word: String,
    /// The text on its right.
    pub after: String,
}

/// The words that fit a gap.
#[derive(Debug, Clone)]
pub struct Filling {
    /// The model's own, the likeliest first.
    pub proposals: Vec<Filler>,
    /// Those that were asked about.
    pub fillers: Vec<Filler>,
}

/// A word in a gap.
#[derive(Debug, Clone)]
pub struct Filler {
    /// The word.
    pub text: String,
    /// For a word of several tokens, that of the first.
    pub log_probability: f64,
    /// The same where the model sees the word that is left out.
    pub log_probability_at_word: f64,
    /// How many of the model's tokens it takes.
    pub tokens: usize,
}

/// Knows how a text bears on a hypothesis.
pub trait PairModel: Send + Sync {
    /// Measures texts against the model's window.
    fn count_tokens(&self, texts: &[&str]) -> Result<TokenCounts>;

    /// Gives the label probabilities of each text with its hypothesis. Every pair must fit the window.
    fn classify(&self, pairs: &[(&str, &str)]) -> Result<Vec<Probabilities>>;
}

/// The sizes of some texts.
#[derive(Debug, Clone)]
pub struct TokenCounts {
    /// The tokens of each.
    pub counts: Vec<usize>,
    /// The most tokens that a text and a hypothesis may have together.
    pub window: usize,
}

/// How a text bears on a hypothesis.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Label {
    /// It implies it.
    Entailment,
    /// It leaves it open.
    Neutral,
    /// It implies that it is false.
    Contradiction,
}

/// The probability of each [`Label`]. They sum to 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Probabilities {
    /// Of [`Label::Entailment`].
    pub entailment: f64,
    /// Of [`Label::Neutral`].
    pub neutral: f64,
    /// Of [`Label::Contradiction`].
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

    /// These with another probability of entailment. The other two keep their proportion.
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
