//! Runs a substitution method over a task's items, and reports on the answers.

use std::collections::{BTreeMap, HashSet};

use lexent_core::substitution::{ORDERS, Query, Substitute};
use lexent_host::limits::MAX_SUBSTITUTES;
use lexent_host::{Engine, Progress, Route};
use serde::Serialize;

use crate::semeval::{Answers, Gold, Item, Scores};
use crate::{Error, Result};

/// How a method is asked.
#[derive(Debug, Clone, Copy, Default)]
pub struct Options {
    /// Lists a candidate again for each n at which it has a hit, as the paper's `ngram` system did. The
    /// official scorer pays for every repeat, so out-of-ten then compares with that paper alone.
    pub paper_repeats: bool,
}

/// The scores of all items, and of those of each part of speech.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// Of all items.
    #[serde(flatten)]
    pub scores: Scores,
    /// Of those of each part of speech that has an answer.
    pub by_part_of_speech: BTreeMap<String, Scores>,
    /// See [`Options::paper_repeats`].
    pub paper_repeats: bool,
}

/// Asks for ten substitutes of each item. The task's answers are lemmas.
pub fn answer(engine: &Engine, route: Route, items: &[Item], options: Options) -> Result<Answers> {
    let mut progress = Progress::items("Substituting", Some(items.len() as u64));
    let mut answers = Answers::default();
    for item in items {
        let query = if options.paper_repeats {
            Query { limit: MAX_SUBSTITUTES, explain: true, ..item.query() }
        } else {
            item.query()
        };
        let answer = engine.substitute(route, &query).map_err(|cause| Error::at_item(&item.id, cause))?;
        let substitutes = answer.value.substitutes;
        let guesses = match (options.paper_repeats, answer.route.method) {
            (false, _) => substitutes.into_iter().map(|substitute| substitute.lemma).collect(),
            (true, "ngram") => with_repeats(&substitutes),
            (true, method) => {
                return Err(Error::Unsuitable(format!("`{method}` has no repeats; use the method `ngram`")));
            }
        };
        answers.add(item, guesses);
        progress.advance(1);
    }
    Ok(answers)
}

/// The paper's list: those with a 5-gram by their count, then those with a 4-gram, and so on down to 2.
fn with_repeats(substitutes: &[Substitute]) -> Vec<String> {
    let mut guesses = Vec::new();
    for order in 0..ORDERS.len() - 1 {
        let mut hits: Vec<_> = substitutes.iter().filter(|substitute| substitute.features[order].value > 0.0).collect();
        hits.sort_by(|a, b| b.features[order].value.total_cmp(&a.features[order].value));
        guesses.extend(hits.into_iter().map(|substitute| substitute.lemma.clone()));
    }
    guesses.into_iter().take(10).collect()
}

/// Scores the answers to some items.
pub fn report(items: &[Item], answers: &Answers, gold: &Gold, options: Options) -> Result<Report> {
    let mut classes = BTreeMap::<_, HashSet<_>>::new();
    for item in items {
        if let Some(class) = item.query().part_of_speech {
            classes.entry(format!("{class:?}").to_lowercase()).or_default().insert(item.id.as_str());
        }
    }
    let by_class =
        classes.into_iter().filter_map(|(class, ids)| Some((class, Scores::of(answers, &gold.only(&ids)).ok()?)));
    Ok(Report {
        scores: Scores::of(answers, gold)?,
        by_part_of_speech: by_class.collect(),
        paper_repeats: options.paper_repeats,
    })
}
