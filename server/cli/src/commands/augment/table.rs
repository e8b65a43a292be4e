//! Rows of CSV or TSV. The output keeps the input's separator, line ends and title.

use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use csv::{ByteRecord, Reader, ReaderBuilder, Terminator, WriterBuilder};
use lexent_grpc::proto::{ParaphraseRequest, Variant};
use lexent_sdk::source;

use super::{ADDED, Rows};

const BOM: &[u8] = "\u{feff}".as_bytes();

/// A title and empty rows may stand above the header.
const MAX_PREAMBLE_LINES: usize = 20;

pub(super) struct Table {
    path: PathBuf,
    reader: Reader<Box<dyn BufRead + Send>>,
    writer: WriterBuilder,
    preamble: Vec<u8>,
    column: usize,
    width: usize,
    row: ByteRecord,
}

impl Table {
    /// The header is the first line with the column's name, and its separator is the table's.
    pub fn open(path: &Path, column: &str) -> Result<Self> {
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
            let line = read_line(&mut input).with_context(|| format!("cannot read {}", path.display()))?;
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
            let reader = reader(separator).from_reader(input);
            return Ok(Self {
                path: path.to_owned(),
                reader,
                writer,
                preamble,
                column,
                width: header.len(),
                row: ByteRecord::new(),
            });
        }
        bail!("{} has no column `{column}`; give `--column` a name from its header", path.display())
    }
}

/// Reads through the next LF, CRLF or CR, as the CSV reader does.
fn read_line(input: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    while let Some(&byte) = input.fill_buf()?.first() {
        if line.ends_with(b"\n") || line.ends_with(b"\r") && byte != b'\n' {
            break;
        }
        line.push(byte);
        input.consume(1);
    }
    Ok(line)
}

fn reader(separator: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator);
    builder
}

impl Rows for Table {
    fn preamble(&self) -> Vec<u8> {
        self.preamble.clone()
    }

    fn advance(&mut self) -> Result<Option<Result<ParaphraseRequest, String>>> {
        while self
            .reader
            .read_byte_record(&mut self.row)
            .with_context(|| format!("cannot read {}", self.path.display()))?
        {
            let Some(filled) = self.row.iter().rposition(|cell| !cell.trim_ascii().is_empty()) else { continue };
            return Ok(Some(match str::from_utf8(self.row.get(self.column).unwrap_or_default()) {
                _ if filled >= self.width => {
                    Err(format!("the row has more than the header's {} cells; check its quotes", self.width))
                }
                Ok(text) => Ok(ParaphraseRequest { text: text.to_owned(), ..Default::default() }),
                Err(_) => Err("the cell is not UTF-8; save the file as UTF-8".into()),
            }));
        }
        Ok(None)
    }

    fn write(&self, variant: Option<(usize, &Variant)>, error: &str, output: &mut Vec<u8>) -> Result<()> {
        let mut cells: Vec<_> = self.row.iter().collect();
        // Cells past the header's go after ours, so that none is lost and ours stay in their columns.
        let surplus = cells.split_off(self.width.min(cells.len()));
        cells.resize(self.width, b"");
        if let Some((_, variant)) = variant {
            cells[self.column] = variant.text.as_bytes();
        }
        let number = variant.map_or(0, |(number, _)| number).to_string();
        Ok(self
            .writer
            .from_writer(output)
            .write_record(cells.into_iter().chain([number.as_bytes(), error.as_bytes()]).chain(surplus))?)
    }
}
