//! Searches a long text, cheaply and whole, for the passages that bear on a hypothesis.
//!
//! A model that read every window would be slow, and would find support by chance more often the
//! longer the text is.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;

use crate::capability::{Analyzer, Tokenized};
use crate::vocabulary::skeleton;
use crate::{ByteSpan, Result};

/// A longer sentence is most likely text without punctuation, and is searched in pieces.
const MAX_SENTENCE_BYTES: usize = 480;

/// The size of such a piece: about 30 words.
const PIECE_BYTES: usize = 180;

/// How much of its sentence a piece is read with, on each side.
const MARGIN_BYTES: usize = 60;

/// The most passages that a search returns.
const MAX_PASSAGES: usize = 6;

/// A passage is returned if it matches at least this well, relative to the best.
const NEAR_BEST: f64 = 0.8;

/// Two neighbouring sentences or pieces. Passages overlap, so no statement falls between two.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Passage {
    pub parts: Vec<ByteSpan>,
}

impl Passage {
    pub fn span(&self) -> ByteSpan {
        self.parts[0].joined(self.parts[self.parts.len() - 1])
    }
}

/// Finds the passages that share the rarest words with the hypothesis, the best first. There is at
/// least one, unless the text is blank.
pub(super) fn search(analyzer: &dyn Analyzer, text: &str, hypothesis: &str) -> Result<Vec<Passage>> {
    let tokenized = analyzer.tokenize(text)?;
    let parts = parts(text, &tokenized);
    let matches = Matches::find(analyzer, text, &tokenized, &parts, hypothesis)?;

    let width = parts.len().clamp(1, 2);
    let mut ranked: Vec<_> = (0..(parts.len() + 1).saturating_sub(width))
        .map(|first| {
            // Of two passages with the same words, the one that has them in one sentence is better.
            let alone = (first..first + width).map(|part| matches.score(part..part + 1)).fold(0.0, f64::max);
            (matches.score(first..first + width) + alone, first)
        })
        .collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));

    let mut found = Vec::<Passage>::new();
    for &(_, first) in ranked.iter().take_while(|(score, _)| *score >= NEAR_BEST * ranked[0].0) {
        let passage =
            Passage { parts: parts[first..first + width].iter().map(|&part| widened(&tokenized, part)).collect() };
        if found.iter().all(|other| other.span().of(text) != passage.span().of(text)) {
            found.push(passage);
        }
        if found.len() == MAX_PASSAGES {
            break;
        }
    }
    Ok(found)
}

/// Divides the text into sentences, and overlong sentences into pieces.
fn parts(text: &str, tokenized: &Tokenized) -> Vec<ByteSpan> {
    let mut parts = Vec::new();
    for &sentence in &tokenized.sentences {
        let mut rest = sentence;
        while sentence.len() > MAX_SENTENCE_BYTES && rest.len() > PIECE_BYTES {
            let limit = text.floor_char_boundary(rest.start + PIECE_BYTES);
            let last_word = tokenized.tokens_in((rest.start + 1..limit).into()).last();
            let cut = last_word.map_or(limit, |token| token.span.start);
            parts.push(ByteSpan::from(rest.start..cut).trimmed(text));
            rest.start = cut;
        }
        parts.push(rest.trimmed(text));
    }
    parts.retain(|part| !part.is_empty());
    parts
}

/// Adds the nearest words of its sentence to a piece, since the cut may have parted a statement from
/// the word that denies it.
fn widened(tokenized: &Tokenized, part: ByteSpan) -> ByteSpan {
    let sentence = tokenized.sentences[tokenized.sentences.partition_point(|sentence| sentence.end < part.end)];
    let start = part.start.saturating_sub(MARGIN_BYTES).max(sentence.start);
    let reach = ByteSpan::from(start..(part.end + MARGIN_BYTES).min(sentence.end));
    let words = tokenized.tokens_in(reach).iter().map(|token| token.span).filter(|&word| reach.covers(word));
    words.fold(part, ByteSpan::joined)
}

/// Which words of the hypothesis each part of the text has, in any of their forms.
struct Matches {
    by_part: Vec<Vec<usize>>,
    /// For each word of the hypothesis, its inverse frequency among the parts.
    weights: Vec<f64>,
}

impl Matches {
    fn find(
        analyzer: &dyn Analyzer,
        text: &str,
        tokenized: &Tokenized,
        parts: &[ByteSpan],
        hypothesis: &str,
    ) -> Result<Self> {
        let tokens = analyzer.tokenize(hypothesis)?.tokens;
        let terms: IndexSet<_> = tokens.iter().map(|token| (token.span.of(hypothesis), token.stop)).collect();
        let mut terms_by_lemma = HashMap::<String, Vec<usize>>::new();
        for (term, lemmas) in lemmas(analyzer, terms.iter().map(|term| term.0))?.into_iter().enumerate() {
            lemmas.into_iter().for_each(|lemma| terms_by_lemma.entry(lemma).or_default().push(term));
        }

        let words: IndexSet<_> = tokenized.tokens.iter().map(|token| token.span.of(text)).collect();
        let terms_of = |lemmas: HashSet<String>| {
            lemmas.iter().filter_map(|lemma| terms_by_lemma.get(lemma)).flatten().copied().collect()
        };
        let terms_by_word: HashMap<_, Vec<usize>> =
            words.iter().copied().zip(lemmas(analyzer, words.iter().copied())?.into_iter().map(terms_of)).collect();

        let terms_in = |&part: &ByteSpan| {
            distinct(tokenized.tokens_in(part).iter().flat_map(|token| &terms_by_word[token.span.of(text)]))
        };
        let by_part: Vec<_> = parts.iter().map(terms_in).collect();
        let mut counts = vec![0.0; terms.len()];
        by_part.iter().flatten().for_each(|&term| counts[term] += 1.0);
        // Stop words only break ties, or lead the search when the hypothesis has no other word.
        let weight = |(count, &(_, stop)): (f64, &(&str, bool))| {
            (parts.len() as f64 / (count + 0.5)).ln_1p() * if stop { 0.1 } else { 1.0 }
        };
        Ok(Self { by_part, weights: counts.into_iter().zip(&terms).map(weight).collect() })
    }

    fn score(&self, parts: std::ops::Range<usize>) -> f64 {
        distinct(self.by_part[parts].iter().flatten()).into_iter().map(|term| self.weights[term]).sum()
    }
}

fn lemmas<'a>(analyzer: &dyn Analyzer, words: impl Iterator<Item = &'a str>) -> Result<Vec<HashSet<String>>> {
    let analyses = analyzer.analyze(&words.collect::<Vec<_>>())?.into_iter();
    Ok(analyses.map(|readings| readings.iter().map(|reading| skeleton(&reading.lemma)).collect()).collect())
}

fn distinct<'a>(terms: impl Iterator<Item = &'a usize>) -> Vec<usize> {
    let mut terms: Vec<_> = terms.copied().collect();
    terms.sort_unstable();
    terms.dedup();
    terms
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::capability::PlainAnalyzer;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn parts_hold_the_whole_text(text in "([a-zé😀]{1,300}[ \n]{0,3}|[A-Z][a-z ]{0,40}\\. ){0,20}") {
            let parts = parts(&text, &PlainAnalyzer.tokenize(&text).unwrap());
            let joined: String = parts.iter().flat_map(|part| part.of(&text).split_whitespace()).collect();
            prop_assert_eq!(joined, text.split_whitespace().collect::<String>());
            prop_assert!(parts.iter().all(|part| part.len() <= MAX_SENTENCE_BYTES));
        }

        #[test]
        fn a_statement_is_found_anywhere_without_punctuation(before in 0..400usize, after in 0..400usize) {
            let text = format!("{}the shop is shut{}", "rain fell ".repeat(before), " wind blew".repeat(after));
            let found = search(&PlainAnalyzer, &text, "The shop is open.").unwrap();
            prop_assert!(found[0].span().of(&text).contains("the shop is shut"));
        }
    }
}
