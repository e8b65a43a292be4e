//! Query expansion: for each word or phrase of a search query, the words of the sense that it has there.

use std::collections::HashMap;

use indexmap::IndexMap;

use crate::capability::{Capability, Neighbor, PartOfSpeech, Reading, Relation};
use crate::lexical::candidates::{self, NEAR};
use crate::lexical::offence::OffenceFilter;
use crate::lexical::{self, Ranking, Target, senses};
use crate::rank::Method;
use crate::rank::fused::Fused;
use crate::resources::{Attestation, Entry};
use crate::tag::{RuleTagger, TaggedWord, Tagger, corpus};
use crate::text::{Document, phrases};
use crate::{ByteSpan, Profile, Resources, Result};

/// What expansion reads. With a masked model, it also reads [`Fused::PROFILE`].
pub const PROFILE: Profile = Profile { name: "expand", needs: &[Capability::Lexicon], uses: &[Capability::Analyzer] };

/// The weight of a similar adjective beside a synonym's 1. Adjectives have few synonyms, and many words that nearly are.
const SIMILAR_WEIGHT: f64 = 0.4;

/// The weight of a hypernym or a hyponym, which matches some of the documents that the term does, or more than those.
const TAXONOMY_WEIGHT: f64 = 0.5;

/// The model's score for a sense none of whose words it ranks. It is that of an average candidate among some hundreds.
const MIN_MODEL_SCORE: f64 = 0.002;

/// A request to expand a query.
#[derive(Debug, Clone, Copy)]
pub struct Query<'a> {
    /// What a user typed.
    pub text: &'a str,
    /// Whether to give more general words too.
    pub hypernyms: bool,
    /// Whether to give more specific words too.
    pub hyponyms: bool,
    /// The most expansions of each term.
    pub limit: usize,
    /// The lowest weight to return.
    pub min_weight: f64,
}

/// A word or phrase of a query that has expansions.
#[derive(Debug, Clone)]
pub struct Term {
    /// Where it stands.
    pub span: ByteSpan,
    /// Its dictionary form.
    pub lemma: String,
    /// The heaviest first.
    pub expansions: Vec<Expansion>,
}

/// A word to search for beside a term.
#[derive(Debug, Clone)]
pub struct Expansion {
    /// Its dictionary form.
    pub lemma: String,
    /// Inflected like the term.
    pub text: String,
    /// A synonym, hypernym or hyponym.
    pub relation: Relation,
    /// From 0 to 1, where the term itself would have 1.
    pub weight: f64,
}

/// Expands every content word and phrase that a lexicon knows. With `fused`, a model helps to pick the
/// readings and the senses.
pub fn expand(resources: &Resources, fused: Option<&Fused>, query: &Query) -> Result<Vec<Term>> {
    let document = Document::parse(resources, query.text)?;
    let words = RuleTagger::Query.tag_all(resources, &document)?;
    // One word alone gives a model nothing to go by.
    let fused = fused.filter(|_| words.len() > 1);
    let request = lexical::Query { text: query.text, ..Default::default() };

    let mut terms = Vec::new();
    for span in term_spans(resources, &document)? {
        let target = Target::at(resources, &document, span, &request)?;
        let Some(Ranking { reading, candidates: ranked }) = read(resources, fused, &target)? else { continue };
        let context = context_lemmas(&words, span);
        let links = candidates::neighbors(resources, &reading, !context.is_empty())?;

        let scores: HashMap<_, _> = ranked.into_iter().map(|candidate| (candidate.lemma, candidate.score)).collect();
        let model_score = |_: &_, links: &[&Neighbor]| {
            let near = links.iter().filter(|link| NEAR.contains(&link.relation));
            near.filter_map(|link| scores.get(&link.lemma)).fold(MIN_MODEL_SCORE, |best, &score| score.max(best))
        };
        let senses = senses::probabilities(resources, &reading.lemma, &links, &context, model_score)?;

        let expansions =
            inflect(resources, &target, &reading, weigh(query, &target, &reading, &links, &senses), query.limit)?;
        if !expansions.is_empty() {
            terms.push(Term { span: target.source_span(), lemma: reading.lemma, expansions });
        }
    }
    Ok(terms)
}

/// The phrases, and the content words outside them, in order.
fn term_spans(resources: &Resources, document: &Document) -> Result<Vec<ByteSpan>> {
    let phrases = phrases::find(resources, document, (0..document.text().len()).into())?;
    let mut spans: Vec<_> = phrases.iter().map(|phrase| phrase.span).collect();
    for (index, word) in document.words().iter().enumerate() {
        let is_in_phrase = phrases.iter().any(|phrase| phrase.span.covers(word.span));
        if !word.stop && !word.fixed && !is_in_phrase && document.stands_alone(index) {
            spans.push(word.span);
        }
    }
    spans.sort();
    Ok(spans)
}

/// The reading of a term, with the candidates that `fused` scores for it. An unknown word, a function word and a name
/// have none.
fn read(resources: &Resources, fused: Option<&Fused>, target: &Target) -> Result<Option<Ranking>> {
    let is_known =
        |entry: &&Entry| entry.attestation != Attestation::Guessed && !target.excludes_as_name(&entry.reading.lemma);
    let known = Vec::from_iter(target.readings.iter().filter(is_known));
    if known.is_empty() {
        return Ok(None);
    }
    // A trained tagger reads the term in the pass that scores its candidates.
    if let Some(fused) = fused
        && fused.tagger_for(resources)?.is_some()
    {
        let ranking = fused.score(resources, target)?;
        let is_term = !ranking.candidates.is_empty() && known.iter().any(|entry| entry.reading == ranking.reading);
        // A query is no sentence, so the tagger may give a word a class that it lacks, as "leather" in "leather sofas".
        // The rules then read it, unless its capital makes it a name.
        if is_term || target.word().starts_with(char::is_uppercase) {
            return Ok(is_term.then_some(ranking));
        }
    }

    if target.likeliest_reading().is_none() {
        return Ok(None);
    }
    let reading = RuleTagger::Query.tag_span(resources, target.document, target.span, &known)?.reading;
    let Some(fused) = fused else { return Ok(Some(Ranking { reading, candidates: Vec::new() })) };
    let request = lexical::Query { part_of_speech: reading.part_of_speech, ..target.query };
    let ranking = fused.score(resources, &Target::at(resources, target.document, target.span, &request)?)?;
    Ok(Some(Ranking { reading, ..ranking }))
}

/// The lemmas that can show a term's sense. Verbs are left out, since they occur in the glosses of every subject.
fn context_lemmas(words: &[TaggedWord], term: ByteSpan) -> Vec<String> {
    let others = words.iter().filter(|(word, _)| !word.span.overlaps(term));
    corpus::lemmas(others.filter(|(_, tag)| tag.reading.part_of_speech != Some(PartOfSpeech::Verb)))
}

/// Gives the expansions with their links, the heaviest first. A word weighs as much as the term is likely to have its
/// sense, and less if the word mostly has another sense.
fn weigh(
    query: &Query,
    target: &Target,
    reading: &Reading,
    links: &[Neighbor],
    senses: &senses::Probabilities,
) -> Vec<(Expansion, Vec<Neighbor>)> {
    // A search for the term already finds a phrase that holds it.
    let holds_term = |lemma: &str| format!(" {lemma} ").contains(&format!(" {} ", reading.lemma));
    let is_name = |lemma: &str| reading.part_of_speech.is_some() && target.excludes_as_name(lemma);

    let mut by_key = IndexMap::<String, (Expansion, Vec<Neighbor>)>::new();
    for link in
        links.iter().filter(|link| !target.is_spelt(&link.lemma) && !holds_term(&link.lemma) && !is_name(&link.lemma))
    {
        let (relation, closeness) = match link.relation {
            Relation::Synonym => (Relation::Synonym, 1.0),
            Relation::Similar => (Relation::Synonym, SIMILAR_WEIGHT),
            Relation::Hypernym if query.hypernyms => (Relation::Hypernym, TAXONOMY_WEIGHT),
            Relation::Hyponym if query.hyponyms => (Relation::Hyponym, TAXONOMY_WEIGHT),
            _ => continue,
        };
        let weight = closeness * senses[&link.sense] / f64::from(link.own_sense_rank.unwrap_or(1)).sqrt();
        let (expansion, links) = by_key.entry(target.orthography.key(&link.lemma)).or_insert_with(|| {
            (Expansion { lemma: link.lemma.clone(), text: link.lemma.clone(), relation, weight: 0.0 }, Vec::new())
        });
        expansion.weight = (expansion.weight + weight).min(1.0);
        links.push(link.clone());
    }
    let mut expansions: Vec<_> =
        by_key.into_values().filter(|(expansion, _)| expansion.weight >= query.min_weight).collect();
    expansions.sort_by(|a, b| b.0.weight.total_cmp(&a.0.weight));
    expansions
}

/// Inflects the expansions like their term, and keeps the first `limit` that give no offence.
fn inflect(
    resources: &Resources,
    target: &Target,
    reading: &Reading,
    expansions: Vec<(Expansion, Vec<Neighbor>)>,
    limit: usize,
) -> Result<Vec<Expansion>> {
    let lemmas: Vec<_> = expansions.iter().map(|(expansion, _)| expansion.lemma.as_str()).collect();
    let (analyses, spellings) = (resources.look_up(&lemmas)?, resources.analyzer().inflect(&lemmas, reading)?);
    let mut filter = OffenceFilter::new(resources, target, reading)?;
    let mut kept = Vec::new();
    for ((expansion, links), spellings, entries) in itertools::izip!(expansions, spellings, analyses) {
        let text = spellings.into_iter().next().unwrap_or(expansion.text);
        if kept.len() < limit && filter.allows(&expansion.lemma, &text, &entries, &links)? {
            kept.push(Expansion { text, ..expansion });
        }
    }
    Ok(kept)
}
