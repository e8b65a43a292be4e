//! Trains a checker on labelled answers and claims.

use std::hash::{DefaultHasher, Hash, Hasher};

use lexent_core::ByteSpan;
use lexent_core::capability::{Label, Probabilities};
use lexent_core::tasks::check::{Checker, Claim, Example, Finding, Judgement, Measurement, Report};
use lexent_host::{CheckerTraining, Engine};

use super::figures::{Checked, overlaps_any};
use super::{Figures, Item};
use crate::{Error, Result, each};

/// A checker, with its cross-validated figures on each file that it was trained on.
pub struct Trained {
    /// The checker, fitted on all items.
    pub checker: Checker,
    /// The figures of each file.
    pub figures: Vec<Figures>,
}

/// Trains a language's checker on the items of some files.
pub fn train(engine: &Engine, language: &str, training: &CheckerTraining, files: &[Vec<Item>]) -> Result<Trained> {
    let (mut examples, mut sentence_counts) = (Vec::new(), Vec::new());
    for items in files {
        let measured = each("Reading answers", &Vec::from_iter(items.iter().enumerate()), |&(index, item)| {
            let measured = item.with_query(|query| engine.measure_answer(language, &training.layers, query));
            measured.map_err(|cause| Error::at_item(&(index + 1).to_string(), cause))
        })?;
        sentence_counts.extend(measured.iter().map(Vec::len));
        let first = examples.len();
        examples.extend(items.iter().zip(measured).flat_map(|(item, measured)| label(item, measured)));
        balance(&mut examples[first..], items.len());
    }
    if [true, false].iter().any(|&label| examples.iter().all(|example| example.is_supported != Some(label))) {
        return Err(Error::Unsuitable("training needs both supported and unsupported claims; add some of each".into()));
    }

    eprintln!("Fitting the checker on {} sentences", examples.len());
    let fitted = Checker::fit(&training.checkpoint, &training.layers, &examples, training.start);
    let (checker, judgements) = fitted.ok_or_else(|| {
        let remedy = "give `spans` for the answers to at least a few dozen different questions";
        Error::Unsuitable(format!("a new checker needs more answers whose wrong words are marked; {remedy}"))
    })?;

    let mut claims = examples.iter().zip(judgements).map(|(example, judgement)| claim(&example.measurement, judgement));
    let mut reports = sentence_counts.into_iter().map(|count| Report { claims: claims.by_ref().take(count).collect() });
    let figures = |items: &Vec<Item>| {
        let checked = items.iter().zip(reports.by_ref()).map(|(item, report)| Checked { item, report: Ok(report) });
        Figures::of(&Vec::from_iter(&Vec::from_iter(checked)))
    };
    Ok(Trained { figures: files.iter().map(figures).collect(), checker })
}

/// Gives each sentence of an item the labels that follow from the item's.
fn label(item: &Item, measured: Vec<Measurement>) -> impl Iterator<Item = Example> {
    let mut hasher = DefaultHasher::new();
    if item.question.is_empty() {
        item.sources.hash(&mut hasher)
    } else {
        item.question.hash(&mut hasher)
    }
    let (group, is_one_sentence) = (hasher.finish(), measured.len() == 1);

    measured.into_iter().map(move |measurement| {
        let wrong_in =
            |spans: &Vec<ByteSpan>| Vec::from_iter(measurement.words.iter().map(|&word| overlaps_any(word, spans)));
        let wrong_words = item.spans.as_ref().map(wrong_in);
        let is_supported = match &wrong_words {
            Some(wrong_words) => Some(!wrong_words.contains(&true)),
            None => (item.supported || is_one_sentence).then_some(item.supported),
        };
        let is_claim = match &item.no_claims {
            Some(no_claims) => Some(!overlaps_any(measurement.span, no_claims)),
            // A greeting counts as supported where nobody has labelled it, and an item of one sentence is a claim.
            None => (is_supported == Some(false) || item.spans.is_none() && is_one_sentence).then_some(true),
        };
        // An empty premise is not judged, and a greeting is neither supported nor not.
        let is_judged = is_claim != Some(false) && item.sources.iter().any(|source| !source.trim().is_empty());
        let (is_supported, wrong_words) = (is_supported.filter(|_| is_judged), wrong_words.filter(|_| is_judged));
        Example { measurement, is_claim, is_supported, wrong_words, group, weight: 1 }
    })
}

/// Gives the rarer label of a file more weight, so that one threshold suits files with any share of wrong claims.
///
/// In a file of single claims, both labels then weigh the same. An answer fails if any of its sentences does, so there
/// the supported ones stay ahead, by the square root of the sentences in an answer.
fn balance(examples: &mut [Example], items: usize) {
    let count = |label| examples.iter().filter(|example| example.is_supported == Some(label)).count().max(1) as f64;
    let lead = (examples.len() as f64 / items as f64).sqrt();
    let weights = [count(true) / count(false) / lead, count(false) / count(true)];
    // A weight is a whole number, so what rounding leaves over goes to the next example with the same label.
    let mut owed = [0.0; 2];
    for example in examples {
        if let Some(label) = example.is_supported.map(usize::from) {
            owed[label] += weights[label].clamp(1.0, MAX_WEIGHT);
            example.weight = owed[label] as usize;
            owed[label] = owed[label].fract();
        }
    }
}

/// A label that is rarer than this allows for has too few examples to stand for so many.
const MAX_WEIGHT: f64 = 5.0;

/// A judgement as a check would report it, without its evidence.
fn claim(measurement: &Measurement, judgement: Judgement) -> Claim {
    let probabilities =
        Probabilities { entailment: judgement.support, neutral: 1.0 - judgement.support, contradiction: 0.0 };
    let finding = Finding {
        label: if judgement.support > 0.5 { Label::Entailment } else { Label::Neutral },
        probabilities,
        unsupported_spans: judgement.wrong_spans,
        ..Finding::baseless(measurement.span)
    };
    Claim { span: measurement.span, read_as: None, finding: Ok(judgement.is_claim.then_some(finding)) }
}
