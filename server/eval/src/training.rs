//! Fits the weights of `fused` substitution to people's judgements.

use std::collections::BTreeSet;

use lexent_core::substitution::fused::{Example, Weights};
use lexent_host::{Engine, Progress};

use crate::semeval::{Answers, Gold, Item, Scores};
use crate::{Error, FOLDS, Result};

/// The outcome of training.
#[derive(Debug, Clone)]
pub struct Trained {
    /// Fitted on all items.
    pub weights: Weights,
    /// The scores of the items, each under weights that were fitted without its word.
    pub cross_validated: Scores,
}

struct Judged<'a> {
    item: &'a Item,
    lemmas: Vec<String>,
    example: Example,
}

/// Fits on the items that the gold file judges.
pub fn train(engine: &Engine, language: &str, items: &[Item], gold: &Gold) -> Result<Trained> {
    let mut progress = Progress::items("Gathering evidence", Some(items.len() as u64));
    let mut judged = Vec::new();
    for item in items {
        progress.advance(1);
        let Some(judgement) = gold.get(&item.id) else { continue };
        let evidence = engine.evidence(language, &item.query()).map_err(|cause| Error::at_item(&item.id, cause))?;
        let example = Example {
            votes: evidence.lemmas.iter().map(|lemma| judgement.weight(lemma)).collect(),
            features: evidence.features,
        };
        if example.votes.sum() > 0.0 {
            judged.push(Judged { item, lemmas: evidence.lemmas, example });
        }
    }
    drop(progress);

    let words: Vec<_> = judged.iter().map(|judged| &judged.item.lexelt).collect::<BTreeSet<_>>().into_iter().collect();
    if words.len() < 2 {
        let remedy = "check that the gold file belongs to the items, and add items for more words";
        return Err(Error::Unsuitable(format!(
            "fewer than two words have a gold substitute among their candidates; {remedy}"
        )));
    }
    // Sentences of one word share their candidates, so a fold holds whole words.
    let fold_of = |judged: &Judged| words.partition_point(|word| **word < judged.item.lexelt) % FOLDS;
    let mut answers = Answers::default();
    for fold in 0..FOLDS.min(words.len()) {
        let weights = fit(judged.iter().filter(|judged| fold_of(judged) != fold));
        for held_out in judged.iter().filter(|judged| fold_of(judged) == fold) {
            let mut ranked: Vec<_> =
                weights.shares(&held_out.example.features).into_iter().zip(&held_out.lemmas).collect();
            ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
            answers.add(held_out.item, ranked.into_iter().take(10).map(|(_, lemma)| lemma.clone()).collect());
        }
    }
    Ok(Trained { weights: fit(judged.iter()), cross_validated: Scores::of(&answers, gold)? })
}

fn fit<'a>(judged: impl Iterator<Item = &'a Judged<'a>>) -> Weights {
    Weights::fit(&judged.map(|judged| &judged.example).collect::<Vec<_>>())
}
