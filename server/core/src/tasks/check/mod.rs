//! Checks each sentence of an answer against source passages.

mod reference;

use crate::capability::{Label, Probabilities};
use crate::judge::Method;
use crate::judge::reader::{self, Judged, Reader};
use crate::retrieve::passage::Part;
use crate::retrieve::{self as search, Bearing, Found};
use crate::{ByteSpan, Error, Resources, Result};

/// The most sentences in an answer.
pub const MAX_CLAIMS: usize = 500;

/// A source disputes a claim that another supports only if it is this sure to contradict it.
const DISPUTED: f64 = 0.9;

/// One sentence of an answer.
#[derive(Debug, Clone)]
pub struct Claim {
    /// Where it stands.
    pub span: ByteSpan,
    /// What is checked: the sentence, with a pronoun replaced by what the answer named before.
    pub statement: String,
    /// What the sources say of it, or why it could not be checked.
    pub finding: Result<Finding>,
}

/// What the sources say of a claim.
#[derive(Debug, Clone)]
pub struct Finding {
    /// Entailment if any source supports it.
    pub label: Label,
    /// By the source that decides.
    pub probabilities: Probabilities,
    /// What supports it, the surest first.
    pub supporting: Vec<Citation>,
    /// What contradicts it, the surest first.
    pub contradicting: Vec<Citation>,
}

/// A stretch of a source.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Citation {
    /// The source's place in the request.
    pub source: usize,
    /// Where in it.
    pub span: ByteSpan,
    /// That it supports the claim, or contradicts it. Stretches that do so only together share one.
    pub probability: f64,
}

/// Checks an answer. The sources are analysed and indexed once for all its sentences.
pub fn check(resources: &Resources, method: &dyn Method, answer: &str, sources: &[&str]) -> Result<Vec<Claim>> {
    let spans = resources.analyzer().tokenize(answer)?.sentences;
    if spans.len() > MAX_CLAIMS {
        return Err(Error::TooManyClaims { claims: spans.len(), limit: MAX_CLAIMS });
    }
    let statements = reference::resolve(resources, &Vec::from_iter(spans.iter().map(|span| span.of(answer))))?;
    let found = search::search(
        resources,
        sources,
        &Vec::from_iter(statements.iter().map(String::as_str)),
        search::FOR_DISSENT,
    )?;
    let claim = |(span, statement, found): (ByteSpan, String, Vec<Found>)| {
        let finding = match Reader::new(resources, method, sources, &statement, false) {
            Err(error @ Error::HypothesisTooLong { .. }) => Err(error),
            reader => Ok(examine(&reader?, found)?),
        };
        Ok(Claim { span, statement, finding })
    };
    itertools::izip!(spans, statements, found).map(claim).collect()
}

fn examine(reader: &Reader, found: Vec<Found>) -> Result<Finding> {
    let judged = reader.read_found(found.into_iter().take(reader.method.appetite().passages))?;
    let decisive = &reader::decisive(&judged).ok_or(Error::NothingToRead)?.judgement;
    let supporting = cite(reader, judged.iter(), Label::Entailment)?;
    let disputes =
        |own: &&Judged| own.bearing == Bearing::SameTopic && own.judgement.probabilities.contradiction >= DISPUTED;
    let mut contradicting =
        cite(reader, judged.iter().filter(|own| supporting.is_empty() || disputes(own)), Label::Contradiction)?;
    contradicting.retain(|citation| !supporting.iter().any(|other| citation.meets(other)));
    Ok(Finding { label: decisive.label, probabilities: decisive.probabilities, supporting, contradicting })
}

/// Narrows each passage that has a label. One that holds an earlier citation adds nothing.
fn cite<'a>(reader: &Reader, judged: impl Iterator<Item = &'a Judged>, label: Label) -> Result<Vec<Citation>> {
    let probability = |own: &Judged| own.judgement.probabilities.of(label);

    let mut citations = Vec::<Citation>::new();
    for own in judged.filter(|own| own.judgement.label == label) {
        let citation = |run: Part| Citation { source: run.source, span: run.span, probability: probability(own) };
        if !own.passage.runs().any(|run| citations.iter().any(|other| other.meets(&citation(run)))) {
            citations.extend(reader.narrow(own)?.runs().map(citation));
        }
    }
    citations.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    Ok(citations)
}

impl Citation {
    fn meets(&self, other: &Self) -> bool {
        self.source == other.source && self.span.overlaps(other.span)
    }
}
