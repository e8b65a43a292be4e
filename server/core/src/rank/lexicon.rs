//! The `lexicon` method: the WordNet baseline of SemEval-2007. It ignores the context.

use std::cmp::Reverse;

use super::Method;
use crate::capability::{Capability, Relation};
use crate::lexical::candidates::{self, NEAR};
use crate::lexical::{Ranking, Target};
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
        let Some(reading) = target.likeliest_reading() else { return Ok(Ranking::none(target)) };
        let pool = candidates::gather(resources, target, reading, |candidate| {
            candidate.sense_rank(&NEAR).is_some() && candidate.is_eligible(target)
        })?;
        let lemmas: Vec<_> = pool.values().map(|candidate| candidate.lemma.as_str()).collect();
        let analyses = resources.look_up(&lemmas)?;
        let frequencies = lemmas.iter().zip(analyses).map(|(lemma, entries)| {
            let as_lemma = entries.iter().filter(|entry| {
                entry.reading.part_of_speech == reading.part_of_speech
                    && entry.reading.lemma.eq_ignore_ascii_case(lemma)
            });
            as_lemma.map(|entry| entry.frequency).max().unwrap_or(0)
        });
        let frequencies: Vec<_> = frequencies.collect();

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
