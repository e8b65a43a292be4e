//! What the query's other words, the masked model and the corpus say about the sense of one term.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::Context;
use crate::Result;
use crate::base::spelling::lowercase;
use crate::capability::{Neighbor, PartOfSpeech, Reading, Relation, Sense};
use crate::lexical::candidates::{self, NEAR};
use crate::lexical::{Target, senses};
use crate::tag::corpus;
use crate::text::casing::Case;

/// The odds that a term has a sense which the lexicon lacks, where its first sense has the odds 1.
const UNLISTED_ODDS: f64 = 0.15;

/// How much likelier a name is in a query than in the prose by which a lexicon ranks its senses.
const NAME_ODDS: f64 = 3.0;

/// The model costs a pass for each term. It reads queries of up to this many content words; in a longer one, a single
/// expansion hardly counts.
pub const MAX_MODEL_WORDS: usize = 12;

/// The log-probability in a term's gap that speaks neither for nor against a word. Most synonyms of the right sense lie
/// above it, and most of a wrong sense below.
const NEUTRAL_LOG_PROBABILITY: f64 = -8.0;

/// The model scores only a word's first token. Each further one is taken to have this log-probability.
const FURTHER_TOKEN_LOG_PROBABILITY: f64 = -2.0;

/// Tempers the model's log-probabilities, which also reflect how common a word is.
const TEMPERATURE: f64 = 2.0;

/// The logarithm of the factor by which a sense's odds grow, for each unit of its cosine to the context.
const COSINE_WEIGHT: f64 = 6.0;

/// The share of the term's own cosine to the context that its right sense usually has. Where no sense comes near that, the
/// corpus uses the word in a sense of its own.
const USUAL_COSINE_SHARE: f64 = 0.5;

/// The corpus's cosines count half for a term that this many documents have.
const HALF_TRUST_DOCUMENTS: f64 = 4.0;

/// The links of a term, and how far each can be trusted in this query.
pub(super) struct Evidence {
    pub links: Vec<Neighbor>,
    pub senses: senses::Probabilities,
    /// The factor by which the model changes the odds of each near lemma. It is empty if no model was asked.
    pub model_odds: HashMap<String, f64>,
}

impl Evidence {
    pub fn gather(context: &Context, target: &Target, reading: &Reading) -> Result<Self> {
        let resources = context.resources;
        // Verbs are left out, since they occur in the glosses of every subject.
        let others = context.tagged.iter().filter(|(word, tag)| {
            !word.span.overlaps(target.span) && tag.reading.part_of_speech != Some(PartOfSpeech::Verb)
        });
        let others = corpus::lemmas(others);
        // Without its gloss, a sense that has no neighbours would not be listed.
        let links = candidates::neighbors(resources, reading, true)?;

        // People type names in lower case, so "java" may be "Java". Such senses compete, but give no expansions.
        let name = Reading { lemma: Case::Capitalized.apply(&reading.lemma), ..reading.clone() };
        let own_senses = BTreeSet::from_iter(links.iter().map(|link| &link.sense));
        let mut all = candidates::neighbors(resources, &name, true)?;
        all.retain(|link| !own_senses.contains(&link.sense) && link.relation != Relation::Associated);
        all.extend(links.iter().cloned());

        let model_odds = model_odds(context, target, reading, &links)?;
        let corpus_odds = corpus_odds(context, target, &all)?;
        // A wordnet orders senses by their frequency, so those of a word that was never counted are equally likely.
        let is_uncounted = target.readings.iter().all(|entry| entry.reading != *reading || entry.frequency == 0);
        let evidence = |sense: &Sense, links: &[&Neighbor]| {
            let by_corpus = corpus_odds.get(sense).unwrap_or(&1.0);
            if !own_senses.contains(sense) {
                return by_corpus * NAME_ODDS;
            }
            let is_unranked = is_uncounted && !links.iter().any(|link| is_glossary(link));
            by_corpus * sense_odds(links, &model_odds) / if is_unranked { senses::prior(sense) } else { 1.0 }
        };
        let odds = senses::odds(resources, &reading.lemma, &all, &others, evidence)?;
        // A glossary is the user's own, and has the sense that its author means.
        let glossaries =
            BTreeSet::from_iter(links.iter().filter(|link| is_glossary(link)).map(|link| &link.sense.lexicon));
        let senses =
            senses::normalize(odds, |sense| if glossaries.contains(&sense.lexicon) { 0.0 } else { UNLISTED_ODDS });
        Ok(Self { links, senses, model_odds })
    }
}

/// The factor by which the model changes the odds of a sense, which is that of its likeliest word. A hypernym seldom fits
/// the place of its hyponym, so it can speak for the sense but not against it.
fn sense_odds(links: &[&Neighbor], model_odds: &HashMap<String, f64>) -> f64 {
    let best = |relations: &[Relation]| {
        let words = links.iter().filter(|link| relations.contains(&link.relation));
        words.filter_map(|link| model_odds.get(&link.lemma).copied()).reduce(f64::max)
    };
    best(&[Relation::Synonym, Relation::Similar]).unwrap_or(1.0).max(best(&[Relation::Hypernym]).unwrap_or(0.0))
}

/// Whether a phrase has a word or a shorter phrase in it.
pub(super) fn holds(phrase: &str, part: &str) -> bool {
    format!(" {phrase} ").contains(&format!(" {part} "))
}

/// Whether a link comes from a plain list of synonyms, and not from a wordnet.
pub(super) fn is_glossary(link: &Neighbor) -> bool {
    link.relation == Relation::Synonym && link.own_sense_rank.is_none()
}

/// Asks the masked model how well each near lemma fits the term's place.
///
/// A query says too little about a hidden word. So the model reads the query whole, and then again with the gap.
fn model_odds(
    context: &Context,
    target: &Target,
    reading: &Reading,
    links: &[Neighbor],
) -> Result<HashMap<String, f64>> {
    let resources = context.resources;
    let has_context =
        context.words.len() <= MAX_MODEL_WORDS && context.words.iter().any(|word| !word.span.overlaps(target.span));
    let near = links.iter().filter(|link| NEAR.contains(&link.relation) && !target.is_spelt(&link.lemma));
    let near = near.filter(|link| !holds(&link.lemma, &reading.lemma));
    let has_expansions = context.query.hypernyms || near.clone().any(|link| link.relation != Relation::Hypernym);
    let Some(model) = resources.masked_model.as_ref().filter(|_| has_context && has_expansions) else {
        return Ok(HashMap::new());
    };

    let lemmas = Vec::from_iter(BTreeSet::from_iter(near.map(|link| &*link.lemma)));
    let forms = resources.analyzer().inflect(&lemmas, reading)?;
    let spellings =
        Vec::from_iter(forms.iter().zip(&lemmas).map(|(own, &lemma)| own.first().map_or(lemma, String::as_str)));
    let mut gap = target.gap();
    gap.before = format!("{} - {}", target.context().of(context.document.text()), gap.before);
    let fillers = model.fill(&gap, 0, &spellings)?.fillers;
    let odds = fillers.iter().map(|filler| {
        let whole = filler.log_probability + FURTHER_TOKEN_LOG_PROBABILITY * filler.tokens.saturating_sub(1) as f64;
        let odds = ((whole - NEUTRAL_LOG_PROBABILITY) / TEMPERATURE).exp();
        // A likely first token may be the start of another word, such as the term itself.
        if filler.tokens > 1 { odds.min(1.0) } else { odds }
    });
    Ok(lemmas.into_iter().map(str::to_owned).zip(odds).collect())
}

/// The factor by which the corpus changes the odds of each sense: by the cosine between the words that describe the sense
/// and the rest of the query. A term that stands alone is its own context, so it gets the sense that the corpus gives it.
fn corpus_odds<'a>(context: &Context, target: &Target, links: &'a [Neighbor]) -> Result<BTreeMap<&'a Sense, f64>> {
    let Some(corpus) = &context.resources.corpus else { return Ok(BTreeMap::new()) };
    let mut descriptions = BTreeMap::<&Sense, BTreeSet<String>>::new();
    for link in links.iter().filter(|link| NEAR.contains(&link.relation)) {
        let gloss = link.gloss.as_deref().filter(|_| link.relation == Relation::Synonym);
        let texts = gloss.map(|gloss| &gloss.definition).into_iter().chain([&link.lemma]);
        let words = texts.flat_map(|text| text.split(|c: char| !c.is_alphanumeric()));
        let words = words.filter(|word| !word.is_empty() && !target.is_spelt(word));
        descriptions.entry(&link.sense).or_default().extend(words.map(lowercase));
    }

    let own = context.lemmas(|span| span.overlaps(target.span));
    let others = context.lemmas(|span| !span.overlaps(target.span));
    let (senses, descriptions): (Vec<_>, Vec<_>) = descriptions.into_iter().unzip();
    let texts = [own.clone()].into_iter().chain(descriptions.into_iter().map(Vec::from_iter)).collect();
    let mut proximities = corpus.proximities(if others.is_empty() { &own } else { &others }, texts)?;
    let term = proximities.remove(0);

    let documents = f64::from(term.documents.max(1));
    let (weight, usual) =
        (COSINE_WEIGHT * documents / (documents + HALF_TRUST_DOCUMENTS), USUAL_COSINE_SHARE * term.cosine.max(0.0));
    Ok(senses.into_iter().zip(proximities).map(|(sense, own)| (sense, (weight * (own.cosine - usual)).exp())).collect())
}
