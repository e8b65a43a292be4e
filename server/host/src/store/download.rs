//! One thing to download, and what must hold before any download starts.

use std::fmt;
use std::path::Path;

use indicatif::HumanBytes;

use super::Inspect;
use super::hub::Repository;
use super::manifest::Package;
use crate::error::At;
use crate::{Error, Result};

pub(super) enum Download<'a> {
    Package(&'static Package),
    /// The files of a model that the cache lacks.
    Model(Repository<'a>, Vec<&'a str>, &'a dyn Inspect),
}

impl Download<'_> {
    /// Its size, if the manifest gives one.
    fn bytes(&self) -> Option<u64> {
        match self {
            Self::Package(package) => Some(package.file.bytes),
            Self::Model(repository, files, _) => files.iter().map(|file| Some(repository.pin(file)?.bytes)).sum(),
        }
    }

    fn licence(&self) -> &str {
        match self {
            Self::Package(package) => &package.licence,
            Self::Model(repository, ..) => repository.pinned.map_or("see its model card", |model| &model.licence),
        }
    }
}

impl fmt::Display for Download<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Package(package) => write!(f, "{} {}", package.name, package.version),
            Self::Model(repository, ..) => f.write_str(repository.name),
        }
    }
}

/// Says what will be downloaded, and checks for the clients and the space that it takes.
pub(super) fn prepare(downloads: &[Download], home: &Path) -> Result<()> {
    let (mut in_home, mut in_cache, mut cache) = (0, 0, home);
    for download in downloads {
        let size = download.bytes().map_or("size unknown".into(), |bytes| HumanBytes(bytes).to_string());
        eprintln!("To download: {download}, {size} (licence: {})", download.licence());
        let bytes = download.bytes().unwrap_or(0);
        match download {
            // An archive is kept, unpacked for a while, and built.
            Download::Package(package) => in_home += package.command().map(|_| 10 * bytes)?,
            // Packed weights are at most twice the size of a half-precision checkpoint.
            Download::Model(repository, ..) => {
                (in_home, in_cache, cache) = (in_home + 2 * bytes, in_cache + bytes, repository.cache());
            }
        }
    }
    require_space(home, in_home, "LEXENT_HOME")?;
    require_space(cache, in_cache, "HF_HOME")
}

fn require_space(folder: &Path, bytes: u64, variable: &str) -> Result<()> {
    let Some(existing) = folder.ancestors().find(|ancestor| ancestor.exists()) else { return Ok(()) };
    let available = fs4::available_space(existing).at(existing)?;
    if available < bytes {
        let (folder, bytes, available) = (folder.display(), HumanBytes(bytes), HumanBytes(available));
        let problem = format!("{folder} needs {bytes}, but has {available}; free some space, or set {variable}");
        return Err(Error::Download { what: "the resources".into(), problem });
    }
    Ok(())
}
