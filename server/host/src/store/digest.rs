//! SHA-256 of files, folders and texts, in hexadecimal.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use lexent_sdk::source;
use sha2::{Digest, Sha256};

use crate::Result;
use crate::config::DataFile;
use crate::config::pack::manifest;
use crate::error::At;

/// The number of digits to which a digest is cut where it is part of a file's name.
pub(super) const SHORT: usize = 16;

/// Reads a stream to its end, and gives each chunk to `consume` as well.
pub(super) fn of_stream(mut stream: impl Read, mut consume: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<String> {
    let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 1 << 18]);
    loop {
        match stream.read(&mut buffer) {
            Ok(0) => return Ok(hex::encode(hasher.finalize())),
            Ok(length) => {
                hasher.update(&buffer[..length]);
                consume(&buffer[..length])?;
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}

pub(super) fn of_file(path: &Path) -> Result<String> {
    File::open(path).and_then(|file| of_stream(file, |_| Ok(()))).at(path)
}

pub(crate) fn of_bytes(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// Whether a file can be read, and has a checksum.
pub(super) fn matches(path: &Path, expected: &manifest::Sha256) -> bool {
    of_file(path).is_ok_and(|found| found == expected.0)
}

/// The digest of a source that is a file or a folder. Of a folder it covers the `wanted` files, or all if that
/// is empty.
pub(super) fn of_path(path: &Path, wanted: &[String]) -> Result<String> {
    // A built file may be huge, and its header already holds a checksum.
    if let Some(header) = lexent_sdk::store::header_of(path) {
        return Ok(hex::encode(header));
    }
    let files = if path.is_dir() && !wanted.is_empty() {
        wanted.iter().map(|name| path.join(name)).filter(|file| file.is_file()).collect()
    } else {
        source::files(path)?
    };
    let mut parts = Vec::new();
    for file in files {
        parts.push(label(&file, path) + &of_file(&file)?);
    }
    Ok(of_parts(parts))
}

/// The digest of a source that is a pack's file. An embedded file gets that of the same file on disk.
pub(super) fn of_data_file(file: &DataFile, wanted: &[String]) -> Result<String> {
    match file {
        DataFile::Disk(path) => of_path(path, wanted),
        DataFile::Embedded { path, bytes } => Ok(of_parts([label(path, path) + &of_bytes(bytes)])),
    }
}

/// A file's name within a source, and its extension. Both count, since they tell a plugin how to read the bytes.
fn label(file: &Path, root: &Path) -> String {
    format!("{} {}", file.strip_prefix(root).unwrap_or(file).display(), source::extension(file))
}

pub(crate) fn of_parts(parts: impl IntoIterator<Item = String>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update(part + "\n");
    }
    hex::encode(hasher.finalize())
}
