//! Builds a [`Layout`] from what a format's reader finds.

use unicode_normalization::UnicodeNormalization;

use super::{Block, BlockKind, Layout, lines};
use crate::text::mapped::Origin;
use crate::{ByteSpan, Error, Resources, Result};

/// What stands between two blocks. Every analyzer ends a sentence at a blank line.
const BETWEEN_BLOCKS: &str = "\n\n";

/// What stands between the cells of a row, and between the fields of a record.
const BETWEEN_CELLS: &str = "; ";

/// The soft hyphen, the zero-width space, the word joiner and the byte order mark, which a reader does not see.
const INVISIBLE: [char; 4] = ['\u{ad}', '\u{200b}', '\u{2060}', '\u{feff}'];

/// The ligatures "ff" to "st", which text from PDFs has in place of their letters.
const LIGATURES: std::ops::RangeInclusive<char> = '\u{fb00}'..='\u{fb06}';

/// Where a block belongs in the outline of the text.
#[derive(Debug, Clone, Copy)]
enum Position {
    /// Under the current heading.
    Body,
    /// It is a heading of this level, where 1 is the highest.
    Heading(usize),
    /// It is an item of a list that is inside so many others.
    Item(usize),
    /// Under a given block, if any.
    Under(Option<usize>),
}

pub(super) struct Builder<'a> {
    pub source: &'a str,
    wanted: ByteSpan,
    /// They tell whether a hyphen at the end of a line belongs to its word, and whether the request is cancelled.
    resources: &'a Resources,
    /// The first error of a resource. Reading stops there.
    failure: Option<Error>,
    /// Whether a word may go on in the next line. In a file of rows it may not.
    pub has_wrapped_lines: bool,
    layout: Layout,
    /// The block that the next text belongs to. It is added to the layout with its first text.
    current: (BlockKind, Position),
    /// Whether it has been added.
    is_open: bool,
    /// How many cells it has begun that have no text yet.
    pending_cells: usize,
    /// Whether white space is skipped until the next text, because a word goes on in the next line.
    is_joining: bool,
    /// The headings above the next block with their levels, the outermost first.
    headings: Vec<(usize, usize)>,
    /// The latest item at each depth of the current list.
    items: Vec<usize>,
    /// The block that introduces that list.
    lead_in: Option<usize>,
    /// The header of the current table.
    header: Option<usize>,
}

impl<'a> Builder<'a> {
    pub fn new(resources: &'a Resources, source: &'a str, wanted: ByteSpan) -> Self {
        Self {
            source,
            wanted,
            resources,
            failure: None,
            has_wrapped_lines: true,
            layout: Layout::default(),
            current: (BlockKind::Paragraph, Position::Body),
            is_open: false,
            pending_cells: 0,
            is_joining: false,
            headings: Vec::new(),
            items: Vec::new(),
            lead_in: None,
            header: None,
        }
    }

    pub fn finish(mut self) -> Result<Layout> {
        self.resources.budget.check()?;
        self.begin(BlockKind::Paragraph);
        self.failure.map_or(Ok(self.layout), Err)
    }

    /// Whether a reader that has come to `position` should stop, because no more is wanted or the request has failed.
    pub fn is_done(&self, position: usize) -> bool {
        position > self.wanted.end || self.failure.is_some() || self.resources.budget.check().is_err()
    }

    /// Ends the current block, and begins one of any kind but a heading or an item.
    pub fn begin(&mut self, kind: BlockKind) {
        self.begin_at(kind, Position::Body);
    }

    /// Begins a heading. Level 1 is the highest.
    pub fn begin_heading(&mut self, level: usize) {
        self.begin_at(BlockKind::Heading, Position::Heading(level));
    }

    /// Begins an item of a list that is inside `depth` others.
    pub fn begin_item(&mut self, depth: usize) {
        self.begin_at(BlockKind::Item, Position::Item(depth));
    }

    /// Begins a record under an earlier block.
    pub fn begin_record(&mut self, parent: Option<usize>) {
        self.begin_at(BlockKind::Record, Position::Under(parent));
    }

    /// Forgets the header of the previous table.
    pub fn begin_table(&mut self) {
        self.begin(BlockKind::Paragraph);
        self.header = None;
    }

    /// Begins a cell of the current row, or a field of the current record.
    pub fn begin_cell(&mut self) {
        self.pending_cells += 1;
    }

    /// Changes the kind of the current row, once its cells show whether it is a header.
    pub fn set_kind(&mut self, kind: BlockKind) {
        self.current.0 = kind;
    }

    /// Whether the current block is a paragraph that has text.
    pub fn is_in_paragraph(&self) -> bool {
        self.is_open && self.current.0 == BlockKind::Paragraph
    }

    /// Whether the current block is a row of a table.
    pub fn is_in_row(&self) -> bool {
        matches!(self.current.0, BlockKind::Header | BlockKind::Row)
    }

    /// Whether the text so far ends with the first half of a word that goes on in the next line.
    pub fn is_joining(&self) -> bool {
        self.is_joining
    }

    /// The index of the current block, if it has any text.
    pub fn current_block(&self) -> Option<usize> {
        self.is_open.then(|| self.layout.blocks.len() - 1)
    }

    /// Adds text of the source. White space becomes one space, ligatures become letters, and a word that a hyphen
    /// breaks at the end of a line becomes whole.
    pub fn copy(&mut self, span: ByteSpan) {
        let Some(span) = span.intersection(self.wanted) else { return };
        let source = self.source;
        // The start of the text that has been seen to need no change, and is not added yet.
        let mut pending = span.start;
        let mut follows_text = false;
        for (offset, character) in span.of(source).char_indices() {
            let here = ByteSpan::from(offset..offset + character.len_utf8()).shifted(span.start);
            let broken_word = lines::broken_word(source, here, character)
                .filter(|&(first, second)| self.has_wrapped_lines && !self.is_suspended_hyphen(here, first, second));
            let is_text = !character.is_whitespace()
                && !INVISIBLE.contains(&character)
                && !LIGATURES.contains(&character)
                && broken_word.is_none();
            let is_unchanged = is_text || character == ' ' && follows_text;
            follows_text = is_text;
            if is_unchanged {
                continue;
            }
            self.push(&source[pending..here.start], (pending..here.start).into(), Origin::Copied);
            pending = here.end;
            if let Some((first, second)) = broken_word {
                if character != '\u{ad}' && self.is_compound(first, second) {
                    self.push(here.of(source), here, Origin::Copied);
                }
                self.is_joining = true;
            } else if character.is_whitespace() {
                self.space(here);
            } else if LIGATURES.contains(&character) {
                self.push(&String::from_iter(character.nfkc()), here, Origin::Rewritten);
            }
        }
        self.push(&source[pending..span.end], (pending..span.end).into(), Origin::Copied);
    }

    /// Adds text of the source that is code.
    pub fn copy_code(&mut self, span: ByteSpan) {
        self.as_code(|builder| builder.copy(span));
    }

    /// Marks all that `add` adds as code.
    pub fn as_code(&mut self, add: impl FnOnce(&mut Self)) {
        let start = self.len();
        add(self);
        if self.len() > start {
            self.layout.code.push((start..self.len()).into());
        }
    }

    /// Marks all that `add` adds as a label, which a paraphrase must keep.
    pub fn as_label(&mut self, add: impl FnOnce(&mut Self)) {
        let start = self.len();
        add(self);
        self.layout.labels.push((start..self.len()).into());
    }

    /// Adds the text that a part of the source stands for, such as an entity.
    pub fn rewrite(&mut self, span: ByteSpan, text: &str) {
        if !self.wanted.covers(span) || text.chars().all(|character| INVISIBLE.contains(&character)) {
            return;
        }
        if text.trim().is_empty() { self.space(span) } else { self.push(text, span, Origin::Rewritten) }
    }

    /// Adds the space that a part of the source stands for, unless there is one already.
    pub fn space(&mut self, span: ByteSpan) {
        let follows_text = self.is_open && !self.layout.text.as_str().ends_with(char::is_whitespace);
        if follows_text && !self.is_joining && self.pending_cells == 0 && self.wanted.covers(span) {
            let origin = if span.of(self.source) == " " { Origin::Copied } else { Origin::Rewritten };
            self.layout.text.push(" ", span, origin);
        }
    }

    /// Records markup that opens a stretch of text inside a block.
    pub fn opening_markup(&mut self, span: ByteSpan) {
        if self.wanted.covers(span) {
            self.prepare();
            self.layout.text.push("", span, Origin::Opening);
        }
    }

    /// Records markup that closes one.
    pub fn closing_markup(&mut self, span: ByteSpan) {
        if self.is_open && self.wanted.covers(span) {
            self.layout.text.push("", span, Origin::Closing);
        }
    }

    /// Whether a hyphen at the end of a line ends its word, as the first one in "pre- and post-war" does.
    fn is_suspended_hyphen(&mut self, hyphen: ByteSpan, first: &str, second: &str) -> bool {
        /// The length of the longest conjunction that is expected there.
        const LONGEST_CONJUNCTION: usize = 3;
        second.len() <= LONGEST_CONJUNCTION
            && lines::precedes_compound(&self.source[hyphen.end..])
            && self.is_word(second)
            && !self.is_word(&[first, second].concat())
    }

    /// Whether the hyphen between the halves of a broken word is the word's own, as in "well-known".
    fn is_compound(&mut self, first: &str, second: &str) -> bool {
        // A capital or a digit starts a new word, as in "Anglo-Saxon" and "COVID-19", unless all letters are capitals.
        let is_in_capitals = [first, second].iter().all(|half| half.chars().all(char::is_uppercase));
        if !second.starts_with(char::is_lowercase) && !is_in_capitals {
            return true;
        }
        !self.is_word(&[first, second].concat()) && self.is_word(first) && self.is_word(second)
    }

    fn is_word(&mut self, word: &str) -> bool {
        if self.failure.is_some() {
            return false;
        }
        let entries = self.resources.entries(word).map_err(|error| self.failure = Some(error));
        entries.is_ok_and(|entries| entries.is_known())
    }

    fn push(&mut self, text: &str, source: ByteSpan, origin: Origin) {
        if text.is_empty() {
            return;
        }
        self.prepare();
        self.is_joining = false;
        let start = self.len();
        self.layout.text.push(text, source, origin);
        let end = start + text.trim_end().len();
        let block = self.layout.blocks.last_mut().expect("a block was opened");
        for span in block.cells.last_mut().into_iter().chain([&mut block.span]) {
            span.end = end;
        }
    }

    /// Adds the current block and its pending cells to the layout, since text for them follows.
    fn prepare(&mut self) {
        if !self.is_open {
            if self.len() > 0 {
                self.layout.text.insert(BETWEEN_BLOCKS);
            }
            let span = (self.len()..self.len()).into();
            self.layout.blocks.push(Block { kind: self.current.0, span, parent: None, cells: Vec::new() });
            self.is_open = true;
        }
        let block = self.layout.blocks.last_mut().expect("a block was opened");
        if self.pending_cells > 0 {
            if !block.span.is_empty() {
                self.layout.text.insert(BETWEEN_CELLS);
            }
            let end = self.layout.text.as_str().len();
            block.cells.extend(std::iter::repeat_n(ByteSpan::from(end..end), std::mem::take(&mut self.pending_cells)));
        }
    }

    fn begin_at(&mut self, kind: BlockKind, position: Position) {
        if let Some(index) = self.current_block() {
            let parent = self.enter_in_outline(index);
            let block = &mut self.layout.blocks[index];
            (block.kind, block.parent) = (self.current.0, parent);
            block.span = block.span.trimmed(self.layout.text.as_str());
        }
        (self.current, self.is_open, self.pending_cells, self.is_joining) = ((kind, position), false, 0, false);
    }

    /// Updates the outline with the block that has just ended, and gives that block's parent.
    fn enter_in_outline(&mut self, index: usize) -> Option<usize> {
        let (kind, position) = self.current;
        if let Position::Heading(level) = position {
            self.headings.retain(|&(other, _)| other < level);
        }
        let heading = self.headings.last().map(|&(_, heading)| heading);
        if let Position::Item(depth) = position {
            self.items.truncate(depth);
            let parent = self.items.last().copied().or(self.lead_in).or(heading);
            self.items.push(index);
            return parent;
        }

        let lead_in = self.lead_in.filter(|_| self.items.is_empty());
        let introduces =
            kind == BlockKind::Paragraph && self.layout.blocks[index].span.of(self.layout.text.as_str()).ends_with(':');
        self.lead_in = introduces.then_some(index);
        self.items.clear();
        match (kind, position) {
            (_, Position::Heading(level)) => {
                self.headings.push((level, index));
                heading
            }
            (_, Position::Under(parent)) => parent,
            (BlockKind::Header, _) => {
                self.header = Some(index);
                lead_in.or(heading)
            }
            (BlockKind::Row, _) => self.header.or(heading),
            _ => heading,
        }
    }

    fn len(&self) -> usize {
        self.layout.text.as_str().len()
    }
}
