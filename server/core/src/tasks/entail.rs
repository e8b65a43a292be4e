//! Textual entailment: does this text imply that hypothesis?
//!
//! A short text is judged whole. A long one is searched for passages, a [`Method`] judges each, and one of them decides.
//! The deciding passage is then narrowed to the sentences that decide alone.

use crate::capability::Label;
use crate::judge::reader::{self, Judged, Reader};
use crate::judge::{Judgement, Method};
use crate::retrieve::chance::Chance;
use crate::retrieve::search::SearchLimits;
use crate::retrieve::{self, IndexCache, nearest};
use crate::text::{Document, Excerpt};
use crate::{ByteSpan, Error, Feature, Resources, Result};

/// If no passage has this share of a hypothesis, the text may say it in quite other words.
const WELL_COVERED: f64 = 0.6;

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

/// How a text bears on a hypothesis. Its spans are those of the caller's own texts.
#[derive(Debug, Clone, PartialEq)]
pub struct Verdict {
    /// The method's judgement of the passage that decides.
    pub judgement: Judgement,
    /// The sentences that decide, as runs in the order of the text. There is at least one.
    pub evidence: Vec<ByteSpan>,
}

/// Judges a hypothesis against a text of any length.
pub fn entail(resources: &Resources, indexes: &IndexCache, method: &dyn Method, query: &Query) -> Result<Verdict> {
    let hypothesis = read_hypothesis(resources, query)?;
    let reader = Reader::new(resources, method, &hypothesis, query.explain)?;
    decide(resources, indexes, &reader, query.text, &hypothesis, |documents, decisive| {
        let evidence = reader.narrow(documents, decisive)?;
        let mut judgement = decisive.judgement.clone();
        for alignment in &mut judgement.alignments {
            alignment.hypothesis = hypothesis.to_source(alignment.hypothesis);
            for span in [&mut alignment.text, &mut alignment.reversed_by].into_iter().flatten() {
                *span = decisive.excerpt.to_source(*span);
            }
        }
        let evidence = evidence.runs().map(|run| documents[0].sentences_to_source(run.span)).collect();
        Ok(Verdict { judgement, evidence })
    })
}

/// Gives the features that a method measures of a pair, for training that method.
pub fn measure(
    resources: &Resources,
    indexes: &IndexCache,
    method: &dyn Method,
    query: &Query,
) -> Result<Vec<Feature>> {
    let hypothesis = read_hypothesis(resources, query)?;
    let reader = Reader::new(resources, method, &hypothesis, false)?;
    decide(resources, indexes, &reader, query.text, &hypothesis, |_, decisive| Ok(decisive.judgement.features.clone()))
}

fn read_hypothesis(resources: &Resources, query: &Query) -> Result<Document> {
    let document = Document::parse(resources, query.hypothesis)?;
    Ok(Excerpt::of(&document, (0..document.text().len()).into()))
}

/// Finds the passage of a text that decides, and hands it to `finish` together with the text's document.
fn decide<T>(
    resources: &Resources,
    indexes: &IndexCache,
    reader: &Reader,
    text: &str,
    hypothesis: &Document,
    finish: impl FnOnce(&[Document], &Judged) -> Result<T>,
) -> Result<T> {
    if text.trim().len() <= reader.max_whole_bytes() {
        let documents = [Document::parse(resources, text)?];
        if let Some(judged) = reader.read_whole(&documents)? {
            return finish(&documents, &judged);
        }
    }
    let index = indexes.index(resources, &[text])?;
    let query = retrieve::Query::of_each(resources, &index, &[hypothesis])?.remove(0);
    let (mut hits, chance) = (query.search(SearchLimits::FOR_SUPPORT, &resources.budget)?, Chance::of(&index));
    chance.discount(&mut hits);
    let mut judged = reader.read_hits(&index.documents, &hits)?;
    let supports = |judged: &Judged| judged.judgement.label == Label::Entailment;
    if !judged.iter().any(supports) && hits.iter().all(|hit| hit.coverage < WELL_COVERED) {
        let reworded = nearest::sentences(resources, &index, hypothesis, chance.of_rewording())?;
        judged.extend(reader.read_hits(&index.documents, &reworded)?.into_iter().filter(supports));
    }
    finish(&index.documents, reader::decisive(&judged).ok_or(Error::NothingToRead)?)
}
