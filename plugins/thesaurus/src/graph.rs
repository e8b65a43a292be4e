//! A thesaurus as a graph, for a language with no wordnet. Each distinct set of synonyms is a unit. A list's wider terms
//! and antonyms link its unit to those whose words they name.

use std::collections::{BTreeSet, HashMap};

use indexmap::IndexMap;
use lexent_graph::{Builder, Unit};
use lexent_sdk::proto::Relation;

use crate::entries::Entries;

/// How many of a unit's words its label lists.
const LABEL_WORDS: usize = 3;

/// The relations that are edges, with their WN-LMF names.
const EDGES: [(Relation, &str); 2] = [(Relation::Hypernym, "hypernym"), (Relation::Antonym, "antonym")];

pub(crate) fn of(entries: &Entries) -> Builder {
    let mut graph = Builder::default();
    // For the sorted words of each unit, the words that it has in each of the relations.
    let mut units = IndexMap::<Vec<&str>, [BTreeSet<&str>; EDGES.len()]>::new();
    for (head, words) in entries.meanings() {
        let related = |relation| words.clone().filter(move |word| word.relation == relation).map(|word| word.text);
        let mut lemmas = Vec::from_iter(related(Relation::Synonym).chain([head.text]));
        let label = lemmas[..lemmas.len().min(LABEL_WORDS)].join(", ");
        lemmas.sort_unstable();
        lemmas.dedup();
        units.entry(lemmas).or_insert_with_key(|lemmas| {
            let lemmas = lemmas.iter().map(|&lemma| lemma.to_owned()).collect();
            graph.units.push(Unit { label, lemmas, part_of_speech: head.class.into(), semantic_type: None });
            EDGES.map(|(relation, _)| related(relation).collect())
        });
    }

    let mut by_first_word = HashMap::<&str, Vec<_>>::new();
    for (number, lemmas) in (0..).zip(units.keys()) {
        by_first_word.entry(lemmas[0]).or_default().push((number, lemmas));
    }
    for (from, related) in (0..).zip(units.values()) {
        for (words, (_, name)) in related.iter().zip(EDGES) {
            let candidates = words.iter().filter_map(|word| by_first_word.get(word)).flatten();
            for &(to, _) in candidates.filter(|(_, lemmas)| lemmas.iter().all(|lemma| words.contains(lemma))) {
                graph.relate(from, name, to);
            }
        }
    }
    graph
}
