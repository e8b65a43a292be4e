//! Reading the text files that users supply.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use crate::{Error, Result};

const MAX_LINE_BYTES: u64 = 64 << 20;

/// The most of a file that has to be in memory at once, as XML has.
const MAX_WHOLE_BYTES: u64 = 512 << 20;

/// Real text packs to a tenth of its size at best.
const MAX_COMPRESSION: u64 = 100;

/// Yields UTF-8 from UTF-8, or from UTF-16 with a byte order mark. The mark is dropped.
pub fn decode(bytes: impl Read) -> impl BufRead {
    BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes))
}

/// The extension that tells a file's format, in lower case: `csv` for `Words.CSV.gz`.
pub fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.trim_end_matches(".gz").rsplit_once('.').map(|(_, extension)| extension.to_owned()).unwrap_or_default()
}

/// A file itself, or the files in a folder and below it in the order of their names, bar hidden ones.
pub fn files(path: &Path) -> Result<Vec<PathBuf>> {
    let unreadable = |error| Error::in_file(path, format_args!("{error}; check the path"));
    if !path.metadata().map_err(unreadable)?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut entries = path.read_dir().and_then(Iterator::collect::<io::Result<Vec<_>>>).map_err(unreadable)?;
    entries.retain(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    entries.sort_by_key(std::fs::DirEntry::file_name);
    Ok(entries.iter().map(|entry| files(&entry.path())).collect::<Result<Vec<_>>>()?.concat())
}

/// Splits a row of words at commas, semicolons or tabs, whichever a spreadsheet saved, and takes the
/// quotes off. Empty fields at the end are dropped.
pub fn fields(line: &str) -> Vec<&str> {
    let mut fields: Vec<_> = line.split([',', ';', '\t']).map(|field| field.trim().trim_matches('"').trim()).collect();
    while fields.pop_if(|field| field.is_empty()).is_some() {}
    fields
}

/// Opens a text file, which is gzipped if its name ends in `.gz`.
pub fn open(path: &Path) -> Result<Box<dyn BufRead + Send>> {
    let unreadable = |error| Error::in_file(path, format_args!("{error}; check the path"));
    let file = File::open(path).map_err(unreadable)?;
    let most = (file.metadata().map_err(unreadable)?.len() * MAX_COMPRESSION).max(MAX_LINE_BYTES);
    Ok(match path.extension() {
        Some(extension) if extension.eq_ignore_ascii_case("gz") => {
            Box::new(decode(Unpacked(MultiGzDecoder::new(file), most)))
        }
        _ => Box::new(decode(file)),
    })
}

/// Passes each line of a text file to `read`, without its line end. A problem that `read` returns
/// is reported with the file's name and the line's number.
pub fn for_each_line(path: &Path, mut read: impl FnMut(&str) -> Result<(), String>) -> Result<()> {
    let (mut input, mut line) = (open(path)?, Vec::new());
    for number in 1.. {
        let outcome = match read_line(&mut input, &mut line).map(|more| more.then(|| str::from_utf8(&line))) {
            Ok(None) => break,
            Ok(Some(Ok(line))) if line.contains('\0') => {
                Err("holds a NUL byte; restore the file from a sound copy".into())
            }
            Ok(Some(Ok(line))) => read(line.trim_end_matches(['\r', '\n'])),
            Ok(Some(Err(_))) => Err("is not UTF-8; save the file as UTF-8".into()),
            Err(error) if error.kind() == io::ErrorKind::FileTooLarge => Err(error.to_string()),
            Err(error) => Err(format!("{error}; check that this is a complete file")),
        };
        outcome.map_err(|problem| Error::on_line(path, number, problem))?;
    }
    Ok(())
}

/// Replaces `line` by the next, with its LF, CRLF or CR, and says whether there was one. Excel for Mac ends
/// lines in CR alone.
pub fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    while let buffer @ [first, ..] = input.fill_buf()? {
        if line.ends_with(b"\r") && *first != b'\n' {
            break;
        }
        let length = memchr::memchr2(b'\n', b'\r', buffer).map_or(buffer.len(), |end| end + 1);
        line.extend(&buffer[..length]);
        input.consume(length);
        if line.ends_with(b"\n") {
            break;
        }
        if line.len() as u64 >= MAX_LINE_BYTES {
            return Err(too_large(format!("is longer than the limit of {MAX_LINE_BYTES} bytes; divide it into lines")));
        }
    }
    Ok(!line.is_empty())
}

/// Reads a whole text file, with every line ending in LF.
pub fn read(path: &Path) -> Result<String> {
    let too_large =
        |bytes| format!("the file has {bytes} bytes or more, but the limit is {MAX_WHOLE_BYTES}; divide it");
    if let Some(bytes) = path.metadata().map(|metadata| metadata.len()).ok().filter(|&bytes| bytes > MAX_WHOLE_BYTES) {
        return Err(Error::in_file(path, too_large(bytes)));
    }
    let mut text = String::new();
    for_each_line(path, |line| {
        text.extend([line, "\n"]);
        if text.len() as u64 > MAX_WHOLE_BYTES { Err(too_large(text.len() as u64)) } else { Ok(()) }
    })?;
    Ok(text)
}

/// Unpacks a gzipped file, up to so many more bytes.
struct Unpacked(MultiGzDecoder<File>, u64);

impl Read for Unpacked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        let problem = || {
            too_large(format!(
                "unpacks to more than {MAX_COMPRESSION} times its size, which is the limit; unpack it yourself if that is right"
            ))
        };
        self.1 = self.1.checked_sub(length as u64).ok_or_else(problem)?;
        Ok(length)
    }
}

fn too_large(problem: String) -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, problem)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn lines_come_back_with_any_ends_and_any_buffer(lines in prop::collection::vec("[aé ]{1,9}(\n|\r\n|\r)", 0..6), size in 1..8usize) {
            let text = lines.concat();
            let (mut input, mut line) = (BufReader::with_capacity(size, text.as_bytes()), Vec::new());
            let read = std::iter::from_fn(|| read_line(&mut input, &mut line).unwrap().then(|| String::from_utf8(line.clone()).unwrap()));
            prop_assert_eq!(Vec::from_iter(read), lines);
        }
    }
}
