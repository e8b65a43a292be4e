//! Compares what `Check` found with the labels: by answer, by sentence and by character.

use lexent_core::ByteSpan;
use lexent_core::capability::Label;
use lexent_core::tasks::check::{Claim, Report};
use serde::Serialize;

use super::Item;
use crate::entailment::Outcome;
use crate::entailment::reliability::Calibration;
use crate::measures::{Confusion, Scores, auc, thresholds};

/// The figures of some items, in percent. The positive class is "not supported".
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Figures {
    /// The verdicts on whole answers.
    #[serde(flatten)]
    pub answers: Verdicts,
    /// The number of items that could not be checked, in whole or in part. They count as not supported.
    pub failed: usize,
    /// The verdicts on sentences, of the items that have spans. A sentence is wrong if it overlaps one.
    pub sentences: Option<Verdicts>,
    /// The characters marked as wrong, of the same items.
    pub spans: Option<Scores>,
    /// The sentences found to make no claim, of the items that have those labelled.
    pub no_claims: Option<Scores>,
    /// The threshold with the highest balanced accuracy. None unless both labels occur.
    pub best_balanced_accuracy: Option<AtThreshold>,
    /// The threshold with the highest F1. None unless both labels occur.
    pub best_f1: Option<AtThreshold>,
    /// How well the answers' scores are calibrated.
    #[serde(flatten)]
    pub calibration: Calibration,
}

/// How good the verdicts on some answers or sentences are.
#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Verdicts {
    /// Their number.
    pub items: usize,
    /// How many of them are labelled as not supported.
    pub not_supported: usize,
    /// The mean of the recalls of both labels. None unless both occur.
    pub balanced_accuracy: Option<f64>,
    /// The area under the ROC curve of the probabilities. None unless both labels occur.
    pub auc: Option<f64>,
    /// How well those that are not supported were found.
    #[serde(flatten)]
    pub scores: Scores,
}

/// What a threshold on the answers' scores would give.
#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AtThreshold {
    /// Accept an answer whose score is at least this.
    pub threshold: f64,
    /// The mean of the recalls of both labels.
    pub balanced_accuracy: f64,
    /// How well the answers that are not supported are then found.
    #[serde(flatten)]
    pub scores: Scores,
}

/// An item with what `Check` found, or with the reason why it failed.
pub(super) struct Checked<'a> {
    pub item: &'a Item,
    pub report: Result<Report, String>,
}

impl Figures {
    pub(super) fn of(checked: &[&Checked]) -> Self {
        let answers = Vec::from_iter(checked.iter().map(|own| own.outcome()));
        let with_spans = || checked.iter().filter_map(|own| Some((own, own.item.spans.as_deref()?)));
        let sentences = with_spans().flat_map(|(own, wrong)| own.claims().iter().map(|claim| outcome(claim, wrong)));
        let characters = with_spans().flat_map(|(own, wrong)| own.characters(wrong));
        let has_spans = with_spans().next().is_some();
        let no_claims = Vec::from_iter(checked.iter().flat_map(|own| own.no_claims()));
        let tried = try_thresholds(&answers);
        Self {
            answers: Verdicts::of(&answers),
            failed: checked.iter().filter(|own| own.failure().is_some()).count(),
            sentences: has_spans.then(|| Verdicts::of(&Vec::from_iter(sentences))),
            spans: has_spans.then(|| Confusion::of(characters).scores()),
            no_claims: (!no_claims.is_empty()).then(|| Confusion::of(no_claims).scores()),
            best_balanced_accuracy: best(&tried, |at| at.balanced_accuracy),
            best_f1: best(&tried, |at| at.scores.f1),
            calibration: Calibration::of(&answers),
        }
    }
}

impl Verdicts {
    fn of(outcomes: &[Outcome]) -> Self {
        let counts = Confusion::of(outcomes.iter().map(|own| (!own.accepted, !own.entailed)));
        Self {
            items: outcomes.len(),
            not_supported: counts.positives(),
            balanced_accuracy: counts.balanced_accuracy(),
            auc: auc(outcomes.iter().map(|own| (own.probability, own.entailed))),
            scores: counts.scores(),
        }
    }
}

impl Checked<'_> {
    /// Why the item, or its first sentence with an error, could not be checked.
    pub fn failure(&self) -> Option<String> {
        let of_sentence = || self.claims().iter().find_map(|claim| Some(claim.finding.as_ref().err()?.to_string()));
        self.report.as_ref().err().cloned().or_else(of_sentence)
    }

    fn claims(&self) -> &[Claim] {
        self.report.as_ref().map_or(&[], |report| &report.claims)
    }

    fn outcome(&self) -> Outcome {
        let (probability, accepted) =
            self.report.as_ref().map_or((0.0, false), |own| (own.score(), own.is_supported()));
        Outcome { probability, accepted, entailed: self.item.supported }
    }

    /// For each character of the answer, whether it was marked as wrong, and whether it is.
    fn characters(&self, wrong: &[ByteSpan]) -> impl Iterator<Item = (bool, bool)> {
        let findings = self.claims().iter().filter_map(|claim| claim.finding.as_ref().ok()?.as_ref());
        let marked = Vec::from_iter(findings.flat_map(|finding| finding.unsupported_spans.iter().copied()));
        self.item.answer.char_indices().map(move |(start, character)| {
            let span = ByteSpan::from(start..start + character.len_utf8());
            (overlaps_any(span, &marked), overlaps_any(span, wrong))
        })
    }

    /// For each sentence, whether it was found to make no claim, and whether it is labelled so.
    fn no_claims(&self) -> impl Iterator<Item = (bool, bool)> {
        self.item.no_claims.iter().flat_map(|labelled| {
            self.claims().iter().map(|claim| (matches!(claim.finding, Ok(None)), overlaps_any(claim.span, labelled)))
        })
    }
}

/// The verdict on a sentence. One that makes no claim is accepted, so it is a miss if it has wrong words.
fn outcome(claim: &Claim, wrong: &[ByteSpan]) -> Outcome {
    let (probability, accepted) = match &claim.finding {
        Ok(Some(finding)) => (finding.probabilities.entailment, finding.label == Label::Entailment),
        Ok(None) => (1.0, true),
        Err(_) => (0.0, false),
    };
    Outcome { probability, accepted, entailed: !overlaps_any(claim.span, wrong) }
}

pub(super) fn overlaps_any(span: ByteSpan, others: &[ByteSpan]) -> bool {
    others.iter().any(|other| other.overlaps(span))
}

/// The figures of each threshold but 0, which would accept an item that failed. Empty unless both labels occur.
fn try_thresholds(answers: &[Outcome]) -> Vec<AtThreshold> {
    let at = |threshold| {
        let counts = Confusion::of(answers.iter().map(|own| (own.probability < threshold, !own.entailed)));
        Some(AtThreshold { threshold, balanced_accuracy: counts.balanced_accuracy()?, scores: counts.scores() })
    };
    thresholds().skip(1).filter_map(at).collect()
}

/// The best threshold by a measure. Of several that are equally good it is the middle one, which leaves a margin on
/// both sides.
fn best(tried: &[AtThreshold], measure: fn(&AtThreshold) -> f64) -> Option<AtThreshold> {
    let highest = tried.iter().map(measure).fold(0.0, f64::max);
    let equals = Vec::from_iter(tried.iter().copied().filter(|at| measure(at) >= highest));
    equals.get(equals.len() / 2).copied()
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use lexent_core::capability::Probabilities;
    use lexent_core::tasks::check::Finding;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// A claim that is supported unless some of its words are marked.
    fn claim(span: Range<usize>, entailment: f64, marked: Option<Range<usize>>) -> Claim {
        let finding = Finding {
            label: if marked.is_some() { Label::Neutral } else { Label::Entailment },
            probabilities: Probabilities { entailment, neutral: 1.0 - entailment, contradiction: 0.0 },
            supporting: Vec::new(),
            contradicting: Vec::new(),
            unsupported_spans: Vec::from_iter(marked.map(ByteSpan::from)),
            cited: Vec::new(),
        };
        Claim { span: span.into(), read_as: None, finding: Ok(Some(finding)) }
    }

    #[test]
    fn the_figures_are_those_worked_by_hand() {
        // The labels overlap, and cover the 4 characters of "éé b". The check marks the 3 of "bb.".
        let wrong = Item {
            answer: "Hi. Aa. éé bb.".into(),
            spans: Some(vec![(8..12).into(), (10..14).into()]),
            no_claims: Some(vec![(0..3).into(), (4..7).into()]),
            ..Item::default()
        };
        let right = Item { answer: "Aa.".into(), supported: true, ..Item::default() };
        let greeting = Claim { finding: Ok(None), ..claim(0..3, 1.0, None) };
        let claims = vec![greeting, claim(4..7, 0.9, None), claim(8..16, 0.2, Some(13..16))];
        let figures = Figures::of(&[
            &Checked { item: &wrong, report: Ok(Report { claims }) },
            &Checked { item: &right, report: Ok(Report { claims: vec![claim(0..3, 0.8, None)] }) },
            &Checked { item: &right, report: Err("too long".into()) },
        ]);

        let Verdicts { items, not_supported, balanced_accuracy, auc, scores } = figures.answers;
        assert_eq!((items, not_supported, figures.failed, balanced_accuracy, auc), (3, 1, 1, Some(75.0), Some(50.0)));
        assert_eq!(scores, Scores { precision: 50.0, recall: 100.0, f1: 66.67 });
        assert_eq!(figures.spans, Some(Scores { precision: 33.33, recall: 25.0, f1: 28.57 }));
        assert_eq!(figures.sentences.map(|own| (own.items, own.not_supported, own.auc)), Some((3, 1, Some(100.0))));
        assert_eq!(figures.no_claims, Some(Scores { precision: 100.0, recall: 50.0, f1: 66.67 }));
        assert_eq!(figures.best_balanced_accuracy.map(|at| (at.threshold, at.balanced_accuracy)), Some((0.501, 75.0)));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_best_threshold_gives_its_figure_and_no_other_beats_it(
            cases in prop::collection::vec((0.0..=1.0, any::<bool>()), 1..20),
            other in 1..=1000,
        ) {
            let at = |threshold: f64| Vec::from_iter(cases.iter().map(|&(probability, entailed)| {
                Outcome { probability, accepted: probability >= threshold, entailed }
            }));
            let accuracy = |threshold| Verdicts::of(&at(threshold)).balanced_accuracy;
            let best = best(&try_thresholds(&at(0.5)), |at| at.balanced_accuracy);
            prop_assert_eq!(best.map(|at| at.balanced_accuracy), best.and_then(|at| accuracy(at.threshold)));
            prop_assert!(best.map(|at| at.balanced_accuracy) >= accuracy(f64::from(other) / 1e3));
        }
    }
}
