//! Evaluation and training: the public test sets, their official measures, and fitting on them.

pub mod check;
pub mod dataset;
pub mod entailment;
mod error;
pub mod lemmas;
pub mod measures;
pub mod pairs;
pub mod ranking;
pub mod retrieval;
pub mod semeval;
pub mod substitution;
pub mod swords;
pub mod training;
pub mod treebank;
mod xml;

pub use error::{Error, Result};
use lexent_host::{Progress, bulk};

/// The folds of every cross-validation.
const FOLDS: usize = 10;

/// Does `work` on many items at once, shows the progress, and stops at the first error.
fn each<T: Sync, U: Send>(label: &str, items: &[T], work: impl Fn(&T) -> Result<U> + Sync) -> Result<Vec<U>> {
    let (mut outcomes, mut progress) = (Vec::new(), Progress::items(label, Some(items.len() as u64)));
    bulk::ordered(items.iter(), work, |outcome| {
        progress.advance(1);
        outcome.map(|outcome| outcomes.push(outcome))
    })?;
    Ok(outcomes)
}

/// A share in percent, rounded half up to two decimals as the official scorers print it.
fn percent(part: f64, whole: usize) -> f64 {
    if whole == 0 { 0.0 } else { (part / whole as f64 * 10_000.0 + 0.5).floor() / 100.0 }
}

/// Half the width of the 95% confidence interval of a mean, in percentage points. `squares` is the sum
/// of the squares of what `sum` adds up.
fn margin(sum: f64, squares: f64, count: usize) -> f64 {
    percent(1.96 * (squares - sum * sum / count.max(1) as f64).max(0.0).sqrt(), count)
}
