//! The expansions of one word or phrase of a query.

use indexmap::IndexMap;

use super::Context;
use super::evidence::{Evidence, holds, is_glossary};
use super::related::is_sensitive;
use crate::capability::{Neighbor, PartOfSpeech, Reading, Relation};
use crate::lexical::offence::OffenceFilter;
use crate::lexical::{self, Target};
use crate::resources::{Attestation, Entry};
use crate::tag::RuleTagger;
use crate::{ByteSpan, Resources, Result};

/// A sense gives expansions if it is half as likely as the likeliest. That threshold is kept between these probabilities.
const SENSE_THRESHOLDS: (f64, f64) = (0.1, 0.25);

/// The confidence in a similar adjective beside a synonym's 1. Adjectives have few synonyms, and many words that nearly are.
const SIMILAR_CONFIDENCE: f64 = 0.4;

/// The confidence in a hypernym or a hyponym, which matches some of the documents that the term does, or more than those.
const TAXONOMY_CONFIDENCE: f64 = 0.5;

/// The boost of a sure synonym. It is far below 1, since BM25 adds its score to the term's own, and scores a rare word higher.
const BOOST: f64 = 0.3;

/// With a corpus, the boost grows between these two with the synonym's cosine to the query.
const CORPUS_BOOSTS: (f64, f64) = (0.15, 0.6);

/// A query of more content words is long. It says most things twice, so its synonyms get only this share of their boost.
const MAX_SHORT_QUERY_WORDS: usize = 4;
const LONG_QUERY_SHARE: f64 = 0.5;

/// The boost of a noun's other number in a long query.
const NUMBER_BOOST: f64 = 0.3;

/// A word or phrase of a query that has expansions.
#[derive(Debug, Clone)]
pub struct Term {
    /// Where it stands.
    pub span: ByteSpan,
    /// Its dictionary form.
    pub lemma: String,
    /// The heaviest first. Their weights sum to at most 1.
    pub expansions: Vec<Expansion>,
    /// Whether there is a corpus that lacks it.
    pub(super) is_absent: bool,
}

/// A word to search for beside a term.
#[derive(Debug, Clone)]
pub struct Expansion {
    /// Its dictionary form.
    pub lemma: String,
    /// Inflected like the term.
    pub text: String,
    /// A synonym, hypernym or hyponym. The term's own other number counts as a synonym.
    pub relation: Relation,
    /// How sure it is that it means what the term does, from 0 to 1.
    pub confidence: f64,
    /// Its boost, from 0 to 1, where each word of the query has 1.
    pub weight: f64,
}

/// An expansion, with the links that lead to it.
type Candidate = (Expansion, Vec<Neighbor>);

/// Expands the term at a span of the query, if it has any expansions.
pub(super) fn expand(context: &Context, span: ByteSpan) -> Result<Option<Term>> {
    let Context { resources, query, document, .. } = *context;
    let target = Target::at(resources, document, span, &lexical::Query { text: query.text, ..Default::default() })?;
    let Some(reading) = read(resources, &target)? else { return Ok(None) };

    let candidates = candidates(context, &target, &reading, &Evidence::gather(context, &target, &reading)?);
    let mut expansions = inflect(resources, &target, &reading, candidates)?;
    let is_absent = weigh(context, span, &mut expansions)?;
    let mut expansions = Vec::from_iter(expansions.into_iter().map(|(expansion, _)| expansion));
    expansions.extend(other_number(context, &target, &reading)?);
    expansions.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    expansions.retain(|expansion| expansion.weight >= query.min_weight);
    expansions.truncate(query.limit);

    // The expansions together must not outweigh the term.
    let total = expansions.iter().map(|expansion| expansion.weight).sum::<f64>().max(1.0);
    expansions.iter_mut().for_each(|expansion| expansion.weight /= total);
    expansions.retain(|expansion| expansion.weight >= query.min_weight);
    Ok((!expansions.is_empty()).then(|| Term {
        span: target.source_span(),
        lemma: reading.lemma,
        expansions,
        is_absent,
    }))
}

/// The reading of a term. An unknown word, a function word and a name have none.
fn read(resources: &Resources, target: &Target) -> Result<Option<Reading>> {
    let is_known =
        |entry: &&Entry| entry.attestation != Attestation::Guessed && !target.excludes_as_name(&entry.reading.lemma);
    let known = Vec::from_iter(target.readings.iter().filter(is_known));
    if known.is_empty() || target.likeliest_reading().is_none() {
        return Ok(None);
    }
    Ok(Some(RuleTagger::Query.tag_span(resources, target.document, target.span, &known)?.reading))
}

/// The words of the term's likely senses. The confidence in each is the probability of its sense, and less if the word
/// mostly has another sense, or if the model finds it out of place.
fn candidates(context: &Context, target: &Target, reading: &Reading, evidence: &Evidence) -> Vec<Candidate> {
    let is_name = |lemma: &str| reading.part_of_speech.is_some() && target.excludes_as_name(lemma);
    // A search for the term already finds a phrase that holds it.
    let is_new = |Neighbor { lemma, .. }: &&Neighbor| {
        !target.is_spelt(lemma)
            && !holds(lemma, &reading.lemma)
            && !is_name(lemma)
            && !is_in_query(context, target, lemma)
    };

    // A list of associations has no id, and is no sense.
    let likeliest = evidence.senses.iter().filter(|(sense, _)| sense.id != 0).map(|(_, &own)| own).fold(0.0, f64::max);
    let threshold = (likeliest / 2.0).clamp(SENSE_THRESHOLDS.0, SENSE_THRESHOLDS.1);
    let mut by_key = IndexMap::<String, Candidate>::new();
    for link in evidence.links.iter().filter(is_new) {
        let (relation, closeness) = match link.relation {
            Relation::Synonym => (Relation::Synonym, 1.0),
            Relation::Similar => (Relation::Synonym, SIMILAR_CONFIDENCE),
            Relation::Hypernym if context.query.hypernyms => (Relation::Hypernym, TAXONOMY_CONFIDENCE),
            Relation::Hyponym if context.query.hyponyms => (Relation::Hyponym, TAXONOMY_CONFIDENCE),
            _ => continue,
        };
        let probability = evidence.senses[&link.sense];
        if probability < threshold {
            continue;
        }
        let fit = evidence
            .model_odds
            .get(&link.lemma)
            .filter(|_| relation == Relation::Synonym && !is_glossary(link))
            .map_or(1.0, |odds| odds.min(1.0));
        let confidence = closeness * probability * (fit / f64::from(link.own_sense_rank.unwrap_or(1))).sqrt();
        let (expansion, links) = by_key.entry(target.orthography.key(&link.lemma)).or_insert_with(|| {
            let (lemma, text) = (link.lemma.clone(), link.lemma.clone());
            (Expansion { lemma, text, relation, confidence: 0.0, weight: 0.0 }, Vec::new())
        });
        expansion.confidence = (expansion.confidence + confidence).min(1.0);
        links.push(link.clone());
    }
    by_key.into_values().collect()
}

/// Whether the query has a word already, or one of its family. As an expansion, it would only upset the query's balance.
fn is_in_query(context: &Context, target: &Target, lemma: &str) -> bool {
    let (orthography, lemma) = (target.orthography, lemma.to_lowercase());
    let stem = orthography.stem(&lemma).filter(|_| !lemma.contains(' '));
    context.words.iter().any(|word| {
        let is_of_family = stem.is_some() && stem == orthography.stem(&word.lemma);
        word.lemma == lemma || is_of_family && !orthography.are_variants(&word.lemma, &lemma)
    })
}

/// Inflects the candidates like their term, and keeps those that give no offence.
fn inflect(
    resources: &Resources,
    target: &Target,
    reading: &Reading,
    candidates: Vec<Candidate>,
) -> Result<Vec<Candidate>> {
    let lemmas: Vec<_> = candidates.iter().map(|(expansion, _)| expansion.lemma.as_str()).collect();
    let (analyses, spellings) = (resources.look_up(&lemmas)?, resources.analyzer().inflect(&lemmas, reading)?);
    let mut filter = OffenceFilter::new(resources, target, reading)?;
    let mut kept = Vec::new();
    for ((expansion, links), spellings, entries) in itertools::izip!(candidates, spellings, analyses) {
        let text = spellings.into_iter().next().unwrap_or(expansion.text);
        if filter.allows(&expansion.lemma, &text, &entries, &links)? {
            kept.push((Expansion { text, ..expansion }, links));
        }
    }
    Ok(kept)
}

/// Turns each candidate's confidence into a boost, and says whether a corpus lacks the term at `span`.
///
/// A word that the corpus lacks gets 0. Where it lacks the term, a synonym has to match in its place, and counts in
/// full. So does a word of a glossary.
fn weigh(context: &Context, span: ByteSpan, candidates: &mut [Candidate]) -> Result<bool> {
    let share = if context.words.len() > MAX_SHORT_QUERY_WORDS { LONG_QUERY_SHARE } else { 1.0 };
    let (mut boosts, mut is_absent) = (vec![share * BOOST; candidates.len()], false);
    if let Some(corpus) = context.resources.corpus.as_ref().filter(|_| !candidates.is_empty()) {
        let mut texts = vec![context.lemmas(|own| own.overlaps(span))];
        for (expansion, _) in &*candidates {
            texts.push(context.lemmas_of(&expansion.lemma)?);
        }
        let proximities = corpus.proximities(&context.lemmas(|_| true), texts)?;
        is_absent = proximities[0].documents == 0;
        let (lowest, highest) = CORPUS_BOOSTS;
        for (boost, proximity) in boosts.iter_mut().zip(&proximities[1..]) {
            *boost = match proximity.documents {
                0 => 0.0,
                _ if is_absent => 1.0,
                _ => lowest + (highest - lowest) * proximity.cosine.max(0.0),
            };
        }
    }
    for ((expansion, links), boost) in candidates.iter_mut().zip(boosts) {
        let boost = if boost > 0.0 && links.iter().any(is_glossary) { 1.0 } else { boost };
        // An engine scores a phrase as the sum of its words.
        expansion.weight = boost * expansion.confidence / expansion.text.split([' ', '-']).count() as f64;
    }
    Ok(is_absent)
}

/// The plural of a singular noun in a long query, or the singular of a plural one.
///
/// The nouns tell what such a query is about. Their other number finds further documents in an index that does not stem,
/// and stresses them in one that does. A corpus does that better, so with one there is none.
fn other_number(context: &Context, target: &Target, reading: &Reading) -> Result<Option<Expansion>> {
    let resources = context.resources;
    let is_long = context.words.len() > MAX_SHORT_QUERY_WORDS;
    if !is_long || resources.corpus.is_some() || reading.part_of_speech != Some(PartOfSpeech::Noun) {
        return Ok(None);
    }
    let plural = Reading { form: "Number=Plur".to_owned(), ..reading.clone() };
    let plural = resources.analyzer().inflect(&[&reading.lemma], &plural)?.concat().into_iter().next();
    let is_other = |text: &String| target.orthography.key(text) != target.orthography.key(target.word());
    let Some(text) = [reading.lemma.clone()].into_iter().chain(plural).find(is_other) else { return Ok(None) };
    let is_allowed = !is_sensitive(&resources.sensitive_words, &text, &resources.entries(&text)?);
    let (lemma, relation) = (reading.lemma.clone(), Relation::Synonym);
    Ok(is_allowed.then_some(Expansion { lemma, text, relation, confidence: 1.0, weight: NUMBER_BOOST }))
}
