//! The layers of the configuration. Each remembers where it came from, so that an error can point there.

use std::ffi::OsString;

use config::{ConfigError, FileFormat, Value};
use indexmap::IndexMap;
use serde::de::DeserializeOwned;
use toml::de::DeTable;

use super::{DataFile, diagnostics, list};
use crate::{Error, Result};

/// The keys that the environment may set. Other variables that start with `LEXENT_` are not ours:
/// Kubernetes, for one, adds some for a service of that name.
const ENVIRONMENT_KEYS: [&str; 13] = [
    "listen",
    "monitor_listen",
    "home",
    "offline",
    "threads",
    "batch_tokens",
    "plugin_dirs",
    "default_language",
    "languages",
    "limits",
    "security",
    "http",
    "log",
];

/// Some keys with their values. A later layer overrules an earlier one, key by key.
#[derive(Clone)]
pub(super) struct Layer {
    origin: Origin,
    values: config::Config,
}

#[derive(Clone)]
enum Origin {
    /// A default, or a pack whose own file has been checked already.
    Default,
    File {
        name: String,
        text: String,
    },
    /// One variable or flag. `name` is how a message refers to it.
    Setting {
        name: String,
        key: String,
    },
}

impl Layer {
    /// A default for one key.
    pub fn default_for(key: &str, value: impl Into<Value>) -> Self {
        Self { origin: Origin::Default, values: single(key, value.into()).expect("the key is well-formed") }
    }

    /// A default for the keys of one language.
    pub fn default_for_language(name: &str, keys: Value) -> Self {
        Self::default_for("languages", IndexMap::from([(name.to_owned(), keys)]))
    }

    /// Reads a TOML file.
    pub fn from_file(file: &DataFile) -> Result<Self> {
        let (name, text) = (file.to_string(), file.text()?);
        // The parser's own report quotes the line, which may hold a key.
        if let Err(error) = DeTable::parse(&text) {
            let place = diagnostics::place(&name, &text, error.span().map(|span| span.start));
            return Err(bad_configuration(&place, error.message()));
        }
        let values = config::Config::builder().add_source(config::File::from_str(&text, FileFormat::Toml)).build();
        let values = values.map_err(|_| {
            // The syntax is sound, so only a number can be at fault. `toml` knows where it is, and `config` does not.
            let span = text.parse::<toml::Table>().err().and_then(|error| error.span());
            let place = diagnostics::place(&name, &text, span.map(|span| span.start));
            bad_configuration(&place, "this number is too large; put it in quotes if it is text")
        })?;
        Ok(Self { origin: Origin::File { name, text }, values })
    }

    /// Reads one `--set KEY=VALUE`.
    pub fn from_flag(key: &str, text: &str) -> Result<Self> {
        // A malformed key is not quoted, since it may have run into its value.
        if single(key, text.into()).is_err() {
            return Err(bad_configuration("--set", "a key is malformed; write it as in `limits.calls=100`"));
        }
        Self::from_setting(format!("--set {key}"), key, list::parse_if_list(key, text))
    }

    /// Reads the `LEXENT_` variables, one layer for each.
    pub fn from_environment() -> Result<Vec<Self>> {
        let mut layers = Vec::new();
        for (variable, value) in std::env::vars_os() {
            let variable = variable.to_string_lossy();
            let Some(key) = variable.to_lowercase().strip_prefix("lexent_").map(|key| key.replace("__", ".")) else {
                continue;
            };
            let is_ours = key.split('.').next().is_some_and(|first| ENVIRONMENT_KEYS.contains(&first));
            if is_ours && !value.is_empty() {
                layers.push(Self::from_setting(format!("the variable {variable}"), &key, variable_value(&key, value))?);
            }
        }
        Ok(layers)
    }

    fn from_setting(name: String, key: &str, value: Result<Value, &str>) -> Result<Self> {
        let value = value.map_err(|problem| bad_configuration(&name, problem))?;
        let values = single(key, value).map_err(|_| bad_configuration(&name, "its key is malformed"))?;
        Ok(Self { origin: Origin::Setting { name, key: key.to_owned() }, values })
    }

    /// The table under a key, or an empty one.
    pub fn table(&self, key: &str) -> IndexMap<String, Value> {
        self.values.get_table(key).unwrap_or_default()
    }

    /// Whether it has a table under a key, even an empty one.
    pub fn has_table(&self, key: &str) -> bool {
        self.values.get_table(key).is_ok()
    }

    /// Says where this layer sets a key, and how many bytes of the key it matches. A key that is missing is matched
    /// in part, by the table that lacks it.
    fn locate(&self, key: &str) -> Option<(usize, String)> {
        match &self.origin {
            Origin::Default => None,
            Origin::File { name, text } => {
                let (matched, offset) = diagnostics::find_key(text, key)?;
                Some((matched, diagnostics::place(name, text, Some(offset))))
            }
            Origin::Setting { name, key: own } => {
                let shared = key.split(['.', '[']).zip(own.split(['.', '['])).take_while(|(one, other)| one == other);
                let matched = shared.map(|(segment, _)| segment.len() + 1).sum::<usize>().checked_sub(1)?;
                Some((matched, name.clone()))
            }
        }
    }
}

/// Merges layers, and reads the result as a type. An error names the place and the cause, and never a value.
pub(super) fn deserialize<T: DeserializeOwned>(layers: &[Layer]) -> Result<T> {
    let sources: Vec<_> = layers.iter().map(|layer| layer.values.clone()).collect();
    let merged = config::Config::builder().add_source(sources).build();
    merged.and_then(config::Config::try_deserialize).map_err(|error| {
        let key = diagnostics::key(&error);
        // Of the layers that match equally well, `max_by_key` takes the last, which is the one in force.
        let best = layers.iter().filter_map(|layer| layer.locate(&key)).max_by_key(|(matched, _)| *matched);
        let cause = format!("`{key}`: {}", diagnostics::cause(&error));
        match best {
            Some((_, place)) => bad_configuration(&place, &cause),
            None => Error::Config(format!("bad configuration: {cause}")),
        }
    })
}

/// A configuration that sets one key.
pub(super) fn single(key: &str, value: Value) -> Result<config::Config, ConfigError> {
    config::Config::builder().set_override(key, value)?.build()
}

/// A value stays text until its key's type asks for more, so that an API key of digits keeps its leading zeros.
fn variable_value(key: &str, value: OsString) -> Result<Value, &'static str> {
    const NOT_TEXT: &str = "it is not valid UTF-8";
    let text = value.into_string().map_err(|_| NOT_TEXT)?;
    match key {
        // The data folder must not move with `--config`.
        "home" => {
            let path = std::path::absolute(text).map_err(|_| "it is not a usable path")?;
            Ok(path.to_str().ok_or(NOT_TEXT)?.into())
        }
        // Folders are separated as in `PATH`.
        "plugin_dirs" if !text.starts_with('[') => {
            let folders = std::env::split_paths(&text).map(|folder| folder.to_string_lossy().into_owned());
            Ok(Vec::from_iter(folders).into())
        }
        _ => list::parse_if_list(key, &text),
    }
}

fn bad_configuration(place: &str, cause: &str) -> Error {
    Error::Config(format!("bad configuration in {place}: {cause}"))
}
