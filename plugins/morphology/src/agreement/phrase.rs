//! Finds the words around a target that agree with it.

use std::ops::Range;

use lexent_sdk::proto::{PartOfSpeech, Reading};
use lexent_sdk::{Result, spelling};

use super::determiners::Determiner;
use crate::{Morphology, features};

pub(super) const AGREEMENT_FEATURES: [&str; 2] = ["Gender", "Number"];

/// A word of the target's sentence.
pub(super) struct Word<'a> {
    pub span: Range<usize>,
    pub lower: String,
    pub determiner: Option<Determiner<'a>>,
    readings: Vec<Reading>,
}

impl Word<'_> {
    /// Its reading as an adjective or participle in a cell of gender and number.
    pub fn modifier(&self, cell: &str) -> Option<&Reading> {
        self.readings.iter().find(|reading| {
            let agrees = reading.part_of_speech() == PartOfSpeech::Adjective
                || features::has(&reading.form, "Tense=Past|VerbForm=Part");
            agrees && features::only(&reading.form, &AGREEMENT_FEATURES) == cell
        })
    }

    fn is(&self, part_of_speech: PartOfSpeech) -> bool {
        self.readings.iter().any(|reading| reading.part_of_speech() == part_of_speech)
    }
}

/// The words of a sentence on each side of a target, the nearest first.
pub(super) struct Surroundings<'a> {
    morphology: &'a Morphology,
    text: &'a str,
    target: Range<usize>,
    pub before: Vec<Word<'a>>,
    pub after: Vec<Word<'a>>,
}

impl<'a> Surroundings<'a> {
    pub fn of(morphology: &'a Morphology, text: &'a str, target: Range<usize>) -> Result<Self> {
        let agreement = &morphology.grammar.agreement;
        let tokenized = morphology.segment(text)?;
        let sentence =
            tokenized.sentences.into_iter().map(Range::from).find(|sentence| sentence.contains(&target.start));
        let spans = tokenized.tokens.into_iter().filter_map(|token| token.span).map(Range::<usize>::from);
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for span in spans.filter(|span| sentence.as_ref().is_some_and(|sentence| sentence.contains(&span.start))) {
            let lower = spelling::lowercase(&text[span.clone()]);
            // Where nothing has a gender, only the determiner matters.
            let mut readings = if agreement.cells.is_empty() { Vec::new() } else { morphology.readings(&lower)? };
            readings.retain(|reading| !reading.guessed);
            let word = Word { determiner: Determiner::of(agreement, &lower), span, lower, readings };
            if word.span.end <= target.start {
                before.insert(0, word);
            } else if word.span.start >= target.end {
                after.push(word);
            }
        }
        Ok(Self { morphology, text, target, before, after })
    }

    /// The word right before the target, if it is a determiner. Quotes and markup may stand between.
    pub fn determiner(&self) -> Option<&Word<'a>> {
        let word = self.before.first().filter(|word| word.determiner.is_some())?;
        let earlier = &self.text[..word.span.start];
        // A lone capital inside a sentence is a label, as in "vitamin A pills", unless this is a title.
        let is_label = word.lower.len() == 1
            && self.text[word.span.clone()] != word.lower
            && earlier.trim_end_matches(' ').ends_with(char::is_alphanumeric)
            && !self.text[self.target.clone()].starts_with(char::is_uppercase);
        let between = &self.text[word.span.end..self.target.start];
        let is_joined = earlier.ends_with(['-', '/', '&'])
            || !(between.starts_with(char::is_whitespace) || word.lower.ends_with('\''));
        (!is_label && !is_joined && !has_pause(between)).then_some(word)
    }

    /// The extent of the noun phrase: how many adjacent words before and after the noun agree with it in a cell.
    pub fn phrase(&self, cell: &str) -> (usize, usize) {
        let bridges = &self.morphology.grammar.agreement.bridges;
        let run = |words: &[Word], takes_determiners: bool| {
            let (mut length, mut edge, mut has_determiner) = (0, self.target.clone(), false);
            for (index, word) in words.iter().enumerate() {
                let between = &self.text[edge.end.min(word.span.end)..edge.start.max(word.span.start)];
                let is_agreeing_determiner =
                    word.determiner.is_some_and(|determiner| determiner.cells(&word.lower).contains(&cell));
                if has_pause(between) {
                    break;
                } else if is_agreeing_determiner && (takes_determiners || word.modifier(cell).is_some()) {
                    (length, has_determiner) = (index + 1, takes_determiners);
                } else if !has_determiner && word.modifier(cell).is_some() && !word.is(PartOfSpeech::Function) {
                    length = index + 1;
                } else if has_determiner || !bridges.contains(&word.lower) {
                    break;
                }
                edge = word.span.clone();
            }
            length
        };
        (run(&self.before, true), run(&self.after, false))
    }

    /// The adjectives and participles outside the phrase that may also agree with the noun, as in
    /// "la casa è stata venduta".
    pub fn distant(&self, cell: &str, (before, after): (usize, usize)) -> Vec<&Word<'a>> {
        let unagreeing = &self.morphology.grammar.agreement.unagreeing;
        let belongs_elsewhere = |word: &Word, previous: Option<&Word>| {
            previous.is_some_and(|previous| {
                let is_own_noun = previous.is(PartOfSpeech::Noun)
                    && !previous.is(PartOfSpeech::Function)
                    && previous.modifier(cell).is_none();
                let opens_phrase = previous.determiner.is_some()
                    || previous.is(PartOfSpeech::Function)
                        && !previous.is(PartOfSpeech::Verb)
                        && word.is(PartOfSpeech::Noun);
                is_own_noun || opens_phrase || cell.is_empty() && unagreeing.contains(&previous.lower)
            })
        };
        let earlier = (before..self.before.len()).map(|index| (&self.before[index], self.before.get(index + 1)));
        let later = (after..self.after.len())
            .map(|index| (&self.after[index], index.checked_sub(1).map(|index| &self.after[index])));
        let free = earlier
            .chain(later)
            .filter(|&(word, previous)| word.determiner.is_none() && !belongs_elsewhere(word, previous));
        free.map(|(word, _)| word).filter(|word| word.modifier(cell).is_some()).collect()
    }
}

/// Whether the text between two words has punctuation that ends a phrase.
fn has_pause(between: &str) -> bool {
    between.contains(['.', ',', ';', ':', '!', '?', ')'])
}
