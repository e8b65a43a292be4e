//! A text and a hypothesis of which one is the other with a phrase put in.
//!
//! Such a phrase narrows what is said, unless it describes one particular thing or adds an alternative. "No use of (new)
//! drugs" is narrowed, but "not the (new) drug" and "no drugs (or alcohol)" are not.

use super::alignment::ContentWords;
use crate::capability::PartOfSpeech;
use crate::text::{Word, WordKind};
use crate::{ByteSpan, Resources, Result};

// The traits by which an analyzer marks function words such as "the", "or" and "may".
const DEFINITE: &str = "Definite=Def";
const DISJUNCTION: &str = "ConjType=Disj";
const MODAL: &str = "VerbType=Mod";

/// The longer of two wordings, divided around the phrase that the other lacks.
pub(super) struct Insertion<'a> {
    side: &'a ContentWords<'a>,
    /// Whether the longer wording is the text's, so that the hypothesis leaves the phrase out.
    is_dropped: bool,
    before: &'a [Word],
    phrase: &'a [Word],
    after: &'a [Word],
}

/// A part of a text or of a hypothesis.
type Wording<'a> = (&'a ContentWords<'a>, ByteSpan);

impl<'a> Insertion<'a> {
    /// Gives none if the wordings are the same, or differ in another way.
    pub fn find(stated: Wording<'a>, claimed: Wording<'a>) -> Option<Self> {
        let words_of = |(side, span): Wording<'a>| side.document.words_in(span);
        let is_dropped = words_of(stated).len() > words_of(claimed).len();
        let (longer, shorter) = if is_dropped { (stated, claimed) } else { (claimed, stated) };
        let (words, others) = (words_of(longer), words_of(shorter));

        // The phrase may change the form of the word before it: "a sword", "an old sword".
        let is_same = |(word, other): &(&Word, &Word)| {
            word.stand_in.is_some() && word.stand_in == other.stand_in
                || longer.0.document.spelling(word).to_lowercase() == shorter.0.document.spelling(other).to_lowercase()
        };
        let start = words.iter().zip(others).take_while(is_same).count();
        let kept = words.iter().rev().zip(others[start..].iter().rev()).take_while(is_same).count();
        let (before, rest) = words.split_at(start);
        let (phrase, after) = rest.split_at(rest.len() - kept);
        let is_only_difference = start + kept == others.len() && !phrase.is_empty();
        is_only_difference.then_some(Self { side: longer.0, is_dropped, before, phrase, after })
    }

    /// Whether the phrase is some plain content words before another.
    pub fn is_premodifier(&self) -> bool {
        let is_plain = |word: &Word| !word.stop && !word.fixed && word.kind == WordKind::Plain;
        self.precedes_content() && self.phrase.iter().all(is_plain)
    }

    /// Whether the phrase narrows its wording.
    pub fn narrows(&self, resources: &Resources) -> Result<bool> {
        let mut telling = Vec::new();
        // The determiner of the phrase's place is among the last stop words before it. What the text says after a noun
        // may belong to the verb, and is never safe to drop: "did not finish the report (on time)".
        if !self.is_dropped || self.precedes_content() {
            telling.extend(self.before.iter().rev().skip_while(|word| !word.stop).take_while(|word| word.stop));
        }
        // What the text says after a verb may only set the scene: "nobody was hurt (in the crash)".
        if self.is_dropped && self.follows_predicate() {
            telling.extend(self.phrase);
        }
        Ok(!self.any_is(resources, telling, DEFINITE)? && !self.is_alternative(resources)?)
    }

    fn is_alternative(&self, resources: &Resources) -> Result<bool> {
        self.any_is(resources, self.phrase.first().into_iter().chain(self.phrase.last()), DISJUNCTION)
    }

    fn precedes_content(&self) -> bool {
        self.phrase.last().is_some_and(|word| !word.stop) && self.after.first().is_some_and(|word| !word.stop)
    }

    /// Whether the word before the phrase is a verb, or an adjective, as which a participle is often tagged.
    fn follows_predicate(&self) -> bool {
        let previous = self.before.last().map(|word| self.side.within(word.span)).unwrap_or_default();
        previous.iter().any(|word| matches!(word.class, Some(PartOfSpeech::Verb | PartOfSpeech::Adjective)))
    }

    /// Whether any of some words has a trait.
    fn any_is(&self, resources: &Resources, words: impl IntoIterator<Item = &'a Word>, wanted: &str) -> Result<bool> {
        let spellings: Vec<_> = words.into_iter().map(|word| self.side.document.spelling(word)).collect();
        let analyses = resources.look_up(&spellings)?;
        Ok(analyses
            .iter()
            .flat_map(|entries| entries.iter())
            .any(|entry| entry.reading.traits.split('|').any(|own| own == wanted)))
    }
}

/// The phrase by which a text reports one of two events, if the hypothesis is the text without it: "He (fell or) jumped".
///
/// Other alternatives are often choices, each of which holds: "You may pay by card (or cash)". So is each one that is
/// denied.
pub(super) fn dropped_alternative(
    resources: &Resources,
    text: &ContentWords,
    hypothesis: &ContentWords,
) -> Result<Option<ByteSpan>> {
    let [stated, claimed] = [text, hypothesis].map(|side| (side, ByteSpan::from(0..side.text().len())));
    let Some(insertion) = Insertion::find(stated, claimed).filter(|insertion| insertion.is_dropped) else {
        return Ok(None);
    };
    let span = insertion.phrase[0].span.joined(insertion.phrase[insertion.phrase.len() - 1].span);
    let is_past =
        text.tagged.iter().any(|(word, tag)| span.covers(word.span) && tag.reading.form.contains("Tense=Past"));
    let is_reversed = text
        .document
        .reversals()
        .iter()
        .any(|reversal| reversal.negates || reversal.scope.start < span.end && span.start < reversal.scope.end);
    let is_event = is_past && !is_reversed && !insertion.any_is(resources, insertion.before, MODAL)?;
    Ok((is_event && insertion.is_alternative(resources)?).then_some(span))
}
