//! Runs a substitution method over a task's items, and reports on the answers.

use std::collections::{BTreeMap, HashSet};

use lexent_core::rank::ORDERS;
use lexent_core::tasks::substitute::{Query, Substitute};
use lexent_host::limits::MAX_SUBSTITUTES;
use lexent_host::{Engine, Route};
use serde::Serialize;

use crate::dataset::Dataset;
use crate::semeval::{Answers, Item, Scores};
use crate::{Error, Result, each, swords};

/// How an evaluation's requests are made.
#[derive(Debug, Clone, Copy, Default)]
pub struct Options {
    /// Lists a candidate again for each n at which it has a hit, as the paper's `ngram` system did. The
    /// official scorer pays for every repeat, so out-of-ten then compares with that paper alone.
    pub paper_repeats: bool,
    /// Leaves out the task's lemma and part of speech, which a real request lacks too.
    pub raw: bool,
    /// Asks `fused` to do without its second pass.
    pub one_pass: bool,
    /// Asks for simpler words.
    pub simpler: bool,
    /// Asks `fused` to rank each target as `Suggest` does.
    pub shares_passes: bool,
}

impl Options {
    /// The request for ten substitutes of an item.
    pub fn query(self, item: &Item) -> Query<'_> {
        let Self { one_pass, simpler, shares_passes, .. } = self;
        let (text, target) = (&item.text, item.target);
        let query = Query { text, target, limit: 10, one_pass, simpler, shares_passes, ..Query::default() };
        if self.raw {
            query
        } else {
            Query { lemma: item.lemma.as_deref(), part_of_speech: item.part_of_speech, ..query }
        }
    }
}

/// Turns the refusal of a target that is only part of a word into no answer. SWORDS has the "do" of "don't".
pub(crate) fn unless_cut<T>(item: &Item, outcome: lexent_host::Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(lexent_host::Error::Core(lexent_core::Error::TargetCutsWord)) => {
            eprintln!("Item {} gets no answer: its target is only part of a word", item.id);
            Ok(None)
        }
        outcome => outcome.map(Some).map_err(|cause| Error::at_item(&item.id, cause)),
    }
}

/// The scores of all items, and of those of each part of speech.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The scores of all items.
    #[serde(flatten)]
    pub scores: Scores,
    /// The scores for each part of speech that has an answer.
    pub by_part_of_speech: BTreeMap<String, Scores>,
    /// For SWORDS, its own measure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub f10: Option<swords::Scores>,
    /// See [`Options::paper_repeats`].
    pub paper_repeats: bool,
}

/// Asks for the substitutes of each item.
pub fn answer(engine: &Engine, route: Route, dataset: &Dataset, options: Options) -> Result<Answers> {
    // Repeats and SWORDS' lenient measure need more than ten substitutes.
    let limit = if options.paper_repeats || dataset.labels.is_some() { MAX_SUBSTITUTES } else { 10 };
    let guessed = each("Substituting", &dataset.items, |item| {
        let query = Query { limit, explain: options.paper_repeats, ..options.query(item) };
        let Some(answer) = unless_cut(item, engine.substitute(route, &query))? else { return Ok(None) };
        let substitutes = answer.value.substitutes;
        let guess = |Substitute { lemma, text, .. }: &Substitute| {
            // Without an analyzer, a noun's capital is only in the text.
            let needs_capital = lemma.to_lowercase() == text.to_lowercase() && is_capitalized(item);
            dataset.guess(item, if needs_capital { text } else { lemma }, text)
        };
        let guesses = match (options.paper_repeats, answer.method) {
            (false, _) => substitutes.iter().map(guess).collect(),
            (true, "ngram") => with_repeats(&substitutes),
            (true, method) => {
                return Err(Error::Unsuitable(format!("`{method}` has no repeats; use the method `ngram`")));
            }
        };
        Ok(Some(guesses))
    })?;
    let mut answers = Answers::default();
    for (item, guesses) in dataset.items.iter().zip(guessed) {
        answers.add(item, guesses.unwrap_or_default());
    }
    Ok(answers)
}

fn is_capitalized(item: &Item) -> bool {
    item.lemma.as_ref().is_some_and(|lemma| lemma.starts_with(char::is_uppercase))
}

/// The 2007 paper's list: the substitutes with a 5-gram by their count, then those with a 4-gram, and so on down to 2.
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
pub fn report(Dataset { items, gold, labels, .. }: &Dataset, answers: &Answers, options: Options) -> Result<Report> {
    let mut classes = BTreeMap::<_, HashSet<_>>::new();
    for item in items {
        if let Some(class) = item.part_of_speech {
            classes.entry(format!("{class:?}").to_lowercase()).or_default().insert(item.id.as_str());
        }
    }
    let by_class =
        classes.into_iter().filter_map(|(class, ids)| Some((class, Scores::of(answers, &gold.only(&ids)).ok()?)));
    Ok(Report {
        scores: Scores::of(answers, gold)?,
        by_part_of_speech: by_class.collect(),
        f10: labels.as_ref().map(|labels| labels.score(answers)),
        paper_repeats: options.paper_repeats,
    })
}
