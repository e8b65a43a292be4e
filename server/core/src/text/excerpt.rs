//! A document that is put together from spans of others, with no second analysis.

use super::mapped::Origin;
use super::{Block, BlockKind, Document, Sentence, Word};
use crate::ByteSpan;
use crate::capability::Reversal;

/// A longer header cell is a description, and is not repeated before each cell of its column.
const LONGEST_LABEL_BYTES: usize = 80;

/// Builds a document of one paragraph that a model can read. Its offsets convert to the sources of the spans.
///
/// A table's cell gets the name of its column, as in "Weight: 340 g". A block that ends without punctuation, such as
/// a heading, gets a full stop before the next, so that the two do not read as one sentence.
#[derive(Default)]
pub(crate) struct Excerpt {
    document: Document,
    /// Whether the last span reached the end of its block.
    is_at_block_end: bool,
}

impl Excerpt {
    /// The excerpt of one span.
    pub fn of(document: &Document, span: ByteSpan) -> Document {
        let mut excerpt = Self::default();
        excerpt.push(document, span);
        excerpt.finish()
    }

    /// The excerpt of one sentence without some spans of it, which must be in order.
    pub fn without(from: &Document, sentence: ByteSpan, gaps: impl Iterator<Item = ByteSpan>) -> Document {
        let block = &from.blocks[from.sentences[from.sentence_indices(sentence).start].block];
        let (mut excerpt, mut position) = (Self::default(), sentence.start);
        for gap in gaps.chain([(sentence.end..sentence.end).into()]) {
            let mut kept = ByteSpan::from(position..gap.start.max(position));
            if excerpt.len() == 0 {
                kept = kept.trimmed(from.text());
            }
            excerpt.push_with_labels(from, block, kept);
            position = gap.end;
        }
        excerpt.finish_as_sentence()
    }

    /// An excerpt of one sentence, with another text in place of a span. That text converts to the span's source.
    pub fn replaced(sentence: &Document, span: ByteSpan, replacement: &Document) -> Document {
        let mut excerpt = Self::default();
        excerpt.copy(sentence, (0..span.start).into());
        excerpt.rewrite(replacement, sentence.to_source(span));
        excerpt.copy(sentence, (span.end..sentence.text().len()).into());
        excerpt.finish_as_sentence()
    }

    /// An excerpt of one sentence, after another text and a space. That text converts to an empty span.
    pub fn prefixed(prefix: &Document, sentence: &Document) -> Document {
        let mut excerpt = Self::default();
        excerpt.rewrite(prefix, ByteSpan::default());
        excerpt.document.text.insert(" ");
        excerpt.copy(sentence, (0..sentence.text().len()).into());
        excerpt.finish_as_sentence()
    }

    /// Adds the sentences of a document as far as they lie in a span.
    pub fn push(&mut self, from: &Document, span: ByteSpan) {
        let mut previous_end = None;
        for sentence in &from.sentences[from.sentence_indices(span)] {
            let Some(part) = sentence.span.intersection(span) else { continue };
            self.separate(previous_end == Some(part.start));
            let (start, first_word) = (self.len(), self.document.words.len());
            self.push_with_labels(from, &from.blocks[sentence.block], part);
            let words = first_word..self.document.words.len();
            self.document.sentences.push(Sentence { span: (start..self.len()).into(), block: 0, words });
            self.is_at_block_end = part.end == from.blocks[sentence.block].span.end;
            previous_end = Some(part.end);
        }
    }

    pub fn finish(mut self) -> Document {
        let span = (0..self.len()).into();
        self.document.blocks.push(Block { kind: BlockKind::Paragraph, span, parent: None, cells: Vec::new() });
        self.document
    }

    fn finish_as_sentence(mut self) -> Document {
        let (span, words) = ((0..self.len()).into(), 0..self.document.words.len());
        self.document.sentences.push(Sentence { span, block: 0, words });
        self.finish()
    }

    /// Adds a whole document, which stands for a span of the source.
    fn rewrite(&mut self, text: &Document, source: ByteSpan) {
        let start = self.len();
        self.document.text.push(text.text(), source, Origin::Rewritten);
        self.document
            .words
            .extend(text.words.iter().map(|word| Word { span: word.span.shifted(start), ..word.clone() }));
    }

    /// Adds what stands between two sentences. `touches` says that the source has nothing between them.
    fn separate(&mut self, touches: bool) {
        let text = self.document.text();
        // Scripts without spaces have none after their full stops either.
        if text.is_empty() || touches && !text.ends_with(|c: char| c.is_ascii()) {
            return;
        }
        let lacks_full_stop = self.is_at_block_end && text.ends_with(char::is_alphanumeric);
        self.document.text.insert(if lacks_full_stop { ". " } else { " " });
    }

    fn push_with_labels(&mut self, from: &Document, block: &Block, part: ByteSpan) {
        let header = block.parent.map(|parent| &from.blocks[parent]);
        let header = header.filter(|header| block.kind == BlockKind::Row && header.kind == BlockKind::Header);
        let labels = header.map_or(&[][..], |header| &header.cells);

        let mut position = part.start;
        let first = block.cells.partition_point(|cell| cell.start < part.start);
        for (cell, label) in block.cells.iter().zip(labels).skip(first).take_while(|(cell, _)| cell.start < part.end) {
            if !cell.is_empty() && !label.is_empty() && label.len() <= LONGEST_LABEL_BYTES {
                self.copy(from, (position..cell.start).into());
                self.copy(from, *label);
                self.document.text.insert(": ");
                position = cell.start;
            }
        }
        self.copy(from, (position..part.end).into());
    }

    /// Copies a span of a document's text, with the words and reversals that lie wholly inside it.
    fn copy(&mut self, from: &Document, span: ByteSpan) {
        let start = self.len();
        let moved = |inner: ByteSpan| inner.relative_to(span.start).shifted(start);
        self.document.text.append(&from.text, span);

        let words = from.words_in(span).iter().filter(|word| span.covers(word.span));
        self.document.words.extend(words.map(|word| Word { span: moved(word.span), ..word.clone() }));

        let first = from.reversals.partition_point(|reversal| reversal.scope.start < span.start);
        for reversal in from.reversals[first..].iter().take_while(|reversal| reversal.scope.end <= span.end) {
            if span.covers(reversal.trigger) {
                let (scope, trigger) = (moved(reversal.scope), moved(reversal.trigger));
                self.document.reversals.push(Reversal { scope, trigger, ..reversal.clone() });
            }
        }
    }

    fn len(&self) -> usize {
        self.document.text().len()
    }
}
