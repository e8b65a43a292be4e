//! Textual entailment: does this text imply that hypothesis?
//!
//! A request flows forward once. A long text is searched for passages, a [`Method`] judges each, one of
//! them decides, and it is narrowed to the sentences that decide alone.

pub mod check;
pub mod classifier;
pub mod features;
pub mod fused;
mod neural;
mod passage;
mod reader;
mod reference;
mod search;
pub mod word;

pub use neural::Neural;

use self::passage::Passage;
use self::reader::{Judged, Reader};
pub(crate) use self::search::Index;
use crate::capability::{Label, Probabilities, Relation};
use crate::{ByteSpan, Error, Feature, Profile, Resources, Result};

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

/// How one passage bears on a hypothesis.
#[derive(Debug, Clone, PartialEq)]
pub struct Judgement {
    /// The method's answer.
    pub label: Label,
    /// Of each label.
    pub probabilities: Probabilities,
    /// What the method measured.
    pub features: Vec<Feature>,
    /// What each content word of the hypothesis rests on, if that was asked and the method aligns words.
    pub alignments: Vec<Alignment>,
    /// Why the method decided so, if that was asked and it can tell.
    pub reason: String,
}

impl Judgement {
    fn new(label: Label, probabilities: Probabilities) -> Self {
        Self { label, probabilities, features: Vec::new(), alignments: Vec::new(), reason: String::new() }
    }
}

/// A word of the hypothesis, and its counterpart in the text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Alignment {
    /// Where it stands in the hypothesis.
    pub hypothesis: ByteSpan,
    /// The text's word, if there is one.
    pub text: Option<ByteSpan>,
    /// What it is to that word, unless it is the same.
    pub relation: Option<Relation>,
    /// The word of the text that turns the direction round there.
    pub reversed_by: Option<ByteSpan>,
}

/// The features of a pair, and whether its text entails its hypothesis.
pub type Example<'a> = (&'a [Feature], bool);

/// How much of a text a method is given.
#[derive(Debug, Clone, Copy)]
pub struct Appetite {
    /// A longer text is searched, as is one that does not fit the pair model's window.
    pub whole_bytes: usize,
    /// The most passages of it that are judged.
    pub passages: usize,
    /// Whether the method can also be trusted with parts of a passage, to narrow the evidence.
    pub narrows: bool,
}

/// A way to judge a hypothesis.
pub trait Method: Send + Sync {
    /// Its name, and the resources that it reads.
    fn profile(&self) -> Profile;

    /// How much it reads.
    fn appetite(&self) -> Appetite;

    /// Judges a hypothesis against each passage. They fit the pair model's window, if the method has one.
    fn judge(
        &self,
        resources: &Resources,
        passages: &[&str],
        hypothesis: &str,
        explain: bool,
    ) -> Result<Vec<Judgement>>;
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
