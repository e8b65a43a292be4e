//! The measures between two sequences of lemmas. Each lies from 0 to 1, and takes memory linear in the sequences.

use indexmap::IndexSet;

use super::{counts, mean, shared};
use crate::{Budget, Result, Work};

type Measure = fn(&Pair) -> Result<f64>;

pub(super) const MEASURES: [(&str, Measure); 11] = [
    ("simple_matching", |pair| pair.best_matches(None)),
    ("levenshtein", |pair| pair.best_matches(Some(strsim::normalized_levenshtein))),
    ("smith_waterman", |pair| pair.smith_waterman()),
    ("consecutive_subsequences", |pair| pair.consecutive_subsequences()),
    ("jaro", |pair| pair.best_matches(Some(strsim::jaro))),
    ("cosine", |pair| Ok(pair.cosine())),
    ("rouge_2", |pair| Ok(pair.rouge_n(2))),
    ("rouge_3", |pair| Ok(pair.rouge_n(3))),
    ("rouge_l", |pair| pair.rouge_w(1.0)),
    ("rouge_w", |pair| pair.rouge_w(1.2)),
    ("rouge_s", |pair| pair.rouge_s()),
];

/// The paper's costs of a gap, a copy and a substitution, as scores.
const GAP: f64 = -0.3;
const COPY: f64 = 1.0;
const SUBSTITUTION: f64 = -2.0;

/// A longer string is no word, and is only compared whole, since an edit distance costs the square of its length.
const MAX_WORD_BYTES: usize = 64;

/// Takes every measure, in the order of [`MEASURES`].
pub(super) fn measure(text: &[&str], hypothesis: &[&str], budget: &Budget) -> Result<Vec<f64>> {
    let pair = Pair::new(text, hypothesis, budget);
    MEASURES.iter().map(|(_, measure)| measure(&pair)).collect()
}

/// Two sequences of lemmas. Each lemma is replaced by a number, which is quicker to compare.
pub(super) struct Pair<'a> {
    text: Vec<usize>,
    hypothesis: Vec<usize>,
    /// The lemmas by their numbers. Those of the text come first.
    lemmas: IndexSet<&'a str>,
    /// How many distinct lemmas the text has.
    in_text: usize,
    budget: &'a Budget,
}

impl<'a> Pair<'a> {
    fn new(text: &[&'a str], hypothesis: &[&'a str], budget: &'a Budget) -> Self {
        let mut lemmas = IndexSet::new();
        let text = text.iter().map(|&lemma| lemmas.insert_full(lemma).0).collect();
        let in_text = lemmas.len();
        let hypothesis = hypothesis.iter().map(|&lemma| lemmas.insert_full(lemma).0).collect();
        Self { text, hypothesis, lemmas, in_text, budget }
    }

    /// The mean, over the hypothesis's lemmas, of the best similarity to one of the text's. An equal lemma has 1.
    fn best_matches(&self, similarity: Option<fn(&str, &str) -> f64>) -> Result<f64> {
        let mut best = vec![1.0; self.in_text];
        for &lemma in self.lemmas.iter().skip(self.in_text) {
            let mut nearest = 0.0f64;
            if let Some(similarity) = similarity.filter(|_| lemma.len() <= MAX_WORD_BYTES) {
                self.budget.charge(Work::Steps(self.in_text * lemma.len()))?;
                let words = self.lemmas.iter().take(self.in_text).filter(|other| other.len() <= MAX_WORD_BYTES);
                nearest = words.map(|other| similarity(lemma, other)).fold(nearest, f64::max);
            }
            best.push(nearest);
        }
        Ok(mean(self.hypothesis.iter().map(|&lemma| best[lemma])))
    }

    /// Fills a table with a row for each of `rows` and a column for each of `columns`, and gives each row's largest
    /// cell. `cell` gets whether the two lemmas are equal, and the cells on the diagonal, above and on the left.
    fn align<T: Copy + Default + PartialOrd>(
        &self,
        rows: &[usize],
        columns: &[usize],
        cell: impl Fn(bool, T, T, T) -> T,
    ) -> Result<Vec<T>> {
        let (mut row, mut largest) = (vec![T::default(); columns.len() + 1], Vec::new());
        for lemma in rows {
            self.budget.charge(Work::Steps(columns.len()))?;
            let (mut diagonal, mut best) = (T::default(), T::default());
            for (column, other) in columns.iter().enumerate() {
                let next = cell(lemma == other, diagonal, row[column + 1], row[column]);
                diagonal = std::mem::replace(&mut row[column + 1], next);
                best = if next > best { next } else { best };
            }
            largest.push(best);
        }
        Ok(largest)
    }

    fn smith_waterman(&self) -> Result<f64> {
        let scores = self.align(&self.text, &self.hypothesis, |equal, diagonal: f64, above, left| {
            (diagonal + if equal { COPY } else { SUBSTITUTION }).max(above.max(left) + GAP).max(0.0)
        })?;
        Ok(scores.into_iter().fold(0.0, f64::max) / self.text.len().min(self.hypothesis.len()).max(1) as f64)
    }

    /// For each length from 2, the share of the hypothesis's runs that the text has. A run counts in proportion to its
    /// length.
    fn consecutive_subsequences(&self) -> Result<f64> {
        // For each lemma of the hypothesis, the longest run that ends there and is in the text.
        let run = |equal, diagonal: usize, _, _| if equal { diagonal + 1 } else { 0 };
        let mut longest = self.align(&self.hypothesis, &self.text, run)?;
        longest.sort_unstable();
        let share = |length: usize| {
            let runs = longest.len() - longest.partition_point(|&run| run < length);
            runs as f64 / (self.hypothesis.len() - length + 1) as f64
        };
        let lengths = 2..=self.hypothesis.len();
        let weighted = lengths.clone().fold(0.0, |sum, length| sum + length as f64 * share(length));
        Ok(weighted / lengths.sum::<usize>().max(1) as f64)
    }

    fn cosine(&self) -> f64 {
        let vector = |lemmas: &[usize]| {
            let mut vector = ndarray::Array1::<f64>::zeros(self.lemmas.len());
            lemmas.iter().for_each(|&lemma| vector[lemma] += 1.0);
            vector
        };
        let (text, hypothesis) = (vector(&self.text), vector(&self.hypothesis));
        text.dot(&hypothesis) / (text.dot(&text) * hypothesis.dot(&hypothesis)).sqrt().max(1.0)
    }

    fn rouge_n(&self, n: usize) -> f64 {
        let (text, hypothesis) = (self.text.windows(n), self.hypothesis.windows(n));
        f_measure(shared(&counts(text.clone()), &counts(hypothesis.clone())), text.len(), hypothesis.len())
    }

    /// Lin's weighted longest common subsequence, which favours runs. With a weight of 1 it is ROUGE-L.
    fn rouge_w(&self, weight: f64) -> Result<f64> {
        let scores =
            self.align(&self.text, &self.hypothesis, |equal, (score, run): (f64, f64), above, left| match equal {
                true => (score + (run + 1.0).powf(weight) - run.powf(weight), run + 1.0),
                false => (above.0.max(left.0), 0.0),
            })?;
        let score = scores.into_iter().map(|(score, _)| score).fold(0.0, f64::max);
        Ok(f_measure(score.powf(weight.recip()), self.text.len(), self.hypothesis.len()))
    }

    /// The F-measure over skip-bigrams: every two lemmas in their order, at any distance. The bigrams are counted for
    /// one first lemma at a time, since all of them together would take memory quadratic in the length.
    fn rouge_s(&self) -> Result<f64> {
        let followers = |sequence: &[usize], first: usize| {
            let (mut counts, mut firsts_so_far) = (vec![0usize; self.lemmas.len()], 0);
            for &lemma in sequence {
                counts[lemma] += firsts_so_far;
                firsts_so_far += usize::from(lemma == first);
            }
            counts
        };
        let mut matches = 0;
        for first in self.hypothesis.iter().copied().filter(|&lemma| lemma < self.in_text).collect::<IndexSet<_>>() {
            self.budget.charge(Work::Steps(self.text.len() + self.hypothesis.len()))?;
            let (in_text, in_hypothesis) = (followers(&self.text, first), followers(&self.hypothesis, first));
            matches += in_text.into_iter().zip(in_hypothesis).map(|(a, b)| a.min(b)).sum::<usize>();
        }
        let bigrams = |lemmas: &[usize]| lemmas.len() * lemmas.len().saturating_sub(1) / 2;
        Ok(f_measure(matches as f64, bigrams(&self.text), bigrams(&self.hypothesis)))
    }
}

/// The F-measure with β = 1, where recall is over the text and precision over the hypothesis.
fn f_measure(matches: f64, text: usize, hypothesis: usize) -> f64 {
    2.0 * matches / (text + hypothesis).max(1) as f64
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[track_caller]
    fn check(name: &str, text: &str, hypothesis: &str, expected: f64) {
        let [text, hypothesis] = [text, hypothesis].map(|lemmas| Vec::from_iter(lemmas.split_whitespace()));
        let actual = MEASURES.iter().find(|measure| measure.0 == name).unwrap().1(&Pair::new(
            &text,
            &hypothesis,
            &Budget::default(),
        ))
        .unwrap();
        assert!((actual - expected).abs() < 1e-3, "{name} is {actual}, not {expected}");
    }

    #[test]
    fn each_measure_gives_the_value_worked_by_hand() {
        let (text, hypothesis) = ("a b x c d", "a b c d");
        check("smith_waterman", text, hypothesis, 0.925);
        check("consecutive_subsequences", text, hypothesis, 2.0 * (2.0 / 3.0) / 9.0);
        check("cosine", text, hypothesis, 4.0 / 20f64.sqrt());
        check("rouge_2", text, hypothesis, 4.0 / 7.0);
        check("rouge_3", text, hypothesis, 0.0);
        check("rouge_l", text, hypothesis, 8.0 / 9.0);
        check("rouge_w", text, hypothesis, 2.0 * (2.0 * 2f64.powf(1.2)).powf(1.0 / 1.2) / 9.0);
        check("rouge_s", text, hypothesis, 12.0 / 16.0);
        check("simple_matching", "cane gatto", "cane gatti", 0.5);
        check("levenshtein", "cane gatto", "cane gatti", 0.9);
        check("jaro", "martha", "marhta", 0.944);
    }

    #[test]
    fn the_work_of_long_sequences_is_charged() {
        let lemmas = Vec::from_iter((0..500).map(|number| number.to_string()));
        let lemmas = Vec::from_iter(lemmas.iter().map(String::as_str));
        let outcome = measure(&lemmas, &lemmas, &Budget::default().limited_to(10));
        assert!(matches!(outcome, Err(crate::Error::TooMuchWork { .. })));
    }

    proptest! {
        #![proptest_config(crate::testing::proptest_config(256))]

        #[test]
        fn measures_lie_in_range_and_peak_on_equal_texts(text in "([a-d]{1,2} ){0,12}", hypothesis in "([a-d]{1,2} ){0,8}") {
            let [text, hypothesis] = [&text, &hypothesis].map(|lemmas| Vec::from_iter(lemmas.split_whitespace()));
            for (name, measure) in MEASURES {
                let measure = |text, hypothesis| measure(&Pair::new(text, hypothesis, &Budget::default())).unwrap();
                prop_assert!((0.0..=1.0 + 1e-9).contains(&measure(&text, &hypothesis)), "{}", name);
                prop_assert!(text.len() < 3 || (measure(&text, &text) - 1.0).abs() < 1e-9, "{}", name);
            }
        }
    }
}
