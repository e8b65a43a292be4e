//! An inverted index over the sentences of some documents.

use indexmap::{IndexMap, IndexSet};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::passage::{Part, Passage};
use crate::capability::{Orthography, PartOfSpeech};
use crate::resources::{Attestation, Entries, Entry, WORDS_PER_CALL};
use crate::text::Document;
use crate::{Resources, Result, Work};

/// A word is rare if it is in at most this many parts, plus one for every [`PARTS_PER_RARE_USE`] of the index.
const RARE_USES: usize = 2;
const PARTS_PER_RARE_USE: usize = 50;

/// What a part is found by: a hash of a lemma's match key, or of the stem of one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Key(u64);

impl Key {
    pub fn of_lemma(lemma: &str, orthography: &Orthography) -> Self {
        Self(xxh3_64_with_seed(orthography.key(lemma).as_bytes(), 0))
    }

    pub fn of_stem(lemma: &str, orthography: &Orthography) -> Option<Self> {
        orthography.stem(&orthography.key(lemma)).map(|stem| Self(xxh3_64_with_seed(stem.as_bytes(), 1)))
    }
}

/// Some documents, with the parts in which each lemma occurs. Parts are numbered through all documents.
pub(crate) struct Index {
    /// The texts that the documents were read from, if the index was made from texts.
    texts: Vec<String>,
    pub documents: Vec<Document>,
    pub parts: Vec<Part>,
    /// Each key with a part that has it, in order.
    postings: Vec<(Key, u32)>,
    /// For each part, its keys in order.
    keys: Lists<Key>,
    /// For each part, the numbers of its capitalized and its rare words, in order.
    rare_words: Lists<u32>,
    /// The lemmas of the content words that the resources know.
    pub(super) lemmas: IndexSet<String>,
}

impl Index {
    /// Reads and indexes some texts.
    pub fn of_texts(resources: &Resources, texts: &[&str]) -> Result<Self> {
        let documents = texts.iter().map(|text| Document::parse(resources, text)).collect::<Result<_>>()?;
        Ok(Self { texts: texts.iter().map(|&text| text.to_owned()).collect(), ..Self::new(resources, documents)? })
    }

    /// Indexes some documents, in time and memory that are proportional to their words.
    pub fn new(resources: &Resources, documents: Vec<Document>) -> Result<Self> {
        let parts: Vec<_> =
            documents.iter().enumerate().flat_map(|(source, document)| Part::all(source, document)).collect();

        // Each distinct word, by its spelling and whether it is a stop word, with its number of uses.
        let mut uses = IndexMap::<(&str, bool), usize>::new();
        let mut words_of_part = Lists::default();
        for part in &parts {
            let document = &documents[part.source];
            let words = document.words_in(part.span);
            resources.budget.charge(Work::Steps(words.len()))?;
            words_of_part.push(words.iter().map(|word| {
                let entry = uses.entry((document.spelling(word), word.stop));
                let number = entry.index() as u32;
                *entry.or_default() += 1;
                number
            }));
        }
        let (keys_of_word, lemmas) = analyze(resources, &Vec::from_iter(uses.keys().copied()))?;

        let is_rare = |number: &u32| {
            let (&(spelling, stop), &count) = uses.get_index(*number as usize).expect("every word has a number");
            !stop && (spelling.starts_with(char::is_uppercase) || count <= RARE_USES + parts.len() / PARTS_PER_RARE_USE)
        };
        let (mut postings, mut keys, mut rare_words) = (Vec::new(), Lists::default(), Lists::default());
        for part in 0..parts.len() {
            let words = words_of_part.get(part);
            resources.budget.charge(Work::Steps(words.len()))?;
            keys.push(sorted_set(words.iter().flat_map(|&word| keys_of_word.get(word as usize)).copied()));
            rare_words.push(sorted_set(words.iter().copied().filter(is_rare)));
            postings.extend(keys.get(part).iter().map(|&key| (key, part as u32)));
        }
        postings.sort_unstable();
        postings.shrink_to_fit();
        Ok(Self { texts: Vec::new(), documents, parts, postings, keys, rare_words, lemmas })
    }

    /// Whether it was made from exactly these texts.
    pub(super) fn is_of(&self, texts: &[&str]) -> bool {
        self.texts == texts
    }

    /// The numbers of the parts that have a key, in order.
    pub(super) fn parts_with(&self, key: Key) -> impl ExactSizeIterator<Item = usize> {
        let first = self.postings.partition_point(|&(other, _)| other < key);
        let end = self.postings.partition_point(|&(other, _)| other <= key);
        self.postings[first..end].iter().map(|&(_, part)| part as usize)
    }

    /// The numbers of the parts that have any of some lemmas, in order.
    pub fn parts_with_any<'a>(&self, lemmas: impl Iterator<Item = &'a str>, orthography: &Orthography) -> Vec<usize> {
        sorted_set(lemmas.flat_map(|lemma| self.parts_with(Key::of_lemma(lemma, orthography))))
    }

    /// The passage of the parts with some numbers, in any order.
    pub fn passage(&self, parts: impl IntoIterator<Item = usize>) -> Passage {
        Passage(sorted_set(parts.into_iter()).into_iter().map(|part| self.parts[part]).collect())
    }

    pub(super) fn keys_of(&self, part: usize) -> &[Key] {
        self.keys.get(part)
    }

    /// Whether two parts have a name or a rare word in common, and so may speak of one thing.
    pub(super) fn share_rare_word(&self, a: usize, b: usize) -> bool {
        self.rare_words.get(a).iter().any(|word| self.rare_words.get(b).binary_search(word).is_ok())
    }

    /// The bytes that it holds on the heap, roughly.
    pub(super) fn heap_bytes(&self) -> usize {
        let strings = self.texts.iter().chain(&self.lemmas).map(|text| text.len() + 2 * size_of::<String>());
        strings.sum::<usize>()
            + self.documents.iter().map(Document::heap_bytes).sum::<usize>()
            + size_of_val(&self.parts[..])
            + size_of_val(&self.postings[..])
            + self.keys.heap_bytes()
            + self.rare_words.heap_bytes()
    }
}

/// Gives the keys of each word, and the known lemmas of those that are no stop words.
fn analyze(resources: &Resources, words: &[(&str, bool)]) -> Result<(Lists<Key>, IndexSet<String>)> {
    let orthography = resources.orthography()?;
    let (mut keys, mut lemmas) = (Lists::default(), IndexSet::new());
    // The readings of one batch are dropped before the next, since an unknown word has many guesses.
    for batch in words.chunks(WORDS_PER_CALL) {
        let analyses = resources.look_up(&Vec::from_iter(batch.iter().map(|&(spelling, _)| spelling)))?;
        for (&(_, stop), entries) in batch.iter().zip(&analyses) {
            let own = searchable(entries).map(|entry| entry.reading.lemma.as_str());
            let lemma_keys = own.clone().map(|lemma| Key::of_lemma(lemma, orthography));
            keys.push(sorted_set(lemma_keys.chain(own.filter_map(|lemma| Key::of_stem(lemma, orthography)))));
            let known = searchable(entries).filter(|entry| !stop && entry.attestation != Attestation::Guessed);
            lemmas.extend(known.map(|entry| entry.reading.lemma.clone()));
        }
    }
    Ok((keys, lemmas))
}

/// The readings under which a word is indexed and searched for. A function word that also spells a content word, as
/// "can" does, counts only as the function word.
pub(super) fn searchable(entries: &Entries) -> impl Iterator<Item = &Entry> + Clone {
    let is_function_word = entries.credible().any(|entry| entry.is(PartOfSpeech::Function));
    entries.credible().filter(move |entry| !is_function_word || entry.is(PartOfSpeech::Function))
}

fn sorted_set<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    items.sort_unstable();
    items.dedup();
    items
}

/// Many short lists in two allocations.
struct Lists<T> {
    items: Vec<T>,
    ends: Vec<u32>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { items: Vec::new(), ends: Vec::new() }
    }
}

impl<T> Lists<T> {
    fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.items.extend(list);
        self.ends.push(self.items.len() as u32);
    }

    fn get(&self, index: usize) -> &[T] {
        let start = index.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.items[start as usize..self.ends[index] as usize]
    }

    fn heap_bytes(&self) -> usize {
        self.items.capacity() * size_of::<T>() + self.ends.capacity() * size_of::<u32>()
    }
}
