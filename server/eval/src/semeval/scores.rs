//! The best and out-of-ten measures.

use std::collections::HashSet;

use serde::Serialize;

use super::{Answers, Gold};
use crate::{Error, Result, margin, percent};

/// A system's scores in percent. The first five are recalls: an item with no answer earns nothing.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Scores {
    /// The share of the votes that the best guess earns.
    pub best: f64,
    /// How often the best guess is the annotators' favourite.
    pub best_mode: f64,
    /// The share of the votes that the first ten guesses earn together.
    pub oot: f64,
    /// How often the favourite is among those ten.
    pub oot_mode: f64,
    /// How often any annotator gave the first guess.
    pub p1: f64,
    /// The first four again, over the answered items alone.
    pub precision: Precision,
    /// Half the width of the 95% confidence interval of `best`.
    pub best_margin: f64,
    /// Half the width of the 95% confidence interval of `oot`.
    pub oot_margin: f64,
    /// The number of items with enough votes to be scored.
    pub items: usize,
    /// The number of those that have a single favourite, the mode.
    pub items_with_mode: usize,
    /// The number of those that have an answer.
    pub attempted: usize,
}

/// The measures of [`Scores`] as precisions.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs, reason = "each field is the one of `Scores`")]
pub struct Precision {
    pub best: f64,
    pub best_mode: f64,
    pub oot: f64,
    pub oot_mode: f64,
}

impl Scores {
    /// Scores answers as the official scorer does.
    pub fn of(answers: &Answers, gold: &Gold) -> Result<Self> {
        let [mut best, mut best_mode, mut oot, mut oot_mode, mut p1, mut best_squares, mut oot_squares] = [0.0; 7];
        let (mut seen, mut attempted, mut attempted_with_mode) = (HashSet::new(), 0, 0);
        let mut guesses: &[String] = &[];
        for answer in &answers.0 {
            let Some(judgement) = gold.get(&answer.id).filter(|judgement| !judgement.weights.is_empty()) else {
                continue;
            };
            if !seen.insert(&answer.id) {
                continue;
            }
            // The scorer gives a line with no guess those of the last line that had some.
            if !answer.guesses.is_empty() {
                guesses = &answer.guesses;
                attempted += 1;
            }
            let Some(first) = guesses.first() else { continue };
            let earnings = |guesses: &[String]| guesses.iter().map(|guess| judgement.weight(guess)).sum::<f64>();
            let (bests, ten) = (if answer.ranked { &guesses[..1] } else { guesses }, &guesses[..guesses.len().min(10)]);
            best += earnings(bests) / bests.len() as f64;
            best_squares += (earnings(bests) / bests.len() as f64).powi(2);
            oot_squares += earnings(ten).powi(2);
            attempted_with_mode += usize::from(judgement.mode.is_some());
            best_mode += f64::from(judgement.is_mode(first));
            oot += earnings(ten);
            oot_mode += f64::from(ten.iter().any(|guess| judgement.is_mode(guess)));
            p1 += f64::from(judgement.weight(first) > 0.0);
        }
        if attempted == 0 {
            return Err(Error::Unsuitable(
                "no answer is for an item of the gold file; check that they belong together".into(),
            ));
        }

        let (items, items_with_mode) =
            (gold.0.len(), gold.0.values().filter(|judgement| judgement.mode.is_some()).count());
        Ok(Self {
            best: percent(best, items),
            best_mode: percent(best_mode, items_with_mode),
            oot: percent(oot, items),
            oot_mode: percent(oot_mode, items_with_mode),
            p1: percent(p1, items),
            precision: Precision {
                best: percent(best, attempted),
                best_mode: percent(best_mode, attempted_with_mode),
                oot: percent(oot, attempted),
                oot_mode: percent(oot_mode, attempted_with_mode),
            },
            best_margin: margin(best, best_squares, items),
            oot_margin: margin(oot, oot_squares, items),
            items,
            items_with_mode,
            attempted,
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::semeval::{Item, Judgement, Letters};

    fn score(gold: &str, guesses: &[&str]) -> Option<Scores> {
        let gold = Gold([("1".to_owned(), Judgement::parse(gold, Letters::Ascii)?)].into());
        let mut answers = Answers::default();
        answers
            .add(&Item { id: "1".into(), ..Item::default() }, guesses.iter().map(|&guess| guess.to_owned()).collect());
        Scores::of(&answers, &gold).ok()
    }

    #[track_caller]
    fn check(gold: &str, guess: &str, expected: Option<(f64, f64)>) {
        assert_eq!(
            score(gold, &[guess]).map(|scores| (scores.best, scores.best_mode)),
            expected,
            "{guess:?} on {gold:?}"
        );
    }

    #[test]
    fn gold_lines_are_read_as_the_official_scorer_reads_them() {
        check("swift 3;fast 1;", "swift", Some((75.0, 100.0)));
        check("swift 2;fast 2;", "swift", Some((50.0, 0.0)));
        check("swift 1;", "swift", None);
        check("swift 1;pn 3;", "swift", None);
        check("swift 2;hypnotic 1;", "swift", Some((100.0, 100.0)));
        check("x 1;swift 1;", "swift", Some((100.0, 100.0)));
        check("11.27 kilos 2;", "27 kilos", Some((100.0, 100.0)));
        check("yard  2;lawn 1;", "yard", Some((0.0, 0.0)));
        check("città 2;paese 1;", "paese", Some((100.0, 100.0)));
        check("swift 3;fast 2;swift 1;", "swift", Some((33.33, 100.0)));
    }

    #[test]
    fn guesses_are_changed_as_the_official_scorer_changes_them() {
        check("well-off 2;rich 1;", "well-off", Some((66.67, 0.0)));
        check("nonstop 2;", "non-stop", Some((100.0, 100.0)));
        check("non-stop 2;", "non-stop", Some((0.0, 0.0)));
        check("one's own 2;", "one's own", Some((100.0, 100.0)));
        check("colour 2;", "Colour", Some((0.0, 0.0)));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn all_gold_words_earn_everything(counts in prop::collection::btree_map("[a-m]{2,6}", 1..6u32, 2..10)) {
            let gold: String = counts.iter().map(|(word, count)| format!("{word} {count};")).collect();
            let scores = score(&gold, &counts.keys().map(String::as_str).collect::<Vec<_>>()).unwrap();
            prop_assert_eq!((scores.oot, scores.p1), (100.0, 100.0));
            prop_assert!(scores.best < scores.oot && scores.best_mode <= scores.oot_mode);
        }

        #[test]
        fn any_gold_line_gives_scores_in_range(gold in "[a-z0-9é' ;-]{0,30}", guess in "[a-z' -]{1,3}") {
            if let Some(scores) = score(&gold, &[&guess]) {
                prop_assert!((0.0..=100.0).contains(&scores.best));
            }
        }
    }
}
