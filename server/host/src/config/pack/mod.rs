//! Language packs. A pack is one folder that holds all that lexent knows of a language: `pack.toml`, a grammar, word
//! lists and trained files. The built-in packs are embedded in the program, and are read by the same code as a user's.

pub(crate) mod builtin;
mod file;
pub(crate) mod manifest;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use config::Value;
use indexmap::IndexMap;
use itertools::Itertools;
use serde::Deserialize;

pub use self::file::DataFile;
use self::file::Folder;
use self::manifest::{HubModel, Package, WebFile};
use super::layer::{self, Layer};
use super::{ResourceConfig, Source};
use crate::error::At;
use crate::{Error, Result};

/// One pack, without the pack that it extends.
#[derive(Debug)]
pub(crate) struct Pack {
    folder: Folder,
    spec: PackSpec,
    /// The keys that it gives to a language, as the lowest layer of the configuration.
    language_keys: IndexMap<String, Value>,
}

/// The contents of `pack.toml`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PackSpec {
    /// The name of a built-in pack, or the path of another folder.
    extends: Option<String>,
    iso_code: Option<String>,
    substitution_method: Option<String>,
    entailment_method: Option<String>,
    resources: IndexMap<String, ResourceConfig>,
    trained: TrainedFiles,
    packages: IndexMap<String, Package>,
    models: IndexMap<String, HubModel>,
    urls: IndexMap<String, WebFile>,
}

/// The files of a pack that `lexent train` wrote.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct TrainedFiles {
    substitution: Option<PathBuf>,
    /// The hub name of the masked model that the substitution weights were fitted on.
    fitted_on: Option<String>,
    /// In order of preference.
    entailment: Vec<PathBuf>,
}

impl Pack {
    fn read(folder: Folder) -> Result<Self> {
        let file = folder
            .find(Path::new("pack.toml"))
            .ok_or_else(|| Error::Config(format!("{folder} has no pack.toml; name the folder that holds that file")))?;
        let layers = [Layer::from_file(&file)?];
        let spec: PackSpec = layer::deserialize(&layers)?;
        // Packs are passed around as data, so using one must not run a program of its author's choice.
        if let Some((name, _)) = spec.resources.iter().find(|(_, resource)| !resource.command.is_empty()) {
            return Err(Error::Config(format!(
                "{file} gives resource `{name}` a `command`, but a pack may not run programs; set it in the configuration"
            )));
        }

        let mut resources = layers[0].table("resources");
        for (name, resource) in &mut resources {
            anchor_sources(resource, &spec.resources[name].sources, &folder);
        }
        let mut language_keys = IndexMap::from([("resources".to_owned(), resources.into())]);
        for (key, value) in [
            ("iso_code", &spec.iso_code),
            ("substitution_method", &spec.substitution_method),
            ("entailment_method", &spec.entailment_method),
        ] {
            if let Some(value) = value {
                language_keys.insert(key.to_owned(), value.as_str().into());
            }
        }
        Ok(Self { folder, spec, language_keys })
    }

    fn on_disk(folder: &Path) -> Result<Arc<Self>> {
        Self::read(Folder::Disk(folder.canonicalize().at(folder)?)).map(Arc::new)
    }

    /// The pack that this one extends, if any.
    fn base(&self) -> Result<Option<Arc<Self>>> {
        let Some(name) = &self.spec.extends else { return Ok(None) };
        if let Some(builtin) = builtin::PACKS.get(name) {
            return Ok(Some(Arc::clone(builtin)));
        }
        match self.folder.find(Path::new(name)) {
            Some(DataFile::Disk(folder)) => Self::on_disk(&folder).map(Some),
            _ => Err(Error::Config(format!(
                "{} extends `{name}`, which does not exist; give a path from its folder, or one of: {}",
                self.folder,
                builtin::PACKS.keys().join(", "),
            ))),
        }
    }

    /// Its name, if it is built in.
    pub fn builtin_name(&self) -> Option<&str> {
        match &self.folder {
            Folder::Embedded(folder) => folder.path().to_str(),
            Folder::Disk(_) => None,
        }
    }

    /// A file of its own folder, if it has one of this name.
    pub fn own_file(&self, name: &str) -> Option<DataFile> {
        self.folder.find(name.as_ref())
    }

    /// The keys that it gives to a language.
    pub(super) fn language_keys(&self) -> Value {
        self.language_keys.clone().into()
    }

    /// Its weights for `fused` substitution, if it has any.
    pub fn substitution_weights(&self) -> Result<Option<DataFile>> {
        self.spec.trained.substitution.as_deref().map(|name| self.listed_file(name)).transpose()
    }

    /// The hub name of the masked model that its weights were fitted on, if it says.
    pub fn fitted_on(&self) -> Option<&str> {
        self.spec.trained.fitted_on.as_deref().map(|model| model.trim_start_matches("hub:"))
    }

    /// Its entailment models, in order of preference.
    pub fn entailment_models(&self) -> Result<Vec<DataFile>> {
        self.spec.trained.entailment.iter().map(|name| self.listed_file(name)).collect()
    }

    fn listed_file(&self, name: &Path) -> Result<DataFile> {
        self.folder.find(name).ok_or_else(|| {
            Error::Config(format!(
                "{} lacks {}; add the file, or remove it from `trained`",
                self.folder,
                name.display()
            ))
        })
    }
}

/// Rewrites the relative paths among a resource's sources, so that they count from the pack's folder wherever the
/// configuration file is. `parsed` has the same sources, in order.
fn anchor_sources(resource: &mut Value, parsed: &[Source], folder: &Folder) {
    let config::ValueKind::Table(keys) = &mut resource.kind else { return };
    let Some(written) = keys.get_mut("source") else { return };
    let mut sources = written.clone().into_array().unwrap_or_else(|_| vec![written.clone()]);
    for (value, source) in sources.iter_mut().zip(parsed) {
        match (source, folder) {
            (Source::Path(path), _) if path.is_relative() => *value = Source::Pack(path.clone()).to_string().into(),
            (Source::Corpus(path), Folder::Disk(folder)) => {
                *value = Source::Corpus(folder.join(path)).to_string().into()
            }
            _ => {}
        }
    }
    *written = sources.into();
}

/// A language's pack, followed by the packs that it extends, nearest first. It is empty for a language with no pack.
#[derive(Debug, Clone, Default)]
pub struct Packs(Vec<Arc<Pack>>);

impl Packs {
    /// Starts from the built-in pack of a name.
    pub(crate) fn builtin(name: &str) -> Result<Self> {
        Self::starting_at(Arc::clone(builtin::named(name)?))
    }

    /// Starts from a folder on disk.
    pub(crate) fn read(folder: &Path) -> Result<Self> {
        Self::starting_at(Pack::on_disk(folder)?)
    }

    fn starting_at(first: Arc<Pack>) -> Result<Self> {
        let mut packs: Vec<Arc<Pack>> = Vec::new();
        let mut next = Some(first);
        while let Some(pack) = next {
            if packs.iter().any(|earlier| earlier.folder == pack.folder) {
                return Err(Error::Config(format!(
                    "{} extends itself; remove one `extends` of the circle",
                    pack.folder
                )));
            }
            next = pack.base()?;
            packs.push(pack);
        }
        Ok(Self(packs))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &Pack> {
        self.0.iter().map(Arc::as_ref)
    }

    /// The files of a name in all of these packs, nearest first.
    pub(crate) fn files(&self, name: impl AsRef<Path>) -> impl Iterator<Item = DataFile> {
        self.iter().filter_map(move |pack| pack.folder.find(name.as_ref()))
    }

    /// The file that `pack:NAME` stands for: that of the nearest pack that has one.
    pub(crate) fn file(&self, name: impl AsRef<Path>) -> Result<DataFile> {
        let name = name.as_ref();
        self.files(name).next().ok_or_else(|| {
            Error::Config(match self.iter().next() {
                Some(pack) => format!("{} has no file {}; add it, or correct the name", pack.folder, name.display()),
                None => format!("`pack:{}` needs a language with a `pack` or a `preset`; give a path", name.display()),
            })
        })
    }

    /// The package that `package:NAME` stands for.
    pub(crate) fn package(&self, name: &str) -> Result<&Package> {
        self.manifests().find_map(|spec| spec.packages.get(name)).ok_or_else(|| {
            let names = self.manifests().flat_map(|spec| spec.packages.keys()).unique().join(", ");
            Error::Config(format!("there is no package `{name}`; use a path, or one of: {names}"))
        })
    }

    /// The pinned commit and files of a hub model, if a pack has them.
    pub(crate) fn model(&self, name: &str) -> Option<&HubModel> {
        self.manifests().find_map(|spec| spec.models.get(name))
    }

    /// The checksum, size and licence of a URL, if a pack has them.
    pub(crate) fn url(&self, address: &str) -> Option<&WebFile> {
        self.manifests().find_map(|spec| spec.urls.get(address))
    }

    /// Every language may use what a built-in pack pins, but its own packs come first.
    fn manifests(&self) -> impl Iterator<Item = &PackSpec> {
        self.iter().chain(builtin::PACKS.values().map(Arc::as_ref)).map(|pack| &pack.spec)
    }
}

/// The first package of a built-in pack that has this checksum.
pub(crate) fn builtin_package(sha256: &manifest::Sha256) -> Option<&'static Package> {
    builtin::PACKS.values().flat_map(|pack| pack.spec.packages.values()).find(|package| package.file.sha256 == *sha256)
}
