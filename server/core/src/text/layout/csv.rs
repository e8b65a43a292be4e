//! Reads a table whose cells are separated by commas, semicolons or tabs, and whose first row is its header.

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::{BlockKind, Builder};
use crate::ByteSpan;

/// How many rows must have the header's number of cells for a text to count as a table.
const ROWS_COMPARED: usize = 20;

/// A longer first line, or one with a longer cell, is prose.
const LONGEST_HEADER: usize = 4_096;
const LONGEST_COLUMN_NAME: usize = 60;

/// The delimiter of a text's cells, if the text is such a table.
pub(super) fn delimiter(text: &str) -> Option<u8> {
    let text = text.trim_start();
    let header = text[..text.floor_char_boundary(LONGEST_HEADER)].split_once('\n')?.0.trim_end();
    if header.ends_with(['.', '!', '?', ':']) {
        return None;
    }
    [b'\t', b';', b','].into_iter().find(|&delimiter| {
        // In prose, a space follows a comma or a semicolon.
        let is_name = |cell: &str| cell.len() <= LONGEST_COLUMN_NAME && !cell.starts_with(' ');
        if !header.contains(char::from(delimiter)) || !header.split(char::from(delimiter)).all(is_name) {
            return false;
        }
        let widths: Vec<_> = rows(text, delimiter).take(1 + ROWS_COMPARED).map(|row| row.len()).collect();
        let is_named = header.contains(char::is_alphabetic) && !header.starts_with(|c: char| c.is_ascii_digit());
        is_named && widths.len() > 1 && widths.iter().all(|&width| width > 1 && width == widths[0])
    })
}

pub(super) fn read(builder: &mut Builder, content: ByteSpan, delimiter: u8) {
    let source = builder.source;
    for (index, row) in rows(content.of(source), delimiter).enumerate() {
        builder.begin(if index == 0 { BlockKind::Header } else { BlockKind::Row });
        for cell in row {
            builder.begin_cell();
            copy_cell(builder, cell.shifted(content.start).trimmed(source));
        }
    }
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
