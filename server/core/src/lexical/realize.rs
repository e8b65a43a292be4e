//! From scored candidates to edits that can be applied as they are.

use super::Target;
use super::candidates::is_respelling;
use crate::capability::{Edit, Reading, Relation};
use crate::tasks::substitute::{Ranking, Scored, Substitute};
use crate::text::casing;
use crate::{Resources, Result};

pub(crate) fn best(resources: &Resources, target: &Target, ranking: Ranking) -> Result<Vec<Substitute>> {
    let (Target { query, context, .. }, Ranking { reading, mut candidates }) = (target, ranking);
    candidates.retain(|candidate| candidate.score >= query.min_score);
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
    let is_ours = query.candidates.is_empty();
    let keeps_offensive = !is_ours || query.allow_offensive || reading.offensive;

    // A candidate that has to be left out makes room for the next.
    let (mut candidates, mut substitutes) = (candidates.into_iter().peekable(), Vec::<Substitute>::new());
    while substitutes.len() < query.limit && candidates.peek().is_some() {
        let batch: Vec<_> = candidates.by_ref().take(query.limit).collect();
        let texts: Vec<_> = batch.iter().map(|candidate| casing::like(context.word(), &candidate.spelling)).collect();
        let words = Vec::from_iter(texts.iter().map(String::as_str));
        let edits = resources.analyzer().agree(context.text, context.target, &reading, &words)?;
        let analyses = resources.analyzer().analyze(&words)?;

        for (((candidate, text), edit), readings) in batch.into_iter().zip(texts).zip(edits).zip(analyses) {
            let is_repeat = |other: &Substitute| other.text == text || is_ours && is_same_word(other, &candidate);
            if let Some(edit) = edit
                && (keeps_offensive || !is_offensive(&candidate, &readings))
                && !substitutes.iter().any(is_repeat)
            {
                let Scored { lemma, score, mut features, mut links, proposed, .. } = candidate;
                features.retain(|_| query.explain);
                links.sort_by_key(|link| (link.relation == Relation::Associated, link.sense_rank, link.relation));
                let edit = Edit { span: edit.span.shifted(context.origin), ..edit };
                substitutes.push(Substitute { lemma, text, score, features, links, proposed, edit });
            }
        }
    }
    substitutes.truncate(query.limit);
    Ok(substitutes)
}

fn is_offensive(candidate: &Scored, readings: &[Reading]) -> bool {
    candidate.links.iter().any(|link| link.offensive) || readings.iter().any(|reading| reading.offensive)
}

/// Whether two are spellings of one word, as "colourful" and "colorful" are.
fn is_same_word(kept: &Substitute, other: &Scored) -> bool {
    let mut senses = kept.links.iter().filter(|link| link.relation != Relation::Associated);
    is_respelling(&kept.lemma, &other.lemma)
        && senses.any(|link| {
            other.links.iter().any(|own| (own.relation, own.sense_rank) == (link.relation, link.sense_rank))
        })
}
