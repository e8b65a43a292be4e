//! Which of its senses a word has in a text.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexMap;

use crate::capability::{Neighbor, PartOfSpeech, Reading, Relation};
use crate::lexical::Target;
use crate::lexical::candidates::{self, NEAR};
use crate::tag::corpus;
use crate::tag::{self, Tagger};
use crate::text::vocabulary::{self, Standing};
use crate::{Resources, Result};

/// How much likelier a sense is for each word of the text that its glosses have.
const GLOSS_ODDS: f64 = 12.0;

/// How many words of the masked model vote on a sense.
const VOTERS: usize = 60;

/// A sense is told by its lexicon and its rank there.
pub(crate) type Sense = (Arc<str>, u32);

pub(crate) fn sense(link: &Neighbor) -> Sense {
    (link.source.clone(), link.sense_rank)
}

/// The probability of each sense of a target in its sentence, or none if that has no other content word.
pub(crate) fn in_sentence(
    resources: &Resources,
    target: &Target,
    reading: &Reading,
) -> Result<Option<BTreeMap<Sense, f64>>> {
    let (context, links) = (&target.context, candidates::neighbors(resources, reading, true)?);
    let tokens = context.tokenized.tokens_in(context.span_to_read());
    let readings = Tagger::new(resources).read(context.text, tokens)?;
    let others = corpus::lemmas(tokens.iter().zip(&readings).filter(|(token, _)| !token.span.overlaps(context.target)));
    if others.is_empty() {
        return Ok(None);
    }
    let can_vote = resources.masked_model.is_some() && links.iter().any(|link| link.sense_rank > 1);
    let votes = if can_vote { votes(resources, target, reading, &links)? } else { BTreeMap::new() };
    // A whole sentence says more than a query does, so the rank of a sense counts for less.
    let liking = |links: &[&Neighbor]| {
        (0.005 + votes.get(&sense(links[0])).unwrap_or(&0.0)).powi(2) * f64::from(links[0].sense_rank)
    };
    beliefs(resources, &reading.lemma, &links, &others, liking).map(Some)
}

/// Each word that the masked model proposes for the target votes for the senses that it lies closest to:
/// "heron" and "bird" both tell which "crane" this is. All votes sum to at most 1.
fn votes(
    resources: &Resources,
    target: &Target,
    reading: &Reading,
    links: &[Neighbor],
) -> Result<BTreeMap<Sense, f64>> {
    let (class, proposals) =
        (reading.part_of_speech, resources.masked_model()?.fill(&target.context.gap(), VOTERS, &[])?.proposals);
    let analyses = vocabulary::look_up(resources, &Vec::from_iter(proposals.iter().map(|filler| &*filler.text)))?;
    let mut voters = IndexMap::<_, f64>::new();
    for (filler, entries) in proposals.iter().zip(&analyses) {
        let entries = entries
            .iter()
            .filter(|entry| entry.standing == Standing::Attested && entry.reading.part_of_speech == class);
        if let Some(entry) = tag::likeliest(entries, None).filter(|entry| !target.is_spelt(&entry.reading.lemma)) {
            // Seeing the target, the model thinks of all its senses. The gap alone has only those that fit.
            *voters.entry(&*entry.reading.lemma).or_default() +=
                (0.35 * filler.log_probability + 0.15 * filler.log_probability_at_word).exp();
        }
    }

    let (lemmas, own) = (Vec::from_iter(voters.keys().copied()), [&*reading.lemma]);
    let hypernyms = Vec::from_iter(links.iter().filter(|link| link.relation == Relation::Hypernym));
    let mut closeness = vec![BTreeMap::<Sense, f64>::new(); lemmas.len()];
    let mut meet = |voter: usize, voter_sense: u32, sense: Sense, steps: u32| {
        let known = closeness[voter].entry(sense).or_default();
        *known = known.max(0.8f64.powi(steps as i32) / f64::from(voter_sense));
    };
    for found in resources.subsume(&lemmas, &own, class)? {
        meet(found.narrow, found.narrow_sense, (found.source, found.wide_sense), found.steps);
    }
    for found in resources.subsume(&own, &lemmas, class)? {
        meet(found.wide, found.wide_sense, (found.source, found.narrow_sense), found.steps);
    }
    for found in resources.subsume(&lemmas, &Vec::from_iter(hypernyms.iter().map(|link| &*link.lemma)), class)? {
        let link = hypernyms[found.wide];
        if link.source == found.source && link.own_sense_rank.is_none_or(|rank| rank == found.wide_sense) {
            meet(found.narrow, found.narrow_sense, sense(link), 1 + 2 * found.steps);
        }
    }
    for link in links.iter().filter(|link| link.relation == Relation::Similar) {
        voters
            .get_index_of(&*link.lemma)
            .into_iter()
            .for_each(|voter| meet(voter, link.own_sense_rank.unwrap_or(1), sense(link), 1));
    }

    let (mut votes, total) = (BTreeMap::new(), voters.values().sum::<f64>());
    for (senses, weight) in closeness.into_iter().zip(voters.values()) {
        let spread = senses.values().sum::<f64>().max(1.0);
        senses
            .into_iter()
            .for_each(|(sense, closeness)| *votes.entry(sense).or_default() += weight / total * closeness / spread);
    }
    Ok(votes)
}

/// The probability of each sense among those of its lexicon: by its rank, by the text's other words in its
/// glosses, and by `liking`, which gets its links and tells how well a model likes it here.
pub(crate) fn beliefs(
    resources: &Resources,
    term: &str,
    links: &[Neighbor],
    others: &[String],
    liking: impl Fn(&[&Neighbor]) -> f64,
) -> Result<BTreeMap<Sense, f64>> {
    let mut by_sense = BTreeMap::<_, Vec<_>>::new();
    links
        .iter()
        .filter(|link| link.relation != Relation::Antonym)
        .for_each(|link| by_sense.entry(sense(link)).or_default().push(link));
    let forms = others.iter().map(|lemma| forms_of(resources, lemma)).collect::<Result<Vec<_>>>()?;

    let mut beliefs = BTreeMap::new();
    for (sense, links) in by_sense {
        let texts: HashSet<_> = links
            .iter()
            .filter(|link| link.relation != Relation::Associated)
            .flat_map(|link| [&link.lemma].into_iter().chain(NEAR.contains(&link.relation).then_some(&link.gloss)))
            .collect();
        let words = || {
            texts
                .iter()
                .flat_map(|text| telling_parts(text, term))
                .flat_map(|part| part.split(|c: char| !c.is_alphanumeric()))
        };
        let met = forms.iter().filter(|forms| words().any(|word| forms.contains(&word.to_lowercase()))).count();
        let belief = f64::from(sense.1).powi(-2) * GLOSS_ODDS.powi(met.min(3) as i32) * liking(&links);
        beliefs.insert(sense, belief);
    }
    let mut totals = HashMap::<_, f64>::new();
    beliefs.iter().for_each(|((source, _), belief)| *totals.entry(source.clone()).or_default() += belief);
    beliefs.iter_mut().for_each(|((source, _), belief)| *belief /= totals[source]);
    Ok(beliefs)
}

/// A gloss without the quoted examples of other words: "a flash car" says nothing of cheap cars.
fn telling_parts<'a>(gloss: &'a str, term: &str) -> impl Iterator<Item = &'a str> {
    gloss.split("; ").filter(move |part| !part.starts_with('"') || part.contains(term))
}

/// A lemma and its plural. Glosses are too many to analyse for each request.
fn forms_of(resources: &Resources, lemma: &str) -> Result<Vec<String>> {
    let plural = Reading { part_of_speech: Some(PartOfSpeech::Noun), form: "Number=Plur".into(), ..Reading::default() };
    Ok([resources.analyzer().inflect(&[lemma], &plural)?.concat(), vec![lemma.to_owned()]].concat())
}
