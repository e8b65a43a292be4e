//! Picks one reading for each word of a text, without a model: by how common its lemma and form are,
//! and by what the word before leads one to expect.

pub mod corpus;

use std::collections::HashMap;

use indexmap::IndexSet;

use crate::capability::{PartOfSpeech, Reading, Token, Tokenized};
use crate::text::vocabulary::{self, Entry};
use crate::{Resources, Result};

/// How much likelier an expected class is, as a logarithm.
const EXPECTED: f64 = 4.0;

/// A function word is taken for an auxiliary only in a verb form less rare than this.
const AUXILIARY_RARITY: f32 = 2.5;

/// The most words whose readings are remembered, so that a corpus does not fill the memory.
const MAX_REMEMBERED: usize = 500_000;

/// A text with one reading for each token.
#[derive(Debug, Clone)]
pub struct Tagged {
    /// Its words and sentences.
    pub tokenized: Tokenized,
    /// In the order of the tokens.
    pub readings: Vec<Reading>,
}

impl Tagged {
    /// Each token with its reading.
    pub fn words(&self) -> impl Iterator<Item = (&Token, &Reading)> {
        self.tokenized.tokens.iter().zip(&self.readings)
    }
}

/// Tags texts, and looks each word up only once.
pub struct Tagger<'a> {
    resources: &'a Resources,
    known: HashMap<String, Vec<Entry>>,
}

impl<'a> Tagger<'a> {
    /// A tagger with the analyzer and lexicons of a language.
    pub fn new(resources: &'a Resources) -> Self {
        Self { resources, known: HashMap::new() }
    }

    /// Finds and tags the words of a text.
    pub fn tag(&mut self, text: &str) -> Result<Tagged> {
        let tokenized = self.resources.analyzer().tokenize(text)?;
        Ok(Tagged { readings: self.read(text, &tokenized.tokens)?, tokenized })
    }

    /// Tags a run of a text's tokens.
    pub(crate) fn read(&mut self, text: &str, tokens: &[Token]) -> Result<Vec<Reading>> {
        if self.known.len() > MAX_REMEMBERED {
            self.known.clear();
        }
        let words = tokens.iter().map(|token| token.span.of(text));
        let new = Vec::from_iter(words.clone().filter(|word| !self.known.contains_key(*word)).collect::<IndexSet<_>>());
        let entries = vocabulary::look_up(self.resources, &new)?.into_iter().map(vocabulary::credible);
        self.known.extend(new.iter().map(|&word| word.to_owned()).zip(entries));

        let previous = [None].into_iter().chain(tokens.iter().map(Some));
        Ok(words.zip(previous).map(|(word, previous)| choose(word, &self.known[word], previous)).collect())
    }
}

fn choose(word: &str, entries: &[Entry], previous: Option<&Token>) -> Reading {
    let of_class = |class| entries.iter().filter(move |entry| entry.reading.part_of_speech == Some(class));
    let lower = || word.to_lowercase();
    let Some(Entry { reading: function, .. }) = of_class(PartOfSpeech::Function).next() else {
        let best = likeliest(entries.iter(), previous);
        return best.map_or_else(|| Reading { lemma: lower(), ..Reading::default() }, |entry| entry.reading.clone());
    };
    // An auxiliary keeps the lemma and tense of its verb.
    let verbs = of_class(PartOfSpeech::Verb)
        .filter(|entry| entry.reading.rarity < AUXILIARY_RARITY && function.lemma == lower());
    let reading = likeliest(verbs, None).map_or(function, |entry| &entry.reading);
    Reading { part_of_speech: Some(PartOfSpeech::Function), ..reading.clone() }
}

/// Of two readings that are equally likely, the earlier wins.
pub(crate) fn likeliest<'a>(entries: impl Iterator<Item = &'a Entry>, previous: Option<&Token>) -> Option<&'a Entry> {
    let unlikelihood = |entry: &Entry| {
        let expected =
            previous.zip(entry.reading.part_of_speech).is_some_and(|(token, class)| token.expects.contains(&class));
        -entry.commonness().ln() - if expected { EXPECTED } else { 0.0 }
    };
    entries.min_by(|a, b| unlikelihood(a).total_cmp(&unlikelihood(b)))
}
