//! The words that a caller never wants to be offered.

use std::collections::HashSet;

use super::Scored;
use crate::capability::Orthography;
use crate::{Resources, Result};

/// A caller's list of words and phrases, each of which stands for all of its forms.
pub(crate) struct Exclusion<'a> {
    orthography: &'a Orthography,
    /// The match keys of the words as given, and of their lemmas.
    keys: HashSet<String>,
}

impl<'a> Exclusion<'a> {
    pub fn new(resources: &'a Resources, words: &[String]) -> Result<Self> {
        let orthography = resources.orthography()?;
        let words = Vec::from_iter(words.iter().map(|word| word.trim()));
        let analyses = resources.look_up(&words)?;
        let lemmas = analyses.iter().flat_map(|entries| entries.credible()).map(|entry| &*entry.reading.lemma);
        Ok(Self { orthography, keys: lemmas.chain(words).map(|word| orthography.key(word)).collect() })
    }

    /// Whether a candidate is listed, or is a phrase or compound with a listed word.
    pub fn covers(&self, candidate: &Scored) -> bool {
        let wholes = [&*candidate.lemma, &*candidate.spelling];
        let mut words = wholes.into_iter().flat_map(|whole| whole.split([' ', '-'])).chain(wholes);
        !self.keys.is_empty() && words.any(|word| self.keys.contains(&self.orthography.key(word)))
    }
}
