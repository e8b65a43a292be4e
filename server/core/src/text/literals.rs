//! Finds the addresses, code and LaTeX commands in running text. Each is one word, whatever punctuation it holds.

use std::sync::LazyLock;

use regex::Regex;

use super::WordKind;
use crate::ByteSpan;

/// The punctuation around a literal that belongs to its sentence.
const OPENING: &[char] = &['(', '[', '{', '<', '"', '\'', '“', '‘', '«'];
const CLOSING: &[char] = &['.', ',', ';', ':', '!', '?', ')', ']', '}', '>', '"', '\'', '”', '’', '»'];

/// Every literal has one of these inside it.
const SIGNS: [char; 10] = ['.', '@', '#', '/', '_', ':', '=', '$', '-', '\\'];

/// A LaTeX command. The argument is part of it if that is a key or a file name, and not prose.
static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    let keyed = r"\\(?:cite[a-z]*|[a-z]*ref|label|begin|end|input|include[a-z]*|usepackage|documentclass|url)";
    Regex::new(&format!(r"{keyed}(?:\[[^\]\\]*\])?\{{[^}}\\]*\}}|\\[A-Za-z]+")).expect("the pattern is valid")
});

/// Text that a program may look for: a label or placeholder in square brackets, a tag with attributes, the arguments of
/// a call, and the key of a field.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"\[[^\[\]]*\]|<[A-Za-z][^<>=]*=[^<>]*>|[A-Za-z]\([^()]*\)|"[^" ]*":"#).expect("the pattern is valid")
});

/// The spans of a text that look like markup, in order. Their words are prose, but a paraphrase keeps them.
pub(super) fn markup(text: &str) -> impl Iterator<Item = ByteSpan> {
    MARKUP.find_iter(text).map(|found| found.range().into())
}

/// Whether a word names a template's placeholder, or a function that is called: `{name}`, `%(name)s`, `open(path)`.
pub(crate) fn is_identifier(text: &str, word: ByteSpan) -> bool {
    /// Up to this many letters in brackets are an optional ending, as in "student(s)".
    const ENDING_LETTERS: usize = 2;

    let (before, after) = (&text[..word.start], &text[word.end..]);
    // The braces after a LaTeX command hold prose.
    let opens_braces =
        before.strip_suffix('{').is_some_and(|rest| !rest.ends_with(|c: char| c.is_alphabetic() || "*]}".contains(c)));
    let is_call = after.strip_prefix('(').is_some_and(|rest| {
        let letters = rest.chars().take_while(|c| c.is_alphabetic()).count();
        !(1..=ENDING_LETTERS).contains(&letters) || rest.chars().nth(letters) != Some(')')
    });
    opens_braces && after.starts_with('}') || before.ends_with("%(") || is_call
}

/// The literals of a text, in order.
pub(super) fn find(text: &str) -> Vec<(ByteSpan, WordKind)> {
    let (mut literals, mut offset) = (Vec::new(), 0);
    for chunk in text.split_inclusive(char::is_whitespace) {
        let trimmed = chunk.trim_end().trim_end_matches(CLOSING);
        let inner = trimmed.trim_start_matches(OPENING);
        let span = ByteSpan::from(trimmed.len() - inner.len()..trimmed.len()).shifted(offset);
        if inner.contains(SIGNS) {
            match kind(inner) {
                Some(kind) => literals.push((span, kind)),
                None if inner.contains('\\') => {
                    let commands = COMMAND.find_iter(chunk).map(|command| ByteSpan::from(command.range()));
                    literals.extend(commands.map(|command| (command.shifted(offset), WordKind::Command)));
                }
                None => {}
            }
        }
        offset += chunk.len();
    }
    literals
}

/// The kind of literal that a run of characters without white space is, if it is one.
fn kind(run: &str) -> Option<WordKind> {
    let starts_with_then_letter =
        |prefixes: &[&str]| prefixes.iter().any(|prefix| run.strip_prefix(prefix).is_some_and(starts_with_letter));
    let joins_letters = |sign: &str| {
        run.split_once(sign).is_some_and(|(left, right)| {
            left.ends_with(char::is_alphanumeric) && right.starts_with(char::is_alphanumeric)
        })
    };
    let is_email = run.split_once('@').is_some_and(|(name, domain)| !name.is_empty() && domain.contains('.'));

    if run.len() > 2 && run.starts_with('$') && run.ends_with('$') {
        Some(WordKind::Command)
    } else if run.contains('\\') {
        None
    } else if run.contains("://") || is_email || starts_with_then_letter(&["www.", "@", "#"]) {
        Some(WordKind::Address)
    } else if ["_", "::", "="].into_iter().any(joins_letters)
        || starts_with_then_letter(&["--", "/", "./", "~/"])
        || is_dotted_name(run)
    {
        Some(WordKind::Code)
    } else {
        None
    }
}

/// Whether a run is a name such as "report.pdf". An abbreviation such as "e.g." has parts of one letter.
fn is_dotted_name(run: &str) -> bool {
    run.rsplit_once('.').is_some_and(|(name, extension)| {
        let name = name.rsplit('.').next().unwrap_or(name);
        name.len() > 1
            && name.ends_with(char::is_alphanumeric)
            && extension.len() > 1
            && extension.starts_with(|c: char| c.is_ascii_lowercase())
    })
}

fn starts_with_letter(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
}
