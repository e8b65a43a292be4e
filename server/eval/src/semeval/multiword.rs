//! The multiword measure: finding the phrase that a target belongs to.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use lexent_host::{Engine, Route};
use serde::Serialize;

use super::Item;
use super::lines::{self, Letters};
use crate::substitution::Options;
use crate::{Error, Result, percent};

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

/// An item's id, with the phrase that a system gives for it.
pub type Answer = (String, String);

/// Reads a file of `item id :: phrase` lines.
pub fn read(path: &Path) -> Result<Vec<Answer>> {
    Ok(lines::read(path)?.into_iter().map(|line| (line.id, line.rest)).collect())
}

/// Asks which phrase each target belongs to. That does not depend on the method, so the quickest is used.
pub fn detect(engine: &Engine, language: &str, items: &[Item]) -> Result<Vec<Answer>> {
    let route = Route { language, method: "lexicon", ..Route::default() };
    let phrase = |item: &Item| {
        let answer = engine
            .substitute(route, &Options::default().query(item))
            .map_err(|cause| Error::at_item(&item.id, cause))?;
        Ok(answer.value.phrase.map(|phrase| (item.id.clone(), phrase.lemma)))
    };
    Ok(crate::each("Finding phrases", items, phrase)?.into_iter().flatten().collect())
}

/// Scores phrases as the official scorer does.
pub fn score(answers: &[Answer], gold: &Path) -> Result<Scores> {
    let agreed = |line: lines::Line| {
        let entries: Vec<_> =
            lines::fields(&line.rest).into_iter().filter_map(|field| lines::entry(field, Letters::Ascii)).collect();
        let (phrase, _) = lines::mode(&entries).filter(|(_, count)| *count > 1)?;
        Some((line.id, phrase.clone()))
    };
    let phrases: HashMap<_, _> = lines::read(gold)?.into_iter().filter_map(agreed).collect();

    let (mut found, mut genuine, mut matched) = (0, 0, 0);
    let mut seen = HashSet::new();
    for (id, answer) in answers.iter().filter(|(id, _)| seen.insert(id)) {
        let (answer, phrase) = (answer.trim_start(), phrases.get(id));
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
