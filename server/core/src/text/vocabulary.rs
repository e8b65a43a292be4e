//! What a language's analyzer and lexicons know of a word between them.

use indexmap::IndexMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::capability::{Reading, Usage};
use crate::{Resources, Result};

/// Anything longer is seldom met twice.
const MAX_REMEMBERED_BYTES: usize = 32;

/// A reading, with what the lexicons say of its lemma.
#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub reading: Reading,
    /// How often the lemma occurs with this part of speech in a tagged corpus.
    pub frequency: u32,
    pub standing: Standing,
}

impl Entry {
    /// How often a word is met with this reading, on no fixed scale.
    pub fn commonness(&self) -> f64 {
        (f64::from(self.frequency) + 1.0) * f64::from(-self.reading.rarity).exp()
    }
}

/// How far a reading can be believed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Standing {
    /// It only follows from the word's shape.
    Guessed,
    /// A lexicon has the lemma, but does not give its part of speech.
    Listed,
    /// The analyzer or a lexicon has the lemma with this part of speech.
    Attested,
}

/// Gives every reading of each word.
pub(crate) fn look_up(resources: &Resources, words: &[&str]) -> Result<Vec<Vec<Entry>>> {
    let known = Vec::from_iter(words.iter().map(|&word| resources.memo.entries.get(word)));
    let new = Vec::from_iter(words.iter().zip(&known).filter(|(_, known)| known.is_none()).map(|(&word, _)| word));
    let found = if new.is_empty() { Vec::new() } else { ask(resources, &new)? };
    for (&word, entries) in new.iter().zip(&found).filter(|(word, _)| word.len() <= MAX_REMEMBERED_BYTES) {
        resources.memo.entries.insert(word.to_owned(), entries[..].into());
    }
    let mut found = found.into_iter();
    Ok(known.into_iter().filter_map(|known| known.map(|entries| entries.to_vec()).or_else(|| found.next())).collect())
}

fn ask(resources: &Resources, words: &[&str]) -> Result<Vec<Vec<Entry>>> {
    let analyses = resources.analyzer().analyze(words)?;
    let mut usages: IndexMap<&str, Vec<Usage>> =
        analyses.iter().flatten().map(|reading| (reading.lemma.as_str(), Vec::new())).collect();
    let lemmas: Vec<_> = usages.keys().copied().collect();
    for lexicon in &resources.lexicons {
        usages.values_mut().zip(lexicon.look_up(&lemmas)?).for_each(|(all, found)| all.extend(found));
    }

    let entry = |reading: &Reading| {
        let usages = &usages[reading.lemma.as_str()];
        let matching = usages.iter().filter(|usage| {
            reading.part_of_speech.is_none_or(|part_of_speech| usage.part_of_speech == Some(part_of_speech))
        });
        let frequency = matching.map(|usage| usage.frequency).max();
        let standing = if frequency.is_some() || !reading.guessed {
            Standing::Attested
        } else if usages.iter().any(|usage| usage.part_of_speech.is_none()) {
            Standing::Listed
        } else {
            Standing::Guessed
        };
        Entry { reading: reading.clone(), frequency: frequency.unwrap_or(0), standing }
    };
    Ok(analyses.iter().map(|readings| readings.iter().map(entry).collect()).collect())
}

/// Keeps the readings of the highest standing, so that a guess counts only where nothing is known.
pub(crate) fn credible(mut entries: Vec<Entry>) -> Vec<Entry> {
    let best = entries.iter().map(|entry| entry.standing).max();
    entries.retain(|entry| Some(entry.standing) == best);
    entries
}

/// The letters and digits of a word, without case or diacritics: what its spellings have in common.
pub(crate) fn skeleton(word: &str) -> String {
    if word.is_ascii() {
        return word.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect();
    }
    word.nfd().filter(|&c| c.is_alphanumeric() && !is_combining_mark(c)).flat_map(char::to_lowercase).collect()
}
