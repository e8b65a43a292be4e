//! The line reader for JSON lines, which `--batch` and `augment` share.

use std::io::{self, BufRead};

/// A line that is not blank.
pub struct Line {
    /// The position of the line in the input, from 1.
    pub number: u64,
    /// The bytes before the line end, or their count if they exceed the reader's limit.
    pub content: Result<Vec<u8>, TooLong>,
}

/// The length of a line that exceeds the limit.
pub struct TooLong {
    pub bytes: usize,
}

/// Yields the lines of an input that are not blank. A line ends in LF, CRLF or CR.
///
/// A line is yielded as soon as its first end byte arrives, so a program that writes one request to a pipe and waits
/// gets its answer. `source::read_line` cannot do that, since it waits for the byte after a CR.
pub struct Lines<R> {
    input: R,
    max_bytes: usize,
    lines_read: u64,
    /// Whether the last line ended in CR, in which case a following LF belongs to that line end.
    after_cr: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R, max_bytes: usize) -> Self {
        Self { input, max_bytes, lines_read: 0, after_cr: false }
    }

    /// Reads the next line, blank or not. It holds at most `max_bytes` of the line in memory.
    fn read_line(&mut self) -> io::Result<Option<Line>> {
        if self.after_cr && self.input.fill_buf()?.starts_with(b"\n") {
            self.input.consume(1);
        }
        let (mut content, mut bytes) = (Vec::new(), 0);
        loop {
            let buffer = self.input.fill_buf()?;
            if buffer.is_empty() && bytes == 0 {
                return Ok(None);
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let length = end.unwrap_or(buffer.len());
            let is_complete = end.is_some() || buffer.is_empty();
            bytes += length;
            if bytes <= self.max_bytes {
                content.extend_from_slice(&buffer[..length]);
            }
            self.after_cr = buffer.get(length) == Some(&b'\r');
            self.input.consume(length + usize::from(end.is_some()));
            if is_complete {
                self.lines_read += 1;
                let content = if bytes <= self.max_bytes { Ok(content) } else { Err(TooLong { bytes }) };
                return Ok(Some(Line { number: self.lines_read, content }));
            }
        }
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = io::Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.read_line() {
                Ok(Some(Line { content: Ok(content), .. })) if content.trim_ascii().is_empty() => {}
                outcome => return outcome.transpose(),
            }
        }
    }
}
