//! The measures of a decision between two classes, in percent.

use serde::Serialize;

use crate::percent;

/// How often each prediction met each gold label.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Confusion {
    pub true_positives: usize,
    pub false_positives: usize,
    pub false_negatives: usize,
    pub true_negatives: usize,
}

/// How well the positive class was found.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Scores {
    /// The share of the predicted positives that are positive.
    pub precision: f64,
    /// The share of the positives that were predicted.
    pub recall: f64,
    /// The harmonic mean of the two.
    pub f1: f64,
}

impl Confusion {
    /// Counts cases. Each says whether it was predicted to be positive, and whether it is.
    pub fn of(cases: impl IntoIterator<Item = (bool, bool)>) -> Self {
        let mut counts = Self::default();
        for case in cases {
            match case {
                (true, true) => counts.true_positives += 1,
                (true, false) => counts.false_positives += 1,
                (false, true) => counts.false_negatives += 1,
                (false, false) => counts.true_negatives += 1,
            }
        }
        counts
    }

    pub fn positives(self) -> usize {
        self.true_positives + self.false_negatives
    }

    pub fn negatives(self) -> usize {
        self.true_negatives + self.false_positives
    }

    pub fn predicted_positives(self) -> usize {
        self.true_positives + self.false_positives
    }

    pub fn scores(self) -> Scores {
        let right = self.true_positives as f64;
        Scores {
            precision: percent(right, self.predicted_positives()),
            recall: percent(right, self.positives()),
            f1: percent(2.0 * right, self.predicted_positives() + self.positives()),
        }
    }

    /// The mean of the recalls of both classes. None unless both occur.
    pub fn balanced_accuracy(self) -> Option<f64> {
        let recall = |right: usize, all: usize| (all > 0).then(|| right as f64 / all as f64);
        let sum = recall(self.true_positives, self.positives())? + recall(self.true_negatives, self.negatives())?;
        Some(percent(sum, 2))
    }
}

/// The area under the ROC curve: how often a positive case has a higher score than a negative one, with a tie counted
/// as half. Each case is a score, and whether it is positive. None unless both classes occur.
pub(crate) fn auc(cases: impl IntoIterator<Item = (f64, bool)>) -> Option<f64> {
    let (positives, mut negatives): (Vec<_>, Vec<_>) = cases.into_iter().partition(|case| case.1);
    negatives.sort_by(|a, b| a.0.total_cmp(&b.0));
    let half_wins = positives.iter().map(|&(score, _)| {
        negatives.partition_point(|other| other.0 < score) + negatives.partition_point(|other| other.0 <= score)
    });
    let pairs = positives.len() * negatives.len();
    (pairs > 0).then(|| percent(half_wins.sum::<usize>() as f64, 2 * pairs))
}

/// The thresholds to try on a probability, from 0 up. They have three decimals, so printing one loses nothing.
pub(crate) fn thresholds() -> impl Iterator<Item = f64> {
    (0..=1000).map(|step| f64::from(step) / 1e3)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn the_figures_are_those_worked_by_hand() {
        let counts = Confusion { true_positives: 3, false_positives: 2, false_negatives: 1, true_negatives: 8 };
        assert_eq!(counts.scores(), Scores { precision: 60.0, recall: 75.0, f1: 66.67 });
        assert_eq!(counts.balanced_accuracy(), Some(77.5));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn auc_is_the_share_of_pairs_in_the_right_order(cases in prop::collection::vec((0..5u8, any::<bool>()), 0..20)) {
            let class = |positive| cases.iter().filter(move |case| case.1 == positive).map(|case| case.0);
            let win = |a: u8, b: u8| if a == b { 0.5 } else { f64::from(a > b) };
            let wins = Vec::from_iter(class(true).flat_map(|a| class(false).map(move |b| win(a, b))));
            let expected = (!wins.is_empty()).then(|| percent(wins.iter().sum(), wins.len()));
            prop_assert_eq!(auc(cases.iter().map(|&(score, positive)| (score.into(), positive))), expected);
        }

        #[test]
        fn balanced_accuracy_is_the_auc_of_the_predictions(cases in prop::collection::vec(any::<(bool, bool)>(), 0..20)) {
            let area = auc(cases.iter().map(|&(predicted, positive)| (predicted.into(), positive)));
            let accuracy = Confusion::of(cases).balanced_accuracy();
            prop_assert_eq!(accuracy.is_some(), area.is_some());
            prop_assert!(accuracy.zip(area).is_none_or(|(accuracy, area)| (accuracy - area).abs() < 0.011));
        }
    }
}
