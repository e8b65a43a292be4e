//! Reading text a line at a time.

use std::io::{self, BufRead};
use std::path::Path;

use crate::file::check_whole_size;
use crate::{Error, Result, open};

const MAX_LINE_BYTES: usize = 64 << 20;

/// Passes each line of a text file to `read`, without its line end. The first problem that `read` returns ends
/// the reading, and is reported with the file's name and the line's number.
pub fn for_each_line(path: &Path, mut read: impl FnMut(&str) -> Result<(), String>) -> Result<()> {
    for_each_numbered_line(path, |number, line| {
        read(without_line_end(line)).map_err(|problem| Error::on_line(path, number, problem))
    })
}

/// Reads a whole text file, with every line ending in LF.
pub fn read(path: &Path) -> Result<String> {
    let mut text = read_whole(path)?;
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    Ok(text)
}

/// Reads a whole text file, with LF for every line end. A last line that has no end gets none.
pub fn read_whole(path: &Path) -> Result<String> {
    check_whole_size(path, path.metadata().map_or(0, |metadata| metadata.len()))?;
    let mut text = String::new();
    for_each_numbered_line(path, |_, line| {
        let content = without_line_end(line);
        text.push_str(content);
        if content.len() < line.len() {
            text.push('\n');
        }
        check_whole_size(path, text.len() as u64)
    })?;
    Ok(text)
}

/// Passes each line to `read` with its number, counted from 1, and with its line end.
pub(crate) fn for_each_numbered_line(path: &Path, mut read: impl FnMut(usize, &str) -> Result<()>) -> Result<()> {
    let (mut input, mut bytes) = (open(path)?, Vec::new());
    for number in 1.. {
        let cannot_read = |error| Error { line: Some(number), ..Error::cannot_read(path, error) };
        if !read_line(&mut input, &mut bytes).map_err(cannot_read)? {
            break;
        }
        let Ok(line) = str::from_utf8(&bytes) else {
            return Err(Error::on_line(path, number, "is not UTF-8; save the file as UTF-8"));
        };
        if line.contains('\0') {
            return Err(Error::on_line(path, number, "holds a NUL byte; restore the file from a sound copy"));
        }
        read(number, line)?;
    }
    Ok(())
}

pub(crate) fn without_line_end(line: &str) -> &str {
    line.trim_end_matches(['\r', '\n'])
}

/// Reads the next line into `line`, with its line end, and says whether there was one. A line ends in LF, in CRLF,
/// or in CR alone, as Excel for Mac writes it.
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
        if line.len() >= MAX_LINE_BYTES {
            let problem = format!("is longer than the limit of {MAX_LINE_BYTES} bytes; divide it into lines");
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, problem));
        }
    }
    Ok(!line.is_empty())
}

#[cfg(test)]
mod tests {
    use std::io::BufReader;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn lines_come_back_with_any_ends_and_any_buffer(
            lines in prop::collection::vec("[aé ]{1,9}(\n|\r\n|\r)", 0..6),
            buffer_size in 1..8usize,
        ) {
            let text = lines.concat();
            let mut input = BufReader::with_capacity(buffer_size, text.as_bytes());
            let (mut line, mut read) = (Vec::new(), Vec::new());
            while read_line(&mut input, &mut line).unwrap() {
                read.push(String::from_utf8(line.clone()).unwrap());
            }
            prop_assert_eq!(read, lines);
        }
    }
}
