//! Splits CSV or TSV into records and cells, and keeps each cell's bytes as they are written.
//!
//! The `csv` crate is not used here. It gives only a cell's value, and lets a quote that is never closed take in the
//! rest of the file.

use std::borrow::Cow;

use memchr::{memchr, memchr3};

/// What a quote at the start of a cell means.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub(in crate::commands::augment) enum Quotes {
    /// Quotes around a cell let it hold separators and line ends, as in RFC 4180
    Spreadsheet,
    /// Quotes are ordinary characters, so each line is a row
    Text,
}

/// How a table is written.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    pub separator: u8,
    pub quotes: Quotes,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Cell<'a> {
    /// The cell as it is written, with any quotes.
    pub raw: &'a [u8],
    /// Whether quotes enclose the whole cell, and each quote inside is doubled.
    pub is_quoted: bool,
}

pub(super) struct Record<'a> {
    /// There is at least one.
    pub cells: Vec<Cell<'a>>,
    /// The record as it is written, with its line end.
    pub raw: &'a [u8],
    /// LF, CRLF or CR. It is empty for a last record that has none.
    pub line_end: &'a [u8],
}

impl Dialect {
    pub fn records(self, mut text: &[u8]) -> impl Iterator<Item = Record<'_>> {
        std::iter::from_fn(move || {
            let record = (!text.is_empty()).then(|| self.first_record(text))?;
            text = &text[record.raw.len()..];
            Some(record)
        })
    }

    /// The lines of a text, each split at every separator, whatever quotes it has.
    pub fn lines(self, text: &[u8]) -> impl Iterator<Item = Record<'_>> {
        Self { quotes: Quotes::Text, ..self }.records(text)
    }

    pub fn first_record(self, text: &[u8]) -> Record<'_> {
        let (mut cells, mut position) = (Vec::new(), 0);
        loop {
            let cell = self.first_cell(&text[position..]);
            position += cell.raw.len();
            cells.push(cell);
            let line_end: &[u8] = match &text[position..] {
                [] => b"",
                [b'\r', b'\n', ..] => b"\r\n",
                [b'\r', ..] => b"\r",
                [b'\n', ..] => b"\n",
                [_separator, ..] => {
                    position += 1;
                    continue;
                }
            };
            return Record { cells, raw: &text[..position + line_end.len()], line_end };
        }
    }

    fn first_cell(self, text: &[u8]) -> Cell<'_> {
        let quoted_length = self.quoted_length(text);
        let length = quoted_length.or_else(|| self.find_cell_end(text)).unwrap_or(text.len());
        Cell { raw: &text[..length], is_quoted: quoted_length.is_some() }
    }

    /// The length of the quoted cell that starts the text. A quote that is never closed, or is closed in the middle of
    /// a cell, starts none: it is part of the cell's text.
    fn quoted_length(self, text: &[u8]) -> Option<usize> {
        if self.quotes == Quotes::Text || !text.starts_with(b"\"") {
            return None;
        }
        let mut position = 1;
        loop {
            position += memchr(b'"', &text[position..])? + 1;
            match text.get(position) {
                Some(b'"') => position += 1,
                None | Some(b'\r' | b'\n') => return Some(position),
                Some(&next) => return (next == self.separator).then_some(position),
            }
        }
    }

    /// The position of the first separator or line end.
    pub fn find_cell_end(self, text: &[u8]) -> Option<usize> {
        memchr3(self.separator, b'\r', b'\n', text)
    }

    /// Spells a value that takes the place of a cell. It is quoted if that cell was, or if it needs to be.
    pub fn encode<'v>(self, value: &'v str, replaced: Cell) -> Cow<'v, [u8]> {
        let adds_quote = self.quotes == Quotes::Spreadsheet && value.contains('"') && !replaced.raw.contains(&b'"');
        if replaced.is_quoted || adds_quote || self.find_cell_end(value.as_bytes()).is_some() {
            format!("\"{}\"", value.replace('"', "\"\"")).into_bytes().into()
        } else {
            value.as_bytes().into()
        }
    }
}

impl<'a> Cell<'a> {
    /// The bytes inside its enclosing quotes, or all of them if it is not quoted.
    pub fn content(self) -> &'a [u8] {
        if self.is_quoted { &self.raw[1..self.raw.len() - 1] } else { self.raw }
    }

    /// Its text, if that is UTF-8.
    pub fn value(self) -> Option<String> {
        let content = str::from_utf8(self.content()).ok()?;
        Some(if self.is_quoted { content.replace("\"\"", "\"") } else { content.to_owned() })
    }

    pub fn is_blank(self) -> bool {
        self.content().trim_ascii().is_empty()
    }
}

impl<'a> Record<'a> {
    /// The cell in a column, which is empty if the record is too short to have one.
    pub fn cell(&self, column: usize) -> Cell<'a> {
        self.cells.get(column).copied().unwrap_or_default()
    }
}
