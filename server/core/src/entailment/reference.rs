//! Makes each sentence of an answer stand alone. "It opened in 1884" would find support in any source that has
//! something open then.
//!
//! Each noun phrase before a pronoun is tried in its place, and the pair model says which of those sentences the
//! answer implies.

use itertools::Itertools;

use crate::Result;
use crate::capability::{Analyzer, Anaphor, Mention, PairModel, References};
use crate::softmax::logit;
use crate::substitution::casing;

/// How many sentences back a pronoun may point.
const REACH: usize = 2;

/// The most pronouns of a sentence that are resolved, and the most noun phrases that are tried for one.
const PRONOUNS: usize = 3;
const ANTECEDENTS: usize = 6;

/// What each step away from the last subject costs an antecedent, in log-odds.
const DISTANCE: f64 = 1.0;

/// Gives a sentence with its pronouns replaced by what the ones before it name. One that is in doubt stays.
pub(super) fn resolve(
    analyzer: &dyn Analyzer,
    model: &dyn PairModel,
    earlier: &[String],
    sentence: &str,
) -> Result<String> {
    let (earlier, mut sentence, mut done) = (&earlier[earlier.len().saturating_sub(REACH)..], sentence.to_owned(), 0);
    for _ in (0..PRONOUNS).filter(|_| !earlier.is_empty()) {
        let References { mut mentions, anaphors } = analyzer.refer(&sentence)?;
        let Some(anaphor) = anaphors.iter().find(|anaphor| anaphor.span.start >= done) else { break };
        done = anaphor.span.end;
        mentions.retain(|mention| mention.span.end <= anaphor.span.start);
        let own = Vec::from_iter(mentions.iter().map(|mention| mention.text.clone()));
        // A possessive belongs to its own sentence's subject, if there is one.
        if !anaphor.suffix.is_empty() && mentions.iter().any(|mention| !mention.oblique) {
            continue;
        }
        for text in earlier.iter().rev() {
            mentions.extend(analyzer.refer(text)?.mentions);
        }
        let antecedents = antecedents(anaphor, mentions);
        let mut variants = Vec::from_iter(antecedents.iter().map(|antecedent| named(&sentence, anaphor, antecedent)));
        let best = likeliest(model, &[&earlier.join(" "), " ", &sentence].concat(), &variants)?;
        // A sentence that names the thing itself needs no help.
        if let Some(best) = best.filter(|&best| !own.contains(&antecedents[best])) {
            let rest = sentence.len() - done;
            sentence = variants.swap_remove(best);
            done = sentence.len() - rest;
        }
    }
    Ok(sentence)
}

/// Those that agree in number, the likeliest first.
fn antecedents(anaphor: &Anaphor, mut mentions: Vec<Mention>) -> Vec<String> {
    mentions.retain(|mention| mention.plural.is_none_or(|plural| plural == anaphor.plural));
    mentions.sort_by_key(|mention| mention.oblique);
    mentions.into_iter().map(|mention| mention.text).unique().take(ANTECEDENTS).collect()
}

fn named(sentence: &str, Anaphor { span, suffix, .. }: &Anaphor, antecedent: &str) -> String {
    [&sentence[..span.start], &casing::like(span.of(sentence), antecedent), suffix, &sentence[span.end..]].concat()
}

/// The place of the variant that a text implies most surely, if it implies any.
fn likeliest(model: &dyn PairModel, text: &str, variants: &[String]) -> Result<Option<usize>> {
    let sizes = model.count_tokens(&Vec::from_iter([text].into_iter().chain(variants.iter().map(String::as_str))))?;
    if sizes.counts[1..].iter().any(|count| sizes.counts[0] + count > sizes.window) {
        return Ok(None);
    }
    let answers = model.classify(&Vec::from_iter(variants.iter().map(|variant| (text, variant.as_str()))))?;
    let implied = answers.iter().enumerate().filter(|(_, answer)| answer.entailment > 0.5);
    let scored = implied.map(|(place, answer)| (logit(answer.entailment, 8.0) - DISTANCE * place as f64, place));
    Ok(scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, place)| place))
}
