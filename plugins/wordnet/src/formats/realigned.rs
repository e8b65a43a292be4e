//! Reads a language of MultiWordNet onto the synsets of Princeton's WordNet 3.0.
//!
//! MultiWordNet's own synsets are those of WordNet 1.6. Its Spanish, French and Portuguese tables have the offsets of
//! that release for a fifth of their synsets, and those of 3.0 for the rest, with nothing to tell them apart.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use lexent_sdk::proto::PartOfSpeech;
use lexent_source::Result;

use super::multiwordnet::{for_each_row, language_folder, table};
use super::{part_of_speech, princeton, princeton_id};
use crate::network::Network;
use crate::pivot::EnglishSenses;

pub(super) fn read(
    folder: &Path,
    language: Option<&str>,
    princeton: &Path,
    network: &mut Network,
) -> Result<EnglishSenses> {
    let language = language_folder(folder, language)?;
    princeton::read(princeton, network)?;
    let english = EnglishSenses::of(network);
    let mut older = HashMap::new();
    for_each_row(&table(folder, "english", "synset"), |[id, words, _, gloss]| {
        older.insert(id, (words, gloss));
        Ok(())
    })?;

    let mut rows = Vec::new();
    for_each_row(&table(folder, &language, "synset"), |[id, words, _, gloss]| {
        let (class, offset) = id.split_once('#').ok_or_else(|| format!("`{id}` is not the id of a synset"))?;
        let class = part_of_speech(class)?;
        let current = offset.parse().ok().and_then(|offset| network.find(&princeton_id(class, offset)));
        let number = match (current, older.get(&id)) {
            (Some(number), None) => Some(number),
            (None, Some((words, gloss))) => counterpart(words, gloss, class, &english, network),
            // An offset of both releases could stand for either synset. Its words are still synonyms.
            _ => None,
        };
        let number = number.unwrap_or_else(|| network.find_or_add(&format!("{id} {}", rows.len()), class));
        let frequency: u32 = network.node(number).synset.members.iter().map(|member| member.frequency).sum();
        rows.push((Reverse(frequency), number, words, gloss));
        Ok(())
    })?;

    network.remove_words();
    // The tables do not rank a word's senses. The frequency of each meaning in English does.
    rows.sort_by_key(|&(frequency, ..)| frequency);
    for (_, number, words, gloss) in rows {
        for word in words.split_whitespace() {
            network.add_sense(word, number, 0);
        }
        if !gloss.is_empty() {
            network.add_gloss(number, &gloss);
        }
    }
    Ok(english)
}

/// Among the synsets that share a word with an older one, the one that shares most of its words and its gloss.
fn counterpart(
    words: &str,
    gloss: &str,
    class: PartOfSpeech,
    english: &EnglishSenses,
    network: &Network,
) -> Option<u32> {
    let lemmas = Vec::from_iter(words.split_whitespace().map(|word| word.replace('_', " ")));
    let older = terms(lemmas.iter().map(String::as_str), gloss);
    let similarity = |number: u32| {
        let node = &network.nodes[number as usize];
        let own = terms(node.synset.members.iter().map(|member| &*member.lemma), &node.gloss);
        own.intersection(&older).count() as f32 / own.union(&older).count() as f32
    };
    let candidates = lemmas.iter().flat_map(|lemma| english.synsets(lemma, class));
    candidates.map(|number| (number, similarity(number))).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(number, _)| number)
}

fn terms<'a>(lemmas: impl Iterator<Item = &'a str>, gloss: &'a str) -> BTreeSet<&'a str> {
    lemmas.chain(gloss.split(|c: char| !c.is_alphanumeric())).filter(|term| !term.is_empty()).collect()
}
