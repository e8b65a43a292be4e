//! Query expansion: for each word or phrase of a search query, the words of the sense that it has there.

use std::collections::{BTreeMap, HashMap};

use indexmap::IndexMap;

use crate::capability::{Capability, Neighbor, PartOfSpeech, Reading, Relation};
use crate::lexical::Target;
use crate::lexical::candidates::{self, NEAR};
use crate::lexical::senses::{self, Sense, sense};
use crate::rank::fused::Fused;
use crate::tag::corpus;
use crate::tag::{Tagged, Tagger};
use crate::tasks::substitute::{self as substitution, Method};
use crate::text::phrases;
use crate::text::vocabulary::{self, Standing, skeleton};
use crate::{ByteSpan, Profile, Resources, Result};

/// What expansion reads. With a masked model, it also reads [`Fused::PROFILE`].
pub const PROFILE: Profile = Profile { name: "expand", needs: &[Capability::Lexicon], uses: &[Capability::Analyzer] };

/// Queries are mostly noun phrases, so their last word is this much likelier to be a noun.
const HEAD_ODDS: f64 = 20.0;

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

/// Expands every content word and phrase that a lexicon knows. With `fused`, a model helps to pick the senses.
pub fn expand(resources: &Resources, fused: Option<&Fused>, query: &Query) -> Result<Vec<Term>> {
    let tagged = Tagger::new(resources).tag(query.text)?;
    let mut terms = Vec::new();
    for span in term_spans(resources, query.text, &tagged)? {
        let request = substitution::Query {
            text: query.text,
            target: span,
            tokenized: Some(&tagged.tokenized),
            ..Default::default()
        };
        let target = Target::analyze(resources, &request)?;
        // A verb is in glosses of every subject, and tells none of them.
        let is_telling = |reading: &Reading| reading.part_of_speech != Some(PartOfSpeech::Verb);
        let others =
            corpus::lemmas(tagged.words().filter(|(token, reading)| !token.span.overlaps(span) && is_telling(reading)));
        let is_last = tagged.words().all(|(token, _)| token.stop || token.span.start < span.end);
        let Some(reading) = read(&target, is_last) else { continue };
        if is_brand(resources, query.text, &tagged, span, reading)? {
            continue;
        }

        // One word alone gives a model nothing to go by.
        let request = substitution::Query { part_of_speech: reading.part_of_speech, ..request };
        let ranking = fused
            .filter(|_| tagged.readings.len() > 1)
            .map(|fused| fused.score(resources, &Target::analyze(resources, &request)?));
        let shares = ranking
            .transpose()?
            .unwrap_or_default()
            .candidates
            .into_iter()
            .map(|candidate| (candidate.lemma, candidate.score));

        let links = candidates::neighbors(resources, reading, !others.is_empty())?;
        let shares: HashMap<_, _> = shares.collect();
        let liking = |links: &[&Neighbor]| {
            let near = links.iter().filter(|link| NEAR.contains(&link.relation));
            near.filter_map(|link| shares.get(&link.lemma)).fold(0.002, |best, &share| share.max(best))
        };
        let beliefs = senses::beliefs(resources, &reading.lemma, &links, &others, liking)?;
        let expansions = weigh(resources, query, &target, reading, &links, &beliefs)?;
        if !expansions.is_empty() {
            terms.push(Term { span, lemma: reading.lemma.clone(), expansions });
        }
    }
    Ok(terms)
}

/// The phrases, and the content words outside them.
fn term_spans(resources: &Resources, text: &str, tagged: &Tagged) -> Result<Vec<ByteSpan>> {
    let tokens = &tagged.tokenized.tokens;
    let mut spans: Vec<_> =
        phrases::find(resources, text, tokens, (0..text.len()).into())?.into_iter().map(|phrase| phrase.span).collect();
    let words = tokens
        .iter()
        .filter(|token| !token.stop && !token.fixed && !spans.iter().any(|phrase| phrase.covers(token.span)));
    spans.extend(
        words
            .map(|token| token.span)
            .filter(|span| crate::text::selection::is_plain_word(text, *span))
            .collect::<Vec<_>>(),
    );
    spans.sort();
    Ok(spans)
}

/// The reading of a term, or none for an unknown word or a name.
fn read<'a>(target: &'a Target, is_last: bool) -> Option<&'a Reading> {
    target.likeliest_reading()?;
    let known = target
        .readings
        .iter()
        .filter(|entry| entry.standing != Standing::Guessed && !entry.reading.lemma.starts_with(char::is_uppercase));
    let odds = |reading: &Reading| match reading.part_of_speech {
        Some(PartOfSpeech::Noun) if is_last => HEAD_ODDS,
        Some(PartOfSpeech::Noun | PartOfSpeech::Adjective) => HEAD_ODDS.sqrt(),
        _ => 1.0,
    };
    known
        .rev()
        .max_by(|a, b| (a.commonness() * odds(&a.reading)).total_cmp(&(b.commonness() * odds(&b.reading))))
        .map(|entry| &entry.reading)
}

/// Queries have no capitals. A noun is taken for a brand if an unknown word follows it, as in "apple iphone",
/// or if the lexicons have it as a name and never met it as a common word.
fn is_brand(resources: &Resources, text: &str, tagged: &Tagged, span: ByteSpan, reading: &Reading) -> Result<bool> {
    if reading.part_of_speech != Some(PartOfSpeech::Noun) {
        return Ok(false);
    }
    let next =
        tagged.tokenized.tokens.iter().find(|token| token.span.start >= span.end).map(|token| token.span.of(text));
    let next = next.filter(|word| !word.contains(char::is_numeric)).unwrap_or(span.of(text));
    let precedes_unknown =
        vocabulary::look_up(resources, &[next])?.concat().iter().all(|entry| entry.standing == Standing::Guessed);

    let is_rare = vocabulary::look_up(resources, &[&reading.lemma])?.concat().iter().all(|entry| entry.frequency == 0);
    let as_name = Reading { lemma: reading.lemma.to_uppercase(), ..reading.clone() };
    let senses = |reading| candidates::neighbors(resources, reading, true).map(|links| links.len());
    Ok(precedes_unknown || is_rare && senses(&as_name)? > senses(reading)?)
}

/// A word weighs as much as the term is likely to have its sense, less if the word mostly has another.
fn weigh(
    resources: &Resources,
    query: &Query,
    target: &Target,
    reading: &Reading,
    links: &[Neighbor],
    beliefs: &BTreeMap<Sense, f64>,
) -> Result<Vec<Expansion>> {
    let mut expansions = IndexMap::<String, Expansion>::new();
    // A search for the term already finds a phrase that holds it.
    let holds_term = |lemma: &str| format!(" {lemma} ").contains(&format!(" {} ", reading.lemma));
    let is_name = |lemma: &str| reading.part_of_speech.is_some() && target.excludes_as_name(lemma);
    for link in links.iter().filter(|link| {
        !link.offensive && !target.is_spelt(&link.lemma) && !holds_term(&link.lemma) && !is_name(&link.lemma)
    }) {
        let (relation, closeness) = match link.relation {
            Relation::Synonym => (Relation::Synonym, 1.0),
            // Adjectives have few synonyms, and many words that are nearly so.
            Relation::Similar => (Relation::Synonym, 0.4),
            Relation::Hypernym if query.hypernyms => (Relation::Hypernym, 0.5),
            Relation::Hyponym if query.hyponyms => (Relation::Hyponym, 0.5),
            _ => continue,
        };
        let weight = closeness * beliefs[&sense(link)] / f64::from(link.own_sense_rank.unwrap_or(1)).sqrt();
        let new = || Expansion { lemma: link.lemma.clone(), text: link.lemma.clone(), relation, weight: 0.0 };
        let expansion = expansions.entry(skeleton(&link.lemma)).or_insert_with(new);
        expansion.weight = (expansion.weight + weight).min(1.0);
    }
    let mut expansions: Vec<_> =
        expansions.into_values().filter(|expansion| expansion.weight >= query.min_weight).collect();
    expansions.sort_by(|a, b| b.weight.total_cmp(&a.weight));

    let lemmas: Vec<_> = expansions.iter().map(|expansion| expansion.lemma.as_str()).collect();
    let (analyses, spellings) =
        (resources.analyzer().analyze(&lemmas)?, resources.analyzer().inflect(&lemmas, reading)?);
    let decent = expansions
        .into_iter()
        .zip(spellings)
        .zip(analyses)
        .filter(|(_, readings)| !readings.iter().any(|own| own.offensive));
    let inflected = decent.map(|((expansion, spellings), _)| Expansion {
        text: spellings.into_iter().next().unwrap_or(expansion.text),
        ..expansion
    });
    Ok(inflected.take(query.limit).collect())
}
