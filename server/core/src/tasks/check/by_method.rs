//! Checks a statement with an entailment method, which reads each passage that a search finds. It serves where no
//! [`Checker`](super::Checker) was trained for the pair model.

use super::sources::{DISPUTED, Queries, Sources};
use super::statement::Statement;
use super::{Citation, Finding, failing_alone};
use crate::capability::Label;
use crate::judge::Method;
use crate::judge::reader::{self, Judged, Reader};
use crate::retrieve::search::{Hit, Relevance, SearchLimits};
use crate::{Error, Result};

/// Checks statements against all sources, or only against `source`. Each is taken for a claim.
pub(super) fn examine(
    sources: &Sources,
    method: &dyn Method,
    statements: &[(&Statement, &Queries)],
    source: Option<usize>,
) -> Result<Vec<Result<Option<Finding>>>> {
    let (mut all_hits, mut bytes) = (Vec::new(), 0);
    for (statement, queries) in statements {
        let mut hits = queries.own.search(SearchLimits::FOR_DISSENT, &sources.resources.budget)?;
        hits.retain(|hit| source.is_none_or(|source| hit.passage.0.iter().all(|part| part.source == source)));
        bytes += hits.iter().map(|hit| hit.passage.bytes() + statement.document.text().len()).sum::<usize>();
        all_hits.push(hits);
    }
    sources.require_room_for(bytes)?;
    let each = statements.iter().zip(all_hits);
    each.map(|((statement, _), hits)| failing_alone(finding(sources, method, statement, &hits).map(Some))).collect()
}

/// A method cannot tell which words are wrong, so it marks the whole sentence.
fn finding(sources: &Sources, method: &dyn Method, statement: &Statement, hits: &[Hit]) -> Result<Finding> {
    let reader = Reader::new(sources.resources, method, &statement.document, false)?;
    if hits.is_empty() {
        return Ok(Finding::baseless(statement.span));
    }
    let all = reader.read_hits(&sources.index.documents, hits)?;
    let decisive = &reader::decisive(&all).ok_or(Error::NothingToRead)?.judgement;
    let supporting = cite(&reader, sources, all.iter(), Label::Entailment)?;
    let disputes = |judged: &Judged| {
        judged.relevance == Relevance::SameSubject && judged.judgement.probabilities.contradiction >= DISPUTED
    };
    let against = all.iter().filter(|judged| supporting.is_empty() || disputes(judged));
    let mut contradicting = cite(&reader, sources, against, Label::Contradiction)?;
    contradicting.retain(|citation| !supporting.iter().any(|other| citation.overlaps(other)));
    Ok(Finding {
        label: decisive.label,
        probabilities: decisive.probabilities,
        supporting,
        contradicting,
        unsupported_spans: Vec::from_iter((decisive.label != Label::Entailment).then_some(statement.span)),
        cited: Vec::new(),
    })
}

/// Cites the evidence of each passage that has a label. A passage that overlaps an earlier citation adds nothing.
fn cite<'a>(
    reader: &Reader,
    sources: &Sources,
    passages: impl Iterator<Item = &'a Judged>,
    label: Label,
) -> Result<Vec<Citation>> {
    let mut citations = Vec::<Citation>::new();
    for judged in passages.filter(|judged| judged.judgement.label == label) {
        let cite = |passage: &_| sources.cite(passage, judged.judgement.probabilities.of(label));
        if !cite(&judged.passage).iter().any(|run| citations.iter().any(|other| other.overlaps(run))) {
            citations.extend(cite(&reader.narrow(&sources.index.documents, judged)?));
        }
    }
    citations.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    Ok(citations)
}
