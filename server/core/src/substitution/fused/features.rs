//! What the scorer sees of a candidate.
//!
//! Features are named by relation and capability, never by resource, and one with no evidence is
//! zero. So a swapped lexicon or a new language works with the same weights.

use crate::capability::{Filler, Neighbor, Reading, Relation};
use crate::substitution::candidates::Candidate;
use crate::vocabulary::{Entry, Standing};

/// Below this, log-probabilities say nothing more.
const LOG_PROBABILITY_FLOOR: f64 = -25.0;

/// Words with this many first letters in common are taken to share a stem.
const STEM_LETTERS: usize = 4;

pub(super) struct Feature {
    name: &'static str,
    pub measure: fn(&Clues) -> f64,
}

pub(super) const FEATURES: [Feature; 18] = [
    Feature { name: "gap", measure: |c| c.gap() },
    Feature { name: "gap_of_first_token", measure: |c| flag(c.filler.tokens > 1) * c.gap() },
    Feature { name: "several_tokens", measure: |c| flag(c.filler.tokens > 1) },
    Feature { name: "several_words", measure: |c| flag(c.candidate.lemma.contains(' ')) },
    Feature { name: "form_cosine", measure: |c| c.form_cosine },
    Feature { name: "lemma_cosine", measure: |c| c.lemma_cosine },
    Feature { name: "synonym", measure: |c| c.by_sense_rank(Relation::Synonym) },
    Feature { name: "hypernym", measure: |c| c.by_sense_rank(Relation::Hypernym) },
    Feature { name: "hyponym", measure: |c| c.by_sense_rank(Relation::Hyponym) },
    Feature { name: "similar", measure: |c| c.by_sense_rank(Relation::Similar) },
    Feature { name: "own_sense", measure: |c| c.strongest(|link| link.own_sense_rank) },
    Feature { name: "senses_linked", measure: |c| (c.sense_links().count() as f64).ln_1p() },
    Feature { name: "associated", measure: |c| c.by_sense_rank(Relation::Associated) },
    Feature { name: "associated_both_ways", measure: |c| flag(c.candidate.links.iter().any(|link| link.mutual)) },
    Feature { name: "attested", measure: |c| flag(c.entry.is_some_and(|entry| entry.standing == Standing::Attested)) },
    Feature { name: "frequency", measure: |c| c.entry.map_or(0.0, |entry| f64::from(entry.frequency).ln_1p()) },
    Feature { name: "shared_stem", measure: |c| flag(c.shares_stem()) },
    Feature { name: "holds_target", measure: |c| flag(c.holds_target()) },
];

/// The names of the features, in the order of their columns.
pub fn feature_names() -> impl ExactSizeIterator<Item = &'static str> + Clone {
    FEATURES.iter().map(|feature| feature.name)
}

/// What the resources say of one candidate.
pub(super) struct Clues<'a> {
    pub target: &'a Reading,
    pub candidate: &'a Candidate,
    pub filler: &'a Filler,
    /// The candidate as a lemma of the target's class.
    pub entry: Option<&'a Entry>,
    pub form_cosine: f64,
    pub lemma_cosine: f64,
}

impl Clues<'_> {
    fn gap(&self) -> f64 {
        self.filler.log_probability.max(LOG_PROBABILITY_FLOOR)
    }

    fn by_sense_rank(&self, relation: Relation) -> f64 {
        self.strongest(|link| (link.relation == relation).then_some(link.sense_rank))
    }

    /// One over the square root of the best rank: a rare sense counts for less.
    fn strongest(&self, rank: impl Fn(&Neighbor) -> Option<u32>) -> f64 {
        self.candidate.links.iter().filter_map(rank).min().map_or(0.0, |rank| f64::from(rank.max(1)).sqrt().recip())
    }

    fn sense_links(&self) -> impl Iterator<Item = &Neighbor> {
        self.candidate.links.iter().filter(|link| ![Relation::Associated, Relation::Antonym].contains(&link.relation))
    }

    fn shares_stem(&self) -> bool {
        let (own, target) = (self.candidate.lemma.chars(), self.target.lemma.chars());
        own.zip(target).take_while(|(a, b)| a == b).count() >= STEM_LETTERS
    }

    fn holds_target(&self) -> bool {
        self.candidate.lemma.contains(&self.target.lemma)
    }
}

fn flag(holds: bool) -> f64 {
    f64::from(u8::from(holds))
}
