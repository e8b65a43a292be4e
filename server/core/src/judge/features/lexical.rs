//! The measures between two sequences of lemmas. Each takes the text first, and lies from 0 to 1.

use super::{counts, mean, shared};

type Measure = fn(&[&str], &[&str]) -> f64;

pub(super) const MEASURES: [(&str, Measure); 11] = [
    ("simple_matching", |text, hypothesis| best_matches(text, hypothesis, |_, _| 0.0)),
    ("levenshtein", |text, hypothesis| best_matches(text, hypothesis, strsim::normalized_levenshtein)),
    ("smith_waterman", smith_waterman),
    ("consecutive_subsequences", consecutive_subsequences),
    ("jaro", |text, hypothesis| best_matches(text, hypothesis, strsim::jaro)),
    ("cosine", cosine),
    ("rouge_2", |text, hypothesis| rouge_n(text, hypothesis, 2)),
    ("rouge_3", |text, hypothesis| rouge_n(text, hypothesis, 3)),
    ("rouge_l", |text, hypothesis| rouge_w(text, hypothesis, 1.0)),
    ("rouge_w", |text, hypothesis| rouge_w(text, hypothesis, 1.2)),
    ("rouge_s", rouge_s),
];

/// The paper's costs of a gap, a copy and a substitution, as scores.
const GAP: f64 = -0.3;
const COPY: f64 = 1.0;
const SUBSTITUTION: f64 = -2.0;

/// A longer string is no word, and is only compared whole: the edit distances cost its square.
const MAX_WORD_BYTES: usize = 64;

/// The mean, over the hypothesis's lemmas, of the best similarity to one of the text's.
fn best_matches(text: &[&str], hypothesis: &[&str], similarity: fn(&str, &str) -> f64) -> f64 {
    let nearest = |lemma: &str| {
        let words = text.iter().filter(|other| other.len().max(lemma.len()) <= MAX_WORD_BYTES);
        words.map(|other| similarity(lemma, other)).fold(0.0, f64::max)
    };
    mean(hypothesis.iter().map(|lemma| if text.contains(lemma) { 1.0 } else { nearest(lemma) }))
}

/// Fills a table over two sequences row by row, and gives its largest cell. `cell` gets whether the
/// two lemmas are equal, and the cells on the diagonal, above and on the left.
fn align<T: Copy + Default + PartialOrd>(a: &[&str], b: &[&str], mut cell: impl FnMut(bool, T, T, T) -> T) -> T {
    let (mut row, mut best) = (vec![T::default(); b.len() + 1], T::default());
    for lemma in a {
        let mut diagonal = T::default();
        for (place, other) in b.iter().enumerate() {
            let next = cell(lemma == other, diagonal, row[place + 1], row[place]);
            diagonal = std::mem::replace(&mut row[place + 1], next);
            best = if next > best { next } else { best };
        }
    }
    best
}

fn smith_waterman(text: &[&str], hypothesis: &[&str]) -> f64 {
    let best = align(text, hypothesis, |equal, diagonal: f64, above, left| {
        (diagonal + if equal { COPY } else { SUBSTITUTION }).max(above.max(left) + GAP).max(0.0)
    });
    best / text.len().min(hypothesis.len()).max(1) as f64
}

/// For each length from 2, the share of the hypothesis's runs that the text has. A run counts in
/// proportion to its length.
fn consecutive_subsequences(text: &[&str], hypothesis: &[&str]) -> f64 {
    // For each lemma of the hypothesis, the longest run that ends there and is in the text.
    let (mut longest, mut place) = (vec![0; hypothesis.len()], 0);
    align(hypothesis, text, |equal, diagonal: usize, _, _| {
        let run = if equal { diagonal + 1 } else { 0 };
        longest[place / text.len()] = run.max(longest[place / text.len()]);
        place += 1;
        run
    });
    let lengths = 2..=hypothesis.len();
    let share = |length: usize| {
        longest.iter().filter(|&&run| run >= length).count() as f64 / (hypothesis.len() - length + 1) as f64
    };
    lengths.clone().fold(0.0, |sum, length| sum + length as f64 * share(length)) / lengths.sum::<usize>().max(1) as f64
}

fn cosine(text: &[&str], hypothesis: &[&str]) -> f64 {
    let (text, hypothesis) = (counts(text.iter()), counts(hypothesis.iter()));
    let dot = |a: &std::collections::HashMap<_, f64>, b: &std::collections::HashMap<_, f64>| {
        a.iter().filter_map(|(lemma, count)| Some(count * b.get(lemma)?)).fold(0.0, |sum, product| sum + product)
    };
    dot(&text, &hypothesis) / (dot(&text, &text) * dot(&hypothesis, &hypothesis)).sqrt().max(1.0)
}

/// The F-measure with β = 1, where recall is over the text and precision over the hypothesis.
fn f_measure(matches: f64, text: usize, hypothesis: usize) -> f64 {
    2.0 * matches / (text + hypothesis).max(1) as f64
}

fn rouge_n(text: &[&str], hypothesis: &[&str], n: usize) -> f64 {
    let (text, hypothesis) = (text.windows(n), hypothesis.windows(n));
    f_measure(shared(&counts(text.clone()), &counts(hypothesis.clone())), text.len(), hypothesis.len())
}

/// Lin's weighted longest common subsequence, which favours runs. With a weight of 1 it is ROUGE-L.
fn rouge_w(text: &[&str], hypothesis: &[&str], weight: f64) -> f64 {
    let (score, _) = align(text, hypothesis, |equal, (score, run): (f64, f64), above, left| match equal {
        true => (score + (run + 1.0).powf(weight) - run.powf(weight), run + 1.0),
        false => (above.0.max(left.0), 0.0),
    });
    f_measure(score.powf(weight.recip()), text.len(), hypothesis.len())
}

/// Over skip-bigrams: every two lemmas in their order, at any distance.
fn rouge_s(text: &[&str], hypothesis: &[&str]) -> f64 {
    // Only lemmas that both have can match, and numbers are quicker to count than strings.
    let skip_bigrams = |own: &[&str], other: &[&str]| {
        let number = |lemma: &&str| hypothesis.iter().position(|known| known == lemma);
        let numbers: Vec<_> = own.iter().filter(|lemma| other.contains(lemma)).filter_map(number).collect();
        counts(
            numbers
                .iter()
                .enumerate()
                .flat_map(|(place, &first)| numbers[place + 1..].iter().map(move |&second| (first, second))),
        )
    };
    let pairs = |lemmas: &[&str]| lemmas.len() * lemmas.len().saturating_sub(1) / 2;
    f_measure(shared(&skip_bigrams(text, hypothesis), &skip_bigrams(hypothesis, text)), pairs(text), pairs(hypothesis))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[track_caller]
    fn check(name: &str, text: &str, hypothesis: &str, expected: f64) {
        let [text, hypothesis] = [text, hypothesis].map(|lemmas| Vec::from_iter(lemmas.split_whitespace()));
        let actual = MEASURES.iter().find(|measure| measure.0 == name).unwrap().1(&text, &hypothesis);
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

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn measures_lie_in_range_and_peak_on_equal_texts(text in "([a-d]{1,2} ){0,12}", hypothesis in "([a-d]{1,2} ){0,8}") {
            let [text, hypothesis] = [&text, &hypothesis].map(|lemmas| Vec::from_iter(lemmas.split_whitespace()));
            for (name, measure) in MEASURES {
                prop_assert!((0.0..=1.0 + 1e-9).contains(&measure(&text, &hypothesis)), "{}", name);
                prop_assert!(text.len() < 3 || (measure(&text, &text) - 1.0).abs() < 1e-9, "{}", name);
            }
        }
    }
}
