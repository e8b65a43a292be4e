//! Reading the text files that users supply.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use crate::{Error, Result};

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
    let file = File::open(path).map_err(|error| Error::in_file(path, format_args!("{error}; check the path")))?;
    Ok(match path.extension() {
        Some(extension) if extension.eq_ignore_ascii_case("gz") => Box::new(decode(MultiGzDecoder::new(file))),
        _ => Box::new(decode(file)),
    })
}

/// Passes each line of a text file to `read`, without its line end. A problem that `read` returns
/// is reported with the file's name and the line's number.
pub fn for_each_line(path: &Path, mut read: impl FnMut(&str) -> Result<(), String>) -> Result<()> {
    for (index, line) in open(path)?.lines().enumerate() {
        let outcome = match line {
            Ok(line) if line.contains('\0') => Err("holds a NUL byte; restore the file from a sound copy".into()),
            // Excel for Mac ends lines in CR alone, which makes the whole file its first line.
            Ok(line) if index == 0 => {
                for (number, line) in (1..).zip(line.split('\r')) {
                    read(line).map_err(|problem| Error::on_line(path, number, problem))?;
                }
                Ok(())
            }
            Ok(line) => read(&line),
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                Err("is not UTF-8; save the file as UTF-8".into())
            }
            Err(error) => Err(format!("{error}; check that this is a complete file")),
        };
        outcome.map_err(|problem| Error::on_line(path, index + 1, problem))?;
    }
    Ok(())
}

/// Reads a whole text file, with every line ending in LF.
pub fn read(path: &Path) -> Result<String> {
    let mut text = String::new();
    for_each_line(path, |line| {
        text.extend([line, "\n"]);
        Ok(())
    })?;
    Ok(text)
}
