//! A language's list of phrases that say the same, such as "how do I" and "how can I".
//!
//! Short questions and requests are mostly function words, which no lexicon can swap.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::resources::WordList;
use crate::text::casing::Case;
use crate::text::{Document, Sentence, Word};
use crate::{ByteSpan, Edit};

/// The most tokens in a listed phrase.
const MAX_TOKENS: usize = 8;

/// Phrases in lower case, each with its rewordings. One that has none is kept as it is.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rewordings {
    /// Those that must open a sentence.
    opening: BTreeMap<String, Vec<String>>,
    /// Those that may stand anywhere.
    anywhere: BTreeMap<String, Vec<String>>,
    /// What may go before a sentence. The first that fits it serves.
    lead_ins: Vec<LeadIn>,
}

/// Phrases that may go before a sentence, as "please" may before a request.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct LeadIn {
    phrases: Vec<String>,
    /// The sentence must open with one of these words, and go on with one of the `second`, if there are any.
    first: WordList,
    #[serde(default)]
    second: WordList,
    /// It must have none of these.
    #[serde(default)]
    without: WordList,
    /// Whether it adds so little that only a text with no safe swap should get it.
    #[serde(default)]
    last_resort: bool,
}

/// A listed phrase in a text. Its spans are those of the caller's text.
pub(super) struct Match {
    pub span: ByteSpan,
    /// An edit for each rewording. With none, no word of the phrase may change.
    pub edits: Vec<Edit>,
    pub is_last_resort: bool,
}

impl Rewordings {
    /// Finds a sentence's lead-in, and its phrases from left to right, the longest at each place. `source` is the caller's text.
    pub(super) fn find(&self, document: &Document, sentence: &Sentence, source: &str) -> Vec<Match> {
        let words = &document.words()[sentence.words.clone()];
        let is_lower_case = !sentence.span.of(document.text()).contains(char::is_uppercase);
        let reword = |start: usize, length: usize, rewordings: &[String]| {
            let phrase = &words[start..start + length];
            let span = phrase[0].span.joined(phrase[length - 1].span);
            let (own, in_source) = (span.of(document.text()), document.to_source(span));
            let is_plain = phrase.iter().all(|word| word.kind.is_prose() && !word.is_label)
                && in_source.of(source) == own
                && is_set_off(document.text(), span);
            let case = if start == 0 && own.starts_with(char::is_uppercase) { Case::Capitalized } else { Case::Lower };
            let cased = |new: &String| if is_lower_case { new.to_lowercase() } else { case.apply(new) };
            (rewordings.is_empty() || is_plain && !may_be_name(own, start == 0, rewordings)).then(|| Match {
                span: in_source,
                edits: rewordings.iter().map(|new| smallest_edit(in_source, own, &cased(new))).collect(),
                is_last_resort: false,
            })
        };

        let (mut matches, mut start) = (Vec::new(), 0);
        if let Some(LeadIn { phrases, last_resort, .. }) = self.lead_in(document, words, source) {
            let first = document.spelling(&words[0]).to_lowercase();
            let found = reword(0, 1, &Vec::from_iter(phrases.iter().map(|phrase| format!("{phrase} {first}"))));
            matches.extend(found.map(|found| Match { is_last_resort: *last_resort, ..found }));
        }
        while start < words.len() {
            let listed = self.longest_at(document, words, start);
            matches.extend(listed.and_then(|(length, rewordings)| reword(start, length, rewordings)));
            start += listed.map_or(1, |(length, _)| length);
        }
        matches
    }

    /// The length of the longest listed phrase at one of a sentence's words, and its rewordings.
    fn longest_at(&self, document: &Document, words: &[Word], start: usize) -> Option<(usize, &[String])> {
        (start..words.len().min(start + MAX_TOKENS)).rev().find_map(|last| {
            let key = words[start].span.joined(words[last].span).of(document.text()).to_lowercase().replace('’', "'");
            let rewordings = self.opening.get(&key).filter(|_| start == 0).or(self.anywhere.get(&key))?;
            Some((last + 1 - start, &rewordings[..]))
        })
    }

    /// The first lead-in that fits the words of a sentence.
    fn lead_in(&self, document: &Document, words: &[Word], source: &str) -> Option<&LeadIn> {
        let [first, second, ..] = words else { return None };
        let between = document.to_source(first.span).end..document.to_source(second.span).start;
        let has = |list: &WordList, word: &Word| list.contains(&WordList::key(document.spelling(word)));
        let fits = |own: &&LeadIn| {
            has(&own.first, first)
                && (has(&own.second, second) || own.second.iter().next().is_none())
                && !words.iter().any(|word| has(&own.without, word))
        };
        self.lead_ins.iter().find(fits).filter(|_| source.get(between) == Some(" "))
    }
}

/// Whether a phrase has a capital that neither the start of its sentence explains, nor the list, as it does that of "I".
fn may_be_name(phrase: &str, opens_sentence: bool, rewordings: &[String]) -> bool {
    let words = |text| str::split(text, |c: char| !c.is_alphabetic());
    words(phrase).enumerate().any(|(place, word)| match Case::of(word) {
        Case::Lower => false,
        Case::Capitalized if opens_sentence && place == 0 => false,
        _ => !rewordings.iter().any(|rewording| words(rewording).any(|own| own == word)),
    })
}

/// Whether a span is no part of a compound or a contraction, as "can" is of "can't".
fn is_set_off(text: &str, span: ByteSpan) -> bool {
    let joins = |c: char| c.is_alphanumeric() || "-'’/_".contains(c);
    !text[..span.start].ends_with(joins) && !text[span.end..].starts_with(joins)
}

/// The edit that turns `old` at a span into `new`, less the words that both start or end with. It keeps a word of each.
fn smallest_edit(mut span: ByteSpan, mut old: &str, mut new: &str) -> Edit {
    while let (Some((word, old_rest)), Some((other, new_rest))) = (old.split_once(' '), new.split_once(' '))
        && word.to_lowercase() == other.to_lowercase()
    {
        (span.start, old, new) = (span.start + word.len() + 1, old_rest, new_rest);
    }
    while let (Some((old_rest, word)), Some((new_rest, other))) = (old.rsplit_once(' '), new.rsplit_once(' '))
        && word == other
    {
        (span.end, old, new) = (span.end - word.len() - 1, old_rest, new_rest);
    }
    Edit { span, replacement: new.to_owned() }
}
