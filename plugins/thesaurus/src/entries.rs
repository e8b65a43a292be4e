//! A thesaurus as it is stored, whatever format it came in.

use std::collections::BTreeMap;

use lexent_sdk::spelling;

/// The words listed under one head word.
#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Entry {
    #[prost(string, repeated, tag = 1)]
    pub words: Vec<String>,
    /// For each word, whether its own entry lists the head word.
    #[prost(bool, repeated, tag = 2)]
    pub mutual: Vec<bool>,
}

/// Collects the lists of each head word. Heads and words are filed by their spelling's key.
#[derive(Default)]
pub(crate) struct Entries(BTreeMap<String, BTreeMap<String, String>>);

impl Entries {
    pub fn add(&mut self, head: &str, words: &[&str]) {
        let words = words.iter().map(|&word| (spelling::key(word), word.to_owned()));
        self.0.entry(spelling::key(head)).or_default().extend(words);
    }

    pub fn rows(&self) -> impl Iterator<Item = (&str, Entry)> {
        self.0.iter().map(|(head, words)| {
            let lists_head = |key| self.0.get(key).is_some_and(|words| words.contains_key(head));
            let others = words.iter().filter(|(key, _)| *key != head);
            let (words, mutual) = others.map(|(key, word)| (word.clone(), lists_head(key))).unzip();
            (head.as_str(), Entry { words, mutual })
        })
    }
}
