//! Measures an entailment method on labelled pairs.

use lexent_core::capability::Label;
use lexent_host::{Engine, Progress, Route};
use serde::Serialize;

use crate::rte::Pair;
use crate::{Error, Result, percent};

/// How a method did.
#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The number of test pairs.
    pub pairs: usize,
    /// The percentage of them that it judged as the annotators did.
    pub accuracy: f64,
    /// The same on the training pairs, each judged by a method that was not fitted on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cv_accuracy: Option<f64>,
}

/// Judges every pair. The method fits nothing, so each fold of the training pairs is judged as it is.
pub fn evaluate(engine: &Engine, route: Route, test: &[Pair], training: Option<&[Pair]>) -> Result<Report> {
    Ok(Report {
        pairs: test.len(),
        accuracy: accuracy(engine, route, test)?,
        cv_accuracy: training.map(|pairs| accuracy(engine, route, pairs)).transpose()?,
    })
}

fn accuracy(engine: &Engine, route: Route, pairs: &[Pair]) -> Result<f64> {
    let mut progress = Progress::items("Judging pairs", Some(pairs.len() as u64));
    let mut right = 0;
    for Pair { id, text, hypothesis, entailed } in pairs {
        let answer = engine.entail(route, text, hypothesis).map_err(|cause| Error::Item { id: id.clone(), cause })?;
        right += u32::from((answer.value.probabilities.label() == Label::Entailment) == *entailed);
        progress.advance(1);
    }
    Ok(percent(right.into(), pairs.len()))
}
