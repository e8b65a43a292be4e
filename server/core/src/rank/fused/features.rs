//! The features by which a candidate is scored.
//!
//! Features are named by relation and capability, never by resource, and one with no evidence is
//! zero. So a swapped lexicon or a new language works with the same weights.

use crate::capability::{Filler, Neighbor, Orthography, Reading, Relation};
use crate::lexical::candidates::{Candidate, NEAR};
use crate::resources::{Attestation, Entry};

/// A lower log-probability counts as this one, since differences that far down are noise.
const LOG_PROBABILITY_FLOOR: f64 = -25.0;

/// Computes one feature of the first pass.
type Measure = fn(&FeatureInputs) -> f64;

/// The features of the first pass.
pub(super) const FIRST: [(&str, Measure); 21] = [
    ("gap", |c| c.gap()),
    ("at_word", |c| c.filler.log_probability_at_word.max(LOG_PROBABILITY_FLOOR)),
    ("gap_of_first_token", |c| flag(c.filler.tokens > 1) * c.gap()),
    ("several_tokens", |c| flag(c.filler.tokens > 1)),
    ("several_words", |c| flag(c.candidate.lemma.contains(' '))),
    ("linked_phrase", |c| flag(c.candidate.lemma.contains(' ') && c.sense_links().next().is_some())),
    ("form_cosine", |c| c.form_cosine),
    ("lemma_cosine", |c| c.lemma_cosine),
    ("synonym", |c| c.by_sense_rank(Relation::Synonym)),
    ("hypernym", |c| c.by_sense_rank(Relation::Hypernym)),
    ("hyponym", |c| c.by_sense_rank(Relation::Hyponym)),
    ("similar", |c| c.by_sense_rank(Relation::Similar)),
    ("own_sense", |c| c.strongest(|link| link.own_sense_rank)),
    ("senses_linked", |c| (c.sense_links().count() as f64).ln_1p()),
    ("senses_shared", |c| (c.sense_links().filter(|link| link.relation == Relation::Synonym).count() as f64).ln_1p()),
    ("associated", |c| c.by_sense_rank(Relation::Associated)),
    ("associated_both_ways", |c| flag(c.candidate.links.iter().any(|link| link.mutual))),
    ("attested", |c| flag(c.entry.is_some_and(|entry| entry.attestation == Attestation::Attested))),
    ("frequency", |c| c.entry.map_or(0.0, |entry| f64::from(entry.frequency).ln_1p())),
    ("shared_stem", |c| flag(c.shares_stem())),
    ("holds_target", |c| flag(c.holds_target())),
];

/// Computes one feature of the second pass, for the candidate in a row.
type Refinement = fn(&Shortlist, usize) -> f64;

/// The features that the second pass adds.
pub(super) const SECOND: [(&str, Refinement); 3] = [
    ("context_cosine", |shortlist, row| shortlist.cosines[row]),
    ("context_standing", |shortlist, row| shortlist.z_scores[row]),
    ("sense_fit", |shortlist, row| shortlist.sense_fit(row)),
];

/// Which of the two scorers is meant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// The one after the first pass.
    First,
    /// The one after the second, which sees the features of both.
    Second,
}

impl Stage {
    /// The names of its features, in the order of their columns.
    pub fn features(self) -> Vec<&'static str> {
        let second = SECOND.iter().filter(|_| self == Self::Second).map(|(name, _)| *name);
        FIRST.iter().map(|(name, _)| *name).chain(second).collect()
    }
}

/// The best candidates, with the cosine of each to the target in the second pass.
pub(super) struct Shortlist<'a> {
    candidates: &'a [Candidate],
    cosines: ndarray::Array1<f64>,
    /// Each cosine in standard deviations from the mean, since models differ in their range.
    z_scores: Vec<f64>,
}

impl<'a> Shortlist<'a> {
    pub fn new(candidates: &'a [Candidate], cosines: ndarray::Array1<f64>) -> Self {
        let spread = if cosines.is_empty() { 1.0 } else { cosines.std(0.0).max(1e-3) };
        Self { candidates, z_scores: ((&cosines - cosines.mean().unwrap_or(0.0)) / spread).to_vec(), cosines }
    }

    /// The best z-score among the other candidates of the same sense. It shows whether the target has that sense here.
    fn sense_fit(&self, row: usize) -> f64 {
        let senses = |row: usize| {
            let links = self.candidates[row].links.iter().filter(|link| NEAR.contains(&link.relation));
            links.map(|link| &link.sense)
        };
        let fellows = (0..self.candidates.len())
            .filter(|&other| other != row && senses(other).any(|sense| senses(row).any(|own| own == sense)));
        fellows.map(|other| self.z_scores[other]).reduce(f64::max).unwrap_or(0.0)
    }
}

/// All that the first pass's features of one candidate are computed from.
pub(super) struct FeatureInputs<'a> {
    pub orthography: &'a Orthography,
    pub target: &'a Reading,
    pub candidate: &'a Candidate,
    pub filler: &'a Filler,
    /// The candidate as a lemma of the target's class.
    pub entry: Option<&'a Entry>,
    pub form_cosine: f64,
    pub lemma_cosine: f64,
}

impl FeatureInputs<'_> {
    fn gap(&self) -> f64 {
        self.filler.log_probability.max(LOG_PROBABILITY_FLOOR)
    }

    fn by_sense_rank(&self, relation: Relation) -> f64 {
        self.strongest(|link| (link.relation == relation).then_some(link.sense.rank))
    }

    /// One over the square root of the best rank: a rare sense counts for less.
    fn strongest(&self, rank: impl Fn(&Neighbor) -> Option<u32>) -> f64 {
        self.candidate.links.iter().filter_map(rank).min().map_or(0.0, |rank| f64::from(rank.max(1)).sqrt().recip())
    }

    fn sense_links(&self) -> impl Iterator<Item = &Neighbor> {
        self.candidate.links.iter().filter(|link| ![Relation::Associated, Relation::Antonym].contains(&link.relation))
    }

    /// Whether the two lemmas start alike. One letter fewer than the language's stem is enough, since a weighted
    /// feature can afford a loose match, and short words such as "rest" and "restful" then count too.
    fn shares_stem(&self) -> bool {
        let (own, target) = (self.candidate.lemma.chars(), self.target.lemma.chars());
        let shared = own.zip(target).take_while(|(a, b)| a == b).count();
        self.orthography.stem_letters.is_some_and(|letters| shared > 0 && shared + 1 >= letters)
    }

    fn holds_target(&self) -> bool {
        self.candidate.lemma.contains(&self.target.lemma)
    }
}

fn flag(holds: bool) -> f64 {
    f64::from(u8::from(holds))
}
