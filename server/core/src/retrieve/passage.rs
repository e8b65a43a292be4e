//! A passage is what a method reads at once: some sentences of one or more documents.

use crate::ByteSpan;
use crate::text::{Document, Excerpt};

/// A longer sentence is most likely text without punctuation, and is handled in pieces.
const MAX_SENTENCE_BYTES: usize = 600;

/// The size of such a piece: about 25 words, as an average sentence has.
const PIECE_BYTES: usize = 150;

/// A sentence, or a piece of an overlong one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Part {
    /// The index of its document.
    pub source: usize,
    /// Its index among the parts of that document.
    pub position: usize,
    /// Where it stands in the document's plain text.
    pub span: ByteSpan,
}

impl Part {
    /// Divides a document into parts.
    pub fn all(source: usize, document: &Document) -> Vec<Self> {
        let (text, mut spans) = (document.text(), Vec::new());
        for sentence in document.sentences() {
            let mut rest = sentence.span;
            while sentence.span.len() > MAX_SENTENCE_BYTES && rest.len() > PIECE_BYTES {
                let limit = text.floor_char_boundary(rest.start + PIECE_BYTES);
                let last_word = document.words_in((rest.start + 1..limit).into()).last();
                let cut = last_word.map_or(limit, |word| word.span.start);
                spans.push(ByteSpan::from(rest.start..cut).trimmed(text));
                rest.start = cut;
            }
            spans.push(rest.trimmed(text));
        }
        spans.retain(|span| !span.is_empty());
        spans.into_iter().enumerate().map(|(position, span)| Self { source, position, span }).collect()
    }

    /// Whether another part comes right after this one.
    pub fn precedes(&self, other: &Self) -> bool {
        self.source == other.source && self.position + 1 == other.position
    }
}

/// At least one part, in the order of the documents.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Passage(pub Vec<Part>);

impl Passage {
    /// Its parts, with each run of neighbours joined into one.
    pub fn runs(&self) -> impl Iterator<Item = Part> {
        self.0.chunk_by(Part::precedes).map(|run| Part { span: run[0].span.joined(run[run.len() - 1].span), ..run[0] })
    }

    /// The size of its plain text.
    pub fn bytes(&self) -> usize {
        self.runs().map(|run| run.span.len()).sum()
    }

    /// The passage as a document of its own.
    pub fn excerpt(&self, documents: &[Document]) -> Document {
        let mut excerpt = Excerpt::default();
        self.runs().for_each(|run| excerpt.push(&documents[run.source], run.span));
        excerpt.finish()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing;

    const TEXT: &str = "([a-zé😀]{1,300}[ \n]{0,3}|[A-Z][a-z ]{0,40}\\. ){1,20}";

    proptest! {
        #![proptest_config(testing::proptest_config(64))]

        #[test]
        fn parts_hold_the_whole_text(text in TEXT) {
            let document = testing::document(&text);
            let parts = Part::all(0, &document);
            let joined: String = parts.iter().flat_map(|part| part.span.of(document.text()).split_whitespace()).collect();
            prop_assert_eq!(joined, text.split_whitespace().collect::<String>());
            prop_assert!(parts.iter().all(|part| part.span.len() <= MAX_SENTENCE_BYTES));
        }

        #[test]
        fn a_word_of_a_passage_is_located_in_its_source(text in TEXT, kept in any::<u32>()) {
            let document = testing::document(&text);
            let mut parts = Part::all(0, &document);
            parts.retain(|part| part.position == 0 || kept >> (part.position % 32) & 1 == 1);
            let excerpt = Passage(parts).excerpt(&[document]);
            for word in excerpt.words() {
                prop_assert_eq!(excerpt.to_source(word.span).of(&text), excerpt.spelling(word));
            }
        }
    }
}
