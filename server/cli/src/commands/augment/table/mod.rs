//! The rows of a CSV or TSV file. Each is written back byte for byte, with the added cells.

mod quoting;
mod record;

use std::borrow::Cow;

use anyhow::{Context, Result, anyhow, bail};
use lexent_grpc::proto::{ParaphraseRequest, Variant};

use self::quoting::Ambiguous;
pub(super) use self::record::Quotes;
use self::record::{Cell, Dialect, Record};
use super::input::{Input, UTF8_BOM};
use super::row::{ERROR_COLUMN, Row, VARIANT_COLUMN};

/// How many lines are searched for the header, since a title and empty rows may stand above it.
const MAX_HEADER_LINE: usize = 20;

pub(super) struct Table<'a> {
    input: &'a Input,
    dialect: Dialect,
    /// Where the header starts in the input.
    header_offset: usize,
    header: Record<'a>,
    /// The position of the column to vary.
    column: usize,
}

impl<'a> Table<'a> {
    /// Finds the table's header and dialect. `quotes` is the user's choice, if there is one.
    pub fn open(input: &'a Input, column: &str, quotes: Option<Quotes>) -> Result<Self> {
        let find = |quotes| {
            Self::find_header(input, column, quotes).with_context(|| {
                format!("{} has no column `{column}`; give `--column` a name from its header", input.name)
            })
        };
        let table = match quotes {
            Some(quotes) => find(quotes)?,
            None => find(find(Quotes::Spreadsheet)?.detect_quotes()?)?,
        };
        if find_column(&table.header, VARIANT_COLUMN).is_some() {
            bail!("{} was already augmented; remove its column `{VARIANT_COLUMN}` first", input.name);
        }
        Ok(table)
    }

    /// The header is the first line with the column's name. Its separator is the one that gives it the most cells.
    fn find_header(input: &'a Input, name: &str, quotes: Quotes) -> Option<Self> {
        // `max_by_key` takes the last of equals, so a table of one column gets the last separator.
        let separators = if input.extension == "tsv" { [b',', b';', b'\t'] } else { [b';', b'\t', b','] };
        let dialects = separators.map(|separator| Dialect { separator, quotes });
        let mut header_offset = 0;
        for line in dialects[0].lines(&input.text).take(MAX_HEADER_LINE) {
            let candidates = dialects.into_iter().filter_map(|dialect| {
                let header = dialect.first_record(&input.text[header_offset..]);
                let column = find_column(&header, name)?;
                Some(Self { input, dialect, header_offset, header, column })
            });
            if let Some(table) = candidates.max_by_key(Self::width) {
                return Some(table);
            }
            header_offset += line.raw.len();
        }
        None
    }

    fn detect_quotes(&self) -> Result<Quotes> {
        let text = &self.input.text;
        quoting::detect(&text[self.header_offset..], self.dialect.separator).map_err(|Ambiguous { offset }| {
            let line = 1 + self.dialect.lines(&text[..self.header_offset + offset]).count();
            anyhow!(
                "{}, line {line}: a quote here may enclose one cell, or be part of the text, and the rows differ; \
                 give `--quotes spreadsheet` for the first, or `--quotes text` for the second",
                self.input.name
            )
        })
    }

    fn width(&self) -> usize {
        self.header.cells.len()
    }

    /// The start of the output: any byte order mark and title, and the header with the added columns.
    pub fn preamble(&self) -> Vec<u8> {
        // Excel reads a file as UTF-8 only if it starts with the mark.
        let bom = if self.input.has_bom { UTF8_BOM } else { b"" };
        let mut output = [bom, &self.input.text[..self.header_offset]].concat();
        self.write(&self.header, None, [VARIANT_COLUMN, ERROR_COLUMN], &mut output);
        output
    }

    pub fn rows(&self) -> impl Iterator<Item = impl Row> + Send {
        let body = &self.input.text[self.header_offset + self.header.raw.len()..];
        self.dialect.records(body).map(|record| TableRow { table: self, record })
    }

    /// Appends a record with two added cells, and with `text`, if given, in the column to vary.
    ///
    /// The added cells must stay under their headings. So a short record is filled with empty cells, and the surplus
    /// cells of a long one come after the added ones.
    fn write(&self, record: &Record, text: Option<&str>, added: [&str; 2], output: &mut Vec<u8>) {
        let mut cells = Vec::from_iter(record.cells.iter().map(|cell| Cow::from(cell.raw)));
        cells.resize(cells.len().max(self.width()), Cow::default());
        if let Some(text) = text {
            cells[self.column] = self.dialect.encode(text, record.cell(self.column));
        }
        cells.splice(self.width()..self.width(), added.map(|value| self.dialect.encode(value, Cell::default())));
        output.extend(cells.join(&self.dialect.separator));

        let line_ends = [record.line_end, self.header.line_end];
        output.extend(line_ends.into_iter().find(|end| !end.is_empty()).unwrap_or(b"\n"));
    }
}

/// The position of a name in a header. An exact match comes first, and then one that ignores case and spaces.
fn find_column(header: &Record, name: &str) -> Option<usize> {
    let is_exact = |cell: &Cell| cell.value().is_some_and(|value| value == name);
    let is_close = |cell: &Cell| cell.value().is_some_and(|value| value.trim().to_lowercase() == name.to_lowercase());
    header.cells.iter().position(is_exact).or_else(|| header.cells.iter().position(is_close))
}

struct TableRow<'a> {
    table: &'a Table<'a>,
    record: Record<'a>,
}

impl Row for TableRow<'_> {
    fn request(&self) -> Result<Option<ParaphraseRequest>, String> {
        let (cells, width) = (&self.record.cells, self.table.width());
        if cells.iter().all(|cell| cell.is_blank()) {
            return Ok(None);
        }
        if cells.iter().skip(width).any(|cell| !cell.is_blank()) {
            return Err(format!("the row has more than the header's {width} cells; check its quotes"));
        }
        let text =
            self.record.cell(self.table.column).value().ok_or("the cell is not UTF-8; save the file as UTF-8")?;
        Ok(Some(ParaphraseRequest { text, ..Default::default() }))
    }

    fn write_original(&self, error: &str, output: &mut Vec<u8>) {
        // Readers of CSV skip an empty line, and added cells would turn it into a row.
        if self.record.raw == self.record.line_end {
            output.extend(self.record.raw);
        } else {
            self.table.write(&self.record, None, ["0", error], output);
        }
    }

    fn write_variant(&self, number: usize, variant: &Variant, output: &mut Vec<u8>) {
        self.table.write(&self.record, Some(&variant.text), [&number.to_string(), ""], output);
    }
}
