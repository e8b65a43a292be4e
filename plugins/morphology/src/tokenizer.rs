//! Words by Unicode's rules, with the grammar's clitics split off, and the sentences around them.

use std::ops::Range;

use lexent_sdk::proto::{Token, TokenizeResponse};
use lexent_sdk::spelling;
use unicode_segmentation::UnicodeSegmentation;

use crate::grammar::Grammar;

const TERMINATORS: [char; 4] = ['.', '!', '?', '…'];

/// Scripts without spaces end their sentences with these.
const WIDE_TERMINATORS: [char; 3] = ['。', '！', '？'];

pub(crate) fn tokenize(grammar: &Grammar, text: &str) -> TokenizeResponse {
    let words = words(grammar, text);
    let mut breaks = vec![0];
    for pair in words.windows(2) {
        let (word, gap) = (&text[pair[0].clone()], &text[pair[0].end..pair[1].start]);
        breaks.extend(sentence_break(grammar, word, gap).map(|offset| pair[0].end + offset));
    }
    breaks.push(text.len());

    let sentences = breaks.windows(2).map(|pair| trim(text, pair[0]..pair[1])).filter(|span| !span.is_empty());
    let tokens = words.into_iter().map(|span| {
        let word = spelling::lowercase(&text[span.clone()]);
        Token {
            span: Some(span.into()),
            stop: grammar.function_words.contains(&word) || grammar.stop_words.contains(&word),
            stand_in: grammar.alternation(&word).map(|alternation| alternation.stand_in.clone()).unwrap_or_default(),
        }
    });
    TokenizeResponse { tokens: tokens.collect(), sentences: sentences.map(Into::into).collect() }
}

pub(crate) fn words(grammar: &Grammar, text: &str) -> Vec<Range<usize>> {
    let mut words = Vec::new();
    for (offset, segment) in text.unicode_word_indices() {
        // Unicode joins underscores to a word, but at its ends they are markup.
        let word = segment.trim_matches('_');
        let start = offset + (segment.len() - segment.trim_start_matches('_').len());
        let end = start + word.len();
        match enclitic_start(grammar, word) {
            Some(split) => words.extend([start..start + split, start + split..end]),
            None => words.push(start..end),
        }
    }
    words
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

fn trim(text: &str, span: Range<usize>) -> Range<usize> {
    let rest = text[span.clone()].trim_start();
    let start = span.end - rest.len();
    start..start + rest.trim_end().len()
}
