//! Textual entailment: does this text imply that hypothesis?
//!
//! A request flows forward once. A long text is searched for passages, a [`Method`] judges each, one of
//! them decides, and it is narrowed to the sentences that decide alone.

use crate::judge::reader::{self, Judged, Reader};
use crate::judge::{Judgement, Method};
use crate::retrieve::{self as search, passage::Passage};
use crate::{ByteSpan, Error, Feature, Resources, Result};

/// A request for a verdict.
#[derive(Debug, Clone, Copy)]
pub struct Query<'a> {
    /// A sentence or a whole document.
    pub text: &'a str,
    /// What it may imply.
    pub hypothesis: &'a str,
    /// Whether the verdict should have its alignments and reason.
    pub explain: bool,
}

/// How a text bears on a hypothesis.
#[derive(Debug, Clone, PartialEq)]
pub struct Verdict {
    /// What the method made of the passage that decides. Its spans are those of the whole text.
    pub judgement: Judgement,
    /// The sentences that decide, as runs in the order of the text. There is at least one.
    pub evidence: Vec<ByteSpan>,
}

/// Judges a hypothesis against a text of any length.
pub fn entail(resources: &Resources, method: &dyn Method, query: &Query) -> Result<Verdict> {
    let texts = [query.text];
    let reader = Reader::new(resources, method, &texts, query.hypothesis, query.explain)?;
    let decisive = decide(resources, &reader, query)?;
    let evidence = reader.narrow(&decisive)?.runs().map(|run| run.span).collect();
    let Judged { passage, mut judgement, .. } = decisive;
    for alignment in &mut judgement.alignments {
        [alignment.text, alignment.reversed_by] =
            [alignment.text, alignment.reversed_by].map(|span| Some(passage.locate(span?)));
    }
    Ok(Verdict { judgement, evidence })
}

/// Gives what a method measures of a pair, for training it.
pub fn measure(resources: &Resources, method: &dyn Method, query: &Query) -> Result<Vec<Feature>> {
    let texts = [query.text];
    let reader = Reader::new(resources, method, &texts, query.hypothesis, false)?;
    Ok(decide(resources, &reader, query)?.judgement.features)
}

fn decide(resources: &Resources, reader: &Reader, query: &Query) -> Result<Judged> {
    let whole = Passage::whole(query.text);
    let judged = match reader.reads_whole(&whole)? {
        true => reader.read(vec![whole])?,
        false => {
            let found = search::search(resources, &[query.text], &[query.hypothesis], search::FOR_SUPPORT)?.remove(0);
            reader.read_found(found.into_iter().take(reader.method.appetite().passages))?
        }
    };
    reader::decisive(&judged).cloned().ok_or(Error::NothingToRead)
}
