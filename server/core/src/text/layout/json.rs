//! Reads JSON and JSON Lines. An object becomes a record, whose fields read `key: value`.

use std::sync::LazyLock;

use regex::Regex;
use serde::de::IgnoredAny;

use super::Builder;
use crate::ByteSpan;

/// A token of valid JSON: a string, a punctuation mark, or a number or other literal. `serde_json` checks the text,
/// but does not tell where its values stand.
static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""(?:[^"\\]|\\.)*"|[{}\[\]:,]|[-+.0-9A-Za-z]+"#).expect("the pattern is valid"));

/// An escape in a string. A character outside the basic plane takes two.
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\\u[dD][89abAB][[:xdigit:]]{2}\\u[[:xdigit:]]{4}|\\u[[:xdigit:]]{4}|\\.")
        .expect("the pattern is valid")
});

/// Whether a text is one or more JSON objects or arrays.
pub(super) fn is_json(text: &str) -> bool {
    let text = text.trim();
    text.starts_with(['{', '['])
        && text.ends_with(['}', ']'])
        && serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>().all(|value| value.is_ok())
}

/// An object or array that is being read.
struct Container {
    is_object: bool,
    /// The block that its next record is read with.
    parent: Option<usize>,
}

pub(super) fn read(builder: &mut Builder, content: ByteSpan) {
    let source = builder.source;
    let mut containers = Vec::<Container>::new();
    let mut previous = ("", content);
    builder.begin_record(None);
    for token in TOKEN.find_iter(content.of(source)) {
        let span = ByteSpan::from(token.range()).shifted(content.start);
        let is_in_object = containers.last().is_some_and(|container| container.is_object);
        let parent = containers.last().and_then(|container| container.parent);
        match token.as_str() {
            "[" => containers.push(Container { is_object: false, parent }),
            "]" => drop(containers.pop()),
            "{" => {
                // The record that holds this object's key introduces the object, and the others of its array.
                let parent = builder.current_block().or(parent);
                if let Some(outer) = containers.last_mut() {
                    outer.parent = parent;
                }
                containers.push(Container { is_object: true, parent });
                builder.begin_record(parent);
            }
            "}" => {
                containers.pop();
                builder.begin_record(containers.last().and_then(|container| container.parent));
            }
            ":" => builder.rewrite(span, ": "),
            "," => {}
            _ if is_in_object && previous.0 != ":" => {
                builder.begin_cell();
                builder.as_code(|builder| scalar(builder, span, true));
            }
            _ => {
                if previous.0 == "," && builder.current_block().is_some() {
                    builder.rewrite(previous.1, ", ");
                }
                scalar(builder, span, false);
            }
        }
        previous = (token.as_str(), span);
    }
}

/// Adds a number, a literal, or a string without its quotes and escapes. The underscores of a key become spaces.
fn scalar(builder: &mut Builder, span: ByteSpan, is_key: bool) {
    let source = builder.source;
    let quote = usize::from(span.of(source).starts_with('"'));
    let inner = ByteSpan::from(span.start + quote..span.end - quote);
    let copy = |builder: &mut Builder, part: ByteSpan| {
        let mut position = part.start;
        for (offset, _) in part.of(source).match_indices('_').filter(|_| is_key) {
            let underscore = part.start + offset;
            builder.copy((position..underscore).into());
            position = underscore + 1;
            builder.space((underscore..position).into());
        }
        builder.copy((position..part.end).into());
    };

    let mut position = inner.start;
    for escape in ESCAPE.find_iter(inner.of(source)) {
        let Ok(decoded) = serde_json::from_str::<String>(&format!("\"{}\"", escape.as_str())) else { continue };
        let escape = ByteSpan::from(escape.range()).shifted(inner.start);
        copy(builder, (position..escape.start).into());
        builder.rewrite(escape, &decoded);
        position = escape.end;
    }
    copy(builder, (position..inner.end).into());
}
