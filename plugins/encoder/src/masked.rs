//! The masked model: which words fit a gap, and how close two words are.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use lexent_sdk::proto::{Filler, Filling, Gap, Resemblance, Trial};
use lexent_sdk::store::{Table, Writer};
use lexent_sdk::{MaskedModel, Result, spelling};
use ndarray::{Array1, Array2, Axis};
use quick_cache::sync::Cache;
use rayon::prelude::*;

use crate::kernels::rows;
use crate::model::{Linear, Model, Norm, Sequence, Shape, Token, Weights};
use crate::pool;
use crate::tokenizer::Tokenizer;

/// The most words that are tried in one pass. Attention costs the square of the rows.
const WORDS_A_PASS: usize = 128;

/// How many words' tokens are remembered.
const REMEMBERED: usize = 30_000;

/// A model that fills gaps.
pub struct Masked {
    tokenizer: Tokenizer,
    model: Model,
    transform: Linear,
    norm: Norm,
    output: Linear,
    mask: u32,
    /// The mean of the input embeddings.
    mean: Array1<f32>,
    /// The most tokens of text.
    room: usize,
    /// The words that are one token long, in lower case.
    words: Table<Word>,
    /// The text of each token that spells such a word, by its number in big-endian order.
    spellings: Table<String>,
    /// The same candidates come up again and again, and splitting one into tokens is slow.
    spelt: Cache<String, Arc<Spelt>>,
}

/// The tokens that each spell one word: in several letter cases, with and without a space before.
#[derive(Clone, PartialEq, prost::Message)]
struct Word {
    /// The one for running text comes first.
    #[prost(uint32, repeated, tag = 1)]
    tokens: Vec<u32>,
}

/// Any word, in the model's tokens.
struct Spelt {
    /// Its tokens in running text.
    tokens: Vec<u32>,
    /// Every token that it may start with.
    starts: Vec<u32>,
}

/// Lists the tokens that are whole words. Pieces such as `##ing` are left out.
pub(crate) fn pack_words(tokenizer: &Tokenizer, writer: &mut Writer) -> Result<()> {
    let mut spellings = BTreeMap::new();
    let mut variants = BTreeMap::<String, Vec<_>>::new();
    for (token, piece) in tokenizer.pieces() {
        let text = piece.trim();
        if text.is_empty() || !text.chars().all(char::is_alphabetic) {
            continue;
        }
        let after_space = tokenizer.encode(&format!(" {text}"))? == [token];
        if after_space || tokenizer.encode(text)? == [token] {
            let word = spelling::lowercase(text);
            let unusual = (!after_space, text != word);
            variants.entry(word).or_default().push((unusual, token, text.to_owned()));
        }
    }
    let mut words = BTreeMap::new();
    for (word, mut variants) in variants {
        variants.sort();
        // A token that never follows a space is the end of longer words.
        if let ((false, _), ..) = variants[0] {
            words.insert(word, Word { tokens: variants.iter().map(|variant| variant.1).collect() });
            spellings.extend(variants.into_iter().map(|(_, token, text)| (token.to_be_bytes(), text)));
        }
    }
    Table::write(writer, "vocabulary", words)?;
    Table::write(writer, "spellings", spellings)
}

impl Masked {
    pub(crate) fn open(weights: &Weights) -> Result<Self> {
        let Shape { hidden, vocabulary, window, .. } = weights.shape;
        let tokenizer = Tokenizer::open(weights)?;
        let mask = tokenizer.mask()?;
        Ok(Self {
            model: Model::open(weights)?,
            transform: weights.linear("head.transform", hidden, hidden)?,
            norm: weights.norm("head.norm")?,
            output: weights.linear("head.output", vocabulary, hidden)?,
            room: window - tokenizer.frame(&[], None)?.tokens.len(),
            words: Table::open(&weights.store, "vocabulary")?,
            spellings: Table::open(&weights.store, "spellings")?,
            mask,
            spelt: Cache::new(REMEMBERED),
            mean: weights.values("words.mean", hidden)?.to_vec().into(),
            tokenizer,
        })
    }

    /// One pass of the model: the log-probability of every token in the gap between two texts.
    pub fn predict(&self, before: &str, after: &str) -> Result<Vec<f32>> {
        let sequences = [self.branched(before, after, &[vec![self.mask]])?];
        let mut scores = pool::run(|| self.logits(&sequences))?.into_raw_vec_and_offset().0;
        rows::log_softmax(&mut scores);
        Ok(scores)
    }

    /// A text with one branch for each variant of its gap. The branches come last, and are read.
    fn branched(&self, before: &str, after: &str, variants: &[Vec<u32>]) -> Result<Sequence> {
        // A word's first token stands for the space before it too.
        let (before, after) = (self.tokenizer.encode(before.trim_end())?, self.tokenizer.encode(after)?);
        let room = self.room.saturating_sub(variants.iter().map(Vec::len).max().unwrap_or(0));
        let left = before.len().min((room / 2).max(room.saturating_sub(after.len())));
        let right = after.len().min(room - left);
        let mut tokens = self
            .tokenizer
            .frame(&[&before[before.len() - left..], &[self.mask], &after[..right]].concat(), None)?
            .tokens;
        let gap = tokens.iter().position(|token| token.id == self.mask).expect("the frame keeps the mask");
        tokens[gap + 1..].iter_mut().for_each(|token| token.position += variants[0].len() - 1);
        tokens.remove(gap);

        let trunk = tokens.len();
        for (branch, variant) in (1..).zip(variants) {
            tokens.extend((gap..).zip(variant).map(|(position, &id)| Token {
                id,
                position,
                branch,
                ..Token::default()
            }));
        }
        Ok(Sequence { read: trunk..tokens.len(), tokens })
    }

    /// The score of every token, at the first row of each branch of each sequence.
    fn logits(&self, sequences: &[Sequence]) -> Result<Array2<f32>> {
        let is_first = sequences.iter().flat_map(|sequence| {
            let read = &sequence.tokens[sequence.read.clone()];
            (0..read.len()).map(|row| row == 0 || read[row - 1].branch != read[row].branch)
        });
        let firsts = Vec::from_iter(is_first.enumerate().filter_map(|(row, is_first)| is_first.then_some(row)));
        let states = self.transform.activate(&self.model.forward(sequences)?.select(Axis(0), &firsts), rows::gelu);
        Ok(self.output.apply(&self.norm.apply(states, None)))
    }

    /// `logits` are those with the word hidden, and then those with it shown.
    fn filling(&self, gap: &Gap, logits: &mut [f32]) -> Result<Filling> {
        let ((hidden, shown), count) = (logits.split_at_mut(logits.len() / 2), gap.proposals as usize);
        let likeliest = |count, scores: &mut [f32]| {
            rows::log_softmax(scores);
            self.likeliest(count, scores)
        };
        let (words, more) = rayon::join(|| likeliest(count / 2, shown), || likeliest(count, hidden));
        let mut words = words?;
        words.extend(more?);
        let scored = |texts: Vec<&String>| {
            texts
                .into_par_iter()
                .with_min_len(64)
                .map(|text| self.score(text, [hidden, shown]))
                .collect::<Result<Vec<_>>>()
        };
        let mut proposals = scored(words.values().collect())?;
        proposals.sort_by(|a, b| b.log_probability.total_cmp(&a.log_probability));
        Ok(Filling { proposals, fillers: scored(gap.fillers.iter().collect())? })
    }

    /// One pass cannot score a sequence. Each word of a phrase is scored as if it stood in the gap
    /// alone, so that "bought off" does not inherit all the probability of "bought".
    fn score(&self, text: &str, [in_gap, at_word]: [&[f32]; 2]) -> Result<Filler> {
        let words = self.tokenize(text)?;
        let log_probability = |word: &Spelt, scores: &[f32]| {
            let probability: f64 = word.starts.iter().map(|&token| f64::from(scores[token as usize]).exp()).sum();
            (probability + f64::MIN_POSITIVE).ln()
        };
        let lowest = |scores| {
            words.iter().map(|word| log_probability(word, scores)).reduce(f64::min).unwrap_or(f64::MIN_POSITIVE.ln())
                as f32
        };
        let tokens = words.iter().map(|word| word.tokens.len() as u32).sum();
        Ok(Filler {
            text: text.to_owned(),
            log_probability: lowest(in_gap),
            log_probability_at_word: lowest(at_word),
            tokens,
        })
    }

    fn tokenize(&self, text: &str) -> Result<Vec<Arc<Spelt>>> {
        let spell = |word: &str| match self.words.get(spelling::lowercase(word))? {
            Some(Word { tokens }) => Ok(Spelt { tokens: tokens[..1].to_vec(), starts: tokens }),
            None => {
                let tokens = self.tokenizer.encode(&format!(" {word}"))?;
                Ok(Spelt { starts: Vec::from_iter(tokens.first().copied()), tokens })
            }
        };
        text.split_whitespace().map(|word| self.spelt.get_or_insert_with(word, || spell(word).map(Arc::new))).collect()
    }

    /// The likeliest words of a distribution, each in its likeliest letter case.
    fn likeliest(&self, count: usize, scores: &[f32]) -> Result<IndexMap<String, String>> {
        // Punctuation, word pieces and other letter cases take some of the best places.
        let likelier = |a: &u32, b: &u32| scores[*b as usize].total_cmp(&scores[*a as usize]).then(a.cmp(b));
        let best = (0..scores.len() as u32).k_smallest_relaxed_by(count * 4, likelier);

        let mut words = IndexMap::new();
        for token in best {
            if words.len() < count
                && let Some(text) = self.spellings.get(token.to_be_bytes())?
            {
                words.entry(spelling::lowercase(&text)).or_insert(text);
            }
        }
        Ok(words)
    }

    /// The tokens that stand for a word in a gap: at least one, and few enough to leave room for its context.
    fn tokens(&self, text: &str) -> Result<Vec<u32>> {
        let tokens: Vec<_> =
            self.tokenize(text)?.iter().flat_map(|word| &word.tokens).copied().take(self.room / 2).collect();
        Ok(if tokens.is_empty() { vec![self.mask] } else { tokens })
    }

    /// A word's input embedding, without the part that all share.
    fn embedding(&self, text: &str) -> Result<Array1<f32>> {
        let tokens = self.tokens(text)?;
        let vectors = tokens.iter().map(|&token| Ok(self.model.embeddings.word(token)? - &self.mean));
        Ok(direction(vectors.collect::<Result<Vec<_>>>()?.into_iter()))
    }
}

/// Joins the vectors of a word's tokens into one of length one.
fn direction(vectors: impl Iterator<Item = Array1<f32>>) -> Array1<f32> {
    let sum = vectors.reduce(|a, b| a + b).expect("a word has a token");
    let length = sum.dot(&sum).sqrt().max(f32::MIN_POSITIVE);
    sum / length
}

impl MaskedModel for Masked {
    fn fill(&self, gaps: &[Gap]) -> Result<Vec<Filling>> {
        let sequence = |gap: &Gap| {
            // Its own letter case tells a name from a common word.
            let as_written = self.tokenizer.encode(&format!(" {}", gap.word))?;
            let word = if as_written.len() == 1 { as_written } else { self.tokens(&gap.word)? };
            self.branched(&gap.before, &gap.after, &[vec![self.mask], word])
        };
        let sequences = gaps.iter().map(sequence).collect::<Result<Vec<_>>>()?;
        pool::run(|| {
            let logits = self.logits(&sequences)?;
            let (width, (mut logits, _)) = (2 * logits.ncols(), logits.into_raw_vec_and_offset());
            gaps.par_iter().zip(logits.par_chunks_mut(width)).map(|(gap, logits)| self.filling(gap, logits)).collect()
        })
    }

    fn compare(&self, word: &str, others: &[String]) -> Result<Vec<f32>> {
        let word = self.embedding(word)?;
        others.iter().map(|other| Ok(word.dot(&self.embedding(other)?))).collect()
    }

    /// It compares the states halfway through the layers. Later ones know less of a word's meaning, and cost as
    /// much again.
    fn resemble(&self, trials: &[Trial]) -> Result<Vec<Resemblance>> {
        let (mut sequences, mut layouts) = (Vec::new(), Vec::new());
        for (place, trial) in trials.iter().enumerate() {
            for others in trial.others.chunks(WORDS_A_PASS) {
                let variants = [&trial.word]
                    .into_iter()
                    .chain(others)
                    .map(|word| self.tokens(word))
                    .collect::<Result<Vec<_>>>()?;
                sequences.push(self.branched(&trial.before, &trial.after, &variants)?);
                layouts.push((place, variants));
            }
        }
        let states = pool::run(|| self.model.forward_through(&sequences, self.model.depth().div_ceil(2)))?;
        let (mut rows, mut resemblances) = (states.rows().into_iter(), vec![Resemblance::default(); trials.len()]);
        for (place, variants) in layouts {
            let words =
                variants.iter().map(|tokens| direction(rows.by_ref().take(tokens.len()).map(|row| row.to_owned())));
            let words: Vec<_> = words.collect();
            resemblances[place].cosines.extend(words[1..].iter().map(|word| word.dot(&words[0])));
        }
        Ok(resemblances)
    }
}
