//! Picks among the readings of a target, such as the noun and the two verbs in "saw". The words that
//! the model proposes for the gap show which class and form it wants.

use crate::capability::{Filler, PartOfSpeech, Reading};
use crate::lexical::Target;
use crate::resources::{Attestation, Entry};
use crate::{Resources, Result};

/// How much of the gap's probability must back a reading, where the target may well be a name or a
/// function word instead.
const BACKING: f64 = 0.15;

/// A capitalized word is a name if less than this share of what it calls to mind is common words.
const COMMON: f64 = 0.25;

/// A word that the model proposes, with the ways to read it.
pub(super) struct Proposal {
    pub filler: Filler,
    pub entries: Vec<Entry>,
}

impl Proposal {
    pub fn read(resources: &Resources, fillers: Vec<Filler>) -> Result<Vec<Self>> {
        let words: Vec<_> = fillers.iter().map(|filler| filler.text.as_str()).collect();
        let analyses = resources.look_up(&words)?.into_iter().map(|entries| entries.credible().cloned().collect());
        Ok(fillers.into_iter().zip(analyses).map(|(filler, entries)| Self { filler, entries }).collect())
    }

    fn probability(&self) -> f64 {
        self.filler.log_probability.exp()
    }

    fn probability_at_word(&self) -> f64 {
        self.filler.log_probability_at_word.exp()
    }

    /// The part of its probability that speaks for a reading: its own readings share it by frequency.
    fn share(&self, reading: &Reading) -> f64 {
        let weight = Entry::commonness;
        let parallel = self.entries.iter().filter(|entry| entry.reading.is_parallel_to(reading));
        let known =
            parallel.filter(|entry| entry.attestation == Attestation::Attested || reading.part_of_speech.is_none());
        known.map(weight).sum::<f64>() / self.entries.iter().map(weight).sum::<f64>().max(1.0)
    }
}

/// Gives the place of the likeliest reading, or none if the target is no word to replace: a name, a
/// function word, or something that neither the lexicons nor the model have met.
pub(super) fn choose(target: &Target, readings: &[&Entry], itself: &Filler, proposals: &[Proposal]) -> Option<usize> {
    let own_capital = target.has_own_capital();
    let others =
        proposals.iter().filter(|proposal| !proposal.entries.iter().any(|entry| target.is_spelt(&entry.reading.lemma)));
    let voters = others.clone().filter(|proposal| {
        let is_name = own_capital && proposal.filler.text.starts_with(char::is_uppercase);
        !is_name && !is_function_word(&proposal.entries)
    });
    let votes = |entry: &Entry| {
        voters.clone().map(|proposal| proposal.probability() * proposal.share(&entry.reading)).sum::<f64>()
    };
    let total: f64 = others.clone().map(Proposal::probability).sum();

    // Frequency counts for less than the votes, but decides where there are none.
    let seen_total: f64 = others.clone().map(Proposal::probability_at_word).sum::<f64>().max(f64::MIN_POSITIVE);
    let seen_votes = |entry: &Entry| {
        voters.clone().map(|proposal| proposal.probability_at_word() * proposal.share(&entry.reading)).sum::<f64>()
    };
    let backing =
        |entry: &Entry| f64::midpoint(votes(entry) / total.max(f64::MIN_POSITIVE), seen_votes(entry) / seen_total);
    let belief = |entry: &Entry| (backing(entry) + 1e-3) * entry.commonness().sqrt();
    let beliefs = readings.iter().map(|entry| belief(entry)).enumerate();
    let (chosen, _) = beliefs.rev().max_by(|a, b| a.1.total_cmp(&b.1))?;

    let entry = readings[chosen];
    let is_unknown =
        entry.attestation == Attestation::Guessed && entry.reading.part_of_speech.is_some() && itself.tokens > 1;
    let opens_as_noun = target.word().starts_with(char::is_uppercase)
        && target.opens_sentence()
        && !target.document.is_headline(target.sentence)
        && entry.reading.part_of_speech == Some(PartOfSpeech::Noun);
    let has_capital = entry.reading.part_of_speech.is_some() && own_capital || opens_as_noun;
    if has_capital && itself.tokens == 1 && !target.is_vouched_for() && is_among_names(others) {
        return None;
    }
    let is_doubtful = has_capital && own_capital || is_function_word(&target.readings);
    let is_unbacked =
        is_doubtful && if own_capital { votes(entry) < BACKING * total } else { backing(entry) < BACKING };
    (target.is_vouched_for() || !is_unknown && !is_unbacked).then_some(chosen)
}

/// Whether the words that the model thinks of on seeing a capitalized target are names: "Bob" for "Bill".
fn is_among_names<'a>(others: impl Iterator<Item = &'a Proposal> + Clone) -> bool {
    let is_common = |proposal: &&Proposal| {
        proposal.entries.iter().any(|entry| entry.frequency > 1 && !entry.reading.lemma.starts_with(char::is_uppercase))
    };
    let share = Proposal::probability_at_word;
    let content = others.filter(|proposal| !is_function_word(&proposal.entries));
    content.clone().filter(is_common).map(share).sum::<f64>() < COMMON * content.map(share).sum::<f64>()
}

pub(super) fn is_function_word(entries: &[Entry]) -> bool {
    entries.iter().any(|entry| entry.reading.part_of_speech == Some(PartOfSpeech::Function))
}
