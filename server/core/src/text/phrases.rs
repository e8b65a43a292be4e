//! Finds the runs of words that a lexicon has as one lemma, such as "gave up" and "credit card".

use crate::capability::Token;
use crate::text::vocabulary::{self, Standing};
use crate::{ByteSpan, Resources, Result};

/// Longer entries are sayings, which seldom stand word for word.
const MAX_WORDS: usize = 4;

/// Several words that are one lemma.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Phrase {
    /// Where they stand.
    pub span: ByteSpan,
    /// Their dictionary form.
    pub lemma: String,
}

/// The phrases among some tokens that overlap a span. Where two overlap each other, the longer wins.
pub(crate) fn find(resources: &Resources, text: &str, tokens: &[Token], within: ByteSpan) -> Result<Vec<Phrase>> {
    let is_unbroken =
        |run: &[Token]| run.windows(2).all(|pair| text[pair[0].span.end..pair[1].span.start].trim().is_empty());
    let runs = (2..=MAX_WORDS).rev().flat_map(|length| tokens.windows(length));
    let spans = runs.filter(|run| is_unbroken(run)).map(|run| run[0].span.joined(run[run.len() - 1].span));
    let spans: Vec<_> = spans.filter(|span| span.overlaps(within)).collect();

    let mut phrases = Vec::<Phrase>::new();
    for (&span, entries) in
        spans.iter().zip(vocabulary::look_up(resources, &Vec::from_iter(spans.iter().map(|span| span.of(text))))?)
    {
        // "more eager" is a form of one word, and a thesaurus lists many loose combinations.
        let entry =
            entries.into_iter().find(|entry| entry.standing == Standing::Attested && entry.reading.lemma.contains(' '));
        if let Some(entry) = entry.filter(|_| phrases.iter().all(|phrase| !phrase.span.overlaps(span))) {
            phrases.push(Phrase { span, lemma: entry.reading.lemma });
        }
    }
    phrases.sort_by_key(|phrase| phrase.span);
    Ok(phrases)
}
