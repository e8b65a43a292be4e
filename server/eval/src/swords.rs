//! SWORDS (Lee and others, 2021): its file, and its F@10 of acceptable substitutes.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use lexent_core::capability::PartOfSpeech;
use lexent_sdk::{Error, source};
use serde::{Deserialize, Serialize};

use crate::semeval::{Answers, Gold, Item, Judgement};
use crate::{Result, percent};

#[derive(Deserialize)]
struct File {
    contexts: HashMap<String, Context>,
    targets: BTreeMap<String, Target>,
    substitutes: HashMap<String, Substitute>,
    substitute_labels: HashMap<String, Vec<String>>,
}

#[derive(Deserialize)]
struct Context {
    context: String,
}

#[derive(Deserialize)]
struct Target {
    context_id: String,
    target: String,
    /// Where the target starts, in characters.
    offset: usize,
    pos: String,
}

#[derive(Deserialize)]
struct Substitute {
    target_id: String,
    substitute: String,
}

/// For each target and each candidate, how many judges accepted it and how many rejected it.
#[derive(Debug, Clone, Default)]
pub struct Labels(HashMap<String, BTreeMap<String, (u32, u32)>>);

/// F@10 in percent.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Scores {
    /// The score of the first ten answers that were judged at all.
    pub lenient: f64,
    /// The score of the first ten answers.
    pub strict: f64,
}

pub(crate) fn read(path: &Path) -> Result<(Vec<Item>, Labels)> {
    let broken = |problem: &dyn std::fmt::Display| {
        Error::in_file(path, format_args!("{problem}; it must be a complete file of SWORDS"))
    };
    let file: File = serde_json::from_str(&source::read(path)?).map_err(|error| broken(&error))?;
    let mut labels = Labels::default();
    for (id, Substitute { target_id, substitute }) in file.substitutes {
        let count = |label: &str| {
            file.substitute_labels.get(&id).map_or(0, |labels| labels.iter().filter(|own| *own == label).count() as u32)
        };
        if count("TRUE") + count("FALSE") > 0 {
            let votes = labels.0.entry(target_id).or_default().entry(substitute.trim().to_lowercase()).or_default();
            *votes = (votes.0 + count("TRUE"), votes.1 + count("FALSE"));
        }
    }
    let item = |(id, target): (String, Target)| {
        let text = file.contexts.get(&target.context_id)?.context.clone();
        let (start, _) =
            text.char_indices().nth(target.offset).filter(|&(start, _)| text[start..].starts_with(&target.target))?;
        let classes = [
            ("NOUN", PartOfSpeech::Noun),
            ("VERB", PartOfSpeech::Verb),
            ("ADJ", PartOfSpeech::Adjective),
            ("ADV", PartOfSpeech::Adverb),
        ];
        let part_of_speech = classes.into_iter().find(|(name, _)| *name == target.pos).map(|(_, class)| class);
        let lexelt = target.target.to_lowercase().replace(' ', "_");
        Some(Item {
            id,
            lexelt,
            text,
            target: (start..start + target.target.len()).into(),
            lemma: None,
            part_of_speech,
        })
    };
    let items: Option<_> = file.targets.into_iter().map(item).collect();
    Ok((items.ok_or_else(|| broken(&"a target is not in its context"))?, labels))
}

fn is_acceptable(&(accepted, rejected): &(u32, u32)) -> bool {
    accepted > rejected
}

impl Labels {
    /// The acceptable candidates, each weighted by the judges who accepted it.
    pub(crate) fn gold(&self) -> Gold {
        let judgement = |(id, candidates): (&String, &BTreeMap<String, (u32, u32)>)| {
            let mut votes = candidates
                .iter()
                .filter(|(_, votes)| is_acceptable(votes))
                .map(|(word, votes)| (word.clone(), votes.0))
                .peekable();
            votes.peek()?;
            Some((id.clone(), Judgement::from_votes(votes)))
        };
        Gold(self.0.iter().filter_map(judgement).collect())
    }

    /// Computes F@10, micro-averaged over the targets.
    pub fn score(&self, answers: &Answers) -> Scores {
        let wanted: usize = self
            .0
            .values()
            .map(|candidates| candidates.values().filter(|votes| is_acceptable(votes)).count().min(10))
            .sum();
        let f_measure = |lenient: bool| {
            let (mut hits, mut taken) = (0, 0);
            for (id, guesses) in answers.iter() {
                let judged = guesses.iter().map(|guess| self.0.get(id)?.get(&guess.to_lowercase()));
                for votes in judged.filter(|votes| !lenient || votes.is_some()).take(10) {
                    (hits, taken) = (hits + u32::from(votes.is_some_and(is_acceptable)), taken + 1);
                }
            }
            percent(2.0 * f64::from(hits), taken + wanted)
        };
        Scores { lenient: f_measure(true), strict: f_measure(false) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lenient_passes_over_what_was_not_judged() {
        let votes = [("big", (7, 3)), ("huge", (2, 1)), ("tall", (5, 5))].map(|(word, votes)| (word.to_owned(), votes));
        let mut answers = Answers::default();
        answers.add(&Item::default(), ["Big", "tall", "vast"].map(String::from).into());
        let scores = Labels([(String::new(), votes.into())].into()).score(&answers);
        assert_eq!((scores.lenient, scores.strict), (50.0, 40.0));
    }
}
