//! Makes each sentence of an answer stand alone. "It opened in 1884" would find support in any source that has
//! something open then.
//!
//! Each noun phrase before a pronoun is tried in its place, and the pair model says which of those sentences the
//! answer implies.

use itertools::Itertools;

use crate::capability::{Anaphor, Mention, PairModel, References};
use crate::learn::softmax::logit;
use crate::text::Document;
use crate::text::casing::Case;
use crate::{Resources, Result};

/// How many sentences back a pronoun may point.
const REACH: usize = 2;

/// The most noun phrases that are tried for a pronoun.
const ANTECEDENTS: usize = 6;

/// What each step away from the last subject costs an antecedent, in log-odds.
const DISTANCE: f64 = 1.0;

/// A bound on the model's log-odds, so that certainty cannot outweigh every distance.
const MAX_LOG_ODDS: f64 = 8.0;

/// Replaces each sentence's [`leading`] pronoun by what the sentences before it name. A pronoun that is in doubt stays.
pub(super) fn resolve(resources: &Resources, sentences: &mut [Document]) -> Result<()> {
    if resources.pair_model.is_none() {
        return Ok(());
    }
    // What the last sentence's pronoun meant, the next is likely to mean too.
    let mut topic = None;
    for index in 1..sentences.len() {
        let earlier = Vec::from_iter(sentences[index.saturating_sub(REACH)..index].iter().map(Document::text));
        if let Some((statement, antecedent)) = resolve_one(resources, &earlier, topic.take(), sentences[index].text())?
        {
            sentences[index] = Document::plain(resources, &statement)?;
            topic = Some(Mention { oblique: false, ..antecedent });
        }
    }
    Ok(())
}

fn resolve_one(
    resources: &Resources,
    earlier: &[&str],
    topic: Option<Mention>,
    sentence: &str,
) -> Result<Option<(String, Mention)>> {
    let own = resources.analyzer().refer(sentence)?;
    let Some(anaphor) = leading(&own) else { return Ok(None) };
    let mut mentions = Vec::from_iter(topic);
    for text in earlier.iter().rev() {
        let references = resources.analyzer().refer(text)?;
        // The subject has no name there either, as in an answer to "Who was he?".
        let is_same = |other: &Anaphor| match anaphor.suffix.is_empty() {
            true => other.span.of(text).to_lowercase() == anaphor.span.of(sentence).to_lowercase(),
            false => other.plural == anaphor.plural,
        };
        if leading(&references).is_some_and(is_same) {
            return Ok(None);
        }
        mentions.extend(references.mentions);
    }
    let mut antecedents = antecedents(anaphor, mentions);
    let mut variants = Vec::from_iter(antecedents.iter().map(|antecedent| named(sentence, anaphor, &antecedent.text)));
    let best = likeliest(resources.pair_model()?, &[&earlier.join(" "), " ", sentence].concat(), &variants)?;
    Ok(best.map(|best| (variants.swap_remove(best), antecedents.swap_remove(best))))
}

/// The first pronoun of a sentence, unless a subject stands before it. Later ones mostly point within their
/// sentence, and are resolved wrongly about as often as not.
fn leading(References { mentions, anaphors }: &References) -> Option<&Anaphor> {
    anaphors
        .first()
        .filter(|first| mentions.iter().all(|mention| mention.oblique || mention.span.start >= first.span.start))
}

/// Those that agree in number, the likeliest first.
fn antecedents(anaphor: &Anaphor, mut mentions: Vec<Mention>) -> Vec<Mention> {
    mentions.retain(|mention| mention.plural.is_none_or(|plural| plural == anaphor.plural));
    mentions.sort_by_key(|mention| mention.oblique);
    mentions.into_iter().unique_by(|mention| mention.text.clone()).take(ANTECEDENTS).collect()
}

fn named(sentence: &str, Anaphor { span, suffix, .. }: &Anaphor, antecedent: &str) -> String {
    [&sentence[..span.start], &Case::of(span.of(sentence)).apply(antecedent), suffix, &sentence[span.end..]].concat()
}

/// The place of the variant that a text implies most surely, if it implies any.
fn likeliest(model: &dyn PairModel, text: &str, variants: &[String]) -> Result<Option<usize>> {
    let pairs = Vec::from_iter(variants.iter().map(|variant| (text, variant.as_str())));
    if !model.fits(&pairs)? {
        return Ok(None);
    }
    let answers = model.classify(&pairs)?;
    let implied = answers.iter().enumerate().filter(|(_, answer)| answer.entailment > 0.5);
    let scored =
        implied.map(|(place, answer)| (logit(answer.entailment, MAX_LOG_ODDS) - DISTANCE * place as f64, place));
    Ok(scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, place)| place))
}
