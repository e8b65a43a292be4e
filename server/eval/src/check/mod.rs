//! Measures `Check` on labelled answers and claims.

mod figures;
mod items;
mod training;

use std::collections::BTreeMap;
use std::time::Instant;

use lexent_host::{Engine, Route};
use serde::Serialize;

use self::figures::Checked;
pub use self::figures::{AtThreshold, Figures, Verdicts};
pub use self::items::{Item, read};
pub use self::training::{Trained, train};
use crate::{Error, Result, each};

/// The seed of a sample. It is fixed, so that two runs can be compared.
const SAMPLE_SEED: u64 = 1;

/// How `Check` did.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The figures of all items.
    #[serde(flatten)]
    pub all: Figures,
    /// The figures of each group that the items name.
    pub groups: BTreeMap<String, Figures>,
    /// The first item that failed, counted from 1, and the reason.
    pub first_failure: Option<String>,
    /// The time of the whole run, divided by the number of items. Several are checked at once.
    pub seconds_per_item: f64,
}

/// Checks the items, or a sample of at most `limit`. One whose check fails counts as not supported, but if that is so
/// of all, the run fails.
pub fn evaluate(engine: &Engine, route: Route, items: &[Item], limit: Option<usize>) -> Result<Report> {
    let (chosen, start) = (sample(items.len(), limit), Instant::now());
    let checked = each("Checking answers", &chosen, |&index| check(engine, route, &items[index]))?;
    let seconds_per_item = start.elapsed().as_secs_f64() / checked.len().max(1) as f64;

    let first_failure =
        chosen.iter().zip(&checked).find_map(|(index, own)| Some(format!("item {}: {}", index + 1, own.failure()?)));
    if let Some(failure) = first_failure.as_ref().filter(|_| checked.iter().all(|own| own.report.is_err())) {
        return Err(Error::Unsuitable(format!("no item could be checked; {failure}")));
    }
    let mut groups = BTreeMap::<&str, Vec<_>>::new();
    for own in &checked {
        if let Some(group) = &own.item.group {
            groups.entry(group).or_default().push(own);
        }
    }
    Ok(Report {
        all: Figures::of(&Vec::from_iter(&checked)),
        groups: groups.into_iter().map(|(name, members)| (name.to_owned(), Figures::of(&members))).collect(),
        first_failure,
        seconds_per_item,
    })
}

/// The indices of the items to check, in order. A larger sample includes a smaller one.
fn sample(count: usize, limit: Option<usize>) -> Vec<usize> {
    let mut indices = Vec::from_iter(0..count);
    fastrand::Rng::with_seed(SAMPLE_SEED).shuffle(&mut indices);
    indices.truncate(limit.unwrap_or(count));
    indices.sort_unstable();
    indices
}

fn check<'a>(engine: &Engine, route: Route, item: &'a Item) -> Result<Checked<'a>> {
    let report = match item.with_query(|query| engine.check(route, query)).map_err(|cause| Error::at_item("", cause)) {
        Ok(answer) => Ok(answer.value),
        Err(Error::Item { cause, .. }) => Err(cause.to_string()),
        Err(error) => return Err(error),
    };
    Ok(Checked { item, report })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_is_spread_over_the_file_and_grows_with_its_limit() {
        let (small, large) = (sample(1000, Some(10)), sample(1000, Some(20)));
        assert!(small.len() == 10 && small[9] > 500 && small.iter().all(|index| large.contains(index)), "{small:?}");
        assert_eq!([sample(3, Some(9)), sample(3, None)], [[0, 1, 2]; 2]);
    }
}
