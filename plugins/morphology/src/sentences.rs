//! Finds where sentences end.
//!
//! Unicode's own rules are not enough: they end no sentence before a lower-case word, and know no abbreviations.

use std::ops::Range;
use std::sync::LazyLock;

use lexent_sdk::Result;
use regex::Regex;

use crate::Morphology;
use crate::grammar::Class;

/// A blank line, or else the punctuation that ends sentences in any script, with the closing quotes and brackets and the
/// footnote marks that follow it.
static POSSIBLE_END: LazyLock<Regex> = LazyLock::new(|| {
    let closing = r#"["'”’»)\]*_」』）]*"#;
    let footnotes = r"(?: ?\[\^?[a-z]{0,6} ?[0-9]{1,3}(?:[,–-] ?[0-9]{1,3})*\])*";
    Regex::new(&format!(r"\n[ \t\r]*\n|[\p{{Sentence_Terminal}}…]+{closing}{footnotes}")).expect("the pattern is valid")
});

/// The number of an item in a list that runs on in one line has at most this many digits.
const MAX_ITEM_DIGITS: usize = 2;

/// The words of a text.
struct Words<'a> {
    text: &'a str,
    spans: &'a [Range<usize>],
    /// Their spellings in lower case.
    lower: &'a [String],
}

impl Words<'_> {
    fn spelling(&self, index: usize) -> &str {
        self.spans.get(index).map_or("", |span| &self.text[span.clone()])
    }
}

impl Morphology {
    /// The offsets between sentences, with the start and the end of the text.
    pub(crate) fn sentence_breaks(&self, text: &str, spans: &[Range<usize>], lower: &[String]) -> Result<Vec<usize>> {
        let (words, mut breaks) = (Words { text, spans, lower }, vec![0]);
        for end in POSSIBLE_END.find_iter(text) {
            let sentence_start = breaks[breaks.len() - 1];
            let words_before = spans.partition_point(|span| span.start < end.start());
            // A sentence has a word, and does not end inside one.
            let Some(last) = words_before.checked_sub(1).filter(|&last| spans[last].start >= sentence_start) else {
                continue;
            };
            let next = spans.partition_point(|span| span.end <= end.end());
            let cuts_word = spans[last].end > end.start() || spans.get(next).is_some_and(|span| span.start < end.end());
            if !cuts_word
                && next < spans.len()
                && self.ends_sentence(&words, end.range(), (last, next), sentence_start)?
            {
                breaks.push(end.end());
            }
        }
        breaks.push(text.len());
        Ok(breaks)
    }

    /// Whether the `marks` between the words `last` and `next` end the sentence that begins at `sentence_start`.
    fn ends_sentence(
        &self,
        words: &Words,
        marks: Range<usize>,
        (last, next): (usize, usize),
        sentence_start: usize,
    ) -> Result<bool> {
        let (punctuation, rest) = (&words.text[marks.clone()], &words.text[marks.end..]);
        let first = punctuation.chars().next().expect("the pattern is not empty");
        // The full stops of other scripts have no second use, and need no space after them.
        if first == '\n' || !first.is_ascii() && first != '…' {
            return Ok(true);
        }
        let next_word = words.spelling(next);
        if !rest.starts_with(char::is_whitespace) {
            let is_capitalized =
                next_word.starts_with(char::is_uppercase) && !next_word.chars().skip(1).any(char::is_uppercase);
            if words.spans[next].start != marks.end || !is_capitalized {
                return Ok(false);
            }
        }
        // A sentence goes on after a pause, a quotation, a bracket or a dash: "Well... maybe", "'Why?' she asked".
        let may_go_on = punctuation.starts_with("..")
            || !punctuation.ends_with(['.', '!', '?', ']'])
            || rest.trim_start().starts_with(['–', '—']);
        if may_go_on && next_word.starts_with(char::is_lowercase) {
            return Ok(false);
        }
        if punctuation == "." && words.spans[last].end == marks.start {
            return self.full_stop_ends_sentence(words, last, next, sentence_start);
        }
        Ok(true)
    }

    /// Whether the full stop right after the word `last` ends a sentence, and does not only shorten that word.
    fn full_stop_ends_sentence(&self, words: &Words, last: usize, next: usize, sentence_start: usize) -> Result<bool> {
        let (grammar, word, lower) = (&self.grammar, words.spelling(last), words.lower[last].as_str());
        let next_word = words.spelling(next);
        if grammar.abbreviations.contains(lower) && !grammar.final_abbreviations.contains(lower) {
            return Ok(false);
        }
        if grammar.number_abbreviations.contains(lower) && next_word.starts_with(char::is_numeric) {
            return Ok(false);
        }
        if word.len() <= MAX_ITEM_DIGITS && word.bytes().all(|byte| byte.is_ascii_digit()) {
            let before = &words.text[sentence_start..words.spans[last].start];
            let numbers_item = before.trim_end().is_empty() || before.ends_with(": ") && word == "1";
            // A noun's capital shows nothing. A stop word with one opens a sentence, unless a noun is due: "zum 2. Mal".
            let expected =
                last.checked_sub(1).map_or(&[][..], |previous| grammar.expected_after(&words.lower[previous]));
            let opens_sentence = !expected.contains(&Class::Noun)
                && next_word.starts_with(char::is_uppercase)
                && self.is_stop_word(&words.lower[next]);
            return Ok(!numbers_item && (opens_sentence || !grammar.dotted_ordinals));
        }

        let is_initial = word.chars().nth(1).is_none() && word.starts_with(char::is_uppercase);
        let is_dotted = word.contains('.')
            && word.split('.').all(|part| part.chars().count() == 1 && part.contains(char::is_alphabetic));
        if !is_initial && !is_dotted && !grammar.final_abbreviations.contains(lower) {
            return Ok(true);
        }
        // Such a word may end a sentence or not. It does if the next word is capitalized and is no name.
        let next_is_initial =
            next_word.chars().nth(1).is_none() && words.text[words.spans[next].end..].starts_with('.');
        if !next_word.starts_with(char::is_uppercase) || next_is_initial {
            return Ok(false);
        }
        if self.is_stop_word(&words.lower[next]) {
            return Ok(true);
        }
        // A common word may also be part of a name, as in "J. Baker" and "the U.S. Army", but not after "vitamin C."
        let follows_common_word = last.checked_sub(1).is_some_and(|previous| {
            words.spelling(previous).starts_with(char::is_lowercase) && !self.is_stop_word(&words.lower[previous])
        });
        let may_begin_name = word.starts_with(char::is_uppercase) && !follows_common_word;
        Ok(!may_begin_name && !grammar.orthography.capitalized_nouns && self.dictionary.has(&words.lower[next])?)
    }
}
