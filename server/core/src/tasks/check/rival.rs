//! Finds the section that a statement is about, if that is not the one with its best sentence.
//!
//! Sources often describe like things in like words: two plans, two offices, two drugs. A claim that gives one the
//! facts of the other matches a sentence well, but in the wrong section. The question and the previous sentence show
//! which section is meant, and the model then reads that one too.

use itertools::Itertools;

use super::sources::{Queries, Sources};
use crate::retrieve::Query;
use crate::text::BlockKind;
use crate::{Feature, Result};

/// How many of the best parts for each query are tried.
const CANDIDATES: usize = 6;

/// How many parts on each side of a part stand for its section.
const REACH: usize = 3;

/// The least lead that counts, which is about one word of a sentence.
const MIN_LEAD: f64 = 0.1;

/// The section that competes with that of a statement's best part.
#[derive(Debug, Clone, Default)]
pub(super) struct Rival {
    /// The parts that stand for it. Empty if the sources have no other section with any of the words.
    pub parts: Vec<usize>,
    /// How much more it has than the best part's section of the statement, of its topic, and of the question.
    leads: [f64; 3],
}

impl Rival {
    pub fn find(sources: &Sources, queries: &Queries, best: usize, source: Option<usize>) -> Result<Self> {
        let (index, budget) = (&sources.index, &sources.resources.budget);
        let all = [Some(&queries.own), queries.topic.as_ref(), queries.question.as_deref()];
        let section = |part| Vec::from_iter(index.with_titles(part).chain(index.neighbours(part, REACH)).unique());
        let coverages = |parts: &[usize]| {
            all.map(|query: Option<&Query>| query.map_or(0.0, |own| own.coverage(parts.iter().copied())))
        };
        // The records of one JSON text are mostly parts of one thing.
        let is_other = |part: usize| {
            let is_same_text = index.parts[part].source == index.parts[best].source;
            source.is_none_or(|source| index.parts[part].source == source)
                && index.section(part) != index.section(best)
                && !(is_same_text && matches!(index.block(part).kind, BlockKind::Record | BlockKind::Header))
                && !index.with_titles(best).contains(&part)
        };

        let (own, mut rivals) = (coverages(&section(best)), Vec::new());
        for query in all.into_iter().flatten() {
            for parts in query.best_parts(is_other, budget)?.into_iter().take(CANDIDATES).map(|(_, part)| section(part))
            {
                let found = coverages(&parts);
                rivals.push(Self { parts, leads: [0, 1, 2].map(|query| found[query] - own[query]) });
            }
        }
        Ok(rivals.into_iter().rev().max_by(|a, b| a.lead().total_cmp(&b.lead())).unwrap_or_default())
    }

    /// Whether the statement may be about this section: it has more of the topic or of the question, or of the statement.
    pub fn is_serious(&self) -> bool {
        self.leads.iter().any(|&lead| lead >= MIN_LEAD)
    }

    /// Whether both the topic and the question point here, and one of them clearly.
    pub fn is_meant(&self) -> bool {
        let [_, topic, question] = self.leads;
        topic.min(question) >= MIN_LEAD && topic.max(question) >= 2.0 * MIN_LEAD
    }

    pub fn features(&self) -> [Feature; 4] {
        [
            Feature::new("has_rival", f64::from(!self.parts.is_empty())),
            Feature::new("rival_statement_lead", self.leads[0]),
            Feature::new("rival_topic_lead", self.leads[1]),
            Feature::new("rival_question_lead", self.leads[2]),
        ]
    }

    fn lead(&self) -> f64 {
        self.leads.iter().sum()
    }
}
