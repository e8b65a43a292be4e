//! Measures an entailment method on labelled pairs, and trains the ones that learn.

use lexent_core::capability::Label;
use lexent_core::entailment::classifier::{Classifier, Example, Learner};
use lexent_core::entailment::features::FeatureSet;
use lexent_host::{Engine, Progress, Route};
use serde::Serialize;

use crate::pairs::Pair;
use crate::{Error, FOLDS, Result, margin, percent};

/// How a method did, in percent.
#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The number of test pairs.
    pub pairs: usize,
    /// How many of them it judged as the annotators did.
    pub accuracy: f64,
    /// Half the width of the 95% confidence interval of that.
    pub margin: f64,
    /// The accuracy of the rule "every word of the hypothesis is in the text".
    pub word_rule_accuracy: f64,
    /// The accuracy on the training pairs, each judged by a method that was not fitted on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cv_accuracy: Option<f64>,
}

/// The outcome of training.
#[derive(Debug, Clone)]
pub struct Trained {
    /// Fitted on all pairs.
    pub classifier: Classifier,
    /// Over ten folds of them, in percent.
    pub cv_accuracy: f64,
}

/// Judges every test pair. With training pairs, a method that learns is fitted on those first.
pub fn evaluate(engine: &Engine, route: Route, test: &[Pair], training: Option<&[Pair]>) -> Result<Report> {
    let (verdicts, cv_accuracy) = match training.zip(engine.learner(route)?) {
        Some((pairs, learner)) => {
            let Trained { classifier, cv_accuracy } = train(engine, route, learner, pairs)?;
            let values = measure(engine, route, learner, test)?;
            (values.iter().map(|values| classifier.probability(values) > 0.5).collect(), Some(cv_accuracy))
        }
        // Nothing is fitted, so each fold is judged as it is.
        None => {
            let on_training =
                training.map(|pairs| judge(engine, route, pairs).map(|verdicts| accuracy(pairs, &verdicts)));
            (judge(engine, route, test)?, on_training.transpose()?)
        }
    };
    let right = right(test, &verdicts);
    Ok(Report {
        pairs: test.len(),
        accuracy: percent(right, test.len()),
        margin: margin(right, right, test.len()),
        word_rule_accuracy: accuracy(test, &Vec::from_iter(test.iter().map(has_every_word))),
        cv_accuracy,
    })
}

/// Fits a learner on the features that the route names, or on all.
pub fn train(engine: &Engine, route: Route, learner: Learner, pairs: &[Pair]) -> Result<Trained> {
    let entailed = pairs.iter().filter(|pair| pair.entailed).count();
    if entailed.min(pairs.len() - entailed) < 2 {
        let others = pairs.len() - entailed;
        return Err(Error::Unsuitable(format!(
            "training needs both classes, but {entailed} pairs are entailed and {others} are not; give two or more of each"
        )));
    }
    let values = measure(engine, route, learner, pairs)?;
    let set = route.features.unwrap_or(FeatureSet::All);
    let examples: Vec<Example> = values.iter().zip(pairs).map(|(values, pair)| (&values[..], pair.entailed)).collect();

    // Each class is dealt round the folds, so that every fold has the classes in their proportion.
    let mut dealt = [0, 0];
    let mut deal = |entailed: bool| {
        dealt[usize::from(entailed)] += 1;
        dealt[usize::from(entailed)] % FOLDS
    };
    let folds: Vec<_> = pairs.iter().map(|pair| deal(pair.entailed)).collect();
    let without = |fold| {
        Vec::from_iter(examples.iter().zip(&folds).filter(|(_, own)| **own != fold).map(|(example, _)| *example))
    };
    let classifiers: Vec<_> = (0..FOLDS).map(|fold| Classifier::fit(learner, set, &without(fold))).collect();
    let mut progress = Progress::items("Cross-validating", Some(pairs.len() as u64));
    let verdicts = values.iter().zip(&folds).map(|(values, &fold)| classifiers[fold].probability(values) > 0.5);
    let verdicts: Vec<_> = verdicts.inspect(|_| progress.advance(1)).collect();
    Ok(Trained { classifier: Classifier::fit(learner, set, &examples), cv_accuracy: accuracy(pairs, &verdicts) })
}

fn judge(engine: &Engine, route: Route, pairs: &[Pair]) -> Result<Vec<bool>> {
    each("Judging pairs", pairs, |pair| {
        Ok(engine.entail(route, &pair.text, &pair.hypothesis)?.value.probabilities.label() == Label::Entailment)
    })
}

fn measure(engine: &Engine, route: Route, learner: Learner, pairs: &[Pair]) -> Result<Vec<Vec<f64>>> {
    let set = route.features.unwrap_or(FeatureSet::All);
    each("Measuring pairs", pairs, |pair| engine.measure(route.language, learner, set, &pair.text, &pair.hypothesis))
}

fn each<T>(label: &str, pairs: &[Pair], work: impl Fn(&Pair) -> lexent_host::Result<T>) -> Result<Vec<T>> {
    let mut progress = Progress::items(label, Some(pairs.len() as u64));
    let outcomes = pairs.iter().map(|pair| work(pair).map_err(|cause| Error::at_item(&pair.id, cause)));
    outcomes.inspect(|_| progress.advance(1)).collect()
}

fn has_every_word(pair: &Pair) -> bool {
    let words = |text: &str| {
        Vec::from_iter(
            text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase),
        )
    };
    let text: std::collections::HashSet<_> = words(&pair.text).into_iter().collect();
    words(&pair.hypothesis).iter().all(|word| text.contains(word))
}

fn right(pairs: &[Pair], verdicts: &[bool]) -> f64 {
    pairs.iter().zip(verdicts).filter(|(pair, verdict)| pair.entailed == **verdict).count() as f64
}

fn accuracy(pairs: &[Pair], verdicts: &[bool]) -> f64 {
    percent(right(pairs, verdicts), pairs.len())
}
