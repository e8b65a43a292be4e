//! The tagger that needs no model.

use std::ops::Range;

use super::{Tag, Tagger, Upos};
use crate::capability::{Classes, PartOfSpeech, Reading};
use crate::resources::{Attestation, Entry};
use crate::text::{Document, Word, WordKind};
use crate::{ByteSpan, Resources, Result};

/// How much likelier a class is when the word before expects it. It lets a noun after "the" beat all but the commonest
/// verbs of the same spelling.
const EXPECTED_ODDS: f64 = 55.0;

/// How much likelier nouns and adjectives are in a search query than in prose. An expectation still outweighs it, so
/// that "to fix" has a verb.
const QUERY_ODDS: f64 = 10.0;

/// A function word is read as an auxiliary only if its verb form is less rare than this. That keeps the usual persons
/// and moods, and rules out a preposition that happens to spell an imperative.
const MAX_AUXILIARY_RARITY: f32 = 2.5;

/// Chooses a word's commonest reading, and prefers a class that the word before it expects.
#[derive(Debug, Clone, Copy)]
pub enum RuleTagger {
    /// For running text.
    Prose,
    /// For search queries, which are mostly nouns and adjectives.
    Query,
}

/// What the rules read of a word's surroundings.
struct Surroundings<'a> {
    previous: Option<&'a Word>,
    is_headline: bool,
    nouns_have_capitals: bool,
}

impl Tagger for RuleTagger {
    fn tag(&self, resources: &Resources, document: &Document, sentences: Range<usize>) -> Result<Vec<Tag>> {
        let nouns_have_capitals = resources.orthography()?.capitalized_nouns;
        let sentences = &document.sentences()[sentences];
        let words = sentences.iter().flat_map(|sentence| &document.words()[sentence.words.clone()]);
        let mut analyses = resources.look_up(&Vec::from_iter(words.map(|word| document.spelling(word))))?.into_iter();

        let mut tags = Vec::with_capacity(analyses.len());
        for sentence in sentences {
            let is_headline = document.is_headline(sentence.span);
            let mut around = Surroundings { previous: None, is_headline, nouns_have_capitals };
            for (word, entries) in document.words()[sentence.words.clone()].iter().zip(&mut analyses) {
                let tag = self.choose(document.spelling(word), &Vec::from_iter(entries.credible()), &around);
                let upos = match word.kind {
                    WordKind::Number if tag.upos != Upos::Propn => Upos::Num,
                    WordKind::Address | WordKind::Command => Upos::X,
                    _ => tag.upos,
                };
                tags.push(Tag { upos, ..tag });
                around.previous = Some(word);
            }
        }
        Ok(tags)
    }
}

impl RuleTagger {
    /// Tags a word or phrase of a document with one of the given readings.
    pub(crate) fn tag_span(
        self,
        resources: &Resources,
        document: &Document,
        span: ByteSpan,
        entries: &[&Entry],
    ) -> Result<Tag> {
        let around = Surroundings {
            previous: document.word_before(span),
            is_headline: document.is_headline(document.sentences_around(span)),
            nouns_have_capitals: resources.orthography()?.capitalized_nouns,
        };
        Ok(self.choose(span.of(document.text()), entries, &around))
    }

    /// The likeliest of some readings after a word that expects some classes. The earlier of two equals wins.
    pub(crate) fn likeliest<'a>(
        self,
        entries: impl Iterator<Item = &'a Entry>,
        expected: Classes,
    ) -> Option<&'a Entry> {
        entries.min_by(|a, b| self.weight(b, expected).total_cmp(&self.weight(a, expected)))
    }

    fn choose(self, spelling: &str, entries: &[&Entry], around: &Surroundings) -> Tag {
        if let Some(function) = entries.iter().find(|entry| entry.is(PartOfSpeech::Function)) {
            return self.function_word(spelling, function, entries);
        }
        let expected = around.previous.map(|word| word.expects).unwrap_or_default();
        let Some(best) = self.likeliest(entries.iter().copied(), expected) else {
            let reading = Reading { lemma: spelling.to_lowercase(), guessed: true, ..Reading::default() };
            return Tag { reading, upos: Upos::X, confidence: 1.0 };
        };
        let total: f64 = entries.iter().map(|entry| self.weight(entry, expected)).sum();
        Tag {
            reading: best.reading.clone(),
            upos: if is_name(spelling, best, around) { Upos::Propn } else { best.reading.part_of_speech.into() },
            confidence: (self.weight(best, expected) / total) as f32,
        }
    }

    /// A function word that is also a verb form is an auxiliary, and keeps the lemma and tense of that verb.
    fn function_word(self, spelling: &str, function: &Entry, entries: &[&Entry]) -> Tag {
        let is_own_lemma = function.reading.lemma == spelling.to_lowercase();
        let verbs = entries.iter().copied().filter(|entry| {
            is_own_lemma && entry.is(PartOfSpeech::Verb) && entry.reading.rarity < MAX_AUXILIARY_RARITY
        });
        let verb = self.likeliest(verbs, Classes::default());
        Tag {
            reading: Reading {
                part_of_speech: Some(PartOfSpeech::Function),
                ..verb.unwrap_or(function).reading.clone()
            },
            upos: if verb.is_some() { Upos::Aux } else { Upos::X },
            confidence: 1.0,
        }
    }

    /// A number that is proportional to the probability of a reading.
    fn weight(self, entry: &Entry, expected: Classes) -> f64 {
        let is_expected = entry.reading.part_of_speech.is_some_and(|class| expected.contains(class));
        let suits_query =
            matches!(self, Self::Query) && (entry.is(PartOfSpeech::Noun) || entry.is(PartOfSpeech::Adjective));
        entry.commonness() * if is_expected { EXPECTED_ODDS } else { 1.0 } * if suits_query { QUERY_ODDS } else { 1.0 }
    }
}

/// Whether a word has a capital that only its being a name explains.
fn is_name(spelling: &str, best: &Entry, around: &Surroundings) -> bool {
    let is_listed = !best.reading.guessed;
    let is_capitalized_noun =
        around.nouns_have_capitals && best.is(PartOfSpeech::Noun) && best.attestation == Attestation::Attested;
    let is_explained = around.is_headline || is_capitalized_noun || around.previous.is_none() && is_listed;
    spelling.starts_with(char::is_uppercase) && !is_explained
}
