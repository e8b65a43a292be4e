//! Reads a text's format, and gives its plain text divided into blocks.
//!
//! No caller has to name the format. A text is JSON if it parses as JSON, HTML if it starts with a tag that it also
//! closes, and CSV if its lines form a table. Anything else is read as Markdown, which includes plain text and text
//! that was extracted from a PDF. Each reader only reports what it finds to the [`Builder`].

mod builder;
mod csv;
mod delimited;
mod grid;
mod html;
mod json;
mod lines;
mod markdown;

use self::builder::Builder;
use super::mapped::MappedText;
use crate::{ByteSpan, Resources, Result, Work};

/// A stretch of a document that stands by itself. No sentence crosses the end of a block.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Block {
    /// What it is.
    pub kind: BlockKind,
    /// Where it stands in the document's plain text.
    pub span: ByteSpan,
    /// The index of the earlier block that it is read with: an item's lead-in or outer item, a row's header, the
    /// record that holds a nested record's key, and otherwise the heading above it. The fields that follow a nested
    /// record form a new block, whose parent is the first block of their own record.
    pub parent: Option<usize>,
    /// The cells of a row or header, or the fields of a record, in order. An empty cell has an empty span.
    pub cells: Vec<ByteSpan>,
}

/// The kinds of [`Block`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BlockKind {
    /// A heading, or a line in bold that serves as one.
    Heading,
    /// Running text.
    Paragraph,
    /// An item of a list, without its bullet or number.
    Item,
    /// The row of a table that names its columns.
    Header,
    /// Any other row of a table.
    Row,
    /// Fields of a JSON object, each written as `key: value`.
    Record,
    /// A block of code.
    Code,
}

/// A text without its markup.
#[derive(Debug, Default)]
pub(super) struct Layout {
    /// The blocks with blank lines between them. Inside a block, white space is a single space.
    pub text: MappedText,
    pub blocks: Vec<Block>,
    /// The spans of `text` that the markup shows to be code, in order.
    pub code: Vec<ByteSpan>,
    /// The spans of `text` that something else refers to by their spelling, such as the names of columns, in order.
    pub labels: Vec<ByteSpan>,
}

impl Layout {
    /// Reads the structure of `source` as far as the end of `wanted`, and keeps the text that lies in `wanted`.
    pub fn read(resources: &Resources, source: &str, wanted: ByteSpan) -> Result<Self> {
        resources.budget.charge(Work::Bytes(source.len()))?;
        let mut builder = Builder::new(resources, source, wanted);
        let content = ByteSpan::from(source.len() - source.trim_start_matches('\u{feff}').len()..source.len());
        if json::is_json(content.of(source)) {
            json::read(&mut builder, content);
        } else if html::is_html(content.of(source)) {
            html::Reader::for_page().read(&mut builder, content);
        } else if let Some(table) = csv::Table::find(source, content) {
            table.read(&mut builder);
        } else {
            let mut start = content.start;
            for table in csv::Table::find_among_text(source, content) {
                markdown::read(&mut builder, (start..table.span().start).into());
                table.read(&mut builder);
                builder.has_wrapped_lines = true;
                builder.begin(BlockKind::Paragraph);
                start = table.span().end;
            }
            markdown::read(&mut builder, (start..content.end).into());
        }
        let mut layout = builder.finish()?;
        layout.add_code(delimited::find(source));
        Ok(layout)
    }

    /// Takes the part of `source` that is `wanted` as one block, with any markup left in.
    pub fn verbatim(resources: &Resources, source: &str, wanted: ByteSpan, kind: BlockKind) -> Result<Self> {
        let mut builder = Builder::new(resources, source, wanted);
        builder.begin(kind);
        builder.copy(wanted);
        builder.finish()
    }

    /// Marks spans of the source as code.
    fn add_code(&mut self, spans: Vec<ByteSpan>) {
        self.code.extend(spans.into_iter().map(|span| self.text.to_text(span)).filter(|span| !span.is_empty()));
        self.code.sort_unstable();
        self.code.dedup_by(|next, kept| {
            let overlaps = kept.overlaps(*next);
            if overlaps {
                *kept = kept.joined(*next);
            }
            overlaps
        });
    }
}
