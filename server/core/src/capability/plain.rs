use unicode_segmentation::UnicodeSegmentation;

use super::{Analyzer, Edit, Reading, Token, Tokenized};
use crate::{ByteSpan, Result};

/// Serves a language that has no analyzer: Unicode's boundaries, and every word its own lemma.
pub(crate) struct PlainAnalyzer;

impl Analyzer for PlainAnalyzer {
    fn tokenize(&self, text: &str) -> Result<Tokenized> {
        let span = |(start, part): (usize, &str)| ByteSpan::from(start..start + part.len());
        let tokens = text.unicode_word_indices().map(span).map(|span| Token { span, ..Token::default() });
        let sentences = text.split_sentence_bound_indices().map(span).map(|span| span.trimmed(text));
        let sentences = sentences.filter(|span| !span.is_empty()).collect();
        Ok(Tokenized { tokens: tokens.collect(), sentences, reversals: Vec::new() })
    }

    fn analyze(&self, words: &[&str]) -> Result<Vec<Vec<Reading>>> {
        let reading = |word: &str| Reading { lemma: word.to_lowercase(), guessed: true, ..Reading::default() };
        Ok(words.iter().map(|word| vec![reading(word)]).collect())
    }

    fn inflect(&self, lemmas: &[&str], _: &Reading) -> Result<Vec<Vec<String>>> {
        Ok(lemmas.iter().map(|&lemma| vec![lemma.to_owned()]).collect())
    }

    fn agree(&self, _: &str, target: ByteSpan, _: &Reading, replacements: &[&str]) -> Result<Vec<Option<Edit>>> {
        Ok(replacements.iter().map(|&text| Some(Edit { span: target, replacement: text.to_owned() })).collect())
    }
}
