//! Decodes a MyThes file. Its first line names the encoding, and is not always right.

use std::path::Path;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use lexent_source::{Error, Result};

/// Reads the text of a file, with LF for every line end.
pub(super) fn read(path: &Path) -> Result<String> {
    let bytes = lexent_source::read_bytes(path)?;
    let (encoding, body) = match Encoding::for_bom(&bytes) {
        Some((encoding, length)) => (encoding, &bytes[length..]),
        None => (real_encoding(path, &bytes)?, &bytes[..]),
    };
    let (text, is_malformed) = if encoding == WINDOWS_1252 {
        (decode_latin_1(body).into(), false)
    } else {
        encoding.decode_without_bom_handling(body)
    };
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    match text.find(|character| character == '\0' || is_malformed && character == char::REPLACEMENT_CHARACTER) {
        None => Ok(text),
        Some(offset) => {
            let problem = format!("is not text in {}; name the real encoding on the first line", encoding.name());
            Err(Error::on_line(path, text[..offset].matches('\n').count() + 1, problem))
        }
    }
}

/// The encoding that the first line names, unless the file is valid UTF-8. Editors convert a file and leave that
/// line as it was, while text with accents in another encoding is never valid UTF-8 throughout.
fn real_encoding(path: &Path, bytes: &[u8]) -> Result<&'static Encoding> {
    let name = bytes.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
    // LibreOffice calls Windows-1251 "microsoft-cp1251".
    let named = Encoding::for_label(name.strip_prefix(b"microsoft-").unwrap_or(name));
    let named = named.ok_or_else(|| Error::on_line(path, 1, "names no encoding; write one, such as UTF-8"))?;
    Ok(if str::from_utf8(bytes).is_ok() { UTF_8 } else { named })
}

/// Decodes Latin-1 into which some words or notes were pasted as UTF-8, as in the Spanish thesaurus.
fn decode_latin_1(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for piece in bytes.split_inclusive(|byte| b"|()\n".contains(byte)) {
        match str::from_utf8(piece) {
            Ok(piece) => text.push_str(piece),
            Err(_) => text.push_str(&WINDOWS_1252.decode_without_bom_handling(piece).0),
        }
    }
    text
}
