//! The masked model: which words fit a gap, and how close two words are.

use std::collections::BTreeMap;

use lexent_sdk::proto::{FillRequest, FillResponse, Filler};
use lexent_sdk::store::{Table, Writer};
use lexent_sdk::{MaskedModel, Result, spelling};
use ndarray::Array1;

use crate::kernels::rows;
use crate::model::{Linear, Model, Norm, Shape, Weights};
use crate::pool;
use crate::tokenizer::Tokenizer;

/// A model that fills gaps.
pub struct Masked {
    tokenizer: Tokenizer,
    model: Model,
    transform: Linear,
    norm: Norm,
    output: Linear,
    mask: u32,
    /// The most tokens of context, on both sides of the gap together.
    room: usize,
    /// The words that are one token long, in lower case.
    words: Table<Word>,
    /// The text of each token that spells such a word, by its number in big-endian order.
    spellings: Table<String>,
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
            room: window - tokenizer.frame(&[mask], None)?.tokens.len(),
            words: Table::open(&weights.store, "vocabulary")?,
            spellings: Table::open(&weights.store, "spellings")?,
            mask,
            tokenizer,
        })
    }

    /// One pass of the model: the log-probability of every token in the gap between two texts.
    pub fn predict(&self, before: &str, after: &str) -> Result<Vec<f32>> {
        // The mask stands for a word together with the space before it.
        let (before, after) = (self.tokenizer.encode(before.trim_end())?, self.tokenizer.encode(after)?);
        let left = before.len().min((self.room / 2).max(self.room.saturating_sub(after.len())));
        let right = after.len().min(self.room - left);
        let tokens = [&before[before.len() - left..], &[self.mask], &after[..right]].concat();
        let mut sequence = self.tokenizer.frame(&tokens, None)?;
        sequence.read = sequence.tokens.iter().position(|&token| token == self.mask).expect("the frame keeps the mask");

        let logits = pool::run(|| {
            let mut state = self.transform.apply(&self.model.forward(&[sequence])?);
            rows::gelu(&mut state);
            Ok(self.output.apply(&self.norm.apply(state)))
        })?;
        let (mut scores, _) = logits.into_raw_vec_and_offset();
        rows::log_softmax(&mut scores);
        Ok(scores)
    }

    /// One pass cannot score a sequence. Each word of a phrase is scored as if it stood in the gap
    /// alone, so that "bought off" does not inherit all the probability of "bought".
    fn score(&self, text: &str, scores: &[f32]) -> Result<Filler> {
        let words = self.tokenize(text)?;
        let log_probability = |word: &Spelt| {
            let probability: f64 = word.starts.iter().map(|&token| f64::from(scores[token as usize]).exp()).sum();
            (probability + f64::MIN_POSITIVE).ln()
        };
        let lowest = words.iter().map(log_probability).reduce(f64::min).unwrap_or(f64::MIN_POSITIVE.ln());
        let tokens = words.iter().map(|word| word.tokens.len() as u32).sum();
        Ok(Filler { text: text.to_owned(), log_probability: lowest as f32, tokens })
    }

    fn tokenize(&self, text: &str) -> Result<Vec<Spelt>> {
        let spell = |word: &str| match self.words.get(spelling::lowercase(word))? {
            Some(Word { tokens }) => Ok(Spelt { tokens: tokens[..1].to_vec(), starts: tokens }),
            None => {
                let tokens = self.tokenizer.encode(&format!(" {word}"))?;
                Ok(Spelt { starts: Vec::from_iter(tokens.first().copied()), tokens })
            }
        };
        text.split_whitespace().map(spell).collect()
    }

    fn propose(&self, count: usize, scores: &[f32]) -> Result<Vec<Filler>> {
        // Punctuation, word pieces and other letter cases take some of the best places.
        let mut best: Vec<u32> = (0..scores.len() as u32).collect();
        let likelier = |a: &u32, b: &u32| scores[*b as usize].total_cmp(&scores[*a as usize]).then(a.cmp(b));
        if count * 4 < best.len() {
            best.select_nth_unstable_by(count * 4, likelier);
            best.truncate(count * 4);
        }
        best.sort_unstable_by(likelier);

        let mut proposals = BTreeMap::new();
        for token in best {
            if proposals.len() < count
                && let Some(text) = self.spellings.get(token.to_be_bytes())?
            {
                proposals.entry(spelling::lowercase(&text)).or_insert(self.score(&text, scores)?);
            }
        }
        let mut proposals: Vec<_> = proposals.into_values().collect();
        proposals.sort_by(|a, b| b.log_probability.total_cmp(&a.log_probability));
        Ok(proposals)
    }

    /// The sum of the input embeddings of a word's tokens, with a length of one.
    fn direction(&self, text: &str) -> Result<Option<Array1<f32>>> {
        let tokens = self.tokenize(text)?.into_iter().flat_map(|word| word.tokens);
        let sum = tokens.map(|token| self.model.embeddings.word(token)).reduce(|a, b| Ok(a? + b?)).transpose()?;
        Ok(sum.map(|sum| {
            let norm = sum.dot(&sum).sqrt().max(f32::MIN_POSITIVE);
            sum / norm
        }))
    }
}

impl MaskedModel for Masked {
    fn fill(&self, request: &FillRequest) -> Result<FillResponse> {
        let scores = self.predict(&request.before, &request.after)?;
        Ok(FillResponse {
            proposals: self.propose(request.proposals as usize, &scores)?,
            fillers: request.fillers.iter().map(|text| self.score(text, &scores)).collect::<Result<_>>()?,
        })
    }

    fn compare(&self, word: &str, others: &[String]) -> Result<Vec<f32>> {
        let word = self.direction(word)?;
        let cosine = |other: &String| Ok(word.as_ref().zip(self.direction(other)?).map_or(0.0, |(a, b)| a.dot(&b)));
        others.iter().map(cosine).collect()
    }
}
