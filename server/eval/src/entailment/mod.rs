//! Measures an entailment method on labelled pairs, and trains the ones that learn.

pub mod burial;
pub mod reliability;
pub mod words;

use std::collections::BTreeMap;

use lexent_core::Feature;
use lexent_core::capability::Label;
use lexent_core::judge::{Example, Method};
use lexent_core::tasks::entail::Query;
use lexent_host::{Engine, Route, TrainedMethod, Trainer};
use serde::Serialize;

use self::reliability::Reliability;
use crate::pairs::Pair;
use crate::{Error, FOLDS, Result, each, margin, percent};

/// How a method did, in percent.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The number of test pairs.
    pub pairs: usize,
    /// How many of them it judged as the annotators did.
    pub accuracy: f64,
    /// Half the width of the 95% confidence interval of that.
    pub margin: f64,
    /// The mean of the accuracies on the entailed pairs and on the others, if there are both.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub balanced_accuracy: Option<f64>,
    /// The scores of each kind of pair, if the file names kinds.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub kinds: BTreeMap<String, KindReport>,
    /// The accuracy of the rule "every word of the hypothesis is in the text".
    pub word_rule_accuracy: f64,
    /// The accuracy on the training pairs, each judged by a method that was not fitted on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cv_accuracy: Option<f64>,
    /// How well its probabilities are calibrated.
    #[serde(flatten)]
    pub reliability: Reliability,
}

/// How a method did on the pairs of one kind. The fields are those of a [`Report`].
#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
#[expect(missing_docs, reason = "they are those of a `Report`")]
pub struct KindReport {
    pub pairs: usize,
    pub accuracy: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub balanced_accuracy: Option<f64>,
}

/// A method's verdict on a pair, beside the gold label.
#[derive(Debug, Clone, Copy)]
pub struct Outcome {
    /// The method's probability of entailment.
    pub probability: f64,
    /// Whether it found entailment.
    pub accepted: bool,
    /// Whether the gold label is entailment.
    pub entailed: bool,
}

impl Outcome {
    fn of(probability: f64, entailed: bool) -> Self {
        Self { probability, accepted: probability > 0.5, entailed }
    }
}

/// The outcome of training.
#[derive(Debug, Clone)]
pub struct Trained {
    /// The method, fitted on all pairs.
    pub method: TrainedMethod,
    /// Its accuracy in ten-fold cross-validation, in percent.
    pub cv_accuracy: f64,
    /// The expected calibration error over those folds.
    pub cv_ece: f64,
}

/// Judges every test pair. With training pairs, a method that learns is fitted on those first. `precision`
/// is the one that a threshold should reach, in percent.
pub fn evaluate(
    engine: &Engine,
    route: Route,
    test: &[Pair],
    training: Option<&[Pair]>,
    precision: f64,
) -> Result<Report> {
    let (outcomes, cv_accuracy) = match training.zip(engine.trainer(route, false)?) {
        Some((pairs, start)) => {
            let Trained { method, cv_accuracy, .. } = train(engine, route, &start, pairs)?;
            let measured = measure(engine, route, method.as_method(), test)?.into_iter().zip(test);
            (
                measured.map(|(features, pair)| Outcome::of(method.probability(&features), pair.entailed)).collect(),
                Some(cv_accuracy),
            )
        }
        // The method learns nothing, so its cross-validated accuracy is its plain accuracy on the training pairs.
        None => {
            let on_training = training.map(|pairs| judge(engine, route, pairs).map(|outcomes| accuracy(&outcomes)));
            (judge(engine, route, test)?, on_training.transpose()?)
        }
    };
    let right = right(&outcomes);
    let by_rule = Vec::from_iter(test.iter().map(|pair| Outcome::of(has_every_word(pair).into(), pair.entailed)));
    Ok(Report {
        pairs: test.len(),
        accuracy: percent(right, test.len()),
        margin: margin(right, right, test.len()),
        balanced_accuracy: balanced_accuracy(&outcomes),
        kinds: by_kind(test, &outcomes),
        word_rule_accuracy: accuracy(&by_rule),
        cv_accuracy,
        reliability: Reliability::of(&outcomes, precision),
    })
}

/// Fits a method to pairs, starting from its present parameters, and cross-validates it.
pub fn train(engine: &Engine, route: Route, start: &Trainer, pairs: &[Pair]) -> Result<Trained> {
    let entailed = pairs.iter().filter(|pair| pair.entailed).count();
    if entailed.min(pairs.len() - entailed) < 2 {
        let others = pairs.len() - entailed;
        return Err(Error::Unsuitable(format!(
            "training needs both classes, but {entailed} pairs are entailed and {others} are not; give two or more of each"
        )));
    }
    let measured = measure(engine, route, start.as_method(), pairs)?;
    let examples: Vec<Example> =
        measured.iter().zip(pairs).map(|(features, pair)| (&features[..], pair.entailed)).collect();

    // The folds are stratified: the pairs of each class go to the folds in turn.
    let mut dealt = [0, 0];
    let mut deal = |entailed: bool| {
        dealt[usize::from(entailed)] += 1;
        dealt[usize::from(entailed)] % FOLDS
    };
    let dealt: Vec<_> = examples.iter().map(|&example| (example, deal(example.1))).collect();
    let without = |fold| Vec::from_iter(dealt.iter().filter(|(_, own)| *own != fold).map(|(example, _)| *example));
    let fitted: Vec<_> = (0..FOLDS).map(|fold| start.fit(&without(fold))).collect();
    let outcomes = each("Cross-validating", &dealt, |&((features, entailed), fold)| {
        Ok(Outcome::of(fitted[fold].probability(features), entailed))
    })?;
    Ok(Trained {
        method: start.fit(&examples),
        cv_accuracy: accuracy(&outcomes),
        cv_ece: Reliability::of(&outcomes, 100.0).calibration.ece,
    })
}

fn judge(engine: &Engine, route: Route, pairs: &[Pair]) -> Result<Vec<Outcome>> {
    each("Judging pairs", pairs, |pair| judge_one(engine, route, pair))
}

fn judge_one(engine: &Engine, route: Route, pair: &Pair) -> Result<Outcome> {
    let judgement =
        engine.entail(route, &query(pair)).map_err(|cause| Error::at_item(&pair.id, cause))?.value.judgement;
    Ok(Outcome {
        probability: judgement.probabilities.entailment,
        accepted: judgement.label == Label::Entailment,
        entailed: pair.entailed,
    })
}

fn measure(engine: &Engine, route: Route, method: &dyn Method, pairs: &[Pair]) -> Result<Vec<Vec<Feature>>> {
    each("Measuring pairs", pairs, |pair| {
        engine.measure(route, method, &query(pair)).map_err(|cause| Error::at_item(&pair.id, cause))
    })
}

fn query(pair: &Pair) -> Query<'_> {
    Query { text: &pair.text, hypothesis: &pair.hypothesis, explain: false }
}

/// The baseline: whether the text has every word of the hypothesis.
fn has_every_word(pair: &Pair) -> bool {
    let words = |text: &str| {
        Vec::from_iter(
            text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase),
        )
    };
    let text: std::collections::HashSet<_> = words(&pair.text).into_iter().collect();
    words(&pair.hypothesis).iter().all(|word| text.contains(word))
}

/// The number of right verdicts.
fn right(outcomes: &[Outcome]) -> f64 {
    outcomes.iter().filter(|outcome| outcome.accepted == outcome.entailed).count() as f64
}

fn accuracy(outcomes: &[Outcome]) -> f64 {
    percent(right(outcomes), outcomes.len())
}

fn balanced_accuracy(outcomes: &[Outcome]) -> Option<f64> {
    let recall = |entailed: bool| {
        let class = Vec::from_iter(outcomes.iter().copied().filter(|outcome| outcome.entailed == entailed));
        (!class.is_empty()).then(|| right(&class) / class.len() as f64)
    };
    Some(percent(recall(true)? + recall(false)?, 2))
}

fn by_kind(pairs: &[Pair], outcomes: &[Outcome]) -> BTreeMap<String, KindReport> {
    let mut groups = BTreeMap::<&String, Vec<_>>::new();
    for (kind, &outcome) in
        pairs.iter().zip(outcomes).filter_map(|(pair, outcome)| Some((pair.kind.as_ref()?, outcome)))
    {
        groups.entry(kind).or_default().push(outcome);
    }
    let report = |own: &[Outcome]| KindReport {
        pairs: own.len(),
        accuracy: accuracy(own),
        balanced_accuracy: balanced_accuracy(own),
    };
    groups.into_iter().map(|(kind, own)| (kind.clone(), report(&own))).collect()
}

/// The share of the entailed pairs, or of the others, that were accepted.
fn acceptance(outcomes: &[Outcome], entailed: bool) -> f64 {
    let class = outcomes.iter().filter(|outcome| outcome.entailed == entailed);
    percent(class.clone().filter(|outcome| outcome.accepted).count() as f64, class.count())
}
