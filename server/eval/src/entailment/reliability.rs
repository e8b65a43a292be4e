//! Measures how well probabilities are calibrated, and finds the threshold for a wanted precision.

use serde::Serialize;

use super::Outcome;
use crate::measures::{Confusion, Scores, thresholds};
use crate::percent;

const BINS: usize = 10;

/// How a method's probabilities compare with the gold labels.
#[derive(Debug, Clone, Serialize)]
pub struct Calibration {
    /// The expected calibration error: the gap between a bin's predicted and observed share, averaged over all pairs.
    pub ece: f64,
    /// Ten bins of equal width, from the lowest probabilities up.
    pub bins: Vec<Bin>,
}

/// What a user needs to rely on a method's probabilities.
#[derive(Debug, Clone, Serialize)]
pub struct Reliability {
    /// How well they are calibrated.
    #[serde(flatten)]
    pub calibration: Calibration,
    /// None if no threshold reaches the wanted precision.
    pub threshold: Option<Threshold>,
}

/// The pairs whose probability lies in one tenth of the range.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Bin {
    /// Their number.
    pub pairs: usize,
    /// Their mean probability, from 0 to 1.
    pub predicted: f64,
    /// The share of them that is entailed, from 0 to 1.
    pub observed: f64,
}

/// The lowest threshold that reaches a precision.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Threshold {
    /// Accept a pair whose probability is at least this.
    pub probability: f64,
    /// How many accepted pairs are then entailed, in percent.
    pub precision: f64,
    /// How many entailed pairs are then accepted, in percent.
    pub recall: f64,
}

impl Reliability {
    pub(super) fn of(outcomes: &[Outcome], precision: f64) -> Self {
        Self { calibration: Calibration::of(outcomes), threshold: threshold(outcomes, precision) }
    }
}

impl Calibration {
    pub(crate) fn of(outcomes: &[Outcome]) -> Self {
        let mut bins = vec![Bin::default(); BINS];
        for outcome in outcomes {
            let bin = &mut bins[((outcome.probability * BINS as f64) as usize).min(BINS - 1)];
            bin.pairs += 1;
            bin.predicted += (outcome.probability - bin.predicted) / bin.pairs as f64;
            bin.observed += (f64::from(outcome.entailed) - bin.observed) / bin.pairs as f64;
        }
        let gaps: f64 = bins.iter().map(|bin| bin.pairs as f64 * (bin.predicted - bin.observed).abs()).sum();
        Self { ece: percent(gaps, outcomes.len()) / 100.0, bins }
    }
}

/// Finds the lowest threshold with the wanted precision.
fn threshold(outcomes: &[Outcome], wanted: f64) -> Option<Threshold> {
    thresholds().find_map(|probability| {
        let counts = Confusion::of(outcomes.iter().map(|own| (own.probability >= probability, own.entailed)));
        let (accepted, Scores { precision, recall, .. }) = (counts.predicted_positives(), counts.scores());
        let is_precise = accepted > 0 && 100.0 * counts.true_positives as f64 >= wanted * accepted as f64;
        is_precise.then_some(Threshold { probability, precision, recall })
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn the_figures_are_those_worked_by_hand() {
        let outcomes =
            [(0.05, false), (0.62, true), (0.68, false), (1.0, true)].map(|(p, entailed)| Outcome::of(p, entailed));
        let Reliability { calibration: Calibration { ece, .. }, threshold } = Reliability::of(&outcomes, 90.0);
        assert!((ece - (0.05 + 2.0 * 0.15) / 4.0).abs() < 1e-4);
        assert_eq!(
            threshold.map(|found| (found.probability, found.precision, found.recall)),
            Some((0.681, 100.0, 50.0))
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn every_pair_is_in_a_bin_and_a_threshold_keeps_its_promise(
            pairs in prop::collection::vec((0.0..=1.0, any::<bool>()), 1..40),
            wanted in 0.0..=100.0,
        ) {
            let outcomes = Vec::from_iter(pairs.into_iter().map(|(p, entailed)| Outcome::of(p, entailed)));
            let Reliability { calibration: Calibration { ece, bins }, threshold } = Reliability::of(&outcomes, wanted);
            prop_assert_eq!(bins.iter().map(|bin| bin.pairs).sum::<usize>(), outcomes.len());
            prop_assert!((0.0..=1.0).contains(&ece) && threshold.is_none_or(|found| found.precision >= wanted - 0.01));
        }
    }
}
