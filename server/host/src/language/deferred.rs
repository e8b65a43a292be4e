//! Reads the built-in files of a language only once it is used, so that the other built-in languages cost nothing.

use std::sync::LazyLock;

use crate::Result;
use crate::config::DataFile;

/// A value that may still have to be read.
pub(crate) type Deferred<T> = LazyLock<T, Box<dyn FnOnce() -> T + Send>>;

/// Defers `read` if all its `files` are embedded. A user's file is read now, since it may be wrong, or change later.
pub(super) fn read<'a, T: Send + 'static>(
    files: impl IntoIterator<Item = &'a DataFile>,
    read: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<Deferred<T>> {
    if files.into_iter().all(|file| matches!(file, DataFile::Embedded { .. })) {
        return Ok(LazyLock::new(Box::new(|| read().expect("the built-in packs are well-formed"))));
    }
    let value = read()?;
    Ok(LazyLock::new(Box::new(|| value)))
}
