//! The table of what can be pulled, with sizes, checksums and licences.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde::Deserialize;

use super::digest;
use crate::{Error, Result};

pub(super) static MANIFEST: LazyLock<Manifest> =
    LazyLock::new(|| toml::from_str(include_str!("../../builtin/manifest.toml")).expect("the manifest is well-formed"));

#[derive(Deserialize)]
pub(super) struct Manifest {
    packages: BTreeMap<String, Package>,
    pub models: BTreeMap<String, Model>,
}

impl Manifest {
    pub fn package(&self, name: &str) -> Result<&Package> {
        self.packages.get(name).ok_or_else(|| {
            let names = self.packages.keys().cloned().collect::<Vec<_>>().join(", ");
            Error::Config(format!("there is no package `{name}`; use a path, or one of: {names}"))
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Package {
    pub client: Client,
    pub name: String,
    pub version: String,
    pub file: Pin,
    pub unpack: Option<PathBuf>,
    pub paths: Vec<PathBuf>,
    pub licence: String,
}

/// The program that fetches a package.
#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "lowercase")]
pub(super) enum Client {
    Npm,
    Pip,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Model {
    pub commit: String,
    pub licence: String,
    pub files: Vec<Pin>,
}

/// A file whose content is known beforehand.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Pin {
    pub name: String,
    pub bytes: u64,
    pub sha256: String,
}

impl Pin {
    pub fn matches(&self, path: &Path) -> bool {
        digest::of_file(path).is_ok_and(|sha256| sha256 == self.sha256)
    }
}
