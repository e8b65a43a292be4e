//! The `ngram` method: the syntagmatic coherence of Giuliano, Gliozzo and Strapparava (2007).

use super::Method;
use crate::base::spelling::lowercase;
use crate::capability::Capability;
use crate::lexical::{Ranking, Target, candidates};
use crate::tag::corpus;
use crate::{Feature, Profile, Resources, Result};

/// The names of the summed counts, from the longest n-grams down. The paper has no unigrams: here
/// they only order the candidates that have no longer hit.
pub const ORDERS: [&str; 5] = ["5-grams", "4-grams", "3-grams", "2-grams", "1-grams"];

/// The logarithm of the count that gets half of its order's share of the score. It changes no rank.
const HALF_STRENGTH: f64 = 10.0;

/// Ranks synonyms by how often the sentence's n-grams occur with them in the target's place.
#[derive(Debug, Clone, Copy)]
pub struct SyntagmaticCoherence;

impl Method for SyntagmaticCoherence {
    fn profile(&self) -> Profile {
        Profile { name: "ngram", needs: &[Capability::Lexicon, Capability::Ngrams], uses: &[Capability::Analyzer] }
    }

    fn score(&self, resources: &Resources, target: &Target) -> Result<Ranking> {
        let Some(reading) = target.likeliest_reading() else { return Ok(Ranking::none(target)) };
        let pool = candidates::synonyms(resources, target, reading)?;
        let frames = frames(target);
        let mut ngrams = Vec::new();
        for candidate in pool.values() {
            // A corpus has a hyphen as a token of its own.
            let word = lowercase(candidate.spellings.first().unwrap_or(&candidate.lemma)).replace('-', " - ");
            ngrams.extend(frames.iter().map(|frame| [&*frame.before, &word, &frame.after].concat()));
        }
        let counts = resources.ngrams()?.counts(ngrams)?;

        let mut summed: Vec<_> = (pool.into_values().zip(counts.chunks(frames.len())))
            .map(|(candidate, counts)| {
                let mut sums = [0u64; ORDERS.len()];
                frames
                    .iter()
                    .zip(counts)
                    .for_each(|(frame, &count)| sums[frame.order] = sums[frame.order].saturating_add(count));
                (candidate, sums)
            })
            .collect();
        summed.sort_by_key(|&(_, sums)| std::cmp::Reverse(sums));
        let scored = summed.into_iter().filter_map(|(candidate, sums)| {
            candidate.scored(
                score(sums),
                ORDERS.iter().zip(sums).map(|(name, sum)| Feature::new(name, sum as f64)).collect(),
            )
        });
        Ok(Ranking { reading: reading.clone(), candidates: scored.collect() })
    }
}

/// Each order has a fifth of the scale, so any hit at a longer n outranks every hit at a shorter one.
fn score(sums: [u64; ORDERS.len()]) -> f64 {
    let Some(order) = sums.iter().position(|&sum| sum > 0) else { return 0.0 };
    let strength = (sums[order] as f64).ln_1p();
    ((ORDERS.len() - 1 - order) as f64 + strength / (strength + HALF_STRENGTH)) / ORDERS.len() as f64
}

/// An n-gram of the sentence, with a hole for the candidate.
struct Frame {
    before: String,
    after: String,
    /// Its place in [`ORDERS`].
    order: usize,
}

fn frames(target: &Target) -> Vec<Frame> {
    let tokens = |span: std::ops::Range<usize>| corpus::tokens(target.document, span.into());
    let before = [vec![corpus::START.to_owned()], tokens(target.sentence.start..target.span.start)].concat();
    let after = [tokens(target.span.end..target.sentence.end), vec![corpus::END.to_owned()]].concat();
    let mut frames = Vec::new();
    for (order, neighbors) in (0..ORDERS.len()).rev().enumerate() {
        for left in (0..=neighbors.min(before.len())).filter(|left| neighbors - left <= after.len()) {
            frames.push(Frame {
                before: before[before.len() - left..].iter().flat_map(|token| [token, " "]).collect(),
                after: after[..neighbors - left].iter().flat_map(|token| [" ", token]).collect(),
                order,
            });
        }
    }
    frames
}
