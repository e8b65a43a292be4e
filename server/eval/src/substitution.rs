//! Runs a substitution method over a task's items.

use lexent_host::{Engine, Progress, Route};

use crate::semeval::{Answers, Item};
use crate::{Error, Result};

/// Asks for ten substitutes of each item. The task's answers are lemmas.
pub fn answer(engine: &Engine, route: Route, items: &[Item]) -> Result<Answers> {
    let mut progress = Progress::items("Substituting", Some(items.len() as u64));
    let mut answers = Answers::default();
    for item in items {
        let answer =
            engine.substitute(route, &item.query()).map_err(|cause| Error::Item { id: item.id.clone(), cause })?;
        answers.add(&item.id, answer.value.substitutes.into_iter().map(|substitute| substitute.lemma).collect());
        progress.advance(1);
    }
    Ok(answers)
}
