//! Checks each sentence of an answer against source passages.

mod reference;

use crate::capability::{Label, Probabilities};
use crate::judge::Method;
use crate::judge::reader::{self, Judged, Reader};
use crate::retrieve::passage::Part;
use crate::retrieve::search::{Hit, Relevance, SearchLimits};
use crate::retrieve::{self, IndexCache};
use crate::text::{BlockKind, Document, Excerpt};
use crate::{ByteSpan, Error, Resources, Result, Work};

/// The most sentences in an answer.
pub const MAX_CLAIMS: usize = 500;

/// A source disputes a claim that another supports only if it is this sure to contradict it.
const DISPUTED: f64 = 0.9;

/// Prose has at most this many bytes for each token, so dividing by it does not overstate the work.
const BYTES_PER_TOKEN: usize = 5;

/// An answer and its sources.
#[derive(Debug, Clone, Copy)]
pub struct Query<'a> {
    /// The text to check.
    pub answer: &'a str,
    /// What the user asked, or nothing. It is never evidence.
    pub question: &'a str,
    /// The texts to check it against.
    pub sources: &'a [&'a str],
    /// The name by which the answer may cite each source.
    pub ids: &'a [&'a str],
}

/// What the sources say of an answer.
#[derive(Debug, Clone)]
pub struct Report {
    /// One for each sentence, in order.
    pub claims: Vec<Claim>,
}

impl Report {
    /// The least probability of support among the claims: 0 if one could not be checked, and 1 if there are none.
    pub fn score(&self) -> f64 {
        let probability = |claim: &Claim| match &claim.finding {
            Ok(finding) => finding.as_ref().map_or(1.0, |finding| finding.probabilities.entailment),
            Err(_) => 0.0,
        };
        self.claims.iter().map(probability).fold(1.0, f64::min)
    }

    /// Whether every claim was checked and is supported.
    pub fn is_supported(&self) -> bool {
        self.claims
            .iter()
            .all(|claim| matches!(claim.finding, Ok(None | Some(Finding { label: Label::Entailment, .. }))))
    }
}

/// One sentence of an answer.
#[derive(Debug, Clone)]
pub struct Claim {
    /// Where it stands.
    pub span: ByteSpan,
    /// What was checked, if that is not the sentence as it stands: a pronoun may be replaced by what it refers to, and
    /// a table's cells get the names of their columns.
    pub read_as: Option<String>,
    /// What the sources say of it, or why it could not be checked. None if it makes no claim.
    pub finding: Result<Option<Finding>>,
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
    /// The words of the answer that the sources do not bear out.
    pub unsupported_spans: Vec<ByteSpan>,
    /// The sources that the answer cites for it.
    pub cited: Vec<Cited>,
}

/// A source that the answer cites.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cited {
    /// Where the marker stands in the answer.
    pub span: ByteSpan,
    /// The index of the source. None if the marker names no source of the query.
    pub source: Option<usize>,
    /// Whether that source supports the claim.
    pub supports: bool,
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
    &Query { answer, sources, .. }: &Query,
) -> Result<Report> {
    let answer = Document::parse(resources, answer)?;
    let sentences = answer.sentences();
    if sentences.len() > MAX_CLAIMS {
        return Err(Error::TooManyClaims { claims: sentences.len(), limit: MAX_CLAIMS });
    }
    let mut statements = Vec::from_iter(sentences.iter().map(|sentence| Excerpt::of(&answer, sentence.span)));
    reference::resolve(resources, &mut statements)?;

    let index = indexes.index(resources, sources)?;
    let hits = if sources.iter().all(|source| source.trim().is_empty()) {
        Vec::from_iter(statements.iter().map(|_| Vec::new()))
    } else {
        let queries = retrieve::Query::of_each(resources, &index, &Vec::from_iter(&statements))?.into_iter();
        queries.map(|query| query.search(SearchLimits::FOR_DISSENT, &resources.budget)).collect::<Result<_>>()?
    };
    if resources.pair_model.is_some() {
        let bytes = statements
            .iter()
            .zip(&hits)
            .flat_map(|(statement, hits)| hits.iter().map(|hit| hit.passage.bytes() + statement.text().len()));
        resources.budget.require(Work::Tokens(bytes.sum::<usize>() / BYTES_PER_TOKEN))?;
    }

    let mut claims = Vec::new();
    for (sentence, statement, hits) in itertools::izip!(sentences, &statements, hits) {
        let span = answer.sentences_to_source(sentence.span);
        if matches!(answer.blocks()[sentence.block].kind, BlockKind::Heading | BlockKind::Code) {
            claims.push(Claim { span, read_as: None, finding: Ok(None) });
            continue;
        }
        let finding = match Reader::new(resources, method, statement, false) {
            Err(error @ Error::HypothesisTooLong { .. }) => Err(error),
            reader => Ok(Some(examine(&reader?, &index.documents, &hits, span)?)),
        };
        let read_as = Some(statement.text()).filter(|text| *text != sentence.span.of(answer.text())).map(str::to_owned);
        claims.push(Claim { span, read_as, finding });
    }
    Ok(Report { claims })
}

fn examine(reader: &Reader, sources: &[Document], hits: &[Hit], claim: ByteSpan) -> Result<Finding> {
    let all = reader.read_hits(sources, hits)?;
    let unread = (Label::Neutral, Probabilities { entailment: 0.0, neutral: 1.0, contradiction: 0.0 });
    let (label, probabilities) =
        reader::decisive(&all).map_or(unread, |judged| (judged.judgement.label, judged.judgement.probabilities));
    let supporting = cite(reader, sources, all.iter(), Label::Entailment)?;
    let disputes = |judged: &Judged| {
        judged.relevance == Relevance::SameSubject && judged.judgement.probabilities.contradiction >= DISPUTED
    };
    let against = all.iter().filter(|judged| supporting.is_empty() || disputes(judged));
    let mut contradicting = cite(reader, sources, against, Label::Contradiction)?;
    contradicting.retain(|citation| !supporting.iter().any(|other| citation.overlaps(other)));
    let unsupported_spans = Vec::from_iter((label != Label::Entailment).then_some(claim));
    Ok(Finding { label, probabilities, supporting, contradicting, unsupported_spans, cited: Vec::new() })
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
