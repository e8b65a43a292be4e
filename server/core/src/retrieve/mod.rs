//! Searches long texts, cheaply and whole, for the passages that bear on each of some hypotheses.
//!
//! A model that read every window would be slow, and would find support by chance more often the
//! longer the text is.

mod index;
pub(crate) mod passage;

use std::collections::BTreeSet;
use std::sync::Arc;

pub(crate) use self::index::Index;
use self::index::Term;
use self::passage::{Part, Passage};
use crate::{Resources, Result};

/// How widely a search casts.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Breadth {
    /// The most places that are read.
    places: usize,
    /// A place is read if it matches at least this well, relative to the best.
    near_best: f64,
}

/// Enough to find a statement.
pub(crate) const FOR_SUPPORT: Breadth = Breadth { places: 4, near_best: 0.7 };

/// Enough to find the sources that differ from it too. They lack its most telling word.
pub(crate) const FOR_DISSENT: Breadth = Breadth { places: 8, near_best: 0.5 };

/// How many of the best places are also read together with distant sentences.
const JOINED: usize = 2;

/// A distant sentence is added if it brings this share of the hypothesis.
const MIN_GAIN: f64 = 0.12;

/// It must share a telling word with the place, or stand at most this many sentences before it,
const PRONOUN_REACH: usize = 8;

/// or bring several words, and with them this share of the hypothesis in all.
const COMPLETE: f64 = 0.9;

/// Sentences that nothing links are often joined by chance, which shrinks the odds of their support to this.
const UNLINKED_ODDS: f64 = 0.2;

/// Up to this many sentences between two that are joined are read too, since a pronoun may point to them.
const MAX_BRIDGE: usize = 3;

/// A passage with less of the hypothesis than this is unrelated.
const RELEVANT: f64 = 0.35;

/// A word is present if a part has this much of its weight.
const PRESENT: f64 = 0.3;

/// Evidence of more sentences than this is left as the whole passage.
const MAX_EXCERPT: usize = 4;

#[derive(Debug, Clone)]
pub(crate) struct Found {
    pub passage: Passage,
    /// The share of the hypothesis's words that it has, in any wording. Rare ones count more.
    pub coverage: f64,
    /// What the odds of its support are multiplied by.
    pub odds: f64,
    pub bearing: Bearing,
}

/// Whether a passage speaks of what a hypothesis does. A model calls any two sentences about different
/// things a contradiction: "Marie was born in Warsaw", and "Pierre was born in Paris".
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bearing {
    /// It has the first thing that the hypothesis names, and enough of the rest.
    SameTopic,
    /// It lacks that, and nothing else: "Tolstoy wrote Hamlet".
    OtherSubject,
    Unrelated,
}

/// Gives each hypothesis its passages, the best first. There is at least one, unless the texts are blank.
pub(crate) fn search(
    resources: &Resources,
    texts: &[&str],
    hypotheses: &[&str],
    breadth: Breadth,
) -> Result<Vec<Vec<Found>>> {
    let key = Vec::from_iter(texts.iter().map(|&text| text.to_owned()));
    let index = resources.memo.indexes.get_or_insert_with(&key, || Index::new(resources, texts).map(Arc::new))?;
    let searches = index.terms(resources, hypotheses)?.into_iter().map(|terms| Search { index: &index, terms });
    Ok(searches.map(|search| search.passages(texts, breadth)).collect())
}

/// Chooses among some sentences those that may decide a hypothesis without the others, because they have
/// at least `share` of what all have. It gives the choices of one sentence, the best first, then those of two,
/// and so on.
pub(crate) fn excerpts(
    resources: &Resources,
    sentences: &[&str],
    hypothesis: &str,
    share: f64,
) -> Result<Vec<Vec<Vec<usize>>>> {
    let index = Index::new(resources, sentences)?;
    let search = Search { index: &index, terms: index.terms(resources, &[hypothesis])?.remove(0) };
    let coverage = |chosen: &[usize]| {
        search.coverage((0..index.parts.len()).filter(|&place| chosen.contains(&index.parts[place].source)))
    };
    let all = Vec::from_iter(0..sentences.len());
    let (mut excerpts, mut best) = (Vec::new(), Vec::new());
    for count in 1..sentences.len().min(MAX_EXCERPT + 1) {
        // Runs, and the best shorter choice with any one sentence more.
        let with = |place| BTreeSet::from_iter(best.iter().copied().chain([place])).into_iter().collect();
        let choices = all.windows(count).map(<[usize]>::to_vec).chain(all.iter().copied().map(with));
        let choices: BTreeSet<_> = choices.filter(|choice| choice.len() == count).collect();
        let mut ranked: Vec<_> = choices.into_iter().map(|choice| (coverage(&choice), choice)).collect();
        let extent = |choice: &[usize]| choice[count - 1] - choice[0];
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(extent(&a.1).cmp(&extent(&b.1))));
        best = ranked[0].1.clone();
        excerpts.push(
            ranked.into_iter().filter(|(own, _)| *own >= share * coverage(&all)).map(|(_, choice)| choice).collect(),
        );
    }
    Ok(excerpts)
}

struct Search<'a> {
    index: &'a Index,
    terms: Vec<Term>,
}

impl Search<'_> {
    fn passages(&self, texts: &[&str], breadth: Breadth) -> Vec<Found> {
        // Of two places with the same words, the one that has them in one sentence is better.
        let mut ranked: Vec<_> =
            self.matching().map(|place| (self.coverage(self.around(place)) + self.coverage([place]), place)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));

        let (mut found, mut seeds) = (Vec::<Found>::new(), Vec::new());
        for &(_, place) in ranked.iter().take_while(|(score, _)| *score >= breadth.near_best * ranked[0].0) {
            let Part { source, span, .. } = self.index.parts[place];
            let repeats = |&seed: &usize| {
                let other = self.index.parts[seed];
                self.around(seed).contains(&place)
                    || other.source == source && other.span.of(texts[source]) == span.of(texts[source])
            };
            if !seeds.iter().any(repeats) {
                seeds.push(place);
                found.push(self.found(self.around(place)));
            }
            if seeds.len() == breadth.places {
                break;
            }
        }
        for (rank, &seed) in seeds.iter().enumerate().take(JOINED) {
            let joined = self.joined(seed);
            if found.iter().all(|other| other.passage != joined.passage) {
                found.insert((2 * rank + 1).min(found.len()), joined);
            }
        }
        found
    }

    /// The parts that have any term, or else the first.
    fn matching(&self) -> impl Iterator<Item = usize> {
        let mut places: BTreeSet<_> = self.terms.iter().flat_map(|term| term.matches.keys().copied()).collect();
        places.extend((places.is_empty() && !self.index.parts.is_empty()).then_some(0));
        places.into_iter()
    }

    /// A part with its neighbours. One may name what it is about, and the other deny it.
    fn around(&self, place: usize) -> std::ops::Range<usize> {
        let follows = |place: usize| {
            place > 0 && self.index.parts.get(place).is_some_and(|part| self.index.parts[place - 1].precedes(part))
        };
        place - usize::from(follows(place))..place + 1 + usize::from(follows(place + 1))
    }

    /// A place with up to two sentences from elsewhere that have what it lacks, each after the one before it.
    fn joined(&self, seed: usize) -> Found {
        let (mut places, mut odds) = (BTreeSet::from_iter(self.around(seed)), 1.0);
        let is_near = |place: usize| {
            self.index.parts[place].source == self.index.parts[seed].source
                && (seed.saturating_sub(PRONOUN_REACH)..seed + 3).contains(&place)
        };
        let is_linked = |place: usize| is_near(place) || self.index.are_linked(place, seed);
        for _ in 0..2 {
            let held: Vec<_> = self.terms.iter().map(|term| term.best(places.iter().copied())).collect();
            let gain = |place| {
                self.terms.iter().zip(&held).map(|(term, held)| (term.best([place]) - held).max(0.0)).sum::<f64>()
            };
            // What a pronoun stands for comes before it, and seldom far.
            let nearness =
                |place: usize| 1.0 + if place < seed { 0.5 } else { 0.2 } / (place.abs_diff(seed) as f64 + 1.0).sqrt();
            let covered: f64 = held.iter().sum();
            // Any long text has the missing word somewhere, and a model is apt to take that for support.
            let belongs = |place: usize, gain: f64| {
                let new = self
                    .terms
                    .iter()
                    .zip(&held)
                    .filter(|(term, held)| !term.stop && **held == 0.0 && term.best([place]) > 0.0);
                // A name is a small share of a long hypothesis, but may be all that a pronoun lacks.
                let brings_name = place < seed && is_near(place) && new.clone().any(|(term, _)| term.proper);
                brings_name || gain >= MIN_GAIN && (is_linked(place) || new.count() > 1 && covered + gain >= COMPLETE)
            };
            let gains = self.matching().map(|place| (gain(place), place)).filter(|&(gain, place)| belongs(place, gain));
            let Some((_, place)) = gains.max_by(|a, b| (a.0 * nearness(a.1)).total_cmp(&(b.0 * nearness(b.1)))) else {
                break;
            };
            places.extend(self.around(place).start..=place);
            if !is_linked(place) {
                odds = UNLINKED_ODDS;
            }
            if place.abs_diff(seed) <= MAX_BRIDGE + 1 && self.index.parts[place].source == self.index.parts[seed].source
            {
                places.extend(place.min(seed)..place.max(seed));
            }
        }
        Found { odds, ..self.found(places) }
    }

    fn found(&self, places: impl IntoIterator<Item = usize> + Clone) -> Found {
        let coverage = self.coverage(places.clone());
        let lacks = |term: &Term| term.best(places.clone()) < PRESENT * term.weight;
        let lacking = Vec::from_iter(self.terms.iter().filter(|term| !term.stop).map(lacks));
        let bearing = match self.terms.iter().find(|term| term.names).is_some_and(lacks) {
            false if coverage >= RELEVANT => Bearing::SameTopic,
            true if coverage >= RELEVANT && lacking.chunk_by(|a, b| a == b).filter(|run| run[0]).count() == 1 => {
                Bearing::OtherSubject
            }
            _ => Bearing::Unrelated,
        };
        Found {
            coverage,
            odds: 1.0,
            bearing,
            passage: Passage(places.into_iter().map(|place| self.index.parts[place]).collect()),
        }
    }

    fn coverage(&self, places: impl IntoIterator<Item = usize> + Clone) -> f64 {
        self.terms.iter().map(|term| term.best(places.clone())).sum()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_statement_is_found_anywhere_without_punctuation(before in 0..400usize, after in 0..400usize) {
            let text = format!("{}the shop is shut{}", "rain fell ".repeat(before), " wind blew".repeat(after));
            let found = search(&Resources::default(), &[&text], &["The shop is open."], FOR_SUPPORT).unwrap();
            prop_assert!(found[0][0].passage.text(&[&text]).contains("the shop is shut"));
        }
    }
}
