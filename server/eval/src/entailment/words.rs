//! Measures lexical entailment on WHiC, which has words in sentences, and on BLESS, which has them alone.

use std::path::Path;

use lexent_core::ByteSpan;
use lexent_core::tasks::entail_word::Query;
use lexent_host::{Engine, Route};
use lexent_sdk::source;
use serde::Serialize;

use super::{Outcome, accuracy};
use crate::dataset::locate;
use crate::measures::{Confusion, Scores};
use crate::{Error, Result, each, percent};

/// A word of a text, another word, and whether the first is a kind of the second there.
#[derive(Debug, Clone)]
pub struct Item {
    line: usize,
    text: String,
    target: ByteSpan,
    word: String,
    entailed: bool,
}

/// How a method did, in percent.
#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The number of items.
    pub items: usize,
    /// The share of all items that it judged rightly.
    pub accuracy: f64,
    /// The share of the accepted items that are entailed.
    pub precision: f64,
    /// The share of the entailed items that it accepted.
    pub recall: f64,
    /// The harmonic mean of precision and recall.
    pub f1: f64,
    /// The mean precision at each entailed item, in the order of the probabilities.
    pub average_precision: f64,
}

/// Reads WHiC's five columns, or BLESS's four. Of BLESS, it takes the rows of one `fold`.
pub fn read(path: &Path, fold: &str) -> Result<Vec<Item>> {
    let (mut items, mut line) = (Vec::new(), 0);
    source::for_each_line(path, |row| {
        line += 1;
        let cells: Vec<_> = row.trim_end().split('\t').map(str::trim).collect();
        let (text, target, word, label) = match cells[..] {
            [text, target, _, word, label] => (text, target, word, label),
            [target, word, label, own] if own.eq_ignore_ascii_case(fold) => (target, target, word, label),
            [_] | [_, _, _, _] => return Ok(()),
            _ => return Err("write the five columns of WHiC, or the four of BLESS, with tabs between them".into()),
        };
        let entailed = match &*label.to_lowercase() {
            "1" | "true" => true,
            "0" | "false" => false,
            _ if items.is_empty() => return Ok(()),
            _ => return Err(format!("unknown label `{label:.40}`; use 1 or 0")),
        };
        // WHiC lists a lemma, which its sentence may have in another form.
        let closest = || {
            text.split_whitespace()
                .filter(|own| own.contains(char::is_alphabetic))
                .min_by_key(|own| strsim::levenshtein(own, target))
        };
        let (text, target) =
            locate(text, target).or_else(|| locate(text, closest()?)).ok_or("the sentence has no word")?;
        items.push(Item { line, text, target, word: word.to_owned(), entailed });
        Ok(())
    })?;
    if items.is_empty() {
        return Err(lexent_sdk::Error::in_file(
            path,
            "has no item; check that tabs stand between its columns, and the name of the fold",
        )
        .into());
    }
    Ok(items)
}

/// Asks whether each target entails its word. The sets label hypernymy, so under a negation, which
/// reverses entailment, the backward verdict counts.
pub fn evaluate(engine: &Engine, route: Route, items: &[Item]) -> Result<Report> {
    let mut outcomes = each("Judging words", items, |Item { line, text, target, word, entailed }| {
        let answer = engine.entail_word(route, &Query { text, target: *target, word });
        let verdict = answer.map_err(|cause| Error::at_item(&format!("on line {line}"), cause))?.value;
        Ok(Outcome::of(if verdict.reversed_by.is_some() { verdict.backward } else { verdict.forward }, *entailed))
    })?;
    outcomes.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    let ranks = (1..).zip(&outcomes).filter(|(_, outcome)| outcome.entailed).map(|(rank, _)| f64::from(rank));
    let precisions = Vec::from_iter((1..).zip(ranks).map(|(hits, rank)| f64::from(hits) / rank));
    let Scores { precision, recall, f1 } =
        Confusion::of(outcomes.iter().map(|own| (own.accepted, own.entailed))).scores();
    Ok(Report {
        items: items.len(),
        accuracy: accuracy(&outcomes),
        precision,
        recall,
        f1,
        average_precision: percent(precisions.iter().sum(), precisions.len()),
    })
}
