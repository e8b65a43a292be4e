//! What a release archive has beside the program. A program that cargo built has only the plugins there.

use std::path::PathBuf;

/// The folder of the program, and so of the first-party plugins.
pub(crate) fn folder() -> Option<PathBuf> {
    Some(std::env::current_exe().ok()?.parent()?.to_owned())
}

/// A built lexicon, or the archive's changes to the presets.
pub(crate) fn file(name: &str) -> Option<PathBuf> {
    Some(folder()?.join("data").join(name)).filter(|path| path.exists())
}
