//! Describes a configuration error by its place, key and cause.
//!
//! The reports of `config`, `serde` and `toml` quote the offending value or line. That may be an API key, and errors
//! end up in logs, so the descriptions here are built from the parts that hold no value.

use config::ConfigError;
use toml::de::{DeTable, DeValue};

/// Names a file with the line and column of a byte offset. Both count from 1.
pub(super) fn place(name: &str, text: &str, offset: Option<usize>) -> String {
    let Some(before) = offset.and_then(|offset| text.get(..offset)) else { return name.to_owned() };
    let line = before.matches('\n').count() + 1;
    let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
    format!("{name}, line {line}, column {column}")
}

/// The dotted key that an error is about.
pub(super) fn key(error: &ConfigError) -> String {
    match error {
        ConfigError::NotFound(key) | ConfigError::Type { key: Some(key), .. } => key.clone(),
        ConfigError::At { error, key: Some(outer), .. } => match key(error) {
            inner if inner.is_empty() => outer.clone(),
            inner => format!("{outer}.{inner}"),
        },
        ConfigError::Message(message) => unknown_key(message).map(|(key, _)| key.to_owned()).unwrap_or_default(),
        _ => String::new(),
    }
}

/// Says what is wrong, with no value in it.
pub(super) fn cause(error: &ConfigError) -> String {
    match error {
        ConfigError::At { error, .. } => cause(error),
        ConfigError::Type { expected, .. } => format!("expected {expected}"),
        ConfigError::NotFound(_) => "this key is required; add it".to_owned(),
        ConfigError::Message(message) => cause_of_message(message),
        _ => "it cannot be read".to_owned(),
    }
}

fn cause_of_message(message: &str) -> String {
    if let Some((unknown, known)) = unknown_key(message) {
        let nearest = lexent_sdk::nearest(unknown, known.iter().copied());
        return format!("unknown key `{unknown}`; {nearest}use one of: {}", known.join(", "));
    }
    if message.starts_with("enum ") || message.starts_with("unknown variant") {
        return "its value is none of the choices that this key has".to_owned();
    }
    // serde writes "invalid type: string VALUE, expected a sequence". Our own messages have no value.
    if message.starts_with("invalid ") {
        return match message.rsplit_once(", expected ").map(|(_, expected)| expected) {
            Some(expected) if expected.contains("struct ") || expected == "a map" => "expected a table".to_owned(),
            Some("a sequence") => "expected a list".to_owned(),
            Some(expected) if expected.starts_with("a nonzero") => "expected a number above 0".to_owned(),
            Some(expected) => format!("expected {expected}"),
            None => "its value is invalid".to_owned(),
        };
    }
    message.to_owned()
}

/// Reads serde's "unknown field `a`, expected one of `b`, `c`" as the unknown key and the known ones.
fn unknown_key(message: &str) -> Option<(&str, Vec<&str>)> {
    let mut names = message.strip_prefix("unknown field")?.split('`').skip(1).step_by(2);
    Some((names.next()?, names.collect()))
}

/// Follows a dotted key through a TOML text as far as it goes. Gives the number of the key's bytes that were matched,
/// and the offset of the last matching key in the text.
pub(super) fn find_key(text: &str, key: &str) -> Option<(usize, usize)> {
    let root = DeTable::parse(text).ok()?.into_inner();
    let (mut table, mut rest, mut found) = (&root, key, None);
    loop {
        // A name in a table may itself have dots, as a URL does.
        let starts_rest =
            |name: &str| rest.strip_prefix(name).is_some_and(|after| after.is_empty() || after.starts_with(['.', '[']));
        let entries = table.iter().filter(|(name, _)| starts_rest(name.get_ref()));
        let Some((name, value)) = entries.max_by_key(|(name, _)| name.get_ref().len()) else { return found };
        rest = &rest[name.get_ref().len()..];
        found = Some((key.len() - rest.len(), name.span().start));
        match (value.get_ref(), rest.strip_prefix('.')) {
            (DeValue::Table(inner), Some(after)) => (table, rest) = (inner, after),
            _ => return found,
        }
    }
}
