//! The word to replace, and the ways to read it.

use super::Query;
use super::context::Context;
use crate::capability::Reading;
use crate::vocabulary::{self, Entry, Standing, skeleton};
use crate::{Resources, Result};

/// A query's target, in its context.
pub struct Target<'a> {
    pub(super) query: Query<'a>,
    pub(super) context: Context<'a>,
    /// The readings that agree with what the caller said. There is at least one.
    pub(super) readings: Vec<Entry>,
}

impl<'a> Target<'a> {
    /// Selects a query's target, and looks it up.
    pub fn analyze(resources: &Resources, query: &Query<'a>) -> Result<Self> {
        let context = Context::around(resources.analyzer(), query.text, query.target)?;
        let entries = vocabulary::look_up(resources, &[context.word()])?.concat();
        Ok(Self { query: *query, readings: narrow(entries, query, context.word()), context })
    }

    /// Whether the caller has settled that this is a word to replace.
    pub(super) fn is_vouched_for(&self) -> bool {
        self.query.lemma.is_some() || self.query.part_of_speech.is_some() || !self.query.candidates.is_empty()
    }

    /// Whether a lemma or spelling is only the target again.
    pub(super) fn is_spelt(&self, word: &str) -> bool {
        let word = skeleton(word);
        word == skeleton(self.context.word())
            || self.readings.iter().any(|entry| word == skeleton(&entry.reading.lemma))
    }
}

fn narrow(mut entries: Vec<Entry>, query: &Query, word: &str) -> Vec<Entry> {
    if let Some(part_of_speech) = query.part_of_speech {
        entries.retain(|entry| entry.reading.part_of_speech.is_none_or(|own| own == part_of_speech));
    }
    let has_lemma = |entry: &Entry| query.lemma.is_none_or(|lemma| skeleton(lemma) == skeleton(&entry.reading.lemma));
    if entries.iter().any(has_lemma) {
        entries.retain(has_lemma);
        return vocabulary::credible(entries);
    }

    // The caller knows better than the analyzer, which can still tell the word's form.
    if entries.is_empty() {
        let reading = Reading { part_of_speech: query.part_of_speech, guessed: true, ..Reading::default() };
        entries.push(Entry { reading, frequency: 0, standing: Standing::Guessed });
    }
    let mut entries = vocabulary::credible(entries);
    for entry in &mut entries {
        entry.reading.lemma = query.lemma.map_or_else(|| word.to_lowercase(), str::to_owned);
    }
    entries
}
