//! What a method reads at once: some sentences of one or more texts.

use crate::ByteSpan;
use crate::capability::Tokenized;

/// A longer sentence is most likely text without punctuation, and is handled in pieces.
const MAX_SENTENCE_BYTES: usize = 600;

/// The size of such a piece: about 25 words.
const PIECE_BYTES: usize = 150;

/// What stands between two runs when they are read together.
const JOINT: &str = " ";

/// A sentence, or a piece of an overlong one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Part {
    /// Which text it is in.
    pub source: usize,
    /// Its place among the parts of that text.
    pub place: usize,
    pub span: ByteSpan,
}

impl Part {
    /// Divides a text into parts.
    pub fn all(source: usize, text: &str, tokenized: &Tokenized) -> Vec<Self> {
        let mut spans = Vec::new();
        for &sentence in &tokenized.sentences {
            let mut rest = sentence;
            while sentence.len() > MAX_SENTENCE_BYTES && rest.len() > PIECE_BYTES {
                let limit = text.floor_char_boundary(rest.start + PIECE_BYTES);
                let last_word = tokenized.tokens_in((rest.start + 1..limit).into()).last();
                let cut = last_word.map_or(limit, |token| token.span.start);
                spans.push(ByteSpan::from(rest.start..cut).trimmed(text));
                rest.start = cut;
            }
            spans.push(rest.trimmed(text));
        }
        spans.retain(|span| !span.is_empty());
        spans.into_iter().enumerate().map(|(place, span)| Self { source, place, span }).collect()
    }

    pub fn precedes(&self, other: &Self) -> bool {
        self.source == other.source && self.place + 1 == other.place
    }
}

/// At least one part, in the order of the texts.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Passage(pub Vec<Part>);

impl Passage {
    /// The only text, undivided.
    pub fn whole(text: &str) -> Self {
        Self(vec![Part { source: 0, place: 0, span: ByteSpan::from(0..text.len()).trimmed(text) }])
    }

    /// Its neighbouring parts, joined.
    pub fn runs(&self) -> impl Iterator<Item = Part> {
        self.0.chunk_by(Part::precedes).map(|run| Part { span: run[0].span.joined(run[run.len() - 1].span), ..run[0] })
    }

    pub fn text(&self, texts: &[&str]) -> String {
        Vec::from_iter(self.runs().map(|run| run.span.of(texts[run.source]))).join(JOINT)
    }

    /// Where a span of its [`text`](Self::text) lies in the source.
    pub fn locate(&self, span: ByteSpan) -> ByteSpan {
        let offset = |mut offset: usize| {
            let mut runs = self.runs().map(|run| run.span);
            let mut run = runs.next().expect("a passage has a part");
            while let Some(next) = runs.next().filter(|_| offset > run.len()) {
                (offset, run) = (offset - run.len() - JOINT.len(), next);
            }
            run.start + offset
        };
        (offset(span.start)..offset(span.end)).into()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::capability::{Analyzer, PlainAnalyzer};

    const TEXT: &str = "([a-zé😀]{1,300}[ \n]{0,3}|[A-Z][a-z ]{0,40}\\. ){1,20}";

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn parts_hold_the_whole_text(text in TEXT) {
            let parts = Part::all(0, &text, &PlainAnalyzer.tokenize(&text).unwrap());
            let joined: String = parts.iter().flat_map(|part| part.span.of(&text).split_whitespace()).collect();
            prop_assert_eq!(joined, text.split_whitespace().collect::<String>());
            prop_assert!(parts.iter().all(|part| part.span.len() <= MAX_SENTENCE_BYTES));
        }

        #[test]
        fn a_word_of_a_passage_is_located_in_its_source(text in TEXT, kept in any::<u32>()) {
            let mut parts = Part::all(0, &text, &PlainAnalyzer.tokenize(&text).unwrap());
            parts.retain(|part| part.place == 0 || kept >> (part.place % 32) & 1 == 1);
            let passage = Passage(parts);
            let read = passage.text(&[&text]);
            for token in PlainAnalyzer.tokenize(&read).unwrap().tokens {
                prop_assert_eq!(passage.locate(token.span).of(&text), token.span.of(&read));
            }
        }
    }
}
