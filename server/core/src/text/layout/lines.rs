//! What the end of a line means in text that has no markup for it, such as text extracted from a PDF.

use crate::ByteSpan;

/// The bullets that plain text uses, and Markdown does not know.
const BULLETS: [char; 8] = ['•', '◦', '▪', '‣', '●', '○', '■', '·'];

/// Text is seldom wrapped to fewer characters than this, so shorter lines were ended on purpose.
const NARROWEST_WRAP: usize = 24;

/// Nor is it wrapped to more than this.
const WIDEST_WRAP: usize = 140;

/// A wrapped line and the next word fill at least this share of the width. Letters differ in width, so it is below 1.
const FULL_LINE: f64 = 0.8;

/// The length of the longest label that can open a line, as "Date of birth" does in "Date of birth: 1 May".
const LONGEST_LABEL: usize = 30;

/// The length in bytes of the longest half of a broken word that is looked up.
const LONGEST_HALF: usize = 40;

/// If `character` is a hyphen that breaks a word at the end of a line, gives the two halves of that word.
pub(super) fn broken_word(source: &str, position: ByteSpan, character: char) -> Option<(&str, &str)> {
    if !matches!(character, '-' | '\u{2010}' | '\u{ad}') {
        return None;
    }
    let (before, after) = (&source[..position.start], &source[position.end..]);
    let next_line = after.trim_start_matches([' ', '\r']).strip_prefix('\n')?.trim_start_matches([' ', '\t']);
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(LONGEST_HALF))..];
    let next_line = &next_line[..next_line.floor_char_boundary(LONGEST_HALF)];
    let first = before.rsplit(|c: char| !c.is_alphabetic()).next()?;
    let second = next_line.split(|c: char| !c.is_alphabetic()).next()?;
    (!first.is_empty() && second.starts_with(char::is_lowercase)).then_some((first, second))
}

/// The length of the bullet that a text starts with, if it starts with one.
pub(super) fn bullet(text: &str) -> Option<usize> {
    text.chars().next().filter(|first| BULLETS.contains(first)).map(char::len_utf8)
}

/// Whether the line break at `position` only wraps a paragraph. Otherwise the next line starts another.
pub(super) fn is_wrap(source: &str, position: ByteSpan) -> bool {
    let mut earlier = source[..position.start].rsplit('\n').map(str::trim);
    let (line, previous) = (earlier.next().unwrap_or_default(), earlier.next().unwrap_or_default());
    let next = source[position.end..].lines().next().unwrap_or_default().trim();

    if next.starts_with(char::is_lowercase) {
        return true;
    }
    if line.ends_with(':') || starts_with_label(next) {
        return false;
    }
    // After punctuation, it is for the analyzer to say whether the sentence goes on.
    if line.ends_with(['.', ',', ';', '-']) {
        return true;
    }
    let length = |text: &str| text.chars().count();
    let width = [previous, line, next].map(length).into_iter().fold(NARROWEST_WRAP, usize::max);
    let filled = length(line) + 1 + next.split(' ').next().map_or(0, length);
    length(line) <= WIDEST_WRAP && filled as f64 >= FULL_LINE * width as f64
}

fn starts_with_label(line: &str) -> bool {
    let label = line.split_once(": ").map(|(label, _)| label.trim_matches('*'));
    label.is_some_and(|label| label.len() <= LONGEST_LABEL && label.chars().all(|c| c.is_alphanumeric() || c == ' '))
}
