//! Words by Unicode's rules, with the grammar's clitics split off, and the sentences around them.

use std::ops::Range;

use lexent_sdk::proto::{Token, TokenizeResponse};
use lexent_sdk::{Result, spelling};
use unicode_segmentation::UnicodeSegmentation;

use crate::grammar::Grammar;
use crate::{Morphology, agreement};

const TERMINATORS: [char; 4] = ['.', '!', '?', '…'];

/// Scripts without spaces end their sentences with these.
const WIDE_TERMINATORS: [char; 3] = ['。', '！', '？'];

pub(crate) const APOSTROPHES: [char; 2] = ['\'', '’'];

impl Morphology {
    pub(crate) fn segment(&self, text: &str) -> Result<TokenizeResponse> {
        let words = self.words(text)?;
        let mut breaks = vec![0];
        for pair in words.windows(2) {
            let (word, gap) = (&text[pair[0].clone()], &text[pair[0].end..pair[1].start]);
            let in_markup = || markup_break(&text[..pair[0].end], gap, &text[pair[1].start..]);
            let in_prose =
                sentence_break(&self.grammar, word, gap).filter(|_| !numbers_item(&text[..pair[0].start], word, gap));
            breaks.extend(in_prose.or_else(in_markup).map(|offset| pair[0].end + offset));
        }
        breaks.push(text.len());
        let sentences = breaks.windows(2).map(|pair| trim(text, pair[0]..pair[1])).filter(|span| !span.is_empty());

        let next = |place: usize| words.get(place + 1).map_or("", |span| &text[span.clone()]);
        let plain = |word: &str| Ok(spelling::lowercase(self.accented(word)?.as_deref().unwrap_or(word)));
        let lower = words.iter().map(|span| plain(&text[span.clone()])).collect::<Result<Vec<_>>>()?;
        let tokens = words.iter().enumerate().map(|(place, span)| self.token(span.clone(), &lower[place], next(place)));
        Ok(TokenizeResponse {
            tokens: tokens.collect::<Result<_>>()?,
            sentences: sentences.map(Into::into).collect(),
            reversals: self.reversals(text, &words, &lower, &breaks)?,
        })
    }

    fn token(&self, span: Range<usize>, word: &str, next: &str) -> Result<Token> {
        let grammar = &self.grammar;
        let stop = grammar.is_stop_word(word) || self.dictionary.is_function(word);
        let mut token =
            Token { span: Some(span.into()), stop, fixed: grammar.fixed_words.contains(word), ..Token::default() };
        grammar.expected_after(word).iter().for_each(|&class| token.push_expects(class.into()));
        if stop {
            token.stand_in = agreement::stand_in(self, word, next)?.unwrap_or_default();
        }
        Ok(token)
    }

    pub(crate) fn words(&self, text: &str) -> Result<Vec<Range<usize>>> {
        let mut words = Vec::new();
        for (offset, segment) in text.unicode_word_indices() {
            // Unicode joins underscores to a word, but at its ends they are markup.
            let word = segment.trim_matches('_');
            let mut start = offset + (segment.len() - segment.trim_start_matches('_').len());
            let mut splits = Vec::from_iter(enclitic_start(&self.grammar, word));
            if self.grammar.elision && splits.is_empty() {
                splits.extend(word.match_indices(APOSTROPHES).map(|(split, apostrophe)| split + apostrophe.len()));
            }
            let (origin, end) = (start, start + word.len());
            for split in splits {
                words.push(start..origin + split);
                start = origin + split;
            }
            words.push(start..end + self.own_apostrophe(text, start..end)?);
        }
        Ok(words)
    }

    /// The length of the apostrophe after a word, if it belongs to the word and closes no quotation.
    fn own_apostrophe(&self, text: &str, word: Range<usize>) -> Result<usize> {
        let Some(apostrophe) = text[word.end..].chars().next().filter(|next| APOSTROPHES.contains(next)) else {
            return Ok(0);
        };
        let whole = &text[word.start..word.end + apostrophe.len_utf8()];
        let lower = spelling::lowercase(whole);
        let before = text[..word.start].strip_suffix(['\'', '‘']);
        let is_quoted = before.is_some_and(|before| !before.ends_with(char::is_alphabetic));
        let is_own = self.grammar.is_stop_word(&lower) || self.accented(whole)?.is_some();
        Ok(if is_own && !is_quoted { apostrophe.len_utf8() } else { 0 })
    }
}

fn enclitic_start(grammar: &Grammar, word: &str) -> Option<usize> {
    if word.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return None;
    }
    grammar.enclitics.iter().find_map(|clitic| {
        let (start, _) = word.char_indices().nth_back(clitic.chars().count().checked_sub(1)?)?;
        (start > 0 && spelling::lowercase(&word[start..]) == *clitic).then_some(start)
    })
}

/// Where, in the gap after a word, a sentence ends. Closing quotes stay with the sentence before.
fn sentence_break(grammar: &Grammar, word: &str, gap: &str) -> Option<usize> {
    if let Some((offset, terminator)) = gap.rmatch_indices(WIDE_TERMINATORS).next() {
        return Some(offset + terminator.len());
    }
    // A single line break may only wrap a long line.
    if gap.matches('\n').nth(1).is_some() {
        return gap.find('\n');
    }
    let terminator = gap.rfind(TERMINATORS)?;
    let is_initial = word.chars().nth(1).is_none() && word.starts_with(char::is_uppercase);
    let abbreviated = is_initial || grammar.abbreviations.contains(&spelling::lowercase(word));
    if (abbreviated && gap[terminator..].starts_with('.') && terminator == 0) || gap[terminator..].contains(',') {
        return None;
    }
    gap[terminator..].find(char::is_whitespace).map(|space| terminator + space)
}

/// Whether a word is the "2" of a line such as "2. Stir well".
pub(crate) fn numbers_item(before: &str, word: &str, after: &str) -> bool {
    let opens_line = || before.trim_end_matches(' ').chars().next_back().is_none_or(|last| last == '\n');
    word.len() <= 2 && word.bytes().all(|byte| byte.is_ascii_digit()) && after.starts_with(". ") && opens_line()
}

/// Where a line ends a sentence with no full stop: after a heading, and before one or an item of a list.
fn markup_break(before: &str, gap: &str, after: &str) -> Option<usize> {
    let newline = gap.find('\n')?;
    let line = before.rsplit('\n').next().unwrap_or(before);
    let is_numbered = after.starts_with(|c: char| c.is_ascii_digit())
        && after.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(". ");
    (line.starts_with('#') || is_numbered || ["# ", "- ", "* ", "| "].iter().any(|mark| gap[newline..].contains(mark)))
        .then_some(newline)
}

fn trim(text: &str, span: Range<usize>) -> Range<usize> {
    let rest = text[span.clone()].trim_start();
    let start = span.end - rest.len();
    start..start + rest.trim_end().len()
}
