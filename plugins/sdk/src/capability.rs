//! One trait for each capability. `proto/lexent/plugin/v1` says what each answer means.
//!
//! Requests cross the boundary in batches. Where an item's answer does not depend on its batch,
//! the trait takes one item.

use std::ops::Range;

use crate::Result;
use crate::proto::{
    Edit, FillRequest, FillResponse, Neighbor, Pair, PartOfSpeech, Probabilities, Reading, TokenizeResponse, Usage,
};

/// Knows the words of a language and their forms.
pub trait Analyzer {
    /// Finds the words and sentences of a text.
    fn tokenize(&self, text: &str) -> Result<TokenizeResponse>;

    /// Lists the ways to read a word or phrase.
    fn analyze(&self, word: &str) -> Result<Vec<Reading>>;

    /// Spells one form of a lemma, the usual way first.
    fn inflect(&self, lemma: &str, part_of_speech: PartOfSpeech, form: &str) -> Result<Vec<String>>;

    /// Gives the edit that puts each replacement at the target, with its neighbours agreeing.
    fn agree(&self, text: &str, target: Range<usize>, replacements: &[String]) -> Result<Vec<Edit>>;
}

/// Links lemmas to one another.
pub trait Lexicon {
    /// Lists the parts of speech in which the lexicon has a lemma.
    fn look_up(&self, lemma: &str) -> Result<Vec<Usage>>;

    /// Lists the lemmas linked to a lemma.
    fn relate(&self, lemma: &str, part_of_speech: PartOfSpeech) -> Result<Vec<Neighbor>>;
}

/// Knows which words fit a gap.
pub trait MaskedModel {
    /// Proposes and scores fillers of a gap.
    fn fill(&self, request: &FillRequest) -> Result<FillResponse>;

    /// Gives the cosine between a word and each of the others.
    fn compare(&self, word: &str, others: &[String]) -> Result<Vec<f32>>;
}

/// Knows how a text bears on a hypothesis.
pub trait PairModel {
    /// The most tokens that a text and a hypothesis may have together.
    fn window(&self) -> usize;

    /// Counts the model's tokens in a text.
    fn count_tokens(&self, text: &str) -> Result<usize>;

    /// Gives the label probabilities of each pair.
    fn classify(&self, pairs: &[Pair]) -> Result<Vec<Probabilities>>;
}
