//! The features of Ferrández, Toral and Muñoz (2009).

mod lexical;

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::base::spelling::lowercase;
use crate::capability::{Capability, PartOfSpeech, Reading};
use crate::tag::TaggedWord;
use crate::{Feature, Resources, Result};

/// The distance of a unit or type with no shorter path to the text.
pub const DISTANCE_CAP: u32 = 10;

const OTHERS: [&str; 5] =
    ["part_of_speech_overlap", "tense_agreement", "unit_distance", "type_distance", "type_overlap"];

/// Which features a classifier sees.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FeatureSet {
    /// The distances between sequences of lemmas.
    Lexical,
    /// Those, and the ones from parts of speech and the semantic graph.
    All,
}

impl FeatureSet {
    /// The names of its features, in the order of their values.
    pub fn names(self) -> Vec<&'static str> {
        let others = if self == Self::All { &OTHERS[..] } else { &[] };
        lexical::MEASURES.iter().map(|(name, _)| *name).chain(others.iter().copied()).collect()
    }

    /// What they cannot be measured without.
    pub fn needs(self) -> &'static [Capability] {
        if self == Self::All { &[Capability::Analyzer, Capability::Graph] } else { &[] }
    }
}

impl std::fmt::Display for FeatureSet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if *self == Self::All { "all" } else { "lexical" })
    }
}

/// Measures a hypothesis against a passage, in the order of [`FeatureSet::names`].
pub(super) fn measure(
    resources: &Resources,
    set: FeatureSet,
    text: &[TaggedWord],
    hypothesis: &[TaggedWord],
) -> Result<Vec<Feature>> {
    let (of_text, of_hypothesis) = (content(text), content(hypothesis));
    let [of_text, of_hypothesis] =
        [&of_text, &of_hypothesis].map(|lemmas| Vec::from_iter(lemmas.iter().map(String::as_str)));

    let mut values = lexical::measure(&of_text, &of_hypothesis, &resources.budget)?;
    if set == FeatureSet::All {
        let distances = resources.graph()?.distances(&of_text, &of_hypothesis, DISTANCE_CAP)?;
        values.extend([
            overlap(readings(text).map(tag), readings(hypothesis).map(tag)),
            overlap(readings(text).filter_map(tense), readings(hypothesis).filter_map(tense)),
            mean(distances.units.iter().map(|&distance| distance.into())),
            mean(distances.types.iter().map(|&distance| distance.into())),
            mean(distances.types.iter().map(|&distance| f64::from(distance == 0))),
        ]);
    }
    Ok(set.names().into_iter().zip(values).map(|(name, value)| Feature::new(name, value)).collect())
}

/// The lemmas without stop words. Numbers count, since they so often decide.
fn content(words: &[TaggedWord]) -> Vec<String> {
    words.iter().filter(|(word, _)| !word.stop).map(|(_, tag)| lowercase(&tag.reading.lemma)).collect()
}

fn readings<'a>(words: &'a [TaggedWord]) -> impl Iterator<Item = &'a Reading> {
    words.iter().map(|(_, tag)| &tag.reading)
}

fn tag(reading: &Reading) -> (Option<PartOfSpeech>, &str, &str) {
    // The paper's tags do not tell function words apart by their traits.
    let is_function = reading.part_of_speech == Some(PartOfSpeech::Function);
    (reading.part_of_speech, &reading.form, if is_function { "" } else { &reading.traits })
}

/// A verb's mood, tense and verb form, or none for any other word.
fn tense(reading: &Reading) -> Option<Vec<&str>> {
    let of_time = |feature: &&str| ["Mood=", "Tense=", "VerbForm="].iter().any(|name| feature.starts_with(name));
    let features: Vec<_> = reading.form.split('|').filter(of_time).collect();
    (reading.part_of_speech == Some(PartOfSpeech::Verb) || !features.is_empty()).then_some(features)
}

/// The share of the hypothesis's items that the text has too, each counted once. It is 1 if the hypothesis has none.
fn overlap<T: Eq + std::hash::Hash>(text: impl Iterator<Item = T>, hypothesis: impl Iterator<Item = T>) -> f64 {
    let (text, hypothesis) = (counts(text), counts(hypothesis));
    if hypothesis.is_empty() { 1.0 } else { shared(&text, &hypothesis) / hypothesis.values().sum::<f64>() }
}

fn counts<T: Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> HashMap<T, f64> {
    let mut counts = HashMap::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1.0);
    counts
}

/// How many items two bags have in common.
fn shared<T: Eq + std::hash::Hash>(a: &HashMap<T, f64>, b: &HashMap<T, f64>) -> f64 {
    a.iter().filter_map(|(item, count)| Some(count.min(*b.get(item)?))).fold(0.0, |sum, count| sum + count)
}

/// The mean of some values, or zero if there are none.
fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len().max(1) as f64;
    values.fold(0.0, |sum, value| sum + value) / count
}
