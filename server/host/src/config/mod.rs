//! The configuration. Later layers win: a language's preset, the file, the environment, flags.

mod service;
mod source;

use std::collections::BTreeMap;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};

use config::{ConfigError, File, FileFormat, Value};
use indexmap::IndexMap;
use serde::{Deserialize, Deserializer};

pub use self::service::{Http, Keys, Limits, Log, Security};
pub use self::source::Source;
use crate::store::bundle;
use crate::{Error, Result};

const PRESETS: &str = include_str!("../../builtin/presets.toml");

/// The keys that the environment may set. Other variables that start with `LEXENT_` are not ours:
/// Kubernetes, for one, adds some for a service of that name.
const KEYS: [&str; 13] = [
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

/// The settings of one process.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    /// The server's address.
    pub listen: String,
    /// An address for health checks and metrics alone, with no TLS and no key.
    pub monitor_listen: Option<String>,
    /// The folder of downloaded and built data.
    pub home: PathBuf,
    /// Whether nothing may be downloaded.
    #[serde(default)]
    pub offline: bool,
    /// The threads that models compute on. By default, one for each core.
    pub threads: Option<NonZeroUsize>,
    /// The most tokens that a model reads in one batch. By default, 256 for each thread.
    pub batch_tokens: Option<NonZeroUsize>,
    /// Folders that are searched for plugins before that of the program.
    #[serde(default)]
    pub plugin_dirs: Vec<PathBuf>,
    /// The language of a request that names none. By default, the first.
    pub default_language: Option<String>,
    /// The languages, by the name that requests use.
    pub languages: IndexMap<String, LanguageConfig>,
    /// What a server takes on.
    #[serde(default)]
    pub limits: Limits,
    /// Who may call it.
    #[serde(default)]
    pub security: Security,
    /// Which browsers may.
    #[serde(default)]
    pub http: Http,
    /// How much it logs.
    #[serde(default)]
    pub log: Log,
    /// The folder of the configuration file.
    #[serde(skip)]
    pub folder: PathBuf,
}

/// A named set of resources.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LanguageConfig {
    /// The built-in language that this one starts from.
    pub preset: Option<String>,
    /// The resources, by name.
    #[serde(default)]
    pub resources: IndexMap<String, ResourceConfig>,
    /// The method of a substitution request that names none.
    pub substitution_method: Option<String>,
    /// The method of an entailment request that names none.
    pub entailment_method: Option<String>,
    /// Weights for `fused` substitution, in place of the built-in ones.
    pub substitution_weights: Option<PathBuf>,
    /// Models from `lexent train entailment`, which come before the built-in ones.
    #[serde(default)]
    pub entailment_models: Vec<PathBuf>,
}

/// A plugin with its settings and data.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ResourceConfig {
    /// The NAME in `liblexent_NAME`.
    pub plugin: String,
    /// Where the data comes from.
    #[serde(rename = "source", default, deserialize_with = "source::one_or_many")]
    pub sources: Vec<Source>,
    /// What the plugin is told.
    #[serde(default)]
    pub settings: BTreeMap<String, String>,
    /// Capabilities that it offers, but is not to be used for.
    #[serde(default)]
    pub without: Vec<String>,
    /// Leaves out a preset's resource.
    #[serde(default)]
    pub disabled: bool,
    /// Whether only a request that names it uses it.
    #[serde(default)]
    pub on_request: bool,
    /// Whether the plugin runs in a process of its own.
    #[serde(default)]
    pub isolated: bool,
    /// A program with its arguments, which serves as the plugin in place of a library.
    #[serde(default)]
    pub command: Vec<String>,
    /// How long a process may take over a call before it is restarted.
    pub timeout_seconds: Option<NonZeroU32>,
}

impl Config {
    /// Reads the file, if there is one, and the environment. `flags` are keys with their values.
    pub fn load(file: Option<&Path>, flags: &[(&str, &str)]) -> Result<Self> {
        let text = file.map(lexent_sdk::source::read).transpose()?;
        let mut config = Self::layer(&text.unwrap_or_default(), flags).map_err(|error| {
            let origin = file.map_or("the environment".into(), |path| format!("{} or the environment", path.display()));
            Error::Config(format!("bad configuration in {origin}: {}", with_nearest(error.to_string().trim_end())))
        })?;
        config.resolve_paths(file.and_then(Path::parent).unwrap_or(Path::new("")));
        config.languages.iter_mut().try_for_each(|(name, language)| language.resolve_glosses(name))?;
        Ok(config)
    }

    /// The threads that models compute on.
    pub fn threads(&self) -> usize {
        self.threads.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }

    /// Refuses a change that a running server could only ignore.
    pub(crate) fn allows_change_to(&self, next: &Self) -> Result<()> {
        let changes = [
            ("listen", self.listen != next.listen),
            ("monitor_listen", self.monitor_listen != next.monitor_listen),
            ("threads", self.threads != next.threads),
            ("batch_tokens", self.batch_tokens != next.batch_tokens),
            ("limits", self.limits != next.limits),
            ("log", self.log != next.log),
        ];
        changes.iter().find(|(_, changed)| *changed).map_or(Ok(()), |(key, _)| {
            Err(Error::Config(format!("`{key}` cannot change while serving; change it back, or restart the server")))
        })
    }

    fn layer(file: &str, flags: &[(&str, &str)]) -> Result<Self, ConfigError> {
        let file = File::from_str(file, FileFormat::Toml);
        let mut own = config::Config::builder().set_default("listen", "127.0.0.1:50051")?;
        if let Some(folder) = dirs::data_dir() {
            own = own.set_default("home", folder.join("lexent").to_string_lossy().as_ref())?;
        }
        if config::Config::builder().add_source(file.clone()).build()?.get_table("languages").is_err() {
            own = own
                .set_default("languages.en.preset", "en")?
                .set_default("languages.it.preset", "it")?
                .set_default("default_language", "en")?;
        }
        own = own.add_source(file).add_source(environment()?);
        for &(key, value) in flags {
            own = own.set_override(key, value)?;
        }
        let own = own.build()?;

        let presets = config::Config::builder()
            .add_source(File::from_str(PRESETS, FileFormat::Toml))
            .add_source(Vec::from_iter(bundle::file("presets.toml").map(File::from)))
            .build()?;
        let presets: IndexMap<String, Value> = presets.try_deserialize()?;
        // A preset may itself start from another.
        let (mut bases, mut languages) = (IndexMap::new(), IndexMap::new());
        let start = |language: Value| match language.into_table()?.get("preset").map(Value::to_string) {
            None => Ok(IndexMap::<String, Value>::new().into()),
            Some(preset) => presets.get(&preset).cloned().ok_or_else(|| {
                let names = presets.keys().cloned().collect::<Vec<_>>().join(", ");
                ConfigError::Message(format!("there is no preset `{preset}`; use one of: {names}"))
            }),
        };
        for (name, language) in own.get_table("languages")? {
            let preset: Value = start(language)?;
            bases.insert(name.clone(), start(preset.clone())?);
            languages.insert(name, preset);
        }
        let presets = config::Config::builder().set_default("languages", languages)?.build()?;
        config::Config::builder()
            .set_default("languages", bases)?
            .add_source(presets)
            .add_source(own)
            .build()?
            .try_deserialize()
    }

    /// Makes relative paths count from the folder of the configuration file.
    fn resolve_paths(&mut self, folder: &Path) {
        let languages = self.languages.values_mut().flat_map(|language| {
            let sources = language.resources.values_mut().flat_map(|resource| &mut resource.sources);
            sources
                .filter_map(Source::path_mut)
                .chain(&mut language.substitution_weights)
                .chain(&mut language.entailment_models)
        });
        for path in languages.chain(&mut self.plugin_dirs).chain([&mut self.home]).chain(self.security.paths_mut()) {
            *path = folder.join(&*path);
        }
        self.folder = folder.to_owned();
    }
}

impl LanguageConfig {
    /// Tells each `glosses:` source what the resource that it names is made of.
    fn resolve_glosses(&mut self, language: &str) -> Result<()> {
        let all = self.resources.clone();
        let enabled = self.resources.values_mut().filter(|resource| !resource.disabled);
        for source in enabled.flat_map(|resource| &mut resource.sources) {
            let Source::Glosses { resource, origin } = source else { continue };
            let named = all.get(resource).filter(|named| !named.disabled && !named.sources.iter().any(Source::is_text));
            let named = named.ok_or_else(|| {
                let remedy = "name a wordnet, or disable the resource that has this source";
                Error::Config(format!("language `{language}` has no lexicon for `glosses:{resource}`; {remedy}"))
            })?;
            *origin = (named.sources.clone(), format!("{:?}", named.settings));
        }
        Ok(())
    }
}

/// Adds the nearest known key to serde's "unknown field `a`, expected one of `b`, `c`".
fn with_nearest(message: &str) -> String {
    let Some((_, rest)) = message.split_once("unknown field") else { return message.to_owned() };
    let mut names = rest.split(" for key").next().unwrap_or(rest).split('`').skip(1).step_by(2);
    let nearest = names.next().map(|unknown| lexent_sdk::nearest(unknown, names)).unwrap_or_default();
    format!("{message}; {nearest}remove it")
}

fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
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

fn environment() -> Result<config::Config, ConfigError> {
    let mut variables = config::Config::builder();
    for (name, value) in std::env::vars_os() {
        let name = name.to_string_lossy().to_lowercase();
        let Some(key) = name.strip_prefix("lexent_").filter(|_| !value.is_empty()) else { continue };
        if !key.split("__").next().is_some_and(|first| KEYS.contains(&first)) {
            continue;
        }
        let unusable = || ConfigError::Message(format!("{} is no usable text or path", name.to_uppercase()));
        let absolute = |path| {
            std::path::absolute(path)
                .ok()
                .and_then(|path| path.into_os_string().into_string().ok())
                .ok_or_else(unusable)
        };
        // Values stay text until a key's type asks for more, so a key of digits keeps its leading zeros.
        let value: Value = match key {
            // The data folder must not move with `--config`.
            "home" => absolute(value)?.into(),
            "plugin_dirs" => {
                Vec::from_iter(std::env::split_paths(&value).map(|path| path.to_string_lossy().into_owned())).into()
            }
            _ => value.into_string().map_err(|_| unusable())?.into(),
        };
        variables = variables.set_override(key.replace("__", "."), value)?;
    }
    variables.build()
}
