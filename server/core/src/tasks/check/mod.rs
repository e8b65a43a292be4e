//! Checks each sentence of an answer against source passages.

mod reference;

use crate::capability::{Label, Probabilities};
use crate::judge::Method;
use crate::judge::reader::{self, Judged, Reader};
use crate::retrieve::passage::Part;
use crate::retrieve::search::{Hit, Relevance, SearchLimits};
use crate::retrieve::{IndexCache, Query};
use crate::text::{Document, Excerpt};
use crate::{ByteSpan, Error, Resources, Result, Work};

/// The most sentences in an answer.
pub const MAX_CLAIMS: usize = 500;

/// A source disputes a claim that another supports only if it is this sure to contradict it.
const DISPUTED: f64 = 0.9;

/// Prose has at most this many bytes for each token, so dividing by it does not overstate the work.
const BYTES_PER_TOKEN: usize = 5;

/// One sentence of an answer.
#[derive(Debug, Clone)]
pub struct Claim {
    /// Where it stands.
    pub span: ByteSpan,
    /// What was checked, if that is not the sentence as it stands: a pronoun may be replaced by what it refers to, and
    /// a table's cells get the names of their columns.
    pub read_as: Option<String>,
    /// What the sources say of it, or why it could not be checked.
    pub finding: Result<Finding>,
}

/// What the sources say of a claim.
#[derive(Debug, Clone)]
pub struct Finding {
    /// Entailment if any source supports it.
    pub label: Label,
    /// The probabilities that the deciding passage got.
    pub probabilities: Probabilities,
    /// What supports it, the surest first.
    pub supporting: Vec<Citation>,
    /// What contradicts it, the surest first.
    pub contradicting: Vec<Citation>,
}

/// A stretch of a source.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Citation {
    /// The index of the source.
    pub source: usize,
    /// Where it stands in that source.
    pub span: ByteSpan,
    /// The probability that it supports the claim, or contradicts it. Stretches that do so only together share one.
    pub probability: f64,
}

/// Checks an answer. The sources are read and indexed once for all its sentences.
pub fn check(
    resources: &Resources,
    indexes: &IndexCache,
    method: &dyn Method,
    answer: &str,
    sources: &[&str],
) -> Result<Vec<Claim>> {
    let answer = Document::parse(resources, answer)?;
    let sentences = answer.sentences();
    if sentences.len() > MAX_CLAIMS {
        return Err(Error::TooManyClaims { claims: sentences.len(), limit: MAX_CLAIMS });
    }
    let mut statements = Vec::from_iter(sentences.iter().map(|sentence| Excerpt::of(&answer, sentence.span)));
    reference::resolve(resources, &mut statements)?;

    let index = indexes.index(resources, sources)?;
    let queries = Query::of_each(resources, &index, &Vec::from_iter(&statements))?.into_iter();
    let hits = queries.map(|query| query.search(SearchLimits::FOR_DISSENT, &resources.budget));
    let hits = hits.collect::<Result<Vec<_>>>()?;
    if resources.pair_model.is_some() {
        let bytes = statements
            .iter()
            .zip(&hits)
            .flat_map(|(statement, hits)| hits.iter().map(|hit| hit.passage.bytes() + statement.text().len()));
        resources.budget.require(Work::Tokens(bytes.sum::<usize>() / BYTES_PER_TOKEN))?;
    }

    let mut claims = Vec::new();
    for (sentence, statement, hits) in itertools::izip!(sentences, &statements, hits) {
        let finding = match Reader::new(resources, method, statement, false) {
            Err(error @ Error::HypothesisTooLong { .. }) => Err(error),
            reader => Ok(examine(&reader?, &index.documents, &hits)?),
        };
        let read_as = Some(statement.text()).filter(|text| *text != sentence.span.of(answer.text())).map(str::to_owned);
        claims.push(Claim { span: answer.sentences_to_source(sentence.span), read_as, finding });
    }
    Ok(claims)
}

fn examine(reader: &Reader, sources: &[Document], hits: &[Hit]) -> Result<Finding> {
    let all = reader.read_hits(sources, hits)?;
    let decisive = &reader::decisive(&all).ok_or(Error::NothingToRead)?.judgement;
    let supporting = cite(reader, sources, all.iter(), Label::Entailment)?;
    let disputes = |judged: &Judged| {
        judged.relevance == Relevance::SameSubject && judged.judgement.probabilities.contradiction >= DISPUTED
    };
    let against = all.iter().filter(|judged| supporting.is_empty() || disputes(judged));
    let mut contradicting = cite(reader, sources, against, Label::Contradiction)?;
    contradicting.retain(|citation| !supporting.iter().any(|other| citation.overlaps(other)));
    Ok(Finding { label: decisive.label, probabilities: decisive.probabilities, supporting, contradicting })
}

/// Cites the evidence of each passage that has a label. A passage that overlaps an earlier citation adds nothing.
fn cite<'a>(
    reader: &Reader,
    sources: &[Document],
    passages: impl Iterator<Item = &'a Judged>,
    label: Label,
) -> Result<Vec<Citation>> {
    let mut citations = Vec::<Citation>::new();
    for judged in passages.filter(|judged| judged.judgement.label == label) {
        let citation = |Part { source, span, .. }| Citation {
            source,
            span: sources[source].sentences_to_source(span),
            probability: judged.judgement.probabilities.of(label),
        };
        if !judged.passage.runs().any(|run| citations.iter().any(|other| other.overlaps(&citation(run)))) {
            citations.extend(reader.narrow(sources, judged)?.runs().map(citation));
        }
    }
    citations.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    Ok(citations)
}

impl Citation {
    fn overlaps(&self, other: &Self) -> bool {
        self.source == other.source && self.span.overlaps(other.span)
    }
}
