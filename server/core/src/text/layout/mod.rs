//! Reads a text's format, and gives its plain text divided into blocks.
//!
//! No caller has to name the format. A text is JSON if it parses as JSON, HTML if it starts with a tag that it also
//! closes, and CSV if its lines form a table. Anything else is read as Markdown, which includes plain text and text
//! that was extracted from a PDF. Each reader only reports what it finds to the [`Builder`].

mod builder;
mod csv;
mod html;
mod json;
mod lines;
mod markdown;

use self::builder::Builder;
use super::mapped::MappedText;
use crate::ByteSpan;

/// A stretch of a document that stands by itself. No sentence crosses the end of a block.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Block {
    /// What it is.
    pub kind: BlockKind,
    /// Where it stands in the document's plain text.
    pub span: ByteSpan,
    /// The index of the earlier block that it is read with: an item's lead-in or outer item, a row's header, a
    /// record's key, and otherwise the heading above it.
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
}

/// Tells whether the language has a word. It decides whether a hyphen at the end of a line belongs to its word.
pub(super) type IsWord<'a> = &'a mut dyn FnMut(&str) -> bool;

impl Layout {
    /// Reads the structure of all of `source`, and keeps the text that lies in `wanted`.
    pub fn read(source: &str, wanted: ByteSpan, is_word: IsWord) -> Self {
        let mut builder = Builder::new(source, wanted, is_word);
        let content = ByteSpan::from(source.len() - source.trim_start_matches('\u{feff}').len()..source.len());
        if json::is_json(content.of(source)) {
            json::read(&mut builder, content);
        } else if html::is_html(content.of(source)) {
            html::Reader::for_page().read(&mut builder, content);
        } else if let Some(delimiter) = csv::delimiter(content.of(source)) {
            csv::read(&mut builder, content, delimiter);
        } else {
            markdown::read(&mut builder, content);
        }
        builder.finish()
    }

    /// Takes the part of `source` that is `wanted` as one block, with any markup left in.
    pub fn verbatim(source: &str, wanted: ByteSpan, kind: BlockKind) -> Self {
        let mut is_word = |_: &str| false;
        let mut builder = Builder::new(source, wanted, &mut is_word);
        builder.begin(kind);
        builder.copy(wanted);
        builder.finish()
    }
}
