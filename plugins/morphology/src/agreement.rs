//! Mends the word before a replacement, where its form depends on what follows.

use std::ops::Range;

use lexent_sdk::proto::Edit;
use lexent_sdk::spelling;

use crate::grammar::{Alternation, Grammar};
use crate::tokenizer;

pub(crate) fn edits(grammar: &Grammar, text: &str, target: Range<usize>, replacements: &[String]) -> Vec<Edit> {
    let dependent = dependent(grammar, text, &target);
    let edit = |replacement: &String| {
        let mended = dependent.as_ref().and_then(|(span, alternation)| {
            let (old, new) = (&text[span.clone()], alternation.before(replacement)?);
            let between = &text[span.end..target.start];
            (spelling::lowercase(old) != new).then(|| Edit {
                span: Some((span.start..target.end).into()),
                replacement: [&cased_like(new, old, replacement), between, replacement].concat(),
            })
        });
        mended.unwrap_or_else(|| Edit { span: Some(target.clone().into()), replacement: replacement.clone() })
    };
    replacements.iter().map(edit).collect()
}

/// The word right before the target, if it alternates. Quotes and markup may stand between them.
fn dependent<'a>(grammar: &'a Grammar, text: &str, target: &Range<usize>) -> Option<(Range<usize>, &'a Alternation)> {
    let span = tokenizer::words(grammar, &text[..target.start]).pop()?;
    let (before, word, between) = (&text[..span.start], &text[span.clone()], &text[span.end..target.start]);
    // A capital inside a sentence is a label, as in "vitamin A pills", unless this is a title.
    let is_label = word.starts_with(char::is_uppercase)
        && before.trim_end_matches(' ').ends_with(char::is_alphanumeric)
        && !text[target.clone()].starts_with(char::is_uppercase);
    let is_joined = before.ends_with(['-', '/', '&']) || !between.starts_with(char::is_whitespace);
    if is_label || is_joined || between.contains(['.', ',', ';', ':', '!', '?', ')']) {
        return None;
    }
    Some((span, grammar.alternation(&spelling::lowercase(word))?))
}

/// A lone capital does not tell "An" from "AN", so the word that follows does.
fn cased_like(word: &str, old: &str, next: &str) -> String {
    if !old.starts_with(char::is_uppercase) {
        return word.to_owned();
    }
    if !old.contains(char::is_lowercase) && !next.contains(char::is_lowercase) {
        return word.to_uppercase();
    }
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
