//! Reads the input once, into a private copy.
//!
//! A pipe can be read only once, and a file may change during a run of hours. With the copy, the whole input can be
//! checked and identified before the first row is written.

use std::fs::File;
use std::io::{self, BufRead, Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result};
use lexent_sdk::source;
use memmap2::Mmap;

pub(super) const UTF8_BOM: &[u8] = b"\xef\xbb\xbf";
const UTF16_BOMS: [&[u8]; 2] = [b"\xff\xfe", b"\xfe\xff"];

pub(super) struct Input {
    /// What messages call the input.
    pub name: String,
    /// The extension of its file name, in lower case. A pipe usually has none.
    pub extension: String,
    /// Whether it began with a byte order mark.
    pub has_bom: bool,
    /// Its content, unpacked, converted from UTF-16 if need be, and without the byte order mark.
    pub text: Mmap,
}

impl Input {
    /// Copies a file, or standard input for `-`, to a file in `folder` that has no name, and so outlives no run.
    pub fn copy(path: &Path, folder: &Path) -> Result<Self> {
        let is_stdin = path == Path::new("-");
        let name = if is_stdin { "standard input".to_owned() } else { path.display().to_string() };
        let unreadable = || format!("cannot read {name}");

        let (has_bom, mut reader) = if is_stdin {
            decode(io::stdin()).with_context(unreadable)?
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
            (false, source::open(path)? as Box<dyn BufRead>)
        } else {
            File::open(path).and_then(decode).with_context(unreadable)?
        };
        let mut copy =
            tempfile::tempfile_in(folder).with_context(|| format!("cannot write in {}", folder.display()))?;
        io::copy(&mut reader, &mut copy).with_context(|| format!("cannot copy {name} into {}", folder.display()))?;
        #[allow(unsafe_code)]
        // SAFETY: The file has no name and its only handle is closed on return, so nothing can change it.
        let text = unsafe { Mmap::map(&copy) }.with_context(unreadable)?;
        Ok(Self { name, extension: source::extension(path), has_bom, text })
    }

    /// Whether it holds JSON lines. Its extension decides, or else its first character.
    pub fn is_json_lines(&self) -> bool {
        match self.extension.as_str() {
            "jsonl" | "ndjson" | "json" => true,
            "csv" | "tsv" => false,
            _ => self.text.trim_ascii_start().starts_with(b"{"),
        }
    }
}

/// Returns whether the bytes begin with a byte order mark, and a reader of them as UTF-8.
fn decode(mut bytes: impl Read + 'static) -> io::Result<(bool, Box<dyn BufRead>)> {
    let mut start = Vec::new();
    bytes.by_ref().take(UTF8_BOM.len() as u64).read_to_end(&mut start)?;
    let has_bom = start == UTF8_BOM || UTF16_BOMS.iter().any(|bom| start.starts_with(bom));
    Ok((has_bom, Box::new(source::decode(Cursor::new(start).chain(bytes)))))
}
