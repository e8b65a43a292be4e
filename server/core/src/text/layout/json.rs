//! Reads JSON, JSON Lines, and the dictionaries that Python prints. An object becomes a record, whose fields read
//! `key: value`.

use std::sync::LazyLock;

use regex::Regex;
use serde::de::IgnoredAny;

use super::Builder;
use crate::ByteSpan;

const QUOTES: [char; 2] = ['"', '\''];

/// A string in either kind of quotes. One that is not closed also matches, so that no text is searched twice.
const STRING: &str = r#""(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?"#;

/// A token of valid JSON: a string, a punctuation mark, or a number or other literal. `serde_json` checks the text,
/// but does not tell where its values stand.
static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&[STRING, r"|[{}\[\]:,]|[-+.0-9A-Za-z]+"].concat()).expect("the pattern is valid"));

/// A value that Python may write differently from JSON.
static PYTHON_VALUE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&[STRING, "|True|False|None|nan|NaN"].concat()).expect("the pattern is valid"));

/// An escape in a string. A character outside the basic plane takes two.
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\\u[dD][89abAB][[:xdigit:]]{2}\\u[[:xdigit:]]{4}|\\u[[:xdigit:]]{4}|\\x[[:xdigit:]]{2}|\\.")
        .expect("the pattern is valid")
});

/// The end of a word in a key: an underscore, or the last letters before a capital, as in "isBooked".
static KEY_BREAK: LazyLock<Regex> = LazyLock::new(|| Regex::new("_|[a-z]{2}[A-Z]").expect("the pattern is valid"));

/// Whether a text is one or more objects or arrays.
pub(super) fn is_json(text: &str) -> bool {
    let text = text.trim();
    let parses =
        |text: &str| serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>().all(|value| value.is_ok());
    let parses_as_python = || {
        let json = PYTHON_VALUE.replace_all(text, "\"\"");
        json.ends_with(['}', ']']) && parses(&json)
    };
    text.starts_with(['{', '[']) && text.ends_with(['}', ']']) && (parses(text) || parses_as_python())
}

/// An object or array that is being read.
#[derive(Clone, Copy, Default)]
struct Container {
    is_object: bool,
    /// The block that holds its key. It is the parent of an object, and of each object in an array.
    key_block: Option<usize>,
    /// The block of an object's first fields. It is the parent of the fields that follow a nested object.
    first_block: Option<usize>,
}

impl Container {
    /// The parent of a block in which this container goes on after a nested object.
    fn parent_of_rest(self) -> Option<usize> {
        self.first_block.or(self.key_block)
    }
}

pub(super) fn read(builder: &mut Builder, content: ByteSpan) {
    let source = builder.source;
    let (mut container, mut outer) = (Container::default(), Vec::new());
    let mut previous = ("", content);
    builder.begin_record(None);
    for token in TOKEN.find_iter(content.of(source)) {
        let span = ByteSpan::from(token.range()).shifted(content.start);
        if builder.is_done(span.start) {
            break;
        }
        match token.as_str() {
            bracket @ ("{" | "[") => {
                let mut key_block = container.key_block;
                if container.is_object {
                    key_block = builder.current_block();
                    container.first_block = container.first_block.or(key_block);
                }
                outer.push(container);
                container = Container { is_object: bracket == "{", key_block, first_block: None };
                if container.is_object {
                    builder.begin_record(key_block);
                }
            }
            "}" | "]" => {
                let closed = std::mem::replace(&mut container, outer.pop().unwrap_or_default());
                // An array of plain values stays in the block of its key.
                if closed.is_object || builder.current_block() != closed.key_block {
                    builder.begin_record(container.parent_of_rest());
                }
            }
            ":" => builder.rewrite(span, ": "),
            "," => {}
            _ if container.is_object && previous.0 != ":" => {
                builder.begin_cell();
                builder.as_code(|builder| string(builder, span, true));
            }
            _ => {
                if previous.0 == "," && builder.current_block().is_some() {
                    // Strings that are sentences stay sentences.
                    let follows_sentence = source[..previous.1.start].trim_end().strip_suffix(QUOTES);
                    let follows_sentence = follows_sentence.is_some_and(|string| string.ends_with(['.', '!', '?']));
                    builder.rewrite(previous.1, if follows_sentence { " " } else { ", " });
                }
                if token.as_str().starts_with(QUOTES) {
                    string(builder, span, false);
                } else {
                    builder.as_label(|builder| builder.copy(span));
                }
            }
        }
        previous = (token.as_str(), span);
    }
}

/// Adds a string without its quotes and escapes.
fn string(builder: &mut Builder, span: ByteSpan, is_key: bool) {
    let source = builder.source;
    let inner = ByteSpan::from(span.start + 1..span.end - 1);
    let copy = |builder: &mut Builder, part| if is_key { copy_key(builder, part) } else { builder.copy(part) };
    let mut position = inner.start;
    for escape in ESCAPE.find_iter(inner.of(source)) {
        let as_json = escape.as_str().replace(r"\'", "'").replace(r"\x", r"\u00");
        let Ok(decoded) = serde_json::from_str::<String>(&format!("\"{as_json}\"")) else { continue };
        let escape = ByteSpan::from(escape.range()).shifted(inner.start);
        copy(builder, (position..escape.start).into());
        builder.rewrite(escape, &decoded);
        position = escape.end;
    }
    copy(builder, (position..inner.end).into());
}

/// Adds a key as words: "is_booked" and "isBooked" both become "is booked".
fn copy_key(builder: &mut Builder, key: ByteSpan) {
    let source = builder.source;
    let mut position = key.start;
    for found in KEY_BREAK.find_iter(key.of(source)) {
        let last = ByteSpan::from(found.end() - 1..found.end()).shifted(key.start);
        builder.copy((position..last.start).into());
        position = last.start;
        if found.as_str() == "_" {
            builder.space(last);
            position = last.end;
        } else {
            builder.space((last.start..last.start).into());
            // An acronym, as in "userID", keeps its capitals.
            if source[last.end..].starts_with(char::is_lowercase) {
                builder.rewrite(last, &last.of(source).to_lowercase());
                position = last.end;
            }
        }
    }
    builder.copy((position..key.end).into());
}
