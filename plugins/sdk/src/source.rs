//! Reading the text files that users supply.
//!
//! This is the part of the crate `lexent-source` that most plugins need, with its errors as the SDK's [`Error`].

use std::io::BufRead;
use std::path::{Path, PathBuf};

pub use lexent_source::table::fields;
pub use lexent_source::{Problem, decode, extension, read_line};

use crate::{Error, Result};

impl From<lexent_source::Error> for Error {
    fn from(error: lexent_source::Error) -> Self {
        Self::Invalid(error.to_string())
    }
}

/// The path itself if it is a file. For a folder, all files in and below it, sorted by name, without hidden ones.
pub fn files(path: &Path) -> Result<Vec<PathBuf>> {
    Ok(lexent_source::files(path)?)
}

/// Opens a text file, which is gzipped if its name ends in `.gz`.
pub fn open(path: &Path) -> Result<Box<dyn BufRead + Send>> {
    Ok(lexent_source::open(path)?)
}

/// Reads a whole text file, with every line ending in LF.
pub fn read(path: &Path) -> Result<String> {
    Ok(lexent_source::read(path)?)
}

/// Passes each line of a text file to `read`, without its line end. The first problem that `read` returns ends
/// the reading, and is reported with the file's name and the line's number.
pub fn for_each_line(path: &Path, read: impl FnMut(&str) -> Result<(), String>) -> Result<()> {
    Ok(lexent_source::for_each_line(path, read)?)
}

/// Like [`for_each_line`], but passes over blank lines, and skips a few flawed ones with a note on standard error.
/// A file that is truncated, or that has many flawed lines, is refused.
pub fn for_each_entry(path: &Path, read: impl FnMut(&str) -> Result<(), Problem>) -> Result<()> {
    Ok(lexent_source::for_each_entry(path, read)?)
}
