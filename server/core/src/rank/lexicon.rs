//! The `lexicon` method: the WordNet baseline of SemEval-2007. It ignores the context.

use std::cmp::Reverse;

use super::candidates::{self, NEAR};
use super::{Method, Ranking, Target};
use crate::capability::{Capability, Relation};
use crate::{Feature, Profile, Resources, Result};

/// Takes the synonyms of the first sense, then those of the second, and so on, the commoner word first.
/// A word with no synonym gets its hypernyms and similar words in the same order.
#[derive(Debug, Clone, Copy)]
pub struct LexiconOrder;

impl Method for LexiconOrder {
    fn profile(&self) -> Profile {
        Profile { name: "lexicon", needs: &[Capability::Lexicon], uses: &[Capability::Analyzer] }
    }

    fn score(&self, resources: &Resources, target: &Target) -> Result<Ranking> {
        let Some(reading) = target.likeliest_reading() else { return Ok(Ranking::default()) };
        let pool = candidates::gather(resources, target, reading, |candidate| {
            candidate.sense_rank(&NEAR).is_some() && candidate.is_eligible(target)
        })?;
        let lemmas: Vec<_> = pool.values().map(|candidate| candidate.lemma.as_str()).collect();
        let mut frequencies = vec![0u32; lemmas.len()];
        for lexicon in &resources.lexicons {
            for (frequency, usages) in frequencies.iter_mut().zip(lexicon.look_up(&lemmas)?) {
                let own = usages
                    .iter()
                    .filter(|usage| reading.part_of_speech.is_none() || usage.part_of_speech == reading.part_of_speech);
                *frequency = own.map(|usage| usage.frequency).fold(*frequency, u32::max);
            }
        }

        let has_synonym = pool.values().any(|candidate| candidate.has(Relation::Synonym));
        let relations: &[_] = if has_synonym { &[Relation::Synonym] } else { &NEAR };
        let ranks = pool
            .into_values()
            .zip(frequencies)
            .map(|(candidate, frequency)| (candidate.sense_rank(relations), frequency, candidate));
        let mut ranked: Vec<_> =
            ranks.filter(|(rank, ..)| rank.is_some() || !target.query.candidates.is_empty()).collect();
        ranked.sort_by_key(|&(rank, frequency, _)| (rank.unwrap_or(u32::MAX), Reverse(frequency)));
        let scored = ranked.into_iter().zip(1..).filter_map(|((rank, frequency, candidate), place)| {
            let features =
                vec![Feature::new("sense_rank", rank.unwrap_or(0).into()), Feature::new("frequency", frequency.into())];
            candidate.scored(f64::from(place).recip(), features)
        });
        Ok(Ranking { reading: reading.clone(), candidates: scored.collect() })
    }
}
