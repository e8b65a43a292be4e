//! The words of a corpus that belong with a query as a whole.

use super::{Context, Term};
use crate::Result;
use crate::capability::Associate;
use crate::resources::{Entries, SensitiveWords, WordList};

/// The most related words. Rankings still gain a little from more, but the search gets slower with each.
const MAX_RELATED: usize = 64;

/// The length of the related words' weights as a vector, where the query's own weights have the length 1.
const FEEDBACK_WEIGHT: f64 = 1.2;

/// A longer word is a checksum, an address or the like.
const MAX_WORD_BYTES: usize = 40;

/// A word to search for beside a whole query.
#[derive(Debug, Clone)]
pub struct RelatedWord {
    /// In lower case, as the corpus spells it.
    pub text: String,
    /// Its boost, from 0 to 1, where each word of the query has 1.
    pub weight: f64,
}

/// Gives the related words, the heaviest first. There are none without a corpus.
///
/// A word of the query is never among them, but another form of it may be. That finds the form in an index that does not
/// stem, and stresses the word in one that does.
pub(super) fn find(context: &Context, terms: &[Term]) -> Result<Vec<RelatedWord>> {
    let resources = context.resources;
    let Some(corpus) = &resources.corpus else { return Ok(Vec::new()) };
    let mut lemmas = context.lemmas(|_| true);
    let scale = FEEDBACK_WEIGHT * (lemmas.len() as f64).sqrt();
    let stand_ins = terms.iter().filter(|term| term.is_absent).filter_map(|term| term.expansions.first());
    for stand_in in stand_ins.filter(|expansion| expansion.weight > 0.0) {
        lemmas.extend(context.lemmas_of(&stand_in.lemma)?);
    }

    let is_new = |spelling: &String| {
        spelling.len() <= MAX_WORD_BYTES
            && spelling.contains(char::is_alphabetic)
            && context.words.iter().all(|word| word.spelling != *spelling)
    };
    let mut related = Vec::new();
    for Associate { spellings, strength } in corpus.associate(&lemmas, MAX_RELATED)? {
        // No boost is above 1, so the rest of a heavier word's weight goes to its other spellings.
        let weights = (0..).map(|earlier| (scale * strength - f64::from(earlier)).min(1.0));
        let words =
            spellings.into_iter().filter(is_new).zip(weights).map(|(text, weight)| RelatedWord { text, weight });
        related.extend(words.filter(|word| word.weight > 0.0 && word.weight >= context.query.min_weight));
    }
    related.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    related.truncate(MAX_RELATED);
    let analyses = resources.look_up(&Vec::from_iter(related.iter().map(|word| &*word.text)))?;
    let allowed = related.into_iter().zip(analyses);
    Ok(allowed
        .filter(|(word, entries)| !is_sensitive(&resources.sensitive_words, &word.text, entries))
        .map(|(word, _)| word)
        .collect())
}

/// Whether a word is a slur, an obscenity or the name of a group of people. That documents mention a group beside a
/// subject is no reason to search for it.
pub(super) fn is_sensitive(lists: &SensitiveWords, word: &str, entries: &Entries) -> bool {
    let mut keys = entries.credible().map(|entry| &*entry.reading.lemma).chain([word]).map(WordList::key);
    let is_marked = entries.is_known() && entries.credible().all(|entry| entry.reading.offensive);
    is_marked || keys.any(|key| lists.offensive.contains(&key) || lists.names_group(&key))
}
