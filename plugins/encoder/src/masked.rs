//! The head of a masked model, which predicts the word in a slot.

use indexmap::IndexMap;
use itertools::Itertools;
use lexent_sdk::proto::{Filler, FillersRead};
use lexent_sdk::{Result, spelling};
use rayon::prelude::*;

use crate::kernels::buffer::Buffer;
use crate::kernels::rows;
use crate::model::{Linear, Norm, Shape, Weights};
use crate::pool;
use crate::tokenizer::Tokenizer;
use crate::vocabulary::{Vocabulary, WordTokens};

/// How many tokens are looked at for each proposal. Punctuation, word pieces and other letter cases take some of the
/// best places.
const TOKENS_PER_PROPOSAL: usize = 4;

/// Fewer words than this are not worth handing to another thread.
const WORDS_PER_TASK: usize = 64;

pub(crate) struct MaskedHead {
    pub vocabulary: Vocabulary,
    pub mask: u32,
    transform: Linear,
    norm: Norm,
    output: Linear,
}

/// The answer to a [`FillersRead`].
pub(crate) struct Filling {
    pub proposals: Vec<Filler>,
    pub fillers: Vec<Filler>,
}

impl MaskedHead {
    pub fn open(weights: &Weights, tokenizer: &Tokenizer) -> Result<Self> {
        let Shape { hidden, vocabulary, .. } = weights.shape;
        Ok(Self {
            mask: tokenizer.mask()?,
            vocabulary: Vocabulary::open(weights)?,
            transform: weights.linear("head.transform", hidden, hidden)?,
            norm: weights.norm("head.norm")?,
            output: weights.linear("head.output", vocabulary, hidden)?,
        })
    }

    /// The number of tokens in the vocabulary.
    pub fn tokens(&self) -> usize {
        self.output.outputs
    }

    /// Gives a row with the log-probability of every token, for each row of last-layer states.
    pub fn predict(&self, states: &[f32]) -> Buffer<f32> {
        let mut scores = self.output.apply(&self.norm.apply(self.transform.activate(states, rows::gelu), None));
        pool::for_each(scores.chunks_mut(self.tokens()), rows::log_softmax);
        scores
    }

    /// Answers a read. `predictions` has the log-probability of every token, for each variant.
    pub fn fill(&self, tokenizer: &Tokenizer, read: &FillersRead, predictions: &[&[f32]]) -> Result<Filling> {
        let likeliest = predictions.par_iter().zip(&read.proposals);
        let likeliest = likeliest.map(|(scores, &count)| self.likeliest(count as usize, scores));
        let mut words = IndexMap::new();
        for (word, text) in likeliest.collect::<Result<Vec<_>>>()?.into_iter().flatten() {
            words.entry(word).or_insert(text);
        }

        let score_all = |texts: &[String]| {
            let texts = texts.par_iter().with_min_len(WORDS_PER_TASK);
            texts.map(|text| self.score(tokenizer, text, predictions)).collect::<Result<Vec<_>>>()
        };
        let mut proposals = score_all(&Vec::from_iter(words.into_values()))?;
        proposals.sort_by(|a, b| b.log_probabilities[0].total_cmp(&a.log_probabilities[0]));
        Ok(Filling { proposals, fillers: score_all(&read.words)? })
    }

    /// The likeliest words of a prediction: each in lower case, with its likeliest spelling.
    fn likeliest(&self, count: usize, scores: &[f32]) -> Result<IndexMap<String, String>> {
        let likelier = |a: &u32, b: &u32| scores[*b as usize].total_cmp(&scores[*a as usize]).then(a.cmp(b));
        let tokens = count.saturating_mul(TOKENS_PER_PROPOSAL).min(scores.len());

        let mut words = IndexMap::new();
        for token in (0..scores.len() as u32).k_smallest_relaxed_by(tokens, likelier) {
            if words.len() < count
                && let Some(text) = self.vocabulary.spelling(token)?
            {
                words.entry(spelling::lowercase(&text)).or_insert(text);
            }
        }
        Ok(words)
    }

    /// One pass cannot score a sequence of words. A phrase gets the score of its least likely word, so that
    /// "bought off" does not inherit all the probability of "bought".
    fn score(&self, tokenizer: &Tokenizer, text: &str, predictions: &[&[f32]]) -> Result<Filler> {
        let words = self.vocabulary.split(tokenizer, text)?;
        let lowest = |scores: &&[f32]| {
            let of_words = words.iter().map(|word| log_probability(word, scores));
            of_words.reduce(f64::min).unwrap_or(f64::MIN_POSITIVE.ln()) as f32
        };
        Ok(Filler {
            text: text.to_owned(),
            log_probabilities: predictions.iter().map(lowest).collect(),
            tokens: words.iter().map(|word| word.tokens.len() as u32).sum(),
        })
    }
}

/// Sums the probabilities of the tokens that a word may start with.
fn log_probability(word: &WordTokens, scores: &[f32]) -> f64 {
    let probability: f64 = word.starts.iter().map(|&token| f64::from(scores[token as usize]).exp()).sum();
    (probability + f64::MIN_POSITIVE).ln()
}
