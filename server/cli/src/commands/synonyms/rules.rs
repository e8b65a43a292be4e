//! Derives rules in Solr's synonym format from the senses that words have in a corpus.

use std::collections::{BTreeMap, BTreeSet};

use lexent_grpc::proto::{Relation, Term};

use crate::commands::excerpt;

/// The direction of the rules for hypernyms. With either, a search for "dog" finds "poodle", and not the reverse.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum Direction {
    /// poodle => poodle, dog
    Index,
    /// dog => dog, poodle
    Query,
    /// No rules for hypernyms
    None,
}

/// How a corpus uses each lemma. All words are in lower case.
#[derive(Default)]
pub(super) struct Usage {
    lemmas: BTreeMap<String, LemmaUsage>,
}

#[derive(Default)]
struct LemmaUsage {
    /// The lemma's forms that occur in the corpus.
    forms: BTreeSet<String>,
    occurrences: f64,
    /// The confidence in each synonym, summed over the occurrences.
    synonyms: BTreeMap<String, f64>,
    /// The confidence in each hypernym, summed over the occurrences.
    hypernyms: BTreeMap<String, f64>,
}

impl Usage {
    /// Counts the terms that `Expand` found in a sentence.
    pub fn add(&mut self, sentence: &str, terms: Vec<Term>) {
        for term in terms {
            let form = excerpt(sentence, term.span.unwrap_or_default()).to_lowercase();
            // Solr's format gives a meaning to commas, arrows, backslashes and other punctuation.
            if form.contains(|c: char| c.is_ascii_punctuation() && !"-'".contains(c)) {
                continue;
            }
            let usage = self.lemmas.entry(term.lemma.to_lowercase()).or_default();
            usage.forms.insert(form);
            usage.occurrences += 1.0;
            for expansion in term.expansions.into_iter().filter(|expansion| expansion.lemma != term.lemma) {
                let is_hypernym = expansion.relation() == Relation::Hypernym;
                let weights = if is_hypernym { &mut usage.hypernyms } else { &mut usage.synonyms };
                *weights.entry(expansion.lemma.to_lowercase()).or_default() += expansion.confidence;
            }
        }
    }

    /// The groups of synonyms, and then the one-way rules for hypernyms. They hold only forms that the corpus has.
    pub fn rules(&self, min_weight: f64, direction: Direction) -> Vec<String> {
        let mut rules = Vec::from_iter(self.synonym_groups(min_weight).iter().map(|group| self.list_forms(group)));
        for (from, to) in self.hypernym_mappings(min_weight, direction) {
            for form in &self.lemmas[from].forms {
                rules.push(format!("{form} => {form}, {}", self.list_forms(&to)));
            }
        }
        rules
    }

    /// Groups in which every two lemmas are synonyms. Each pair of synonyms is extended to such a group.
    fn synonym_groups(&self, min_weight: f64) -> BTreeSet<BTreeSet<&str>> {
        let mut groups = BTreeSet::new();
        for (lemma, usage) in &self.lemmas {
            let candidates = usage.synonyms.keys().map(String::as_str);
            let synonyms = Vec::from_iter(candidates.filter(|other| self.are_synonyms(lemma, other, min_weight)));
            for &synonym in &synonyms {
                let mut group = BTreeSet::from([lemma.as_str(), synonym]);
                for &other in &synonyms {
                    if group.iter().all(|member| self.are_synonyms(member, other, min_weight)) {
                        group.insert(other);
                    }
                }
                groups.insert(group);
            }
        }
        groups
    }

    /// Whether the corpus uses each lemma in the sense of the other: the geometric mean of the two weights decides.
    fn are_synonyms(&self, one: &str, other: &str, min_weight: f64) -> bool {
        let mean_weight = |from: &str, to: &str| {
            let usage = self.lemmas.get(from)?;
            Some(usage.synonyms.get(to)? / usage.occurrences)
        };
        match (mean_weight(one, other), mean_weight(other, one)) {
            (Some(forward), Some(backward)) => (forward * backward).sqrt() >= min_weight,
            _ => false,
        }
    }

    /// For each lemma on the left of a rule, the lemmas on its right.
    fn hypernym_mappings(&self, min_weight: f64, direction: Direction) -> BTreeMap<&str, BTreeSet<&str>> {
        let mut mappings = BTreeMap::<&str, BTreeSet<&str>>::new();
        for (lemma, usage) in &self.lemmas {
            for (hypernym, weight) in &usage.hypernyms {
                let is_used = self.lemmas.contains_key(hypernym) && weight / usage.occurrences >= min_weight;
                if !is_used || self.are_synonyms(lemma, hypernym, min_weight) {
                    continue;
                }
                let (from, to) = match direction {
                    Direction::Index => (lemma, hypernym),
                    Direction::Query => (hypernym, lemma),
                    Direction::None => continue,
                };
                mappings.entry(from).or_default().insert(to);
            }
        }
        mappings
    }

    /// All forms of some lemmas, with commas between them.
    fn list_forms(&self, lemmas: &BTreeSet<&str>) -> String {
        let forms = lemmas.iter().flat_map(|&lemma| &self.lemmas[lemma].forms);
        Vec::from_iter(forms.map(String::as_str)).join(", ")
    }
}
