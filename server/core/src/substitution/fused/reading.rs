//! Picks among the readings of a target, such as the noun and the two verbs in "saw". The words that
//! the model proposes for the gap show which class and form it wants.

use crate::capability::{Filler, PartOfSpeech, Reading};
use crate::substitution::Target;
use crate::vocabulary::{self, Entry, Standing};
use crate::{Resources, Result};

/// How much of the gap's probability must back a reading, where the target may well be a name or a
/// function word instead.
const BACKING: f64 = 0.25;

/// A word that the model proposes, with the ways to read it.
pub(super) struct Proposal {
    pub filler: Filler,
    pub entries: Vec<Entry>,
}

impl Proposal {
    pub fn read(resources: &Resources, fillers: Vec<Filler>) -> Result<Vec<Self>> {
        let words: Vec<_> = fillers.iter().map(|filler| filler.text.as_str()).collect();
        let analyses = vocabulary::look_up(resources, &words)?.into_iter().map(vocabulary::credible);
        Ok(fillers.into_iter().zip(analyses).map(|(filler, entries)| Self { filler, entries }).collect())
    }

    fn probability(&self) -> f64 {
        self.filler.log_probability.exp()
    }

    /// The part of its probability that speaks for a reading: its own readings share it by frequency.
    fn vote(&self, reading: &Reading) -> f64 {
        let weight = Entry::commonness;
        let parallel = self.entries.iter().filter(|entry| entry.reading.is_parallel_to(reading));
        let known = parallel.filter(|entry| entry.standing == Standing::Attested || reading.part_of_speech.is_none());
        self.probability() * known.map(weight).sum::<f64>() / self.entries.iter().map(weight).sum::<f64>().max(1.0)
    }
}

/// Gives the place of the likeliest reading, or none if the target is no word to replace: a name, a
/// function word, or something that neither the lexicons nor the model have met.
pub(super) fn choose(target: &Target, readings: &[&Entry], itself: &Filler, proposals: &[Proposal]) -> Option<usize> {
    let own_capital = target.context.has_own_capital();
    let others =
        proposals.iter().filter(|proposal| !proposal.entries.iter().any(|entry| target.is_spelt(&entry.reading.lemma)));
    let voters = others.clone().filter(|proposal| {
        let is_name = own_capital && proposal.filler.text.starts_with(char::is_uppercase);
        !is_name && !is_function_word(&proposal.entries)
    });
    let votes = |entry: &Entry| voters.clone().map(|proposal| proposal.vote(&entry.reading)).sum::<f64>();
    let total: f64 = others.map(Proposal::probability).sum();

    // Frequency counts for less than the votes, but decides where there are none.
    let belief = |entry: &Entry| (votes(entry) + 1e-3 * total) * entry.commonness().sqrt();
    let beliefs = readings.iter().map(|entry| belief(entry)).enumerate();
    let (chosen, _) = beliefs.rev().max_by(|a, b| a.1.total_cmp(&b.1))?;

    let entry = readings[chosen];
    let is_unknown = entry.standing == Standing::Guessed && entry.reading.part_of_speech.is_some() && itself.tokens > 1;
    let is_doubtful = own_capital && entry.reading.part_of_speech.is_some() || is_function_word(&target.readings);
    let is_unbacked = is_doubtful && votes(entry) < BACKING * total;
    (target.is_vouched_for() || !is_unknown && !is_unbacked).then_some(chosen)
}

fn is_function_word(entries: &[Entry]) -> bool {
    entries.iter().any(|entry| entry.reading.part_of_speech == Some(PartOfSpeech::Function))
}
