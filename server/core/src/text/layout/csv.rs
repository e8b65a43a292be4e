//! Reads a table whose cells are separated by commas, semicolons or tabs, and whose first row is its header.

use csv_core::{ReadFieldResult, ReaderBuilder};
use itertools::Itertools;

use super::{BlockKind, Builder};
use crate::ByteSpan;

/// How many rows must have the header's number of cells for a text to count as a table.
const ROWS_COMPARED: usize = 20;

/// A longer first line, or one with a longer cell, is prose.
const LONGEST_HEADER: usize = 4_096;
const LONGEST_COLUMN_NAME: usize = 60;

/// A table in a text, with the title line above it if it has one.
pub(super) struct Table {
    title: ByteSpan,
    rows: ByteSpan,
    delimiter: u8,
}

impl Table {
    /// Finds the table that `content`, a span of `source`, is.
    pub fn find(source: &str, content: ByteSpan) -> Option<Self> {
        let start = content.trimmed(source).start;
        let line = first_line(&source[start..content.end])?;
        [b'\t', b';', b','].into_iter().find_map(|delimiter| {
            // A spreadsheet pads a title with empty cells.
            let title = line.trim_end().trim_end_matches(char::from(delimiter));
            let has_title = !title.contains(char::from(delimiter));
            let rows = ByteSpan::from(if has_title { start + line.len() } else { start }..content.end);
            let title = ByteSpan::from(start..if has_title { start + title.len() } else { start });
            // Under a title, two lines with a comma are too little evidence.
            let min_rows = if has_title { 3 } else { 2 };
            is_table(rows.of(source).trim_start(), delimiter, min_rows).then_some(Self { title, rows, delimiter })
        })
    }

    /// Finds the tables that stand between other text, in order. Each is a run of lines with the same number of cells.
    pub fn find_among_text(source: &str, content: ByteSpan) -> Vec<Self> {
        let text = content.of(source);
        // A table in a block of code is code.
        if text.contains("```") {
            return Vec::new();
        }
        // Prose has a space after its commas and semicolons.
        let shape = |line: &str| {
            let separates = |delimiter: char| line.split(delimiter).all(|cell| !cell.starts_with(' '));
            let delimiter = ['\t', ';', ',']
                .into_iter()
                .find(|&own| line.trim().trim_matches(own).contains(own) && separates(own))?;
            Some((delimiter as u8, line.matches(delimiter).count()))
        };
        let (mut tables, mut start) = (Vec::new(), content.start);
        for (shape, lines) in &text.split_inclusive('\n').chunk_by(|line| shape(line)) {
            let rows = ByteSpan::from(start..start + lines.map(str::len).sum::<usize>());
            if let Some((delimiter, _)) = shape.filter(|&(delimiter, _)| is_table(rows.of(source), delimiter, 3)) {
                tables.push(Self { title: (start..start).into(), rows, delimiter });
            }
            start = rows.end;
        }
        tables
    }

    /// Where its rows stand in the source.
    pub fn span(&self) -> ByteSpan {
        self.rows
    }

    pub fn read(&self, builder: &mut Builder) {
        let source = builder.source;
        builder.has_wrapped_lines = false;
        builder.copy(self.title);
        for (index, row) in rows(self.rows.of(source), self.delimiter).enumerate() {
            builder.begin(if index == 0 { BlockKind::Header } else { BlockKind::Row });
            for cell in row {
                let cell = cell.shifted(self.rows.start).trimmed(source);
                if builder.is_done(cell.start) {
                    return;
                }
                builder.begin_cell();
                if index == 0 { builder.as_label(|builder| copy_cell(builder, cell)) } else { copy_cell(builder, cell) }
            }
        }
    }
}

fn first_line(text: &str) -> Option<&str> {
    Some(text[..text.floor_char_boundary(LONGEST_HEADER)].split_once('\n')?.0)
}

/// Whether the first line names columns, and most rows have a cell for each. The others may leave out the last cells.
fn is_table(text: &str, delimiter: u8, min_rows: usize) -> bool {
    let header = first_line(text).unwrap_or_default().trim_end();
    let names = header.split(char::from(delimiter));
    let is_header = header.contains(char::from(delimiter))
        && names.clone().all(|name| name.len() <= LONGEST_COLUMN_NAME)
        && header.contains(char::is_alphabetic)
        && !header.starts_with(|c: char| c.is_ascii_digit())
        && !header.ends_with(['.', '!', '?', ':']);
    if !is_header {
        return false;
    }
    let rows = Vec::from_iter(rows(text, delimiter).take(1 + ROWS_COMPARED));
    // A space follows a comma in prose too, so such lines are a table only if they have a column of numbers.
    if names.clone().any(|name| name.starts_with(' ')) && !has_numeric_column(text, &rows) {
        return false;
    }
    let widths = Vec::from_iter(rows.iter().map(Vec::len));
    let full_rows = widths.iter().filter(|&&width| width == widths[0]).count();
    full_rows >= min_rows
        && 3 * full_rows > 2 * widths.len()
        && widths.iter().all(|width| (2..=widths[0]).contains(width))
}

/// Whether some column has a name and, in each of at least two rows under it, a number.
fn has_numeric_column(text: &str, rows: &[Vec<ByteSpan>]) -> bool {
    let [header, body @ ..] = rows else { return false };
    let is_number = |row: &Vec<ByteSpan>, column: usize| {
        let cell = row.get(column).map_or("", |cell| cell.of(text).trim());
        cell.ends_with(|c: char| c.is_ascii_digit()) && cell.parse::<f64>().is_ok()
    };
    let is_numeric = |column| !is_number(header, column) && body.iter().all(|row| is_number(row, column));
    body.len() >= 2 && (0..header.len()).any(is_numeric)
}

/// Adds a cell without its quotes. Inside them, two quotes stand for one.
fn copy_cell(builder: &mut Builder, cell: ByteSpan) {
    let Some(inner) = cell.of(builder.source).strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return builder.copy(cell);
    };
    let (origin, mut position) = (cell.start + 1, cell.start + 1);
    for (offset, pair) in inner.match_indices("\"\"") {
        builder.copy((position..origin + offset).into());
        position = origin + offset + pair.len();
        builder.rewrite((origin + offset..position).into(), "\"");
    }
    builder.copy((position..cell.end - 1).into());
}

/// The spans of each row's cells, with their quotes.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Vec<ByteSpan>> {
    let mut reader = ReaderBuilder::new().delimiter(delimiter).build();
    // The reader must be given room for a cell's content, though only the cell's place is used.
    let mut content = [0; 256];
    let mut position = 0;
    std::iter::from_fn(move || {
        let (mut row, mut start) = (Vec::new(), position);
        loop {
            let (result, consumed, _) = reader.read_field(&text.as_bytes()[position..], &mut content);
            position += consumed;
            match result {
                ReadFieldResult::End => return None,
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
                ReadFieldResult::Field { record_end: true } => {
                    row.push((start..position).into());
                    return Some(row);
                }
                ReadFieldResult::Field { record_end: false } => {
                    row.push((start..position - 1).into());
                    start = position;
                }
            }
        }
    })
}
