//! The files that a release archive has beside the program. A program that cargo built has only the plugins there.

use std::path::PathBuf;

/// The folder of the program, which also holds the first-party plugins.
pub(crate) fn folder() -> Option<PathBuf> {
    Some(std::env::current_exe().ok()?.parent()?.to_owned())
}

/// A file of the archive's `data/` folder, if it exists: a built lexicon, or `presets.toml`.
pub(crate) fn file(name: &str) -> Option<PathBuf> {
    Some(folder()?.join("data").join(name)).filter(|path| path.exists())
}
