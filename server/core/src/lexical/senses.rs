//! Word sense disambiguation: how likely each sense of a word is in its text.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use indexmap::IndexMap;

use super::Target;
use super::candidates::{self, NEAR};
use crate::base::spelling::lowercase;
use crate::capability::{Classes, Neighbor, Reading, Relation, Sense};
use crate::resources::Attestation;
use crate::tag::{RuleTagger, corpus};
use crate::{Resources, Result};

/// How much likelier a sense becomes for each word of the text that its glosses have. One such word should let a
/// third sense overtake the first, whose prior is nine times as large.
const GLOSS_ODDS: f64 = 12.0;

/// The most such words that count, so that a long gloss does not win by its length.
const MAX_GLOSS_WORDS: usize = 3;

/// A word of a gloss is looked up only if it starts with this many letters of a word of the text. Glosses have too many
/// words to look them all up, and few forms differ from their lemma so early.
const SHARED_LETTERS: usize = 3;

/// How many of the masked model's proposals vote on the sense. Later ones have next to no probability.
const VOTERS: usize = 60;

/// The exponents of a voter's probability with the target hidden, and with it shown. Seeing the target, the model thinks
/// of all its senses, so that counts for less. Their sum is below 1, so that the first proposal does not decide alone.
const VOTER_EXPONENTS: (f64, f64) = (0.35, 0.15);

/// The share of a vote that is left after each link between the voter and a sense.
const VOTE_PER_LINK: f64 = 0.8;

/// The vote that every sense has, so that one which no proposal reaches is unlikely and not impossible.
const BASE_VOTE: f64 = 0.005;

/// The probability of each sense of a word, among the senses of the same lexicon.
pub(crate) type Probabilities = BTreeMap<Sense, f64>;

/// The probabilities of a target's senses in its sentence. Gives none if the sentence has no other content word.
pub(crate) fn in_sentence(resources: &Resources, target: &Target, reading: &Reading) -> Result<Option<Probabilities>> {
    let context = corpus::lemmas(&target.context_words(resources)?);
    if context.is_empty() {
        return Ok(None);
    }
    let links = candidates::neighbors(resources, reading, true)?;
    let can_vote = resources.masked_model.is_some() && links.iter().any(|link| link.sense.rank > 1);
    let votes = if can_vote { votes(resources, target, reading, &links)? } else { BTreeMap::new() };
    // A whole sentence says more than a query does, so the votes count twice and the rank of a sense once less.
    let model_score =
        |sense: &Sense, _: &[&Neighbor]| (BASE_VOTE + votes.get(sense).unwrap_or(&0.0)).powi(2) * f64::from(sense.rank);
    Ok(Some(normalize(odds(resources, &reading.lemma, &links, &context, model_score)?, |_| 0.0)))
}

/// The odds of each sense that some links of a lemma start from.
///
/// A sense's [`prior`] is multiplied by [`GLOSS_ODDS`] for each lemma of the `context`
/// that its glosses have, and by `evidence`, which gets the sense with its links.
pub(crate) fn odds(
    resources: &Resources,
    lemma: &str,
    links: &[Neighbor],
    context: &[String],
    evidence: impl Fn(&Sense, &[&Neighbor]) -> f64,
) -> Result<BTreeMap<Sense, f64>> {
    let mut by_sense = BTreeMap::<_, Vec<_>>::new();
    for link in links.iter().filter(|link| link.relation != Relation::Antonym) {
        by_sense.entry(&link.sense).or_default().push(link);
    }
    let mut odds = BTreeMap::new();
    for (sense, links) in by_sense {
        let overlap = gloss_overlap(resources, lemma, &links, context)?.min(MAX_GLOSS_WORDS);
        odds.insert(sense.clone(), prior(sense) * GLOSS_ODDS.powi(overlap as i32) * evidence(sense, &links));
    }
    Ok(odds)
}

/// The odds of a sense out of context. They fall with the square of its rank.
pub(crate) fn prior(sense: &Sense) -> f64 {
    f64::from(sense.rank).powi(-2)
}

/// Turns odds into probabilities within each lexicon. `unlisted` gives the odds of all senses that a sense's lexicon lacks.
pub(crate) fn normalize(mut odds: BTreeMap<Sense, f64>, unlisted: impl Fn(&Sense) -> f64) -> Probabilities {
    let mut totals = HashMap::<_, f64>::new();
    for (sense, odds) in &odds {
        *totals.entry(sense.lexicon.clone()).or_insert_with(|| unlisted(sense)) += odds;
    }
    odds.iter_mut().for_each(|(sense, odds)| *odds /= totals[&sense.lexicon].max(f64::MIN_POSITIVE));
    odds
}

/// How many lemmas of the context occur in the glosses and neighbours of one sense of `lemma`.
fn gloss_overlap(resources: &Resources, lemma: &str, links: &[&Neighbor], context: &[String]) -> Result<usize> {
    let mut texts = HashSet::new();
    for link in links.iter().filter(|link| link.relation != Relation::Associated) {
        texts.insert(&link.lemma);
        if let Some(gloss) = link.gloss.as_deref().filter(|_| NEAR.contains(&link.relation)) {
            texts.insert(&gloss.definition);
            // An example of another word of the sense says nothing of this one.
            texts.extend(gloss.examples.iter().filter(|example| example.contains(lemma)));
        }
    }
    let starts: Vec<String> = context.iter().map(|lemma| lemma.chars().take(SHARED_LETTERS).collect()).collect();
    let words = texts.iter().flat_map(|text| text.split(|c: char| !c.is_alphanumeric())).map(lowercase);
    let similar: BTreeSet<_> = words.filter(|word| starts.iter().any(|start| word.starts_with(start))).collect();

    let analyses = resources.look_up(&Vec::from_iter(similar.iter().map(String::as_str)))?;
    let is_form_of =
        |lemma: &str| analyses.iter().any(|entries| entries.credible().any(|entry| entry.reading.lemma == lemma));
    Ok(context.iter().filter(|lemma| similar.contains(*lemma) || is_form_of(lemma)).count())
}

/// Lets each word that the masked model proposes for the target vote for the senses that it lies closest to:
/// "heron" and "bird" both tell which "crane" this is. All votes sum to at most 1.
fn votes(
    resources: &Resources,
    target: &Target,
    reading: &Reading,
    links: &[Neighbor],
) -> Result<BTreeMap<Sense, f64>> {
    let voters = voters(resources, target, reading)?;
    let (lemmas, own) = (Vec::from_iter(voters.keys().map(String::as_str)), [&*reading.lemma]);
    let class = reading.part_of_speech;

    // For each voter, how close it lies to each sense: by the links between them, and the rank of the voter's own sense.
    let mut closeness = vec![BTreeMap::<Sense, f64>::new(); lemmas.len()];
    let mut connect = |voter: usize, voter_rank: u32, sense: Sense, links: u32| {
        let best = closeness[voter].entry(sense).or_default();
        *best = best.max(VOTE_PER_LINK.powi(links as i32) / f64::from(voter_rank));
    };
    for hyponym in resources.subsume(&lemmas, &own, class)? {
        connect(hyponym.narrow, hyponym.narrow_sense.rank, hyponym.wide_sense, hyponym.steps);
    }
    for hypernym in resources.subsume(&own, &lemmas, class)? {
        connect(hypernym.wide, hypernym.wide_sense.rank, hypernym.narrow_sense, hypernym.steps);
    }
    let hypernyms = Vec::from_iter(links.iter().filter(|link| link.relation == Relation::Hypernym));
    for sister in resources.subsume(&lemmas, &Vec::from_iter(hypernyms.iter().map(|link| &*link.lemma)), class)? {
        let link = hypernyms[sister.wide];
        let is_same_sense = link.own_sense_rank.is_none_or(|rank| rank == sister.wide_sense.rank);
        if link.sense.lexicon == sister.wide_sense.lexicon && is_same_sense {
            // Each link down from the shared hypernym leads further from the target, and counts twice.
            connect(sister.narrow, sister.narrow_sense.rank, link.sense.clone(), 1 + 2 * sister.steps);
        }
    }
    for link in links.iter().filter(|link| link.relation == Relation::Similar) {
        if let Some(voter) = voters.get_index_of(&link.lemma) {
            connect(voter, link.own_sense_rank.unwrap_or(1), link.sense.clone(), 1);
        }
    }

    let (mut votes, total) = (BTreeMap::new(), voters.values().sum::<f64>());
    for (senses, weight) in closeness.into_iter().zip(voters.values()) {
        let spread = senses.values().sum::<f64>().max(1.0);
        for (sense, closeness) in senses {
            *votes.entry(sense).or_default() += weight / total * closeness / spread;
        }
    }
    Ok(votes)
}

/// The lemmas of the target's class that the masked model proposes for it, each with its weight.
fn voters(resources: &Resources, target: &Target, reading: &Reading) -> Result<IndexMap<String, f64>> {
    let proposals = resources.masked_model()?.fill(&target.gap(), VOTERS, &[])?.proposals;
    let analyses = resources.look_up(&Vec::from_iter(proposals.iter().map(|filler| &*filler.text)))?;
    let mut voters = IndexMap::new();
    for (filler, entries) in proposals.iter().zip(&analyses) {
        let in_class = entries.iter().filter(|entry| {
            entry.attestation == Attestation::Attested && entry.reading.part_of_speech == reading.part_of_speech
        });
        let likeliest = RuleTagger::Prose.likeliest(in_class, Classes::default());
        if let Some(entry) = likeliest.filter(|entry| !target.is_spelt(&entry.reading.lemma)) {
            let (hidden, shown) = VOTER_EXPONENTS;
            *voters.entry(entry.reading.lemma.clone()).or_default() +=
                (hidden * filler.log_probability + shown * filler.log_probability_at_word).exp();
        }
    }
    Ok(voters)
}
