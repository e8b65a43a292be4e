//! The configuration. It is made of layers, of which a later one wins: the defaults, each language's pack, the file,
//! the environment, and flags.

mod corpus;
mod diagnostics;
mod language;
mod layer;
mod list;
pub(crate) mod pack;
mod service;
mod source;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::Deserialize;

pub use self::corpus::CORPUS_RESOURCE;
pub use self::language::{LanguageConfig, ResourceConfig};
use self::layer::Layer;
use self::list::one_or_many;
use self::pack::builtin::DEFAULTS;
pub use self::pack::{DataFile, Packs};
pub use self::service::{Http, Keys, Limits, Log, Security};
pub use self::source::{Source, Url};
use crate::store::bundle;
use crate::{Error, Result};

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
    /// Whether downloads are forbidden.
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
    /// How much work a server accepts.
    #[serde(default)]
    pub limits: Limits,
    /// Who may call a server.
    #[serde(default)]
    pub security: Security,
    /// Which browsers may call a server.
    #[serde(default)]
    pub http: Http,
    /// How much a server logs.
    #[serde(default)]
    pub log: Log,
    /// The folder of the configuration file.
    #[serde(skip)]
    pub folder: PathBuf,
}

impl Config {
    /// Reads the file, if there is one, and the environment. `flags` are keys with their values.
    pub fn load(file: Option<&Path>, flags: &[(&str, &str)]) -> Result<Self> {
        let folder = file.and_then(Path::parent).unwrap_or(Path::new(""));
        let file = file.map(|path| Layer::from_file(&DataFile::Disk(path.to_owned()))).transpose()?;
        let uses_default_languages = !file.as_ref().is_some_and(|file| file.has_table("languages"));

        let mut layers = default_layers(uses_default_languages);
        layers.extend(file);
        layers.extend(Layer::from_environment()?);
        for (key, value) in flags {
            layers.push(Layer::from_flag(key, value)?);
        }

        // The user's layers say which packs go beneath them, so they are read once on their own.
        let own: Self = layer::deserialize(&layers)?;
        let mut packs = IndexMap::new();
        for (name, mut language) in own.languages {
            let is_default = uses_default_languages && DEFAULTS.languages.contains(&name);
            if is_default && language.pack.is_none() {
                language.preset.get_or_insert_with(|| name.clone());
            }
            let loaded = language.load_packs(&name, folder)?;
            packs.insert(name, loaded);
        }
        let mut config: Self = layer::deserialize(&[pack_layers(&packs)?, layers].concat())?;

        config.resolve_paths(folder);
        for (name, language) in &mut config.languages {
            language.packs = packs[name].clone();
            language.require_plugins(name)?;
            language.resolve_glosses(name)?;
            language.resolve_corpus(name)?;
        }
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

    /// Makes relative paths count from the folder of the configuration file.
    fn resolve_paths(&mut self, folder: &Path) {
        let languages = self.languages.values_mut().flat_map(LanguageConfig::paths_mut);
        for path in languages.chain(&mut self.plugin_dirs).chain([&mut self.home]).chain(self.security.paths_mut()) {
            *path = folder.join(&*path);
        }
        self.folder = folder.to_owned();
    }
}

fn default_layers(with_languages: bool) -> Vec<Layer> {
    let mut layers = vec![Layer::default_for("listen", "127.0.0.1:50051")];
    if let Some(folder) = dirs::data_dir() {
        layers.push(Layer::default_for("home", folder.join("lexent").to_string_lossy().as_ref()));
    }
    if with_languages {
        layers.extend(DEFAULTS.languages.iter().map(|name| empty_language(name)));
    }
    layers
}

/// The layers that packs give to their languages. A pack comes after the one that it extends.
fn pack_layers(languages: &IndexMap<String, Packs>) -> Result<Vec<Layer>> {
    // A release archive changes the built-in packs in this file, which has a table for each.
    let release = bundle::file("presets.toml").map(|path| Layer::from_file(&DataFile::Disk(path))).transpose()?;
    let mut layers = Vec::new();
    for (language, packs) in languages {
        // The first layer that has a language decides its place in the list.
        layers.push(empty_language(language));
        for pack in packs.iter().rev() {
            layers.push(Layer::default_for_language(language, pack.language_keys()));
            if let (Some(release), Some(name)) = (&release, pack.builtin_name()) {
                layers.push(Layer::default_for_language(language, release.table(name).into()));
            }
        }
    }
    Ok(layers)
}

fn empty_language(name: &str) -> Layer {
    Layer::default_for_language(name, IndexMap::<String, config::Value>::new().into())
}
