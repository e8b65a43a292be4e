//! The life of a resource: described, built once, and opened.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::proto::DescribeResponse;
use crate::store::{Format, Store};
use crate::{Analyzer, Corpus, Error, Graph, Lexicon, MaskedModel, Ngrams, PairModel, Result, Vectors};

/// A plugin. A value of the type is one open resource.
pub trait Plugin: Sized + Send + Sync {
    /// Checks the settings, and says what a resource with them offers.
    fn describe(settings: &Settings) -> Result<DescribeResponse>;

    /// Looks at a folder that is being downloaded, to refuse it before its largest files come.
    fn inspect(_settings: &Settings, _folder: &Path) -> Result<()> {
        Ok(())
    }

    /// Converts the sources. Only called if [`describe`](Self::describe) names a format.
    fn build(_build: &Build) -> Result<()> {
        Err(Error::Unsupported("the plugin names a format, but builds nothing".into()))
    }

    /// Opens a resource.
    fn open(open: &Open) -> Result<Self>;

    /// The resource as an analyzer, if it is one.
    fn analyzer(&self) -> Option<&dyn Analyzer> {
        None
    }

    /// The resource as a lexicon, if it is one.
    fn lexicon(&self) -> Option<&dyn Lexicon> {
        None
    }

    /// The resource as a graph, if it is one.
    fn graph(&self) -> Option<&dyn Graph> {
        None
    }

    /// The resource as a space of vectors, if it is one.
    fn vectors(&self) -> Option<&dyn Vectors> {
        None
    }

    /// The resource as a corpus, if it is one.
    fn corpus(&self) -> Option<&dyn Corpus> {
        None
    }

    /// The resource as n-gram counts, if it is that.
    fn ngrams(&self) -> Option<&dyn Ngrams> {
        None
    }

    /// The resource as a masked model, if it is one.
    fn masked_model(&self) -> Option<&dyn MaskedModel> {
        None
    }

    /// The resource as a pair model, if it is one.
    fn pair_model(&self) -> Option<&dyn PairModel> {
        None
    }
}

/// A resource's `settings` in the configuration.
#[derive(Debug, Clone, Default)]
pub struct Settings(pub BTreeMap<String, String>);

impl Settings {
    /// The value of a setting, if it is set.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str)
    }

    /// The value that a setting picks among named choices, if it is set.
    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let pick = |value: &str| {
            let choice = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(value));
            choice.map(|&(_, choice)| choice).ok_or_else(|| {
                let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
                Error::Invalid(format!("`{key}` cannot be `{value}`; use one of: {}", names.join(", ")))
            })
        };
        self.get(key).map(pick).transpose()
    }

    /// The value of a setting that is a positive whole number, if it is set.
    pub fn number(&self, key: &str) -> Result<Option<usize>> {
        let parse = |value: &str| {
            let number = value.parse().ok().filter(|&number| number > 0);
            number.ok_or_else(|| Error::Invalid(format!("`{key}` cannot be `{value}`; use a positive whole number")))
        };
        self.get(key).map(parse).transpose()
    }

    /// Refuses every key but these, so that a typing error is not silently ignored.
    pub fn allow(&self, keys: &[&str]) -> Result<()> {
        match self.0.keys().find(|key| !keys.contains(&key.as_str())) {
            None => Ok(()),
            Some(key) if keys.is_empty() => {
                Err(Error::Invalid(format!("unknown setting `{key}`; this plugin takes none")))
            }
            Some(key) => {
                let nearest = crate::nearest(key, keys.iter().copied());
                Err(Error::Invalid(format!("unknown setting `{key}`; {nearest}use one of: {}", keys.join(", "))))
            }
        }
    }
}

/// What to convert, and where to.
#[derive(Debug, Clone, Default)]
pub struct Build {
    /// The resource's settings.
    pub settings: Settings,
    /// Local files and folders.
    pub sources: Vec<PathBuf>,
    /// A corpus that the host has analysed: one document a line, with tabs between its terms.
    pub documents: Option<PathBuf>,
    /// The file to write.
    pub output: PathBuf,
}

/// What to open.
#[derive(Debug, Clone, Default)]
pub struct Open {
    /// The resource's settings.
    pub settings: Settings,
    /// The built file, or the sources if the plugin has no format.
    pub paths: Vec<PathBuf>,
    /// How many threads the library may compute on.
    pub threads: usize,
    /// Whether to check every byte of the data. The host leaves it unset where it checks a built file itself.
    pub verify: bool,
    /// Whether costly loading should wait for the first call.
    pub lazy: bool,
}

impl Open {
    /// Maps the built file, and verifies it if the host asks for that.
    pub fn store(&self, format: Format) -> Result<Store> {
        let [path] = self.paths.as_slice() else {
            return Err(Error::Invalid(format!("expected one built file, got {}", self.paths.len())));
        };
        let store = Store::open(path, format)?;
        if self.verify {
            store.verify()?;
        }
        Ok(store)
    }
}
