//! The word to replace, and the ways to read it.

use super::context::Context;
use crate::capability::{PartOfSpeech, Reading};
use crate::tag;
use crate::tasks::substitute::Query;
use crate::text::vocabulary::{self, Entry, Standing, skeleton};
use crate::{Resources, Result};

/// A query's target, in its context.
pub struct Target<'a> {
    pub(crate) query: Query<'a>,
    pub(crate) context: Context<'a>,
    /// The readings that agree with what the caller said. There is at least one.
    pub(crate) readings: Vec<Entry>,
    /// The skeletons of the word and its lemmas.
    skeletons: Vec<String>,
}

impl<'a> Target<'a> {
    /// Selects a query's target, and looks it up.
    pub fn analyze(resources: &Resources, query: &Query<'a>) -> Result<Self> {
        let context = Context::around(resources.analyzer(), query)?;
        let entries = vocabulary::look_up(resources, &[context.word()])?.concat();
        let readings = narrow(entries, query, context.word());
        let skeletons =
            readings.iter().map(|entry| &*entry.reading.lemma).chain([context.word()]).map(skeleton).collect();
        Ok(Self { query: *query, readings, skeletons, context })
    }

    /// Whether the caller has settled that this is a word to replace.
    pub(crate) fn is_vouched_for(&self) -> bool {
        self.query.lemma.is_some() || self.query.part_of_speech.is_some() || !self.query.candidates.is_empty()
    }

    /// The likeliest reading without a model, or none if the target seems a name or a function word.
    pub(crate) fn likeliest_reading(&self) -> Option<&Reading> {
        let is_content = |entry: &&Entry| entry.reading.part_of_speech != Some(PartOfSpeech::Function);
        let reading = &tag::likeliest(self.readings.iter().filter(is_content), self.context.previous())?.reading;
        let is_name = self.context.has_own_capital()
            && reading.part_of_speech.is_some()
            && !reading.lemma.starts_with(char::is_uppercase);
        (self.is_vouched_for() || !is_name && self.readings.iter().all(|entry| is_content(&entry))).then_some(reading)
    }

    /// Whether a lemma is a name, where the target is none. An acronym is no name.
    pub(crate) fn excludes_as_name(&self, lemma: &str) -> bool {
        lemma.starts_with(char::is_uppercase) && lemma.contains(char::is_lowercase) && !self.takes_capitals()
    }

    /// Whether a word with a capital can stand here. Without an analyzer, a capital may just mark a noun.
    fn takes_capitals(&self) -> bool {
        self.context.has_own_capital()
            || self.readings[0].reading.part_of_speech.is_none() && self.context.word().starts_with(char::is_uppercase)
    }

    /// Whether a lemma or spelling is only the target again.
    pub(crate) fn is_spelt(&self, word: &str) -> bool {
        self.skeletons.contains(&skeleton(word))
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
