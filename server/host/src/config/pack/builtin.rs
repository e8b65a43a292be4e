//! The packs that are embedded in the program: every folder of the repository's `packs/`.

use std::sync::{Arc, LazyLock};

use include_dir::{Dir, include_dir};
use indexmap::IndexMap;
use itertools::Itertools;
use serde::Deserialize;

use super::Pack;
use super::file::Folder;
use crate::{Error, Result};

static FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../packs");

/// The built-in packs, by name.
pub(crate) static PACKS: LazyLock<IndexMap<String, Arc<Pack>>> = LazyLock::new(|| {
    let mut packs = IndexMap::new();
    for folder in FOLDER.dirs() {
        let pack = Pack::read(Folder::Embedded(folder)).expect("the built-in packs are well-formed");
        packs.insert(folder.path().display().to_string(), Arc::new(pack));
    }
    packs
});

/// The contents of `packs/defaults.toml`.
pub(crate) static DEFAULTS: LazyLock<Defaults> = LazyLock::new(|| {
    let file = FOLDER.get_file("defaults.toml").expect("packs/defaults.toml exists");
    toml::from_slice(file.contents()).expect("packs/defaults.toml is well-formed")
});

/// Which built-in packs serve where the configuration does not say.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Defaults {
    /// The languages of a configuration that names none. The first is the default language.
    pub languages: Vec<String>,
    /// The pack whose substitution weights serve as the last resort.
    pub weights: String,
}

/// The built-in pack of a name.
pub(crate) fn named(name: &str) -> Result<&'static Arc<Pack>> {
    PACKS.get(name).ok_or_else(|| {
        let names = PACKS.keys().join(", ");
        Error::Config(format!(
            "there is no preset `{name}`; use one of: {names}, or name a folder of your own as `pack`"
        ))
    })
}
