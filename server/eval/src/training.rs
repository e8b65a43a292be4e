//! Fits the two scorers of `fused` substitution to people's judgements.

use std::collections::BTreeSet;

use lexent_core::rank::fused::{Example, Fused, Stage, Weights};
use lexent_host::Engine;

use crate::dataset::Dataset;
use crate::semeval::{Answers, Item};
use crate::substitution::{self, Options, Report, unless_cut};
use crate::{Error, FOLDS, Result};

/// The L2 penalty that pulls each weight towards zero, when training starts from scratch.
const PENALTY_FROM_SCRATCH: f64 = 0.1;

/// The L2 penalty that otherwise pulls each weight towards the language's present one. It is high, so that a few
/// judgements do no harm.
const PENALTY_FROM_PRESENT: f64 = 10.0;

/// Groups of features that [`Training::ablate`] leaves out in turn.
const ABLATIONS: [(&str, &[&str]); 8] = [
    ("the states in context", &["context_cosine", "context_standing", "sense_fit"]),
    ("the fit of a sense's other words", &["sense_fit"]),
    ("the prediction in the gap", &["gap", "gap_of_first_token"]),
    ("the prediction at the word", &["at_word"]),
    ("the input embeddings", &["form_cosine", "lemma_cosine"]),
    (
        "the wordnet",
        &[
            "synonym",
            "hypernym",
            "hyponym",
            "similar",
            "own_sense",
            "senses_linked",
            "senses_shared",
            "linked_phrase",
            "sense_fit",
        ],
    ),
    ("the thesaurus", &["associated", "associated_both_ways"]),
    ("word frequency", &["frequency"]),
];

/// A target with its candidates' features and their share of the annotators' votes.
#[derive(Clone)]
struct Judged<'a> {
    /// The index of its dataset.
    dataset: usize,
    item: &'a Item,
    /// Each candidate, as it is matched with the gold.
    guesses: Vec<String>,
    example: Example,
}

impl Judged<'_> {
    /// Whether any annotator gave one of its candidates. Otherwise it teaches nothing.
    fn has_votes(&self) -> bool {
        self.example.votes.sum() > 0.0
    }
}

/// A training run: the fitted scorers, and the examples of both passes, kept for cross-validation.
pub struct Training<'a> {
    datasets: &'a [Dataset],
    start: Fused,
    penalty: f64,
    first: Vec<Judged<'a>>,
    second: Vec<Judged<'a>>,
    /// The scorers, fitted on all targets.
    pub fused: Fused,
}

impl<'a> Training<'a> {
    /// Fits the first scorer, and then the second on the candidates that the first picks.
    pub fn run(engine: &Engine, language: &str, datasets: &'a [Dataset], from_scratch: bool) -> Result<Self> {
        let (start, penalty) = match from_scratch {
            true => (
                Fused { first: Weights::zero(Stage::First), second: Weights::zero(Stage::Second), tagger: None },
                PENALTY_FROM_SCRATCH,
            ),
            false => (engine.fused(language)?.clone(), PENALTY_FROM_PRESENT),
        };
        let first = gather(engine, language, datasets, None)?;
        let useful = first.iter().filter(|judged| judged.has_votes());
        if BTreeSet::from_iter(useful.map(|judged| &judged.item.lexelt)).len() < 2 {
            return Err(Error::Unsuitable(
                "fewer than two words have a judged substitute among their candidates; add more".into(),
            ));
        }
        let mut fused = Fused { first: fit(&start.first, penalty, first.iter()), ..start.clone() };
        let second = gather(engine, language, datasets, Some(&fused))?;
        fused.second = fit(&start.second, penalty, second.iter());
        Ok(Self { datasets, start, penalty, first, second, fused })
    }

    /// The scores of each dataset, with each target ranked by weights that were fitted without its word.
    pub fn cross_validate(&self) -> Result<Vec<Report>> {
        self.validate(&self.start.second, &self.second)
    }

    /// Cross-validates without the second pass, and then without each group of features. The shortlists do not change.
    pub fn ablate(&self) -> Result<Vec<(&'static str, Vec<Report>)>> {
        let mut rows = vec![("the second pass", self.validate(&self.start.first, &self.first)?)];
        for (name, features) in ABLATIONS {
            let mut judged = self.second.clone();
            for (column, _) in Stage::Second.features().iter().enumerate().filter(|(_, name)| features.contains(name)) {
                judged.iter_mut().for_each(|judged| judged.example.features.column_mut(column).fill(0.0));
            }
            rows.push((name, self.validate(&self.start.second, &judged)?));
        }
        Ok(rows)
    }

    fn validate(&self, start: &Weights, judged: &[Judged]) -> Result<Vec<Report>> {
        // Sentences of one word share their candidates, so a fold holds whole words.
        let words = Vec::from_iter(judged.iter().map(|judged| &judged.item.lexelt).collect::<BTreeSet<_>>());
        let fold_of = |judged: &Judged| words.partition_point(|word| **word < judged.item.lexelt) % FOLDS;
        let mut answers = vec![Answers::default(); self.datasets.len()];
        for fold in 0..FOLDS.min(words.len()) {
            let weights = fit(start, self.penalty, judged.iter().filter(|judged| fold_of(judged) != fold));
            for held_out in judged.iter().filter(|judged| fold_of(judged) == fold) {
                let mut ranked: Vec<_> =
                    weights.shares(&held_out.example.features).into_iter().zip(&held_out.guesses).collect();
                ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
                answers[held_out.dataset]
                    .add(held_out.item, ranked.into_iter().map(|(_, guess)| guess.clone()).collect());
            }
        }
        self.datasets
            .iter()
            .zip(&answers)
            .map(|(dataset, answers)| substitution::report(dataset, answers, Options::default()))
            .collect()
    }
}

/// Measures the candidates of every target: after the first pass, or with `shortlisting`, after the second.
fn gather<'a>(
    engine: &Engine,
    language: &str,
    datasets: &'a [Dataset],
    shortlisting: Option<&Fused>,
) -> Result<Vec<Judged<'a>>> {
    let label = if shortlisting.is_some() { "Second pass" } else { "First pass" };
    let mut items = Vec::new();
    for (index, dataset) in datasets.iter().enumerate() {
        items.extend(dataset.items.iter().map(|item| (index, item)));
    }
    let judged = crate::each(label, &items, |&(index, item)| {
        let evidence = engine.evidence(language, &Options::default().query(item), shortlisting);
        let Some(evidence) = unless_cut(item, evidence)? else { return Ok(None) };
        let (dataset, words) = (&datasets[index], evidence.words());
        let guesses = Vec::from_iter(words.map(|(lemma, text)| dataset.guess(item, lemma, text)));
        let gold = dataset.gold.get(&item.id);
        let votes = guesses.iter().map(|guess| gold.map_or(0.0, |gold| gold.weight(guess))).collect();
        Ok(Some(Judged { dataset: index, item, guesses, example: Example { features: evidence.features, votes } }))
    })?;
    Ok(judged.into_iter().flatten().collect())
}

fn fit<'a>(start: &Weights, penalty: f64, judged: impl Iterator<Item = &'a Judged<'a>>) -> Weights {
    let examples = judged.filter(|judged| judged.has_votes()).map(|judged| &judged.example);
    start.refit(&Vec::from_iter(examples), penalty)
}
