//! The sources of one request, indexed once for all its statements.

use std::rc::Rc;
use std::sync::Arc;

use super::statement::Statement;
use super::{Citation, Conventions};
use crate::retrieve::passage::{Part, Passage};
use crate::retrieve::{Index, IndexCache, Query};
use crate::text::{BlockKind, Document};
use crate::{Resources, Result, Work};

/// A source disputes a claim that another supports only if it is this sure to contradict it.
pub(super) const DISPUTED: f64 = 0.9;

/// In a search, the weight of a lead-in's or question's words beside those of the sentence itself.
const CONTEXT_WEIGHT: f64 = 0.5;

/// Searching this many bytes for a string takes about as long as one step of a search of the index.
const BYTES_PER_STEP: usize = 64;

/// Prose has at most this many bytes for each token, so dividing by it does not overstate the work.
const BYTES_PER_TOKEN: usize = 5;

/// The signs for yes and no in a table.
const TICKS: [char; 4] = ['✓', '✔', '✅', '☑'];
const CROSSES: [char; 4] = ['✗', '✘', '❌', '✕'];

pub(super) struct Sources<'a> {
    pub resources: &'a Resources,
    pub conventions: &'a Conventions,
    pub index: Arc<Index>,
    /// The parts that may correct or withdraw an earlier one, in order.
    pub retractions: Vec<usize>,
    texts: &'a [&'a str],
}

/// The queries for one statement.
pub(super) struct Queries<'a> {
    pub own: Query<'a>,
    pub topic: Option<Query<'a>>,
    pub question: Option<Rc<Query<'a>>>,
}

impl<'a> Sources<'a> {
    pub fn new(
        resources: &'a Resources,
        indexes: &IndexCache,
        conventions: &'a Conventions,
        texts: &'a [&'a str],
    ) -> Result<Self> {
        let index = indexes.index(resources, texts)?;
        let mut retractions = index.parts_with_any(conventions.retraction_words.iter(), resources.orthography()?);
        // In a record or a table, "false" is a value.
        retractions.retain(|&part| !matches!(index.block(part).kind, BlockKind::Record | BlockKind::Row));
        Ok(Self { resources, conventions, index, retractions, texts })
    }

    /// Makes the queries of each statement.
    pub fn queries(&self, statements: &[&Statement], question: Option<&Document>) -> Result<Vec<Queries<'_>>> {
        let documents =
            statements.iter().flat_map(|statement| [&statement.document].into_iter().chain(&statement.topic));
        let mut all =
            Query::of_each(self.resources, &self.index, &Vec::from_iter(question.into_iter().chain(documents)))?
                .into_iter();
        let question = question.and_then(|_| all.next()).map(Rc::new);
        let queries = statements.iter().filter_map(|statement| {
            let (mut own, words) = (all.next()?, statement.document.words());
            own.discount((0..words.len()).filter(|&word| statement.own_span(&words[word]).is_some()), CONTEXT_WEIGHT);
            Some(Queries { own, topic: statement.topic.as_ref().and_then(|_| all.next()), question: question.clone() })
        });
        Ok(queries.collect())
    }

    /// Some parts as the model reads them. It does not know ticks and crosses, so they become words.
    pub fn text(&self, parts: impl IntoIterator<Item = usize>, evidence: &[usize]) -> String {
        let mut text = self.index.running_text(parts, evidence);
        for (signs, word) in [(TICKS, &self.conventions.yes), (CROSSES, &self.conventions.no)] {
            if !word.is_empty() {
                text = text.replace(signs, word);
            }
        }
        text
    }

    /// Whether any source has a string, in its plain text or in its markup.
    pub fn contain(&self, string: &str) -> Result<bool> {
        for text in self.texts.iter().copied().chain(self.index.documents.iter().map(|document| document.text())) {
            self.resources.budget.charge(Work::Steps(text.len().div_ceil(BYTES_PER_STEP)))?;
            if text.contains(string) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Refuses the request at once if the pair model may not read so many bytes for it.
    pub fn require_room_for(&self, bytes: usize) -> Result<()> {
        let tokens = if self.resources.pair_model.is_some() { bytes / BYTES_PER_TOKEN } else { 0 };
        self.resources.budget.require(Work::Tokens(tokens))
    }

    /// Cites each run of a passage.
    pub fn cite(&self, passage: &Passage, probability: f64) -> Vec<Citation> {
        let citation = |Part { source, span, .. }| Citation {
            source,
            span: self.index.documents[source].sentences_to_source(span),
            probability,
        };
        passage.runs().map(citation).collect()
    }
}
