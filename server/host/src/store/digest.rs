//! SHA-256 of files and folders, in hexadecimal.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use lexent_sdk::source;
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

/// Covers a file, or the files in a folder: those among `wanted`, or all if that lists none.
pub(super) fn of_path(path: &Path, wanted: &[String]) -> Result<String> {
    // A built file may be huge, and its header has its checksum.
    if let Some(header) = lexent_sdk::store::header_of(path) {
        return Ok(hex::encode(header));
    }
    let files = match wanted {
        [_, ..] if path.is_dir() => wanted.iter().map(|name| path.join(name)).filter(|file| file.is_file()).collect(),
        _ => source::files(path)?,
    };
    // The extension, or the name in a folder, tells a plugin how to read the bytes.
    let name =
        |file: &Path| format!("{} {}", file.strip_prefix(path).unwrap_or(file).display(), source::extension(file));
    Ok(of_parts(files.iter().map(|file| Ok(name(file) + &of_file(file)?)).collect::<Result<Vec<_>>>()?))
}

pub(crate) fn of_parts(parts: impl IntoIterator<Item = String>) -> String {
    hex::encode(parts.into_iter().fold(Sha256::new(), |hasher, part| hasher.chain_update(part + "\n")).finalize())
}
