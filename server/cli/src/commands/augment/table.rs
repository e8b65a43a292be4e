//! Rows of CSV or TSV. The output keeps the input's separator, line ends and title.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use csv::{ByteRecord, ReaderBuilder, Terminator, WriterBuilder};
use lexent_grpc::proto::{ParaphraseRequest, Variant};
use lexent_sdk::source;

use super::{ADDED, Row, Rows};

const BOM: &[u8] = "\u{feff}".as_bytes();

/// A title and empty rows may stand above the header.
const MAX_PREAMBLE_LINES: usize = 20;

/// How the rows are laid out.
struct Table {
    writer: WriterBuilder,
    column: usize,
    width: usize,
}

struct Record {
    table: Arc<Table>,
    cells: ByteRecord,
}

/// The header is the first line with the column's name, and its separator is the table's.
pub(super) fn open<'a>(path: &'a Path, column: &str) -> Result<Rows<'a>> {
    let mut input = source::open(path)?;
    // Excel reads UTF-8 as such only after a byte order mark.
    let mut start = Vec::new();
    File::open(path)?.take(3).read_to_end(&mut start)?;
    let mut preamble = if [BOM, b"\xff\xfe", b"\xfe\xff"].iter().any(|mark| start.starts_with(mark)) {
        BOM.to_vec()
    } else {
        Vec::new()
    };

    for _ in 0..MAX_PREAMBLE_LINES {
        let mut line = Vec::new();
        source::read_line(&mut input, &mut line).with_context(|| format!("cannot read {}", path.display()))?;
        let default = if source::extension(path) == "tsv" { b'\t' } else { b',' };
        let headers = [b',', b';', b'\t', default].into_iter().filter_map(|separator| {
            let header = reader(separator).from_reader(&line[..]).into_byte_records().next()?.ok()?;
            let place = |exact: bool| {
                header.iter().position(|name| {
                    name == column.as_bytes() || !exact && name.trim_ascii().eq_ignore_ascii_case(column.as_bytes())
                })
            };
            Some((place(true).or(place(false))?, separator, header))
        });
        let Some((column, separator, header)) = headers.max_by_key(|(.., header)| header.len()) else {
            preamble.extend(line);
            continue;
        };
        if header.iter().any(|name| name == ADDED[0].as_bytes()) {
            bail!("{} was already augmented; remove its column `{}` first", path.display(), ADDED[0]);
        }
        let mut writer = WriterBuilder::new();
        writer.delimiter(separator).terminator(if line.ends_with(b"\r\n") {
            Terminator::CRLF
        } else {
            Terminator::Any(if line.ends_with(b"\r") { b'\r' } else { b'\n' })
        });
        writer.from_writer(&mut preamble).write_record(header.iter().chain(ADDED.map(str::as_bytes)))?;
        let table = Arc::new(Table { writer, column, width: header.len() });
        let records = reader(separator).from_reader(input).into_byte_records();
        let filled =
            records.filter(|cells| !cells.as_ref().is_ok_and(|cells| cells.as_slice().trim_ascii().is_empty()));
        let row = move |cells: csv::Result<_>| {
            let cells = cells.with_context(|| format!("cannot read {}", path.display()))?;
            Ok(Box::new(Record { table: Arc::clone(&table), cells }) as Box<dyn Row>)
        };
        return Ok((preamble, Box::new(filled.map(row))));
    }
    bail!("{} has no column `{column}`; give `--column` a name from its header", path.display())
}

fn reader(separator: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator);
    builder
}

impl Row for Record {
    fn request(&self) -> Result<ParaphraseRequest, String> {
        let Table { column, width, .. } = *self.table;
        if self.cells.iter().skip(width).any(|cell| !cell.trim_ascii().is_empty()) {
            return Err(format!("the row has more than the header's {width} cells; check its quotes"));
        }
        let text = str::from_utf8(self.cells.get(column).unwrap_or_default())
            .map_err(|_| "the cell is not UTF-8; save the file as UTF-8")?;
        Ok(ParaphraseRequest { text: text.to_owned(), ..Default::default() })
    }

    fn write(&self, variant: Option<(usize, &Variant)>, error: &str, output: &mut Vec<u8>) -> Result<()> {
        let (Table { writer, column, width }, mut cells) = (&*self.table, Vec::from_iter(&self.cells));
        // Cells past the header's go after ours, so that none is lost and ours stay in their columns.
        let surplus = cells.split_off(cells.len().min(*width));
        cells.resize(*width, b"");
        if let Some((_, variant)) = variant {
            cells[*column] = variant.text.as_bytes();
        }
        let number = variant.map_or(0, |(number, _)| number).to_string();
        Ok(writer
            .from_writer(output)
            .write_record(cells.into_iter().chain([number.as_bytes(), error.as_bytes()]).chain(surplus))?)
    }
}
