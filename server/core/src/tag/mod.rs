//! Tagging: choosing for each word the reading that it has in its sentence.

pub mod corpus;
pub mod head;
mod rules;
mod upos;

use std::ops::Range;

pub use self::head::HeadTagger;
pub use self::rules::RuleTagger;
pub use self::upos::Upos;
use crate::capability::Reading;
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
