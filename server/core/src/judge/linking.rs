//! Combines what a pair model and the lexicons say about whether one wording implies another.

use crate::learn::softmax::{logistic, logit};

/// With nothing else to go by, the probability that two words in the same place have the senses in which a lexicon
/// links them. Words in one place seldom differ in sense.
pub(crate) const SAME_SENSE: f64 = 0.97;

/// The bounds on the log-odds of the lexicons and of the model, and the weight of the model's. A sure lexicon then
/// outweighs a sure model, which is often wrong about which of two words is the narrower.
const MAX_LEXICON_LOG_ODDS: f64 = 4.0;
const MAX_MODEL_LOG_ODDS: f64 = 5.0;
const MODEL_WEIGHT: f64 = 0.5;

/// The probability that one wording implies another.
///
/// `model` is the pair model's probability. `linked` is the probability that the words have senses in which a lexicon
/// says so, if a lexicon does. `is_converse` says that a lexicon links them the other way. That alone speaks against the
/// implication: in the linked senses the other wording is narrower, and in any others it is unrelated.
pub(crate) fn implies(model: f64, linked: Option<f64>, is_converse: bool) -> f64 {
    match linked.or(is_converse.then_some(0.0)) {
        Some(linked) => logistic(logit(linked, MAX_LEXICON_LOG_ODDS) + MODEL_WEIGHT * logit(model, MAX_MODEL_LOG_ODDS)),
        None => model,
    }
}
