//! Gives a method that reads only content words an eye for negation.

use std::collections::HashMap;

use super::{Judgement, Method, ReadingLimits};
use crate::capability::Label;
use crate::tag::{RuleTagger, Tagger};
use crate::text::Document;
use crate::{Profile, Resources, Result};

/// Runs a method, and overrules it where it accepts a hypothesis that differs from the text by a negation.
pub struct NegationCheck<'a>(pub &'a dyn Method);

impl Method for NegationCheck<'_> {
    fn profile(&self) -> Profile {
        self.0.profile()
    }

    fn reading_limits(&self) -> ReadingLimits {
        self.0.reading_limits()
    }

    fn judge(
        &self,
        resources: &Resources,
        passages: &[&Document],
        hypothesis: &Document,
        explain: bool,
    ) -> Result<Vec<Judgement>> {
        let mut judgements = self.0.judge(resources, passages, hypothesis, explain)?;
        let claimed = polarities(resources, hypothesis)?;
        for (judgement, passage) in judgements.iter_mut().zip(passages) {
            judgement.reason.clear();
            if judgement.label != Label::Entailment {
                continue;
            }
            let stated = polarities(resources, passage)?;
            let conflicts = |(lemma, claimed): (&String, &Polarity)| {
                stated.get(lemma).is_some_and(|stated| claimed.is_opposed_to(stated) || stated.is_opposed_to(claimed))
            };
            if claimed.iter().any(conflicts) {
                let probabilities = judgement.probabilities.with_entailment(1.0 - judgement.probabilities.entailment);
                (judgement.label, judgement.probabilities) = (Label::Neutral, probabilities);
                judgement.reason = "The words match, but only one of the two texts negates them.".into();
            }
        }
        Ok(judgements)
    }
}

/// How a text uses one lemma.
#[derive(Default)]
struct Polarity {
    /// It is the first content word after a negation, which is the one that the negation most surely applies to.
    is_denied: bool,
    /// It stands somewhere in the scope of a negation.
    is_negated: bool,
    /// It stands somewhere outside all such scopes.
    is_affirmed: bool,
}

impl Polarity {
    fn is_opposed_to(&self, other: &Self) -> bool {
        self.is_denied && !self.is_affirmed && !other.is_negated
    }
}

fn polarities(resources: &Resources, document: &Document) -> Result<HashMap<String, Polarity>> {
    let orthography = resources.orthography()?;
    let (mut polarities, mut last_scope) = (HashMap::<_, Polarity>::new(), None);
    for (word, tag) in RuleTagger::Prose.tag_all(resources, document)?.into_iter().filter(|(word, _)| !word.stop) {
        let scope = document.reversal_at(word.span).filter(|reversal| reversal.negates).map(|reversal| reversal.scope);
        let polarity = polarities.entry(orthography.key(&tag.reading.lemma)).or_default();
        polarity.is_denied |= scope.is_some() && scope != last_scope;
        polarity.is_negated |= scope.is_some();
        polarity.is_affirmed |= scope.is_none();
        last_scope = scope;
    }
    Ok(polarities)
}
