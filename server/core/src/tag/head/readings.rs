//! Picks one of a word's readings, by a weighted sum of the head's predictions and of what the lexicons know.

use ndarray::{Array1, Array2};

use super::{ENDING, UPOS};
use crate::capability::{PartOfSpeech, Reading};
use crate::learn::head::Prediction;
use crate::learn::softmax;
use crate::resources::{Attestation, Entry};
use crate::tag::{Tag, Upos};

/// The label of a word that lacks a feature, or whose ending is too rare to have a label of its own.
pub(super) const OTHER: &str = "_";

/// A lower probability from the head counts as this one, so that no single output can rule a reading out.
const MIN_PROBABILITY: f32 = 1e-4;

/// What is measured of each reading. The first three are the head's log-probabilities of its class, its features and
/// its lemma's ending. The others are what the analyzer and the lexicons say of it.
pub const CRITERIA: [&str; 10] =
    ["class", "form", "ending", "frequency", "rarity", "guessed", "listed", "unknown", "capitalized", "function"];

/// Picks a reading and the class that goes with it.
pub(super) fn choose(weights: &Array1<f64>, prediction: &Prediction, word: &str, entries: &[Entry]) -> Tag {
    let likeliest_class = |allowed: &dyn Fn(Upos) -> bool| {
        let classes = classes(prediction).filter(|&(upos, _)| allowed(upos));
        classes.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(upos, _)| upos)
    };
    let overall = likeliest_class(&|_| true).expect("a sound head has a class");
    let shares = softmax::shares(weights, &measure(prediction, word, entries));
    let Some((mut entry, share)) = entries.iter().zip(&shares).rev().max_by(|a, b| a.1.total_cmp(b.1)) else {
        let reading = Reading { lemma: word.to_lowercase(), guessed: true, ..Reading::default() };
        return Tag { reading, upos: overall, confidence: 1.0 };
    };

    // The analyzer may have no reading in the head's class. It lists "why" as a function word, where a treebank has
    // an adverb. The head's class then stands, with the word's reading as a function word if it has one.
    let function_word = entries.iter().find(|entry| entry.is(PartOfSpeech::Function));
    let upos = if entries.iter().any(|entry| allows(&entry.reading, overall)) {
        likeliest_class(&|upos| allows(&entry.reading, upos)).unwrap_or(overall)
    } else {
        entry = function_word.unwrap_or(entry);
        overall
    };
    let mut reading = entry.reading.clone();
    // An auxiliary is a function word, though it keeps the lemma and form of its verb.
    if upos == Upos::Aux && function_word.is_some() {
        reading.part_of_speech = Some(PartOfSpeech::Function);
    }
    Tag { reading, upos, confidence: *share as f32 }
}

/// A row for each reading, and a column for each of the [`CRITERIA`].
pub(super) fn measure(prediction: &Prediction, word: &str, entries: &[Entry]) -> Array2<f64> {
    let form_of = |entry: &Entry| form_score(prediction, &entry.reading, entries);
    let ending_of = |entry: &Entry| prediction.probability(ENDING, &ending_label(word, &entry.reading.lemma));
    let is_listed_inflection = |entry: &Entry| !entry.reading.guessed && entry.reading.lemma != word.to_lowercase();
    let mut rows = Vec::new();
    for entry in entries {
        let reading = &entry.reading;
        let class = classes(prediction).filter(|&(upos, _)| allows(reading, upos)).map(|(_, share)| share).sum();
        let rivals = entries.iter().filter(|other| is_rival(reading, &other.reading));
        // The head knows little of rare endings. Where the analyzer lists a word as one form of two lemmas, as "leaves"
        // is of "leaf" and "leave", both get the better ending's probability, and frequency decides.
        let is_twin = |other: &&Entry| {
            is_listed_inflection(entry) && is_listed_inflection(other) && reading.is_parallel_to(&other.reading)
        };
        let ending = entries.iter().filter(is_twin).chain([entry]).filter_map(ending_of).reduce(f32::max);
        let ending = ending.or_else(|| prediction.probability(ENDING, OTHER)).unwrap_or(1.0);

        let row: [f64; CRITERIA.len()] = [
            logarithm(class),
            form_of(entry) - rivals.map(form_of).fold(f64::MIN, f64::max),
            logarithm(ending),
            f64::from(entry.frequency).ln_1p(),
            f64::from(reading.rarity),
            f64::from(reading.guessed),
            f64::from(entry.attestation == Attestation::Listed),
            f64::from(entry.attestation == Attestation::Guessed),
            f64::from(reading.lemma.starts_with(char::is_uppercase)),
            f64::from(reading.part_of_speech == Some(PartOfSpeech::Function)),
        ];
        rows.push(row);
    }
    rows.into()
}

/// How a lemma's ending differs from a word's, in lower case: "ies>y" for "cities" and "city".
pub(super) fn ending_label(word: &str, lemma: &str) -> String {
    let (word, lemma) = (word.to_lowercase(), lemma.to_lowercase());
    let shared: usize = word.chars().zip(lemma.chars()).take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum();
    format!("{}>{}", &word[shared..], &lemma[shared..])
}

/// The names and values in a string of features, such as `Gender=Fem|Number=Plur`.
pub(super) fn pairs(features: &str) -> impl Iterator<Item = (&str, &str)> {
    features.split('|').filter_map(|feature| feature.split_once('='))
}

/// Whether a word with this reading can have this class. An auxiliary has the lemma of its verb, and names and
/// numerals inflect like nouns.
pub(super) fn allows(reading: &Reading, upos: Upos) -> bool {
    let Some(class) = reading.part_of_speech else { return true };
    match upos {
        Upos::Aux => [PartOfSpeech::Verb, PartOfSpeech::Function].contains(&class),
        Upos::Noun | Upos::Propn | Upos::Num | Upos::Intj | Upos::Sym | Upos::X => class == PartOfSpeech::Noun,
        Upos::Verb => class == PartOfSpeech::Verb,
        Upos::Adj => class == PartOfSpeech::Adjective,
        Upos::Adv => class == PartOfSpeech::Adverb,
        _ => class == PartOfSpeech::Function,
    }
}

fn classes<'a>(prediction: &'a Prediction) -> impl Iterator<Item = (Upos, f32)> + 'a {
    prediction.labels(UPOS).filter_map(|(label, probability)| Some((Upos::from_name(label)?, probability)))
}

/// Whether two readings have one class, and so compete by their features.
fn is_rival(reading: &Reading, other: &Reading) -> bool {
    reading.part_of_speech == other.part_of_speech
}

/// The log-probability of a reading's features, as far as they matter among the readings of its class.
///
/// An analyzer leaves out the features of the dictionary form. So a reading without a feature gets the probability
/// of all values that no rival has: the singular "sheep" gets all but that of `Number=Plur`.
fn form_score(prediction: &Prediction, reading: &Reading, entries: &[Entry]) -> f64 {
    let rivals = entries.iter().map(|entry| &entry.reading).filter(|other| is_rival(reading, other));
    let mut stated = Vec::from_iter(rivals.flat_map(|rival| pairs(&rival.form)));
    stated.sort_unstable();
    stated.dedup();

    let mut score = 0.0;
    for values in stated.chunk_by(|a, b| a.0 == b.0) {
        let name = values[0].0;
        // A feature that the treebank lacks, such as a clitic, counts neither way.
        score += logarithm(match pairs(&reading.form).find(|&(own, _)| own == name) {
            Some((_, value)) => prediction.probability(name, value).unwrap_or(1.0),
            None => 1.0 - values.iter().filter_map(|(_, value)| prediction.probability(name, value)).sum::<f32>(),
        });
    }
    score
}

fn logarithm(probability: f32) -> f64 {
    f64::from(probability.max(MIN_PROBABILITY)).ln()
}
