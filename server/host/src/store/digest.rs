//! SHA-256 of files and folders, in hexadecimal.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::Result;
use crate::error::At;

/// Reads to the end, and passes each chunk on as well.
pub(super) fn of_stream(mut stream: impl Read, mut pass_on: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<String> {
    let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 1 << 18]);
    loop {
        match stream.read(&mut buffer) {
            Ok(0) => return Ok(hex::encode(hasher.finalize())),
            Ok(length) => {
                hasher.update(&buffer[..length]);
                pass_on(&buffer[..length])?;
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}

pub(super) fn of_file(path: &Path) -> Result<String> {
    File::open(path).and_then(|file| of_stream(file, |_| Ok(()))).at(path)
}

/// Covers the files directly in a folder, or only those among `wanted` if that lists any.
pub(super) fn of_path(path: &Path, wanted: &[String]) -> Result<String> {
    if !path.is_dir() {
        // The extension tells a plugin how to read the bytes.
        return Ok(of_parts([path.extension().unwrap_or_default().to_string_lossy().into_owned(), of_file(path)?]));
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path).at(path)? {
        let entry = entry.at(path)?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.path().is_file() && (wanted.is_empty() || wanted.contains(&name)) {
            files.push([name, of_file(&entry.path())?]);
        }
    }
    files.sort();
    Ok(of_parts(files.into_iter().flatten()))
}

pub(super) fn of_parts(parts: impl IntoIterator<Item = String>) -> String {
    hex::encode(parts.into_iter().fold(Sha256::new(), |hasher, part| hasher.chain_update(part + "\n")).finalize())
}
