//! Settings that are lists. A file writes them as TOML does, but a flag or a variable has only text.

use std::net::Ipv6Addr;

use config::{ConfigError, Value};
use indexmap::IndexMap;
use serde::{Deserialize, Deserializer};

use super::{Config, layer};

/// Reads the text of a flag or a variable as a list if its key takes one, and otherwise leaves it as text.
///
/// A list is written as in TOML (`["a", "b"]`) or with commas (`a,b`).
pub(super) fn parse_if_list(key: &str, text: &str) -> Result<Value, &'static str> {
    if !takes_list(key) {
        return Ok(text.into());
    }
    let text = text.trim();
    let items = if is_bracketed(text) {
        let items = text.parse::<toml::Value>().ok().and_then(|list| list.try_into::<Vec<String>>().ok());
        items.ok_or("expected a list; write it as [\"a\", \"b\"], with quotes around each item, or as a,b")?
    } else {
        text.split(',').map(|item| item.trim().to_owned()).collect()
    };
    // An unset variable of the shell leaves such a gap, and must not remove an API key unnoticed.
    if items.iter().any(String::is_empty) {
        return Err("the list has an empty item; remove it, or write [] for an empty list");
    }
    Ok(items.into())
}

/// Asks the types of the configuration, so that a new list needs no entry here. serde also reads a struct from a
/// list, so a key takes a list only if it does not take a table.
fn takes_list(key: &str) -> bool {
    let accepts = |value: Value| {
        let outcome = layer::single(key, value).and_then(config::Config::try_deserialize::<Config>);
        // Missing keys are only reported once those that are present have been accepted.
        matches!(outcome, Ok(_) | Err(ConfigError::NotFound(_)))
    };
    accepts(Vec::<Value>::new().into()) && !accepts(IndexMap::<String, Value>::new().into())
}

/// Whether a text starts as a TOML list does. A host such as `[::1]:8080` does not count.
fn is_bracketed(text: &str) -> bool {
    let Some(inside) = text.strip_prefix('[') else { return false };
    inside.split_once(']').is_none_or(|(address, _)| address.parse::<Ipv6Addr>().is_err())
}

/// Deserializes a list of strings, for which one string may stand.
pub(super) fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a string, or a list of strings")]
    enum Texts {
        One(String),
        Many(Vec<String>),
    }
    Ok(match Texts::deserialize(deserializer)? {
        Texts::One(text) => vec![text],
        Texts::Many(texts) => texts,
    })
}
