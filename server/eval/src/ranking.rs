//! Ranking given candidates, measured by generalised average precision (Kishida, 2005).

use std::collections::HashMap;
use std::path::Path;

use lexent_core::tasks::substitute::Query;
use lexent_host::{Engine, Route};
use lexent_sdk::source;
use serde::Serialize;

use crate::dataset::Dataset;
use crate::substitution::Options;
use crate::{Error, Result, margin, percent};

/// How a method ranked, in percent.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Report {
    /// The items that have a gold substitute of one word.
    pub items: usize,
    /// The mean GAP of those items.
    pub gap: f64,
    /// Half the width of its 95% confidence interval.
    pub margin: f64,
}

/// Ranks the candidates of each item's word, from lines of `lemma.pos::a;b;c`. As in the published
/// figures, phrases and compounds are left out of both the candidates and the gold.
pub fn evaluate(
    engine: &Engine,
    route: Route,
    dataset: &Dataset,
    candidates: &Path,
    options: Options,
) -> Result<Report> {
    let is_word = |word: &str| !word.is_empty() && !word.contains([' ', '-']);
    let mut pools = HashMap::new();
    source::for_each_line(candidates, |line| match line.trim().split_once("::") {
        Some((word, list)) => {
            pools.insert(
                word.to_owned(),
                Vec::from_iter(list.split(';').filter(|word| is_word(word)).map(str::to_owned)),
            );
            Ok(())
        }
        None if line.trim().is_empty() => Ok(()),
        None => Err("is not `lemma.pos::a;b;c`".into()),
    })?;

    let precisions = crate::each("Ranking", &dataset.items, |item| {
        let Some(judgement) = dataset.gold.get(&item.id) else { return Ok(None) };
        let ideal: Vec<_> =
            judgement.substitutes().filter(|(word, _)| is_word(word)).map(|(_, weight)| weight).collect();
        let word = item.lexelt.splitn(3, '.').take(2).collect::<Vec<_>>().join(".");
        let candidates = pools
            .get(&word)
            .ok_or_else(|| Error::Unsuitable(format!("there are no candidates for `{word}`; add its line")))?;
        if ideal.is_empty() || candidates.is_empty() {
            return Ok(None);
        }
        let query = Query { candidates, limit: candidates.len(), ..options.query(item) };
        let ranked =
            engine.substitute(route, &query).map_err(|cause| Error::at_item(&item.id, cause))?.value.substitutes;
        Ok(Some(gap(ranked.iter().map(|substitute| judgement.weight(&substitute.lemma)).collect(), ideal)))
    })?;
    let precisions = Vec::from_iter(precisions.into_iter().flatten());
    let (sum, squares) = (precisions.iter().sum(), precisions.iter().map(|precision| precision * precision).sum());
    Ok(Report {
        items: precisions.len(),
        gap: percent(sum, precisions.len()),
        margin: margin(sum, squares, precisions.len()),
    })
}

/// The GAP of one item. `ranked` has the gold weights in the order of the ranking, and `ideal` all of them in any order.
fn gap(ranked: Vec<f64>, mut ideal: Vec<f64>) -> f64 {
    let total = |weights: &[f64]| {
        let hits = (1..=weights.len()).filter(|&place| weights[place - 1] > 0.0);
        hits.map(|place| weights[..place].iter().sum::<f64>() / place as f64).fold(0.0, |sum, mean| sum + mean)
    };
    ideal.sort_by(|a, b| b.total_cmp(a));
    total(&ranked) / total(&ideal)
}

#[cfg(test)]
mod tests {
    #[test]
    fn gap_is_one_for_the_ideal_order_and_less_for_another() {
        assert_eq!(super::gap(vec![3.0, 1.0, 0.0], vec![1.0, 3.0]), 1.0);
        assert_eq!(super::gap(vec![1.0, 0.0, 3.0], vec![1.0, 3.0]), (1.0 + 4.0 / 3.0) / (3.0 + 2.0));
    }
}
