//! The multiword measure: finding the phrase that a target belongs to.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde::Serialize;

use super::lines;
use crate::{Result, percent};

/// A system's scores, the rates in percent.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Scores {
    /// The items whose annotators agreed on a phrase.
    pub phrases: usize,
    /// The items for which the system gave one.
    pub found: usize,
    /// The answered items that have an agreed phrase.
    pub genuine: usize,
    /// Genuine over found.
    pub detection_precision: f64,
    /// Genuine over phrases.
    pub detection_recall: f64,
    /// Exact matches over found.
    pub identification_precision: f64,
    /// Exact matches over phrases.
    pub identification_recall: f64,
}

/// Scores a file of `item id :: phrase` lines as the official scorer does.
pub fn score(answers: &Path, gold: &Path) -> Result<Scores> {
    let agreed = |line: lines::Line| {
        let entries: Vec<_> = lines::fields(&line.rest).into_iter().filter_map(lines::entry).collect();
        let (phrase, _) = lines::mode(&entries).filter(|(_, count)| *count > 1)?;
        Some((line.id, phrase.clone()))
    };
    let phrases: HashMap<_, _> = lines::read(gold)?.into_iter().filter_map(agreed).collect();

    let (mut found, mut genuine, mut matched) = (0, 0, 0);
    let mut seen = HashSet::new();
    for line in lines::read(answers)?.into_iter().filter(|line| seen.insert(line.id.clone())) {
        let (answer, phrase) = (line.rest.trim_start(), phrases.get(&line.id));
        found += usize::from(!answer.is_empty());
        genuine += usize::from(phrase.is_some());
        matched += usize::from(phrase.is_some_and(|phrase| phrase == answer));
    }
    Ok(Scores {
        phrases: phrases.len(),
        found,
        genuine,
        detection_precision: percent(genuine as f64, found),
        detection_recall: percent(genuine as f64, phrases.len()),
        identification_precision: percent(matched as f64, found),
        identification_recall: percent(matched as f64, phrases.len()),
    })
}
