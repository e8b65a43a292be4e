//! Finding files and opening them.

use std::fs::{DirEntry, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use crate::{Error, Result};

/// The largest file that is read into memory whole, as XML has to be.
const MAX_WHOLE_BYTES: u64 = 512 << 20;

/// How many times its own size a compressed file may unpack to. Real text stays far below this.
const MAX_COMPRESSION: u64 = 100;

/// The size that any compressed file may unpack to, since the ratio of a tiny file says little.
const ALWAYS_UNPACKED_BYTES: u64 = 64 << 20;

/// The extension that tells a file's format, in lower case: `csv` for `Words.CSV.gz`.
pub fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.trim_end_matches(".gz").rsplit_once('.').map(|(_, extension)| extension.to_owned()).unwrap_or_default()
}

/// The path itself if it is a file. For a folder, all files in and below it, sorted by name, without hidden ones.
pub fn files(path: &Path) -> Result<Vec<PathBuf>> {
    let cannot_open = |error| Error::cannot_open(path, error);
    if !path.metadata().map_err(cannot_open)?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut entries = path.read_dir().and_then(Iterator::collect::<io::Result<Vec<_>>>).map_err(cannot_open)?;
    entries.retain(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    entries.sort_by_key(DirEntry::file_name);
    let mut found = Vec::new();
    for entry in entries {
        found.extend(files(&entry.path())?);
    }
    Ok(found)
}

/// Yields UTF-8 from UTF-8, or from UTF-16 with a byte order mark. The mark is dropped.
pub fn decode(bytes: impl Read) -> impl BufRead {
    BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes))
}

/// Opens a text file, which is gzipped if its name ends in `.gz`.
pub fn open(path: &Path) -> Result<Box<dyn BufRead + Send>> {
    Ok(Box::new(decode(open_bytes(path)?)))
}

/// Reads a whole file without decoding it, for a format that names its own encoding. It may be gzipped.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut input = open_bytes(path)?.take(MAX_WHOLE_BYTES + 1);
    input.read_to_end(&mut bytes).map_err(|error| Error::cannot_read(path, error))?;
    check_whole_size(path, bytes.len() as u64)?;
    Ok(bytes)
}

fn open_bytes(path: &Path) -> Result<Box<dyn Read + Send>> {
    let file = File::open(path).map_err(|error| Error::cannot_open(path, error))?;
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
        Ok(Box::new(Unpacked { reader: MultiGzDecoder::new(file), bytes_left: unpack_limit(path)? }))
    } else {
        Ok(Box::new(file))
    }
}

/// Refuses a file that is too large to be held in memory.
pub(crate) fn check_whole_size(path: &Path, bytes: u64) -> Result<()> {
    if bytes > MAX_WHOLE_BYTES {
        let problem = format!("the file has {bytes} bytes or more, but the limit is {MAX_WHOLE_BYTES}; divide it");
        return Err(Error::in_file(path, problem));
    }
    Ok(())
}

/// How many bytes a compressed file may unpack to.
pub fn unpack_limit(path: &Path) -> Result<u64> {
    let size = path.metadata().map_err(|error| Error::cannot_open(path, error))?.len();
    Ok(size.saturating_mul(MAX_COMPRESSION).max(ALWAYS_UNPACKED_BYTES))
}

/// A reader of unpacked data, which fails once it has passed the [`unpack_limit`].
pub struct Unpacked<R> {
    /// The decompressor.
    pub reader: R,
    /// What is left of the limit.
    pub bytes_left: u64,
}

impl<R: Read> Read for Unpacked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.read(buffer)?;
        self.bytes_left = self.bytes_left.checked_sub(length as u64).ok_or_else(|| {
            let problem = format!("unpacks to more than {MAX_COMPRESSION} times its size, which is the limit");
            io::Error::new(io::ErrorKind::FileTooLarge, format!("{problem}; unpack it yourself if that is right"))
        })?;
        Ok(length)
    }
}
