//! Writes a draft out: elides and contracts the words that have become neighbours, and settles capitals and spaces.

use std::ops::Range;

use super::Draft;
use crate::tokenizer::APOSTROPHES;

/// A word of the edited sentence.
struct Piece {
    /// The index of the word whose place it takes.
    index: usize,
    text: String,
    is_changed: bool,
}

/// The changes to the text, in order. There are none if an elided word cannot be written out.
pub(super) fn write_out(draft: &Draft) -> Option<Vec<(Range<usize>, String)>> {
    let sentence = draft.sentence;
    let mut pieces = pieces(draft);
    join_neighbours(draft, &mut pieces)?;

    // The spans of the text's words, each with its new spelling.
    let mut spans: Vec<(Range<usize>, String)> = Vec::new();
    let mut owes_capital = false;
    for (index, word) in sentence.words.iter().enumerate() {
        if spans.last().is_some_and(|(last, _)| *last == word.span) {
            continue;
        }
        let own = Vec::from_iter(pieces.iter().filter(|piece| sentence.words[piece.index].span == word.span));
        let count = sentence.words[index..].iter().take_while(|other| other.span == word.span).count();
        let written = sentence.written(index);
        let new = if own.len() == count && own.iter().all(|piece| !piece.is_changed) {
            written.to_owned()
        } else {
            spell(draft, index, &own)
        };
        let is_gone = new.is_empty();
        spans.push((word.span.clone(), if owes_capital { capitalized(&new) } else { new }));
        owes_capital = is_gone && (owes_capital || sentence.is_capitalized(index));
    }
    Some(with_spaces(draft, spans))
}

/// The words of the edited sentence. A preposition that ends the replacement is a piece of its own.
fn pieces(draft: &Draft) -> Vec<Piece> {
    let (sentence, mut pieces) = (draft.sentence, Vec::new());
    for (index, word) in sentence.words.iter().enumerate() {
        let changed = |text: &str| Piece { index, text: text.to_owned(), is_changed: true };
        let changes = draft.changes.get(&index);
        pieces.extend(changes.into_iter().flatten().map(|text| changed(text)));
        if index == sentence.target {
            match draft.text.rsplit_once(' ').filter(|(_, last)| sentence.syntax.prepositions.contains(last)) {
                Some(parts) => pieces.extend(<[&str; 2]>::from(parts).map(changed)),
                None => pieces.push(changed(&draft.text)),
            }
        } else if changes.is_none() {
            pieces.push(Piece { index, text: word.lower.clone(), is_changed: false });
        }
    }
    pieces
}

/// Applies sandhi and contractions wherever two words meet that did not before.
fn join_neighbours(draft: &Draft, pieces: &mut Vec<Piece>) -> Option<()> {
    let sentence = draft.sentence;
    let (syntax, agreement) = (sentence.syntax, &sentence.grammar.agreement);
    for second in (1..pieces.len()).rev() {
        let [left, right] = &mut pieces[second - 1..=second] else { continue };
        let is_new = left.is_changed || right.is_changed || right.index > left.index + 1;
        let is_one_word = sentence.words[left.index].span == sentence.words[right.index].span;
        let is_apart =
            !is_one_word && (sentence.words[right.index].follows_pause || sentence.gap_after(left.index) == "-");
        if !is_new || is_apart {
            continue;
        }
        let may_contract = !draft.avoids_contraction && (left.index != sentence.target || right.index != left.index);
        if let Some(contraction) = syntax.contract(syntax.usual(&left.text), &right.text).filter(|_| may_contract) {
            (right.text, right.is_changed) = (contraction.to_owned(), true);
            pieces.remove(second - 1);
            continue;
        }
        let is_replacement = right.index == sentence.target && draft.text.starts_with(&right.text);
        let onset = agreement.onset(&if is_replacement { draft.spoken_text() } else { right.text.clone() });
        let spelling = syntax.spell_before(&left.text, onset)?.to_owned();
        left.is_changed |= spelling != left.text;
        left.text = spelling;
    }
    Some(())
}

/// The pieces that take the place of one written word, in that word's letter case.
fn spell(draft: &Draft, index: usize, pieces: &[&Piece]) -> String {
    let sentence = draft.sentence;
    let mut text = String::new();
    for piece in pieces {
        if !text.is_empty() {
            text += if text.ends_with('\'') { "" } else { " " };
        }
        // A word that is put before the replacement takes over its capital.
        let gives_capital =
            index == sentence.target && !text.is_empty() && !draft.replacement.lemma.starts_with(char::is_uppercase);
        text += &if gives_capital { piece.text.to_lowercase() } else { piece.text.clone() };
    }
    if sentence.text.contains('’') {
        text = text.replace('\'', "’");
    }
    let written = sentence.written(index);
    match index == sentence.target {
        true if !draft.changes.contains_key(&index) => text,
        // After "A", the replacement decides between "An" and "AN".
        false if written.chars().count() == 1 && !draft.text.contains(char::is_lowercase) => {
            cased_like(written, &draft.cased_like_sentence(&text))
        }
        _ => cased_like(written, &text),
    }
}

/// Keeps the words that have changed, and mends the space after each: a word that has gone takes a space with it, and
/// an elided word joins the next one.
fn with_spaces(draft: &Draft, words: Vec<(Range<usize>, String)>) -> Vec<(Range<usize>, String)> {
    let sentence = draft.sentence;
    let (text, target) = (sentence.text, &sentence.words[sentence.target].span);
    let mut changes: Vec<(Range<usize>, String)> = Vec::new();
    for (span, mut new) in words {
        let old = &text[span.clone()];
        if old == new && span != *target {
            continue;
        }
        let (before, after) = (&text[..span.start], &text[span.end..]);
        let space_before = before.trim_end().len().max(changes.last().map_or(0, |(last, _)| last.end))..span.start;
        let space_after = span.end..text.len() - after.trim_start().len();
        let is_joined = |word: &str| sentence.grammar.elision && word.ends_with(APOSTROPHES);
        // The apostrophe of "po'" marks no elision.
        let is_whole_word = sentence.grammar.stop_words.contains(&new);
        let precedes_word = !space_after.is_empty() || after.starts_with(char::is_alphanumeric);
        if new.is_empty() && !precedes_word {
            changes.extend([(space_before, String::new()), (span, new)]);
        } else if new.is_empty() || is_joined(&new) && !is_joined(old) && !(span == *target && is_whole_word) {
            changes.extend([(span, new), (space_after, String::new())]);
        } else {
            if is_joined(old) && !is_joined(&new) && space_after.is_empty() && span != *target {
                new.push(' ');
            }
            changes.push((span, new));
        }
    }
    changes.retain(|(span, _)| !span.is_empty() || span == target);
    changes
}

/// Gives a word the capital, or the capitals, of another.
pub(super) fn cased_like(model: &str, word: &str) -> String {
    if !model.starts_with(char::is_uppercase) {
        word.to_owned()
    } else if model.chars().filter(|c| c.is_alphabetic()).count() > 1 && !model.contains(char::is_lowercase) {
        word.to_uppercase()
    } else {
        capitalized(word)
    }
}

fn capitalized(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
