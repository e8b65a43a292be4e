//! Substitutes for every word of a text. The words of a sentence share the model's passes.

use std::ops::Range;

use crate::lexical::Target;
use crate::lexical::exclusion::Exclusion;
pub use crate::lexical::{Offer, Query};
use crate::rank::fused::Fused;
use crate::text::{Document, WordKind, phrases};
use crate::{ByteSpan, Resources, Result};

/// How many targets are ranked together. It bounds the memory that their candidates take.
const TARGETS_PER_BATCH: usize = 64;

/// Finds every word or phrase of a query's text that has substitutes, in order. The query's own target is not read.
pub fn suggest(resources: &Resources, fused: &Fused, query: &Query) -> Result<Vec<Offer>> {
    let query = Query { shares_passes: true, ..*query };
    let document = Document::parse(resources, query.text)?;
    let exclusion = Exclusion::new(resources, query.exclude)?;
    let mut spans = Vec::new();
    for sentence in document.sentences() {
        spans.extend(targets(resources, &document, sentence.span, sentence.words.clone())?);
    }

    let mut offers = Vec::new();
    for spans in spans.chunks(TARGETS_PER_BATCH) {
        let targets = spans.iter().map(|&span| Target::at(resources, &document, span, &query));
        let mut targets = targets.collect::<Result<Vec<_>>>()?;
        targets.retain(|target| !target.is_literal());
        for (target, ranking) in targets.iter().zip(fused.score_all(resources, &Vec::from_iter(&targets))?) {
            offers.push(Offer::new(resources, target, ranking, &exclusion)?);
        }
    }
    offers.retain(|offer| !offer.substitutes.is_empty());
    Ok(offers)
}

/// The phrases of a sentence that a lexicon has, and its other content words, in order.
fn targets(
    resources: &Resources,
    document: &Document,
    sentence: ByteSpan,
    words: Range<usize>,
) -> Result<Vec<ByteSpan>> {
    let is_content = |&index: &usize| {
        let word = &document.words()[index];
        let has_ending = document.words().get(index + 1).is_some_and(|next| next.kind == WordKind::Possessive);
        !word.stop && !word.fixed && (document.stands_alone(index) || has_ending && word.kind == WordKind::Plain)
    };
    let phrases = phrases::find(resources, document, sentence)?;
    let whole = |index: usize| {
        let word = document.words()[index].span;
        phrases.iter().map(|phrase| phrase.span).find(|phrase| phrase.covers(word)).unwrap_or(word)
    };
    let mut spans = Vec::from_iter(words.filter(is_content).map(whole));
    spans.dedup();
    Ok(spans)
}
