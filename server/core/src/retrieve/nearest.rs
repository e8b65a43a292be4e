//! Finds the sentences that may say a statement in words that no lexicon links to its own.
//!
//! It compares the pair model's word embeddings, which costs no pass through the model's layers.

use itertools::Itertools;
use ndarray::{Array2, Axis};

use super::Index;
use super::index::Key;
use super::search::{Hit, Relevance};
use crate::capability::PairModel;
use crate::capability::model::{Input, Place, Reads, StatesRead};
use crate::text::Document;
use crate::{Resources, Result, Work};

/// How many sentences are given. Each costs a short pass of the model.
const SENTENCES: usize = 3;

/// How many of the texts' lemmas count as near to one word of the statement.
const NEIGHBOURS: usize = 8;

/// A statement with more content words than this is not looked for, since no rewording avoids them all.
const MAX_WORDS: usize = 12;

/// How many lemmas are embedded in one call. It bounds the memory at a few megabytes.
const LEMMAS_PER_CALL: usize = 1_024;

/// A longer word is a code or an address, whose embedding says nothing.
const MAX_WORD_BYTES: usize = 32;

/// The [`parts`] that are nearest to a statement, as hits with the given `odds`.
pub(crate) fn sentences(resources: &Resources, index: &Index, statement: &Document, odds: f64) -> Result<Vec<Hit>> {
    let hit = |part| Hit { passage: index.passage([part]), coverage: 0.0, odds, relevance: Relevance::Unrelated };
    Ok(parts(resources, index, statement)?.into_iter().map(hit).collect())
}

/// The distinct parts whose words are nearest to a statement's, the best first. Without a pair model there is none.
pub(crate) fn parts(resources: &Resources, index: &Index, statement: &Document) -> Result<Vec<usize>> {
    let is_short = |word: &&str| word.len() <= MAX_WORD_BYTES;
    let content = statement.words().iter().filter(|word| !word.stop).map(|word| statement.spelling(word));
    let words: Vec<_> = content.filter(is_short).unique().collect();
    let Some(model) = resources.pair_model.as_deref().filter(|_| (1..=MAX_WORDS).contains(&words.len())) else {
        return Ok(Vec::new());
    };
    let lemmas: Vec<_> = index.lemmas.iter().map(String::as_str).filter(is_short).collect();

    // A part's score is the sum, over the statement's words, of the cosine with its nearest lemma.
    let (orthography, mut scores) = (resources.orthography()?, vec![0.0f32; index.parts.len()]);
    for neighbours in neighbours(model, &words, &lemmas)? {
        let mut is_scored = vec![false; scores.len()];
        for (cosine, lemma) in neighbours {
            let parts = index.parts_with(Key::of_lemma(lemma, orthography));
            resources.budget.charge(Work::Steps(parts.len()))?;
            for part in parts.filter(|&part| !std::mem::replace(&mut is_scored[part], true)) {
                scores[part] += cosine;
            }
        }
    }
    let ranked =
        (0..scores.len()).filter(|&part| scores[part] > 0.0).sorted_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    let text = |&part: &usize| index.parts[part].span.of(index.documents[index.parts[part].source].text());
    Ok(ranked.unique_by(text).take(SENTENCES).collect())
}

/// For each word, the nearest of some lemmas with their cosines, the nearest first.
fn neighbours<'a>(model: &dyn PairModel, words: &[&str], lemmas: &[&'a str]) -> Result<Vec<Vec<(f32, &'a str)>>> {
    let (of_words, mut all) = (embed(model, words)?, vec![Vec::new(); words.len()]);
    for batch in lemmas.chunks(LEMMAS_PER_CALL) {
        let cosines = of_words.dot(&embed(model, batch)?.t());
        for (nearest, cosines) in all.iter_mut().zip(cosines.rows()) {
            nearest.extend(cosines.iter().copied().zip(batch.iter().copied()));
            nearest.sort_by(|a: &(f32, _), b| b.0.total_cmp(&a.0));
            nearest.truncate(NEIGHBOURS);
        }
    }
    Ok(all)
}

/// The embeddings of some words, as rows of unit length.
fn embed(model: &dyn PairModel, words: &[&str]) -> Result<Array2<f32>> {
    let info = model.info()?;
    let input = |words: &[&str]| {
        let (mut text, mut places) = (String::new(), Vec::new());
        for word in words {
            text.push(' ');
            places.push(Place::Text((text.len()..text.len() + word.len()).into()));
            text.push_str(word);
        }
        Input {
            text,
            reads: Reads { states: vec![StatesRead { layer: 0, places }], ..Reads::default() },
            ..Input::default()
        }
    };
    // A token has at least one byte, so this many words fit the window.
    let inputs: Vec<_> = words.chunks((info.window / (MAX_WORD_BYTES + 1)).max(1)).map(input).collect();
    let outputs = model.run(&inputs)?;
    let states = outputs.iter().flat_map(|output| &output.states).flat_map(|states| states.rows());
    let mut rows = Array2::zeros((words.len(), info.hidden_size));
    for (mut row, state) in rows.axis_iter_mut(Axis(0)).zip(states) {
        row.scaled_add(state.dot(&state).sqrt().max(f32::MIN_POSITIVE).recip(), &state);
    }
    Ok(rows)
}
