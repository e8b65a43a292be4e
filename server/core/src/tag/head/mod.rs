//! The trained tagger: a [`Head`] over a masked model's word states.
//!
//! The head predicts a word's class, its features, and how its ending differs from its lemma's. `readings` uses that
//! to pick one of the analyzer's readings.

mod readings;
mod states;
mod training;

use std::ops::Range;

use ndarray::{Array1, ArrayView1, Axis};

pub use self::readings::CRITERIA;
use self::states::Passage;
pub use self::training::{GoldSentence, GoldWord, HeldOut, Trainer};
use super::{Tag, Tagger, Upos};
use crate::capability::model::ModelInfo;
use crate::learn::head::Head;
use crate::resources::Entry;
use crate::text::{Document, Sentence};
use crate::{Resources, Result};

/// The names of the head's outputs for the word class and for the lemma's ending. Each other output is named for a
/// Universal Dependencies feature.
const UPOS: &str = "UPOS";
const ENDING: &str = "Ending";

/// How many sentences go to the model together. It bounds the memory that their states take.
const SENTENCES_PER_RUN: usize = 32;

/// A tagger that reads a masked model's states. It needs one pass over each sentence that it is asked to tag.
#[derive(Debug, Clone, PartialEq)]
pub struct HeadTagger {
    /// The [checkpoint](ModelInfo::checkpoint) whose states it was trained on.
    pub checkpoint: String,
    /// The model's layers that it reads. Its input is a word's state at each of them, and then its letter case.
    pub layers: Vec<usize>,
    /// The classifier.
    pub head: Head,
    /// The weight of each of the [`CRITERIA`] by which a reading is picked.
    pub reading_weights: Array1<f64>,
}

impl HeadTagger {
    /// Whether its parts fit one another, as they may not in a file from elsewhere.
    pub fn is_sound(&self) -> bool {
        let classes = self.head.outputs().iter().find(|output| output.name == UPOS);
        classes.is_some_and(|output| output.labels.iter().all(|label| Upos::from_name(label).is_some()))
            && !self.layers.is_empty()
            && self.reading_weights.len() == CRITERIA.len()
            && self.reading_weights.iter().all(|weight| weight.is_finite())
    }

    /// Whether it can read the states of a model.
    pub fn fits(&self, model: &ModelInfo) -> bool {
        self.checkpoint == model.checkpoint
            && self.layers.iter().all(|&layer| layer <= model.layers)
            && self.head.input_size() == states::input_size(&self.layers, model)
    }

    /// Tags one word with one of `entries`. `states` are its states at [`layers`](Self::layers), from another pass.
    pub(crate) fn tag_word(&self, word: &str, entries: &[Entry], states: ArrayView1<f32>) -> Tag {
        let input = states::with_case(states.insert_axis(Axis(0)), &[word]);
        readings::choose(&self.reading_weights, &self.head.predict(input.view())[0], word, entries)
    }
}

/// The resources must have a masked model that the tagger [fits](HeadTagger::fits).
impl Tagger for HeadTagger {
    fn tag(&self, resources: &Resources, document: &Document, sentences: Range<usize>) -> Result<Vec<Tag>> {
        let passage = |sentence: &Sentence| {
            let words = &document.words()[sentence.words.clone()];
            let span = words.iter().map(|word| word.span).fold(sentence.span, crate::ByteSpan::joined);
            Passage {
                text: span.of(document.text()),
                words: words.iter().map(|word| word.span.relative_to(span.start)).collect(),
            }
        };
        let mut tags = Vec::new();
        for sentences in document.sentences()[sentences].chunks(SENTENCES_PER_RUN) {
            let passages = Vec::from_iter(sentences.iter().map(passage));
            let inputs = states::of_passages(resources.masked_model()?, &self.layers, &passages)?;
            let words = Vec::from_iter(passages.iter().flat_map(Passage::spellings));
            let (analyses, predictions) = (resources.look_up(&words)?, self.head.predict(inputs.view()));
            for (word, entries, prediction) in itertools::izip!(words, analyses, predictions) {
                tags.push(readings::choose(&self.reading_weights, &prediction, word, &entries));
            }
        }
        Ok(tags)
    }
}
