//! What the end of a line means in text that has no markup for it, such as text extracted from a PDF.

use std::sync::LazyLock;

use regex::Regex;

use crate::ByteSpan;

/// The bullets that plain text uses, and Markdown does not know.
const BULLETS: [char; 8] = ['•', '◦', '▪', '‣', '●', '○', '■', '·'];

/// The letter or number of an item in a style that Markdown does not know: "a)", "(ii)" or "(3)".
static ITEM_MARKER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\A(\(?(?:[a-h]|[ivx]{1,4})\)|\([0-9]{1,2}\)) +[^ 0-9]").expect("the pattern is valid")
});

/// The LaTeX commands that stand on a line of their own.
const LINE_COMMANDS: [&str; 7] =
    [r"\begin{", r"\end{", r"\chapter", r"\section", r"\subsection", r"\subsubsection", r"\caption"];

/// The delimiters of a displayed formula, which is part of its sentence though they stand on lines of their own.
const DISPLAY_DELIMITERS: [&str; 3] = ["$$", r"\[", r"\]"];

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

/// How much text on each side of a line break is looked at. It holds two of the widest lines in any script.
const CONTEXT_BYTES: usize = 8 * WIDEST_WRAP;

/// If `character` is a hyphen that breaks a word at the end of a line, gives the two halves of that word.
pub(super) fn broken_word(source: &str, position: ByteSpan, character: char) -> Option<(&str, &str)> {
    if !matches!(character, '-' | '\u{2010}' | '\u{ad}') {
        return None;
    }
    let (before, after) = (&source[..position.start], &source[position.end..]);
    let mut next_line = after_line_end(after)?;
    // Text from a PDF may have a blank line after each line, or at the end of a page.
    if let Some(later) = after_line_end(next_line).filter(|later| later.starts_with(char::is_lowercase)) {
        next_line = later;
    }
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(LONGEST_HALF))..];
    let next_line = &next_line[..next_line.floor_char_boundary(LONGEST_HALF)];
    let first = before.rsplit(|c: char| !c.is_alphabetic()).next()?;
    let second = next_line.split(|c: char| !c.is_alphanumeric()).next()?;
    // A single letter before a hyphen is a grade or a variable. In "1." or "2)", the next line starts an item.
    let is_item = second.starts_with(char::is_numeric) && next_line[second.len()..].starts_with(['.', ')']);
    (first.chars().nth(1).is_some() && !second.is_empty() && !is_item).then_some((first, second))
}

/// Whether the text after a hyphen goes on with one word and then a compound, as it does in "pre- and post-war".
pub(super) fn precedes_compound(after: &str) -> bool {
    let mut words = after[..after.floor_char_boundary(2 * LONGEST_HALF)].split_whitespace();
    words.next().is_some_and(|word| word.chars().all(char::is_lowercase))
        && words.next().is_some_and(|word| word.trim_matches('-').contains('-'))
}

/// If a text starts with the end of a line, gives the rest without its indentation.
fn after_line_end(text: &str) -> Option<&str> {
    Some(text.trim_start_matches([' ', '\r']).strip_prefix('\n')?.trim_start_matches([' ', '\t', '\u{c}']))
}

/// The length of the bullet or of LaTeX's `\item` that a text starts with, if it starts with one.
pub(super) fn bullet(text: &str) -> Option<usize> {
    Some(text.len() - text.strip_prefix(BULLETS).or_else(|| text.strip_prefix("\\item "))?.len())
}

/// The length of the marker, such as "a)", that a text starts with, if it starts with one.
pub(super) fn item_marker(text: &str) -> Option<usize> {
    Some(ITEM_MARKER.captures(text)?[1].len())
}

/// Whether the blank lines before a paragraph only wrap the one before it, as they do in double-spaced text.
pub(super) fn continues_paragraph(source: &str, start: usize) -> bool {
    let before = &source[source.ceil_char_boundary(start.saturating_sub(CONTEXT_BYTES))..start];
    let line = before.trim_end().rsplit('\n').next().unwrap_or_default();
    source[start..].starts_with(char::is_lowercase)
        && item_marker(&source[start..]).is_none()
        && line.ends_with(|c: char| c.is_alphanumeric() || c == ',')
        && (2 * NARROWEST_WRAP..=WIDEST_WRAP).contains(&line.chars().count())
        // Some writers start every paragraph in lower case.
        && before.contains(char::is_uppercase)
}

/// Whether the line break at `position` only wraps a paragraph. Otherwise the next line starts another.
pub(super) fn is_wrap(source: &str, position: ByteSpan) -> bool {
    let context = position.widened(source, CONTEXT_BYTES);
    let mut earlier = source[context.start..position.start].rsplit('\n').map(content);
    let (line, previous) = (earlier.next().unwrap_or_default(), earlier.next().unwrap_or_default());
    let next = content(source[position.end..context.end].lines().next().unwrap_or_default());

    if LINE_COMMANDS.iter().any(|command| line.starts_with(command) || next.starts_with(command)) {
        return false;
    }
    if item_marker(next).is_some() && (item_marker(line).is_some() || !line.ends_with(char::is_alphanumeric)) {
        return false;
    }
    let is_in_formula = DISPLAY_DELIMITERS.contains(&line) || DISPLAY_DELIMITERS.contains(&next);
    if is_in_formula || next.starts_with(char::is_lowercase) && item_marker(next).is_none() {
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

/// Whether a sentence goes on across a line break that its author has forced.
pub(super) fn goes_on(before: &str, after: &str) -> bool {
    before.trim_end().ends_with([',', ';']) || after.trim_start().starts_with(char::is_lowercase)
}

/// A line without a byte order mark, its indentation and the marks of a quotation.
fn content(line: &str) -> &str {
    line.trim_start_matches(['\u{feff}', '>', ' ']).trim()
}

fn starts_with_label(line: &str) -> bool {
    let label = line.split_once(": ").map(|(label, _)| label.trim_matches('*'));
    label.is_some_and(|label| label.len() <= LONGEST_LABEL && label.chars().all(|c| c.is_alphanumeric() || c == ' '))
}
