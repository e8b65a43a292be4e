//! Where a part stands in its document: its section, its neighbours, and the titles that it is read with.

use itertools::Itertools;

use super::Index;
use crate::ByteSpan;
use crate::text::{Block, BlockKind, Excerpt};

/// The most titles above a part that are read with it, the nearest first.
const MAX_TITLES: usize = 3;

/// A source's first sentence mostly names its subject, and serves as a title up to this size.
const MAX_OPENING_BYTES: usize = 250;

/// A longer heading is not repeated before each sentence.
const MAX_TITLE_BYTES: usize = 70;

/// A stretch of a source that speaks of one thing: a row, a record, or the text under one heading.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Section {
    source: usize,
    /// The index of the row, record or heading. None for text above all headings.
    block: Option<usize>,
}

impl Index {
    pub fn section(&self, part: usize) -> Section {
        let opens_section = |(_, block): &(usize, &Block)| {
            matches!(block.kind, BlockKind::Heading | BlockKind::Row | BlockKind::Record)
        };
        let block = self.ancestry(part).find(opens_section).map(|(index, _)| index);
        Section { source: self.parts[part].source, block }
    }

    /// A part, and then the parts that say what it is about: its lead-in, its table's header, its record's key, its
    /// headings, and with no heading the opening of its source.
    pub fn with_titles(&self, part: usize) -> impl Iterator<Item = usize> {
        let source = self.parts[part].source;
        let last_part_of = move |(_, block): (usize, &Block)| {
            self.parts
                .partition_point(|other| (other.source, other.span.start) < (source, block.span.end))
                .checked_sub(1)
        };
        let first = part - self.parts[part].position;
        let is_title = self.block(first).kind == BlockKind::Paragraph
            && self.parts[first].span.len() <= MAX_OPENING_BYTES
            && self.heading(part).is_none();
        let titles = self.ancestry(part).skip(1).filter_map(last_part_of);
        [part].into_iter().chain(titles).chain(is_title.then_some(first)).unique()
    }

    /// A part with its titles and its next neighbours.
    pub fn in_context(&self, part: usize) -> Vec<usize> {
        self.with_titles(part).chain(self.neighbours(part, 1)).collect()
    }

    /// The parts of the same section within a distance, the nearest first.
    pub fn neighbours(&self, part: usize, distance: usize) -> impl Iterator<Item = usize> {
        let section = self.section(part);
        let around = (1..=distance).flat_map(move |distance| [part.checked_sub(distance), Some(part + distance)]);
        around.flatten().filter(move |&other| other < self.parts.len() && self.section(other) == section)
    }

    /// The text of a part, with the names of the columns if it is a row.
    pub fn text_of(&self, part: usize) -> String {
        let part = self.parts[part];
        Excerpt::of(&self.documents[part.source], part.span).text().to_owned()
    }

    /// Writes parts as running text, in the order of the sources. If they lie in several sections, each of those in
    /// `evidence` repeats its title, so that a model cannot take it for a statement about another section.
    pub fn running_text(&self, parts: impl IntoIterator<Item = usize>, evidence: &[usize]) -> String {
        let parts = Vec::from_iter(parts.into_iter().sorted());
        let is_title = |part: usize| self.block(part).kind == BlockKind::Heading || self.is_title_line(part);
        let has_one_section = parts.iter().filter(|&&part| !is_title(part)).map(|&part| self.section(part)).all_equal();
        let (mut text, mut follows_title) = (String::new(), false);
        for &part in &parts {
            let (block, is_evidence) = (self.block(part), evidence.contains(&part));
            let mut own = self.text_of(part);
            // A key whose object is left out would seem to introduce the next record.
            if block.kind == BlockKind::Record && own.ends_with(':') && parts.binary_search(&(part + 1)).is_err() {
                own.truncate(own.rfind("; ").unwrap_or(0));
            }
            // Each row already has the names of its columns.
            if own.is_empty() || block.kind == BlockKind::Header && !is_evidence {
                continue;
            }
            let repeats_title = is_evidence && !has_one_section && !follows_title && !is_title(part);
            if let Some(title) = self.title(part).filter(|_| repeats_title) {
                text.extend([title.trim_end_matches(':'), ": "]);
            }
            text += &own;
            follows_title = is_title(part);
            if self.parts[part].span.end == block.span.end && text.ends_with(char::is_alphanumeric) {
                text.push(if follows_title { ':' } else { '.' });
            }
            text.push(' ');
        }
        text.trim_end().to_owned()
    }

    /// The nearest heading above a part, or else the title line of its source, if that is short.
    pub fn title(&self, part: usize) -> Option<&str> {
        let first = part - self.parts[part].position;
        let span = self.heading(part).or(self.is_title_line(first).then_some(self.parts[first].span))?;
        (span.len() <= MAX_TITLE_BYTES).then(|| span.of(self.documents[self.parts[part].source].text()))
    }

    /// The part that goes on from one that ends with a colon.
    pub fn continuation(&self, part: usize) -> Option<usize> {
        let own = self.parts[part];
        let goes_on = self.parts.get(part + 1).is_some_and(|next| own.precedes(next));
        (goes_on && own.span.of(self.documents[own.source].text()).ends_with(':')).then_some(part + 1)
    }

    fn heading(&self, part: usize) -> Option<ByteSpan> {
        self.ancestry(part).find(|(_, block)| block.kind == BlockKind::Heading).map(|(_, heading)| heading.span)
    }

    /// Whether a part is the first line of its source, and has no punctuation to end it.
    fn is_title_line(&self, part: usize) -> bool {
        let (own, block) = (self.parts[part], self.block(part));
        let ends_with_word = own.span.of(self.documents[own.source].text()).ends_with(char::is_alphanumeric);
        own.position == 0 && block.kind == BlockKind::Paragraph && block.span == own.span && ends_with_word
    }

    pub fn block(&self, part: usize) -> &Block {
        self.ancestry(part).next().expect("a part lies in a block").1
    }

    /// The block of a part, and then those that it is read with, each with its index.
    fn ancestry(&self, part: usize) -> impl Iterator<Item = (usize, &Block)> {
        let (document, span) = (&self.documents[self.parts[part].source], self.parts[part].span);
        let own = document.sentences()[document.sentence_indices(span).start].block;
        let indices = std::iter::successors(Some(own), |&block| document.blocks()[block].parent);
        indices.take(1 + MAX_TITLES).map(|index| (index, &document.blocks()[index]))
    }
}
