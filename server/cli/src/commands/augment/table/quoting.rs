//! Decides what the quotes of a table mean.
//!
//! A spreadsheet quotes a cell that holds a separator, a line end or a quote. Many scripts quote nothing, so a cell of
//! theirs may start with a quote, and a later cell may end with one. That pair looks like one quoted cell, which would
//! take in the rows between. Where a record can be read both ways, the rest of the table shows how it was written.

use super::record::{Cell, Dialect, Quotes, Record};

/// A table whose quotes can be read both ways.
pub(super) struct Ambiguous {
    /// Where the first record with two readings starts, in bytes from the start of the header.
    pub offset: usize,
}

/// Finds the meaning of the quotes in a table that starts with its header.
pub(super) fn detect(table: &[u8], separator: u8) -> Result<Quotes, Ambiguous> {
    let dialect = Dialect { separator, quotes: Quotes::Spreadsheet };
    let header = dialect.first_record(table);
    let survey = Survey { dialect, width: header.cells.len() };

    let mut is_quoting = header.cells.iter().all(|cell| cell.is_quoted);
    let mut has_loose_quotes = false;
    let (mut first_doubt, mut offset) = (None, 0);
    for record in dialect.records(table) {
        if record.raw.contains(&b'"') {
            is_quoting |= survey.shows_quoting(&record);
            has_loose_quotes |= survey.shows_loose_quotes(&record);
            if first_doubt.is_none() && survey.may_be_unquoted(&record) {
                first_doubt = Some(offset);
            }
        }
        offset += record.raw.len();
    }
    match (first_doubt, is_quoting, has_loose_quotes) {
        (None, ..) | (_, true, false) => Ok(Quotes::Spreadsheet),
        (_, false, true) => Ok(Quotes::Text),
        (Some(offset), ..) => Err(Ambiguous { offset }),
    }
}

/// Judges records that were read with a spreadsheet's quoting.
struct Survey {
    dialect: Dialect,
    /// The number of cells in the header.
    width: usize,
}

impl Survey {
    /// Whether the record would also make sense, as other cells or rows, if its quotes were text.
    fn may_be_unquoted(&self, record: &Record) -> bool {
        if !self.depends_on_quotes(record) {
            return false;
        }
        let (first, later) = self.lines(record);
        if later.is_empty() {
            return self.fits(&first);
        }
        let hides_separator = record.cells.iter().any(|cell| cell.raw.contains(&self.dialect.separator));
        let hides_row = first.cells.len() <= self.width && later.iter().any(|line| self.fits(line));
        hides_row || (hides_separator && !self.fits(record))
    }

    /// Whether the record was evidently written by a program that quotes.
    fn shows_quoting(&self, record: &Record) -> bool {
        if !self.fits(record) {
            return false;
        }
        let mut quoted = record.cells.iter().filter(|cell| cell.is_quoted).map(|cell| cell.content());
        if self.may_be_unquoted(record) {
            // Two quotes in a row may be chance, or an empty quotation. Just before a word they are an escaped quote.
            let is_escape = |bytes: &[u8]| bytes.starts_with(b"\"\"") && bytes[2].is_ascii_alphabetic();
            quoted.any(|content| content.windows(3).any(is_escape)) || self.later_lines_lack_numbers(record)
        } else {
            self.depends_on_quotes(record) || quoted.any(|content| content.contains(&b'"'))
        }
    }

    /// Whether the record was evidently written by a program that does not quote.
    fn shows_loose_quotes(&self, record: &Record) -> bool {
        let has_loose_quote = |cell: &Cell| !cell.is_quoted && cell.raw.contains(&b'"');
        let fits_only_as_text = || !self.fits(record) && self.dialect.lines(record.raw).all(|line| self.fits(&line));
        record.cells.iter().any(has_loose_quote) || fits_only_as_text()
    }

    /// Whether the record starts with a number, such as an id or a rating, and those of its later lines that could be
    /// rows start with words. They are then the rest of a cell.
    fn later_lines_lack_numbers(&self, record: &Record) -> bool {
        let is_number = |cell: Cell| !cell.is_blank() && cell.raw.iter().all(u8::is_ascii_digit);
        let is_words = |cell: Cell| !cell.is_blank() && !cell.raw.iter().any(u8::is_ascii_digit);
        let (first, mut later) = self.lines(record);
        later.retain(|line| self.fits(line));
        is_number(first.cell(0)) && !later.is_empty() && later.iter().all(|line| is_words(line.cell(0)))
    }

    /// Whether one of the record's quoted cells holds a separator or a line end.
    fn depends_on_quotes(&self, record: &Record) -> bool {
        record.cells.iter().any(|cell| self.dialect.find_cell_end(cell.raw).is_some())
    }

    fn fits(&self, record: &Record) -> bool {
        record.cells.len() == self.width
    }

    /// The first line of a record and its later lines, with quotes taken as text.
    fn lines<'a>(&self, record: &Record<'a>) -> (Record<'a>, Vec<Record<'a>>) {
        let mut lines = self.dialect.lines(record.raw);
        (lines.next().expect("a record has a line"), lines.collect())
    }
}
