//! From scored candidates to edits that can be applied as they are.

use indexmap::IndexMap;

use super::context::Context;
use super::{Scored, Substitute, casing};
use crate::Result;
use crate::capability::{Analyzer, Edit};

pub(super) fn best(
    analyzer: &dyn Analyzer,
    context: &Context,
    mut scored: Vec<Scored>,
    limit: usize,
) -> Result<Vec<Substitute>> {
    scored.sort_by(|a, b| b.score.total_cmp(&a.score));
    // Two lemmas may share a form, as "lie" and "lay" do.
    let mut by_text = IndexMap::new();
    for candidate in scored {
        if by_text.len() < limit {
            by_text.entry(casing::like(context.word(), &candidate.spelling)).or_insert(candidate);
        }
    }
    let texts: Vec<_> = by_text.keys().map(String::as_str).collect();
    let edits = analyzer.agree(context.text, context.target, &texts)?;
    let substitutes = by_text.into_iter().zip(edits).map(|((text, Scored { lemma, score, .. }), edit)| Substitute {
        lemma,
        text,
        score,
        edit: Edit { span: edit.span.shifted(context.origin), ..edit },
    });
    Ok(substitutes.collect())
}
