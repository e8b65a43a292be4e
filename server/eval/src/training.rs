//! Fits the two scorers of `fused` substitution to people's judgements.

use std::collections::BTreeSet;

use lexent_core::rank::fused::{Example, Fused, Stage, Weights};
use lexent_host::Engine;

use crate::dataset::Dataset;
use crate::semeval::{Answers, Item};
use crate::substitution::{self, Options, Report, unless_cut};
use crate::{Error, FOLDS, Result};

/// How firmly a weight is held at zero, when training starts from nothing.
const FROM_SCRATCH: f64 = 0.1;

/// How firmly it is held at the language's present value otherwise, so that a few judgements do no harm.
const FROM_PRESENT: f64 = 10.0;

/// Groups of features whose worth [`Training::ablate`] measures.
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

#[derive(Clone)]
struct Judged<'a> {
    dataset: usize,
    item: &'a Item,
    guesses: Vec<String>,
    example: Example,
}

/// Judged targets, measured by both passes.
pub struct Training<'a> {
    datasets: &'a [Dataset],
    start: Fused,
    stiffness: f64,
    first: Vec<Judged<'a>>,
    second: Vec<Judged<'a>>,
    /// Fitted on all targets.
    pub fused: Fused,
}

impl<'a> Training<'a> {
    /// Fits the first scorer, and then the second on the candidates that the first picks.
    pub fn run(engine: &Engine, language: &str, datasets: &'a [Dataset], from_scratch: bool) -> Result<Self> {
        let (start, stiffness) = match from_scratch {
            true => (Fused { first: Weights::zero(Stage::First), second: Weights::zero(Stage::Second) }, FROM_SCRATCH),
            false => (engine.fused(language)?.clone(), FROM_PRESENT),
        };
        let first = gather(engine, language, datasets, None)?;
        if first
            .iter()
            .filter(|judged| judged.example.votes.sum() > 0.0)
            .map(|judged| &judged.item.lexelt)
            .collect::<BTreeSet<_>>()
            .len()
            < 2
        {
            return Err(Error::Unsuitable(
                "fewer than two words have a judged substitute among their candidates; add more".into(),
            ));
        }
        let mut fused = Fused { first: fit(&start.first, stiffness, first.iter()), ..start.clone() };
        let second = gather(engine, language, datasets, Some(&fused))?;
        fused.second = fit(&start.second, stiffness, second.iter());
        Ok(Self { datasets, start, stiffness, first, second, fused })
    }

    /// The scores of each dataset, with each target ranked by weights that were fitted without its word.
    pub fn cross_validate(&self) -> Result<Vec<Report>> {
        self.validate(&self.start.second, &self.second)
    }

    /// The same with one pass, and then without each group of features. The shortlists stay as they are.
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
            let weights = fit(start, self.stiffness, judged.iter().filter(|judged| fold_of(judged) != fold));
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

fn gather<'a>(
    engine: &Engine,
    language: &str,
    datasets: &'a [Dataset],
    shortlisting: Option<&Fused>,
) -> Result<Vec<Judged<'a>>> {
    let label = if shortlisting.is_some() { "Second pass" } else { "First pass" };
    let items = datasets
        .iter()
        .enumerate()
        .flat_map(|(place, dataset)| dataset.items.iter().map(move |item| (place, dataset, item)));
    let judged = crate::each(label, &Vec::from_iter(items), |&(place, dataset, item)| {
        let evidence = unless_cut(item, engine.evidence(language, &Options::default().query(item), shortlisting))?;
        Ok(evidence.map(|evidence| {
            let guesses: Vec<_> =
                evidence.words().map(|(lemma, text)| dataset.guess(item, lemma, text).to_owned()).collect();
            let votes =
                guesses.iter().map(|guess| dataset.gold.get(&item.id).map_or(0.0, |gold| gold.weight(guess))).collect();
            Judged { dataset: place, item, guesses, example: Example { features: evidence.features, votes } }
        }))
    })?;
    Ok(judged.into_iter().flatten().collect())
}

fn fit<'a>(start: &Weights, stiffness: f64, judged: impl Iterator<Item = &'a Judged<'a>>) -> Weights {
    start.refit(
        &Vec::from_iter(judged.map(|judged| &judged.example).filter(|example| example.votes.sum() > 0.0)),
        stiffness,
    )
}
