//! What a language still has to download, and the checks that come before any download starts.

use std::fmt;
use std::path::Path;

use indicatif::HumanBytes;

use super::Inspect;
use super::artifact::Artifact;
use super::hub::Repository;
use crate::error::At;
use crate::{Error, Result};

/// An archive is kept, unpacked for a while, and built, which takes up to this many times its size.
const SPACE_FOR_ARTIFACT: u64 = 10;

/// Packed weights take up to this many times the size of a half-precision checkpoint.
const SPACE_FOR_MODEL: u64 = 2;

pub(super) enum Download<'a> {
    Artifact(Artifact<'a>),
    Model {
        repository: Repository<'a>,
        /// The files that the cache lacks.
        files: Vec<&'a str>,
        inspector: &'a dyn Inspect,
    },
}

impl Download<'_> {
    /// Its size, if a pack gives one.
    fn bytes(&self) -> Option<u64> {
        match self {
            Self::Artifact(artifact) => artifact.bytes,
            Self::Model { repository, files, .. } => files.iter().map(|file| Some(repository.pin(file)?.bytes)).sum(),
        }
    }

    fn licence(&self) -> &str {
        match self {
            Self::Artifact(artifact) => artifact.licence.unwrap_or("not stated"),
            Self::Model { repository, .. } => repository.pinned.map_or("see its model card", |model| &model.licence),
        }
    }
}

impl fmt::Display for Download<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Artifact(artifact) => artifact.fmt(f),
            Self::Model { repository, .. } => f.write_str(repository.name),
        }
    }
}

/// Announces the downloads, and checks that the clients and the disk space that they need are there.
pub(super) fn prepare(downloads: &[Download], home: &Path) -> Result<()> {
    let (mut in_home, mut in_cache, mut cache) = (0u64, 0u64, home);
    for download in downloads {
        let size = download.bytes().map_or("size unknown".into(), |bytes| HumanBytes(bytes).to_string());
        eprintln!("To download: {download}, {size} (licence: {})", download.licence());
        let bytes = download.bytes().unwrap_or(0);
        let factor = match download {
            Download::Artifact(artifact) => {
                artifact.require_client()?;
                SPACE_FOR_ARTIFACT
            }
            Download::Model { repository, .. } => {
                in_cache = in_cache.saturating_add(bytes);
                cache = repository.cache();
                SPACE_FOR_MODEL
            }
        };
        in_home = in_home.saturating_add(bytes.saturating_mul(factor));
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
