use itertools::Itertools;
use unicode_segmentation::UnicodeSegmentation;

use super::{Analysis, Analyzer, Reading, Replacement, Rewrite, Site, Token, Tokenized};
use crate::{ByteSpan, Result};

/// The analyzer of a language that has none. It splits text by Unicode's rules, and takes every word for its own lemma.
pub(crate) struct PlainAnalyzer;

impl Analyzer for PlainAnalyzer {
    fn tokenize(&self, text: &str) -> Result<Tokenized> {
        let span = |(start, part): (usize, &str)| ByteSpan::from(start..start + part.len());
        let tokens = text.unicode_word_indices().map(span).map(|span| Token { span, ..Token::default() });
        // Unicode also ends a sentence at a question mark with no space after it, as in a web address.
        let goes_on = |sentence: ByteSpan| sentence.of(text).ends_with(|c: char| c.is_ascii_graphic());
        let bounds = text.split_sentence_bound_indices().map(span);
        let sentences = bounds.coalesce(|a, b| if goes_on(a) { Ok(a.joined(b)) } else { Err((a, b)) });
        let sentences = sentences.map(|span| span.trimmed(text)).filter(|span| !span.is_empty()).collect();
        Ok(Tokenized { tokens: tokens.collect(), sentences, reversals: Vec::new() })
    }

    fn analyze(&self, words: &[&str]) -> Result<Vec<Analysis>> {
        let reading = |word: &str| Reading { lemma: word.to_lowercase(), guessed: true, ..Reading::default() };
        Ok(words.iter().map(|word| Analysis { readings: vec![reading(word)], ..Analysis::default() }).collect())
    }

    fn inflect(&self, lemmas: &[&str], _: &Reading) -> Result<Vec<Vec<String>>> {
        Ok(lemmas.iter().map(|&lemma| vec![lemma.to_owned()]).collect())
    }

    fn agree(&self, site: &Site, replacements: &[Replacement]) -> Result<Vec<Option<Rewrite>>> {
        Ok(replacements.iter().map(|replacement| Some(Rewrite::plain(site.target, replacement.text))).collect())
    }
}
