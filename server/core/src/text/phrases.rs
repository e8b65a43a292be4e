//! Finds the runs of words that a lexicon has as one lemma, such as "gave up" and "credit card".

use std::collections::BTreeMap;

use super::{Document, Word};
use crate::resources::Attestation;
use crate::{ByteSpan, Resources, Result};

/// The most words in a phrase. Longer entries of a lexicon are sayings, which seldom stand word for word.
const MAX_WORDS: usize = 4;

/// Several words that are one lemma.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Phrase {
    /// Where they stand.
    pub span: ByteSpan,
    /// Their dictionary form.
    pub lemma: String,
}

/// Finds the phrases that overlap a span, in order. Of two phrases that overlap each other, the longer one is kept.
pub(crate) fn find(resources: &Resources, document: &Document, within: ByteSpan) -> Result<Vec<Phrase>> {
    let text = document.text();
    let is_unbroken = |run: &[Word]| {
        run.iter().all(|word| word.kind.is_prose())
            && run.windows(2).all(|pair| text[pair[0].span.end..pair[1].span.start].trim_matches(' ').is_empty())
    };
    let words = document.words_in(document.sentences_around(within));
    let runs = (2..=MAX_WORDS).rev().flat_map(|length| words.windows(length));
    let spans = runs.filter(|run| is_unbroken(run)).map(|run| run[0].span.joined(run[run.len() - 1].span));
    let spans: Vec<_> = spans.filter(|span| span.overlaps(within)).collect();
    let analyses = resources.look_up(&Vec::from_iter(spans.iter().map(|span| span.of(text))))?;

    let mut by_start = BTreeMap::<usize, Phrase>::new();
    for (span, entries) in spans.into_iter().zip(analyses) {
        // "more eager" is a form of one word, and a thesaurus lists many loose combinations without a class.
        let entry = entries
            .iter()
            .find(|entry| entry.attestation == Attestation::Attested && entry.reading.lemma.contains(' '));
        let is_free = by_start.range(..span.end).next_back().is_none_or(|(_, other)| !other.span.overlaps(span));
        if let Some(entry) = entry.filter(|_| is_free) {
            by_start.insert(span.start, Phrase { span, lemma: entry.reading.lemma.clone() });
        }
    }
    Ok(by_start.into_values().collect())
}
