//! A text with its blocks, sentences and words.

use std::ops::Range;

use super::layout::Layout;
use super::mapped::MappedText;
use super::segment::segment;
use super::{Block, BlockKind};
use crate::capability::{Classes, Reversal};
use crate::{ByteSpan, Edit, Resources, Result};

/// How much plain text on each side of a target is divided into words: enough for the sentences that a method reads.
const CONTEXT_BYTES: usize = 600;

/// How much of the source on each side of a target is turned into plain text. Markup can take most of it.
const SOURCE_CONTEXT_BYTES: usize = 8 * CONTEXT_BYTES;

/// A title has at least this many content words. Fewer words that all have capitals are more likely a name.
const MIN_TITLE_WORDS: usize = 3;

/// A caller's text, as every task reads it.
///
/// It holds the text's *plain text*: the words without their markup, and with wrapped lines joined. All of its spans
/// count bytes of that plain text. [`to_source`](Self::to_source) converts one to the caller's own text.
#[derive(Debug, Clone, Default)]
pub struct Document {
    pub(super) text: MappedText,
    pub(super) blocks: Vec<Block>,
    pub(super) sentences: Vec<Sentence>,
    pub(super) words: Vec<Word>,
    pub(super) reversals: Vec<Reversal>,
}

/// A sentence of a [`Document`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sentence {
    /// Where it stands, with its punctuation.
    pub span: ByteSpan,
    /// The index of its block.
    pub block: usize,
    /// The indices of its words.
    pub words: Range<usize>,
}

/// A word or number of a [`Document`].
#[derive(Debug, Clone, Default)]
pub struct Word {
    /// Where it stands.
    pub span: ByteSpan,
    /// What it is.
    pub kind: WordKind,
    /// Whether it is a stop word: too common to tell what a text is about.
    pub stop: bool,
    /// Whether a paraphrase has to keep it, as it does a negation or a numeral.
    pub fixed: bool,
    /// Whether a program may look for it by its spelling, as it does for the name of a column or the label of a link.
    pub is_label: bool,
    /// If its form depends on the next word, as with "an": what a model should read while that word is hidden.
    pub stand_in: Option<Box<str>>,
    /// The classes that the next word most likely has.
    pub expects: Classes,
}

/// The kinds of [`Word`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum WordKind {
    /// An ordinary word. A verb with a pronoun written on, such as "mangiarlo", is one; its reading names the pronoun.
    #[default]
    Plain,
    /// The shortened word at the end of a contraction: the "n't" of "isn't".
    Contraction,
    /// The ending of a possessive: the "'s" of "Ann's".
    Possessive,
    /// A word that has lost its end before the next one: the "l'" of "l'acqua".
    Elision,
    /// A number, or a word with a digit.
    Number,
    /// A web or e-mail address, a handle or a hashtag.
    Address,
    /// Code, a file name, or the key of a record's field.
    Code,
    /// A LaTeX command or formula.
    Command,
}

impl WordKind {
    /// Whether it is a word of the language, and not a number or a string that must stay exactly as it is.
    pub fn is_prose(self) -> bool {
        !matches!(self, Self::Number | Self::Address | Self::Code | Self::Command)
    }
}

impl Document {
    /// Reads a text in any of the formats that `layout` knows. It takes time and memory in proportion to the text.
    pub fn parse(resources: &Resources, source: &str) -> Result<Self> {
        let all = ByteSpan::from(0..source.len());
        let mut layout = Layout::read(resources, source, all)?;
        if layout.text.as_str().trim().is_empty() {
            // A text such as "---" is nothing but markup, and a task must still have something to read.
            layout = Layout::verbatim(resources, source, all, BlockKind::Paragraph)?;
        }
        let within = (0..layout.text.as_str().len()).into();
        segment(resources, layout, within)
    }

    /// Takes a text that has no markup, such as another document's plain text, as one paragraph.
    pub fn plain(resources: &Resources, source: &str) -> Result<Self> {
        let layout = Layout::verbatim(resources, source, (0..source.len()).into(), BlockKind::Paragraph)?;
        let within = (0..layout.text.as_str().len()).into();
        segment(resources, layout, within)
    }

    /// Reads a text, but analyses only what is near a span of it. So a target in a long text costs little more than
    /// one in a paragraph.
    pub fn around(resources: &Resources, source: &str, span: ByteSpan) -> Result<Self> {
        let wanted = span.widened(source, SOURCE_CONTEXT_BYTES);
        let mut layout = Layout::read(resources, source, wanted)?;
        let mut target = layout.text.to_text(span);
        if !span.is_empty() && !target.of(layout.text.as_str()).contains(char::is_alphanumeric) {
            // The span lies inside markup, such as the address of a link.
            layout = Layout::verbatim(resources, source, wanted, BlockKind::Code)?;
            layout.code.push((0..layout.text.as_str().len()).into());
            target = layout.text.to_text(span);
        }
        let within = target.widened(layout.text.as_str(), CONTEXT_BYTES);
        segment(resources, layout, within)
    }

    /// The plain text.
    pub fn text(&self) -> &str {
        self.text.as_str()
    }

    /// The blocks, in order.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// The sentences, in order.
    pub fn sentences(&self) -> &[Sentence] {
        &self.sentences
    }

    /// The words, in order. Each belongs to one sentence.
    pub fn words(&self) -> &[Word] {
        &self.words
    }

    /// The scopes of negations and their like, in order.
    pub fn reversals(&self) -> &[Reversal] {
        &self.reversals
    }

    /// A word as the plain text spells it.
    pub fn spelling(&self, word: &Word) -> &str {
        word.span.of(self.text())
    }

    /// The words that start within a span.
    pub fn words_in(&self, span: ByteSpan) -> &[Word] {
        &self.words[self.word_indices(span)]
    }

    /// The indices of the words that start within a span.
    pub fn word_indices(&self, span: ByteSpan) -> Range<usize> {
        let first_from = |offset| self.words.partition_point(|word| word.span.start < offset);
        first_from(span.start)..first_from(span.end.max(span.start))
    }

    /// The indices of the sentences that overlap a span.
    pub fn sentence_indices(&self, span: ByteSpan) -> Range<usize> {
        let first = self.sentences.partition_point(|sentence| sentence.span.end <= span.start);
        first..self.sentences.partition_point(|sentence| sentence.span.start < span.end).max(first)
    }

    /// A span, widened to whole sentences.
    pub fn sentences_around(&self, span: ByteSpan) -> ByteSpan {
        self.sentences[self.sentence_indices(span)].iter().map(|sentence| sentence.span).fold(span, ByteSpan::joined)
    }

    /// The word before a span in the same sentence.
    pub fn word_before(&self, span: ByteSpan) -> Option<&Word> {
        self.words_in((self.sentences_around(span).start..span.start).into()).last()
    }

    /// The reversal whose scope holds a span.
    pub fn reversal_at(&self, span: ByteSpan) -> Option<&Reversal> {
        let index = self.reversals.partition_point(|reversal| reversal.scope.end < span.end);
        self.reversals.get(index).filter(|reversal| reversal.scope.covers(span))
    }

    /// Whether a sentence is in capitals or in title case, so that a capital there says nothing about its word.
    pub fn is_headline(&self, sentence: ByteSpan) -> bool {
        let text = sentence.of(self.text());
        let mut content = self.words_in(sentence).iter().filter(|word| !word.stop);
        let is_title = !text.ends_with('.')
            && content.clone().nth(MIN_TITLE_WORDS - 1).is_some()
            && content.all(|word| !self.spelling(word).starts_with(char::is_lowercase));
        is_title || !text.contains(char::is_lowercase)
    }

    /// Whether the word at an index is an ordinary word that stands by itself, and no part of a compound, a
    /// contraction, a formula or a label. Only such a word is changed without the caller's pointing at it.
    pub fn stands_alone(&self, index: usize) -> bool {
        const JOINERS: &str = "-‑/\\@#$=<>{}`&";
        let Word { span, kind, is_label, .. } = self.words[index];
        let (before, after) = (&self.text()[..span.start], &self.text()[span.end..]);
        let is_joined = before.ends_with(|c| JOINERS.contains(c) || ".:".contains(c))
            || after.starts_with(|c: char| JOINERS.contains(c) || "'’(".contains(c) || c.is_alphanumeric());
        let is_whole = self.to_source(span).len() == span.len();
        kind == WordKind::Plain && !is_label && !is_joined && is_whole && !span.of(self.text()).contains(['.', '_'])
    }

    /// Converts a span of the plain text to the caller's text.
    pub fn to_source(&self, span: ByteSpan) -> ByteSpan {
        self.text.to_source(span)
    }

    /// Converts a span of whole sentences to the caller's text, with the markup that opens and closes at its ends.
    pub fn sentences_to_source(&self, span: ByteSpan) -> ByteSpan {
        self.text.to_source_with_markup(span)
    }

    /// Converts a span of the caller's text to the plain text. The result is empty if the span is only markup.
    pub fn to_plain(&self, span: ByteSpan) -> ByteSpan {
        self.text.to_text(span).trimmed(self.text())
    }

    /// Joins changes to the plain text into one edit of `source`, the caller's text. Markup and line ends between the
    /// changes stay where they are.
    pub fn changes_to_source(&self, source: &str, changes: &[Edit]) -> Edit {
        let mut end = 0;
        let changes = Vec::from_iter(changes.iter().map(|change| {
            // Two changes may lie in one character reference, or in one run of white space.
            let span = self.to_source(change.span);
            let start = span.start.max(end);
            end = span.end.max(start);
            Edit { span: (start..end).into(), replacement: change.replacement.clone() }
        }));
        let span = changes.iter().map(|change| change.span).reduce(ByteSpan::joined).unwrap_or_default();
        Edit { span, replacement: Edit::apply(&changes, source, span) }
    }

    /// The bytes that it holds on the heap, roughly.
    pub(crate) fn heap_bytes(&self) -> usize {
        self.text.heap_bytes()
            + self.blocks.iter().map(|block| size_of::<Block>() + size_of_val(&block.cells[..])).sum::<usize>()
            + self.sentences.capacity() * size_of::<Sentence>()
            + self.words.capacity() * size_of::<Word>()
            + self.reversals.capacity() * 2 * size_of::<Reversal>()
    }
}
