//! Looks words up: the analyzer lists their readings, and the lexicons say which of those are real and how common.

use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use quick_cache::sync::Cache;

use super::Resources;
use crate::Result;
use crate::capability::{Analysis, Orthography, PartOfSpeech, Reading, Usage};

/// The number of cached words. It covers the everyday vocabulary of a language, in about 20 MB.
const CACHED_WORDS: usize = 30_000;

/// The same while a corpus is analysed, which takes some hundreds of megabytes anyway.
const CACHED_CORPUS_WORDS: usize = 400_000;

/// The most words in one call to a resource. It bounds the size of a reply, and the time until a cancellation is seen.
pub(crate) const WORDS_PER_CALL: usize = 1_000;

/// A reading of a word, with what the lexicons say of its lemma.
#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub reading: Reading,
    /// How often the lemma occurs with this part of speech in a tagged corpus.
    pub frequency: u32,
    pub attestation: Attestation,
}

impl Entry {
    /// A number that is proportional to how often the word has this reading.
    pub fn commonness(&self) -> f64 {
        (f64::from(self.frequency) + 1.0) * f64::from(-self.reading.rarity).exp()
    }

    pub fn is(&self, class: PartOfSpeech) -> bool {
        self.reading.part_of_speech == Some(class)
    }
}

/// How well the resources confirm a reading, from the weakest to the strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Attestation {
    /// It only follows from the word's shape.
    Guessed,
    /// A lexicon has the lemma, but does not give its part of speech.
    Listed,
    /// The analyzer or a lexicon has the lemma with this part of speech.
    Attested,
}

/// Every reading of one word. Cloning it is cheap.
#[derive(Debug, Clone, Default)]
pub(crate) struct Entries {
    entries: Arc<[Entry]>,
    zipf: f32,
    regional_spellings: Option<Arc<[String]>>,
}

impl Entries {
    /// How common the spelling is: the decimal logarithm of its occurrences in a billion words. It is zero for a word
    /// that the analyzer's frequency lists lack, and for readings that were collected anew.
    pub fn zipf(&self) -> f32 {
        self.zipf
    }

    /// How each variety of the language spells it, in lower case. Empty if this spelling is right in all.
    pub fn regional_spellings(&self) -> &[String] {
        self.regional_spellings.as_deref().unwrap_or_default()
    }

    /// The best attested readings. A guess is among them only if nothing better is known.
    pub fn credible(&self) -> impl DoubleEndedIterator<Item = &Entry> + Clone {
        let best = self.iter().map(|entry| entry.attestation).max();
        self.iter().filter(move |entry| Some(entry.attestation) == best)
    }

    /// Whether any resource has the word.
    pub fn is_known(&self) -> bool {
        self.iter().any(|entry| entry.attestation != Attestation::Guessed)
    }
}

impl Deref for Entries {
    type Target = [Entry];

    fn deref(&self) -> &[Entry] {
        &self.entries
    }
}

impl FromIterator<Entry> for Entries {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Self {
        Self { entries: entries.into_iter().collect(), ..Self::default() }
    }
}

/// A cache of look-ups that is valid for one analyzer and list of lexicons. It changes no answer.
pub struct AnalysisCache {
    /// Tells this cache from every other, so that other caches can file their entries under it.
    pub(crate) id: u64,
    entries: Cache<String, Entries>,
    keeps_unknown_words: bool,
    pub(super) orthography: OnceLock<Orthography>,
}

impl AnalysisCache {
    /// A cache for the requests of a server. It holds only words that the resources have, so it keeps none of a
    /// caller's names, numbers or secrets.
    pub fn for_requests() -> Self {
        Self::new(CACHED_WORDS, false)
    }

    /// A larger cache for analysing one corpus, which keeps the corpus's unknown words too.
    pub fn for_corpus() -> Self {
        Self::new(CACHED_CORPUS_WORDS, true)
    }

    fn new(words: usize, keeps_unknown_words: bool) -> Self {
        static CREATED: AtomicU64 = AtomicU64::new(0);
        let id = CREATED.fetch_add(1, Ordering::Relaxed);
        Self { id, entries: Cache::new(words), keeps_unknown_words, orthography: OnceLock::new() }
    }
}

impl Resources {
    /// Gives every reading of each word or phrase.
    pub(crate) fn look_up(&self, words: &[&str]) -> Result<Vec<Entries>> {
        let mut all = vec![Entries::default(); words.len()];
        // The indices in `words` of each word that the cache lacks.
        let mut missing = IndexMap::<&str, Vec<usize>>::new();
        for (index, &word) in words.iter().enumerate() {
            match self.cache.entries.get(word) {
                Some(entries) => all[index] = entries,
                None => missing.entry(word).or_default().push(index),
            }
        }
        for batch in Vec::from_iter(missing.keys().copied()).chunks(WORDS_PER_CALL) {
            for (&word, entries) in batch.iter().zip(self.look_up_uncached(batch)?) {
                for &index in &missing[word] {
                    all[index] = entries.clone();
                }
                if entries.is_known() || self.cache.keeps_unknown_words {
                    self.cache.entries.insert(word.to_owned(), entries);
                }
            }
        }
        Ok(all)
    }

    /// Gives every reading of one word or phrase.
    pub(crate) fn entries(&self, word: &str) -> Result<Entries> {
        Ok(self.look_up(&[word])?.remove(0))
    }

    fn look_up_uncached(&self, words: &[&str]) -> Result<Vec<Entries>> {
        let analyses = self.analyzer().analyze(words)?;
        let mut usages: IndexMap<&str, Vec<Usage>> = analyses
            .iter()
            .flat_map(|analysis| &analysis.readings)
            .map(|reading| (reading.lemma.as_str(), Vec::new()))
            .collect();
        let lemmas: Vec<_> = usages.keys().copied().collect();
        for lexicon in &self.lexicons {
            for (all, found) in usages.values_mut().zip(lexicon.look_up(&lemmas)?) {
                all.extend(found);
            }
        }
        let entry = |reading: &Reading| entry(reading, &usages[reading.lemma.as_str()]);
        let entries = |word: &Analysis| Entries {
            entries: word.readings.iter().map(entry).collect(),
            zipf: word.zipf,
            regional_spellings: Some(&word.regional_spellings[..]).filter(|all| !all.is_empty()).map(Arc::from),
        };
        Ok(analyses.iter().map(entries).collect())
    }
}

/// Joins a reading with the lexicons' usages of its lemma.
fn entry(reading: &Reading, usages: &[Usage]) -> Entry {
    let in_class = usages
        .iter()
        .filter(|usage| reading.part_of_speech.is_none() || usage.part_of_speech == reading.part_of_speech);
    let frequency = in_class.clone().map(|usage| usage.frequency).max();
    let mut classless = usages.iter().filter(|usage| usage.part_of_speech.is_none());
    let offensive = reading.offensive || in_class.chain(classless.clone()).any(|usage| usage.offensive);
    let attestation = if frequency.is_some() || !reading.guessed {
        Attestation::Attested
    } else if classless.next().is_some() {
        Attestation::Listed
    } else {
        Attestation::Guessed
    };
    Entry { reading: Reading { offensive, ..reading.clone() }, frequency: frequency.unwrap_or(0), attestation }
}
