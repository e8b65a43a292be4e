//! From the senses that words have in a corpus to rules in Solr's format.

use std::collections::{BTreeMap, BTreeSet};

use lexent_grpc::proto::{Relation, Term};

use crate::commands::excerpt;

/// Which way the rules for hypernyms run. Either way, a search for "dog" finds "poodle", and not the reverse.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum Direction {
    /// poodle => poodle, dog
    Index,
    /// dog => dog, poodle
    Query,
    /// No rules for hypernyms
    None,
}

/// How a corpus uses each lemma.
#[derive(Default)]
pub(super) struct Usage(BTreeMap<String, Lemma>);

#[derive(Default)]
struct Lemma {
    forms: BTreeSet<String>,
    occurrences: f64,
    /// The sum of each expansion's weights, by whether it is a hypernym.
    weights: BTreeMap<(bool, String), f64>,
}

impl Usage {
    pub fn add(&mut self, sentence: &str, terms: Vec<Term>) {
        for Term { span, lemma, expansions } in terms {
            // Solr's format gives a meaning to commas, arrows, backslashes and more.
            let form = excerpt(sentence, span.unwrap_or_default()).to_lowercase();
            if form.contains(|c: char| c.is_ascii_punctuation() && !"-'".contains(c)) {
                continue;
            }
            let own = self.0.entry(lemma.to_lowercase()).or_default();
            own.forms.insert(form);
            own.occurrences += 1.0;
            for expansion in expansions {
                *own.weights
                    .entry((expansion.relation() == Relation::Hypernym, expansion.lemma.to_lowercase()))
                    .or_default() += expansion.weight;
            }
        }
    }

    /// Every word of a rule is a form that the corpus has.
    pub fn rules(&self, min_weight: f64, direction: Direction) -> Vec<String> {
        let weight = |from: &str, is_hypernym, to: &str| {
            let (own, _) = self.0.get(from).zip(self.0.get(to))?;
            Some(own.weights.get(&(is_hypernym, to.to_owned()))? / own.occurrences)
        };
        // Each must have the other's sense here, and all of a group one another's.
        let are_synonyms = |a: &str, b: &str| {
            weight(a, false, b).zip(weight(b, false, a)).is_some_and(|(ab, ba)| (ab * ba).sqrt() >= min_weight)
        };
        let (mut groups, mut mappings) = (BTreeSet::new(), BTreeMap::<&str, BTreeSet<&str>>::new());
        for (lemma, own) in &self.0 {
            let others =
                |is_hypernym| own.weights.keys().filter(move |key| key.0 == is_hypernym).map(|key| key.1.as_str());
            let synonyms = Vec::from_iter(others(false).filter(|other| are_synonyms(lemma, other)));
            for &synonym in &synonyms {
                let mut group = BTreeSet::from([lemma.as_str(), synonym]);
                for &other in &synonyms {
                    if group.iter().all(|member| are_synonyms(member, other)) {
                        group.insert(other);
                    }
                }
                groups.insert(group);
            }
            for hypernym in
                others(true).filter(|other| weight(lemma, true, other) >= Some(min_weight) && !synonyms.contains(other))
            {
                match direction {
                    Direction::Index => mappings.entry(lemma).or_default().extend([hypernym]),
                    Direction::Query => mappings.entry(hypernym).or_default().extend([lemma.as_str()]),
                    Direction::None => {}
                }
            }
        }
        let forms = |lemmas: &BTreeSet<&str>| {
            Vec::from_iter(lemmas.iter().flat_map(|lemma| &self.0[*lemma].forms).map(String::as_str)).join(", ")
        };
        let one_way = mappings.iter().flat_map(|(from, to)| {
            self.0[*from].forms.iter().map(move |form| format!("{form} => {form}, {}", forms(to)))
        });
        groups.iter().map(forms).chain(one_way).collect()
    }
}
