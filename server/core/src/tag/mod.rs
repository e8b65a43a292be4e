//! Tagging: choosing for each word the reading that it has in its sentence.

pub mod corpus;
mod rules;

use std::ops::Range;

pub use self::rules::RuleTagger;
use crate::capability::{PartOfSpeech, Reading};
use crate::text::{Document, Word};
use crate::{Resources, Result};

/// A word's reading in its sentence.
#[derive(Debug, Clone, PartialEq)]
pub struct Tag {
    /// Its lemma, class and form.
    pub reading: Reading,
    /// Its class in the finer scheme of Universal Dependencies, in which [`Upos::Propn`] marks a name.
    pub upos: Upos,
    /// The tagger's probability of the reading.
    pub confidence: f32,
}

/// The universal part-of-speech tags, which <https://universaldependencies.org/u/pos/> defines.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the page above defines each")]
pub enum Upos {
    Adj,
    Adp,
    Adv,
    Aux,
    Cconj,
    Det,
    Intj,
    Noun,
    Num,
    Part,
    Pron,
    Propn,
    Punct,
    Sconj,
    Sym,
    Verb,
    /// Anything else, and any word whose tag the tagger cannot tell.
    X,
}

impl From<Option<PartOfSpeech>> for Upos {
    fn from(class: Option<PartOfSpeech>) -> Self {
        match class {
            Some(PartOfSpeech::Noun) => Self::Noun,
            Some(PartOfSpeech::Verb) => Self::Verb,
            Some(PartOfSpeech::Adjective) => Self::Adj,
            Some(PartOfSpeech::Adverb) => Self::Adv,
            Some(PartOfSpeech::Function) | None => Self::X,
        }
    }
}

/// A way to tag words.
pub trait Tagger: Send + Sync {
    /// Gives one tag for each word of the sentences with these indices, in order.
    fn tag(&self, resources: &Resources, document: &Document, sentences: Range<usize>) -> Result<Vec<Tag>>;

    /// Tags every word of a document.
    fn tag_all<'a>(&self, resources: &Resources, document: &'a Document) -> Result<Vec<TaggedWord<'a>>> {
        self.tag_words(resources, document, 0..document.sentences().len())
    }

    /// Like [`tag`](Self::tag), with each word beside its tag.
    fn tag_words<'a>(
        &self,
        resources: &Resources,
        document: &'a Document,
        sentences: Range<usize>,
    ) -> Result<Vec<TaggedWord<'a>>> {
        let first_word = document.sentences().get(sentences.start).map_or(0, |sentence| sentence.words.start);
        Ok(document.words()[first_word..].iter().zip(self.tag(resources, document, sentences)?).collect())
    }
}

/// A word of a document with its tag.
pub type TaggedWord<'a> = (&'a Word, Tag);
