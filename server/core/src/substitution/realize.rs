//! From scored candidates to edits that can be applied as they are.

use indexmap::IndexMap;

use super::context::Context;
use super::{Query, Ranking, Scored, Substitute, casing};
use crate::Result;
use crate::capability::{Analyzer, Edit};

pub(super) fn best(
    analyzer: &dyn Analyzer,
    context: &Context,
    ranking: Ranking,
    query: &Query,
) -> Result<Vec<Substitute>> {
    let Ranking { reading, mut candidates } = ranking;
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
    let (mut candidates, mut substitutes) = (candidates.into_iter().peekable(), IndexMap::new());
    // A candidate that the sentence cannot agree with makes room for the next.
    while substitutes.len() < query.limit && candidates.peek().is_some() {
        let batch: Vec<_> = candidates.by_ref().take(query.limit).collect();
        let texts: Vec<_> = batch.iter().map(|candidate| casing::like(context.word(), &candidate.spelling)).collect();
        let edits = analyzer.agree(
            context.text,
            context.target,
            &reading,
            &Vec::from_iter(texts.iter().map(String::as_str)),
        )?;
        for ((Scored { lemma, score, mut features, .. }, text), edit) in batch.into_iter().zip(texts).zip(edits) {
            let Some(edit) = edit.map(|edit| Edit { span: edit.span.shifted(context.origin), ..edit }) else {
                continue;
            };
            features.retain(|_| query.explain);
            // Two lemmas may share a form, as "lie" and "lay" do.
            substitutes.entry(text.clone()).or_insert(Substitute { lemma, text, score, features, edit });
        }
    }
    Ok(substitutes.into_values().take(query.limit).collect())
}
