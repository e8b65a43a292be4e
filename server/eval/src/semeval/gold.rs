//! The annotators' substitutes.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use super::lines::{self, Letters};
use crate::Result;

/// The judgements of the items that have enough votes to be scored, by id.
#[derive(Debug, Clone, Default)]
pub struct Gold(pub(crate) HashMap<String, Judgement>);

/// What the annotators gave for one item.
#[derive(Debug, Clone, Default)]
pub struct Judgement {
    /// Each substitute's share of the votes.
    pub(super) weights: HashMap<String, f64>,
    /// The substitute that most of them gave.
    pub(super) mode: Option<String>,
}

impl Gold {
    /// Reads a gold file.
    pub fn read(path: &Path, letters: Letters) -> Result<Self> {
        let lines = lines::read(path)?.into_iter().filter(|line| !line.out_of_ten);
        Ok(Self(lines.filter_map(|line| Some((line.id, Judgement::parse(&line.rest, letters)?))).collect()))
    }

    /// The judgements of some items alone.
    pub fn only(&self, ids: &HashSet<&str>) -> Self {
        Self(
            self.0
                .iter()
                .filter(|(id, _)| ids.contains(id.as_str()))
                .map(|(id, judgement)| (id.clone(), judgement.clone()))
                .collect(),
        )
    }

    /// The judgement of an item, if it counts.
    pub fn get(&self, id: &str) -> Option<&Judgement> {
        self.0.get(id)
    }
}

impl Judgement {
    /// Parses the entries of a gold line. Gives none for an item with fewer than two votes, which is not scored.
    pub(super) fn parse(rest: &str, letters: Letters) -> Option<Self> {
        // "pn" marks a proper name, and the scorer drops any entry with those letters.
        let fields: Vec<_> = lines::fields(rest).into_iter().filter(|field| !field.contains("pn")).collect();
        let count = |field: &str| field.rsplit(' ').find_map(|word| word.parse::<u32>().ok());
        if fields.len() < 2 && fields.first().copied().and_then(count).is_none_or(|count| count < 2) {
            return None;
        }
        let entries: Vec<_> = fields.into_iter().filter_map(|field| lines::entry(field, letters)).collect();
        Some(Self::from_entries(&entries))
    }

    /// Adds up the votes for each substitute.
    pub(crate) fn from_votes(votes: impl Iterator<Item = (String, u32)>) -> Self {
        let mut counts = BTreeMap::<_, u32>::new();
        votes.for_each(|(substitute, count)| *counts.entry(normalize(&substitute)).or_default() += count);
        let mut entries = Vec::from_iter(counts);
        entries.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        Self::from_entries(&entries)
    }

    fn from_entries(entries: &[(String, u32)]) -> Self {
        let mode = lines::mode(entries).map(|(substitute, _)| substitute.clone());
        let counts: HashMap<_, _> = entries.iter().cloned().collect();
        let total: f64 = counts.values().copied().map(f64::from).sum();

        let weight = |substitute: &String| f64::from(counts[substitute]) / total.max(1.0);
        let as_written = entries.iter().map(|(substitute, _)| (substitute.clone(), weight(substitute)));
        let hyphenated = as_written.clone().filter(|(substitute, _)| substitute.contains('-'));
        let with_spaces = hyphenated.map(|(substitute, weight)| (substitute.replace('-', " "), weight));
        Self { weights: as_written.chain(with_spaces).collect(), mode }
    }

    /// Each spelling that earns something, with its share of the votes.
    pub fn substitutes(&self) -> impl Iterator<Item = (&str, f64)> {
        self.weights.iter().map(|(substitute, &weight)| (substitute.as_str(), weight))
    }

    /// The share of the votes that a guess earns.
    pub fn weight(&self, guess: &str) -> f64 {
        self.weights.get(&normalize(guess)).copied().unwrap_or(0.0)
    }

    /// Whether a guess is the mode. As in the official scorer, only the guess loses its hyphens, so a hyphenated mode
    /// is never matched.
    pub(super) fn is_mode(&self, guess: &str) -> bool {
        self.mode == Some(normalize(guess))
    }
}

/// Changes a guess as the official scorer does before it looks it up.
fn normalize(guess: &str) -> String {
    let joined = guess.strip_prefix("non-").or(guess.strip_prefix("non ")).map(|rest| format!("non{rest}"));
    joined.as_deref().unwrap_or(guess).replace('-', " ").replacen('\'', "", 1)
}
