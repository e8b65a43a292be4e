//! Pairs the content words of a hypothesis with those of a text: by lemma, and then by the lexicons.

use std::collections::HashSet;

use crate::capability::{PartOfSpeech, Relation};
use crate::judge::Alignment;
use crate::tag::{RuleTagger, TaggedWord, Tagger, Upos};
use crate::text::Document;
use crate::{ByteSpan, Feature, Resources, Result};

/// The feature `text_length` counts no more words than this, since the texts that calibrate it are no longer.
const MAX_COUNTED_WORDS: usize = 60;

/// A passage or a hypothesis, with its content words.
pub(super) struct ContentWords<'a> {
    pub document: &'a Document,
    /// All of its words.
    pub tagged: Vec<TaggedWord<'a>>,
    /// Those that are neither stop words nor the triggers of reversals.
    pub words: Vec<ContentWord>,
}

#[derive(Debug, Clone)]
pub(super) struct ContentWord {
    pub span: ByteSpan,
    pub lemma: String,
    pub class: Option<PartOfSpeech>,
    /// The match keys of its lemma and of its spelling, since a tagger may read one word in two ways.
    keys: [String; 2],
    pub is_name_or_number: bool,
}

impl<'a> ContentWords<'a> {
    pub fn of(resources: &Resources, document: &'a Document) -> Result<Self> {
        let (tagged, orthography) = (RuleTagger::Prose.tag_all(resources, document)?, resources.orthography()?);
        let triggers: HashSet<_> = document.reversals().iter().map(|reversal| reversal.trigger.start).collect();
        let content = tagged.iter().filter(|(word, _)| !word.stop && !triggers.contains(&word.span.start));
        let words = content.map(|(word, tag)| ContentWord {
            span: word.span,
            lemma: tag.reading.lemma.clone(),
            class: tag.reading.part_of_speech,
            keys: [orthography.key(&tag.reading.lemma), orthography.key(document.spelling(word))],
            is_name_or_number: tag.upos == Upos::Propn || word.fixed || !word.kind.is_prose(),
        });
        Ok(Self { document, words: words.collect(), tagged })
    }

    pub fn text(&self) -> &'a str {
        self.document.text()
    }

    pub fn all(&self) -> Vec<&ContentWord> {
        self.words.iter().collect()
    }

    pub fn within(&self, span: ByteSpan) -> Vec<&ContentWord> {
        self.words.iter().filter(|word| span.covers(word.span)).collect()
    }
}

impl ContentWord {
    fn is_same_as(&self, other: &Self) -> bool {
        self.keys.iter().any(|key| other.keys.contains(key))
    }
}

/// The `words` that are not among the `others`.
pub(super) fn lacking<'a>(words: &[&'a ContentWord], others: &[&ContentWord]) -> Vec<&'a ContentWord> {
    words.iter().copied().filter(|word| !others.iter().any(|other| word.is_same_as(other))).collect()
}

/// A word of the hypothesis that a lexicon links to a word of the text.
#[derive(Debug, Clone, Copy)]
pub(super) struct Link<'a> {
    pub text: &'a ContentWord,
    pub hypothesis: &'a ContentWord,
    /// A synonym, hypernym or hyponym.
    pub relation: Relation,
}

/// Links each word of the hypothesis to at most one of the text, by their commonest senses.
pub(super) fn link<'a>(
    resources: &Resources,
    text: &[&'a ContentWord],
    hypothesis: &[&'a ContentWord],
) -> Result<Vec<Link<'a>>> {
    let lemmas = |words: &[&'a ContentWord]| Vec::from_iter(words.iter().map(|word| word.lemma.as_str()));
    let (of_text, of_hypothesis) = (lemmas(text), lemmas(hypothesis));
    let wider = resources
        .subsume(&of_text, &of_hypothesis, None)?
        .into_iter()
        .map(|found| (found.narrow, found.wide, Relation::Hypernym, found));
    let narrower = resources
        .subsume(&of_hypothesis, &of_text, None)?
        .into_iter()
        .map(|found| (found.wide, found.narrow, Relation::Hyponym, found));
    let mut all: Vec<_> = wider.chain(narrower).collect();
    all.sort_by_key(|(_, place, _, found)| (*place, found.narrow_sense.rank * found.wide_sense.rank, found.steps));
    all.dedup_by_key(|(_, place, ..)| *place);
    let links = all.into_iter().map(|(in_text, in_hypothesis, relation, found)| Link {
        text: text[in_text],
        hypothesis: hypothesis[in_hypothesis],
        relation: if found.steps == 0 { Relation::Synonym } else { relation },
    });
    Ok(links.collect())
}

/// The alignment of a hypothesis with a text.
pub(super) struct Aligned<'a> {
    text: &'a ContentWords<'a>,
    hypothesis: &'a ContentWords<'a>,
    /// The words of the hypothesis that the text lacks.
    new: Vec<&'a ContentWord>,
    links: Vec<Link<'a>>,
}

impl<'a> Aligned<'a> {
    /// The lexicons are asked only for an explanation, or if one new word may be the whole inference.
    pub fn new(
        resources: &Resources,
        text: &'a ContentWords,
        hypothesis: &'a ContentWords,
        explain: bool,
    ) -> Result<Self> {
        let new = lacking(&hypothesis.all(), &text.all());
        let unused = lacking(&text.all(), &hypothesis.all());
        let links = if explain || new.len() == 1 { link(resources, &unused, &new)? } else { Vec::new() };
        Ok(Self { text, hypothesis, new, links })
    }

    pub fn features(&self) -> [Feature; 6] {
        // Whether the one new word follows from its counterpart, in the direction that holds there.
        let step = self.links.first().filter(|_| self.new.len() == 1).map(|link| {
            let is_reversed = self.text.document.reversal_at(link.text.span).is_some();
            link.relation != if is_reversed { Relation::Hypernym } else { Relation::Hyponym }
        });
        let count = |words: usize| (words as f64).ln_1p();
        [
            Feature::new("step_holds", f64::from(step == Some(true))),
            Feature::new("step_fails", f64::from(step == Some(false))),
            Feature::new("new_words", count(self.new.len())),
            Feature::new("new_names", count(self.new.iter().filter(|word| word.is_name_or_number).count())),
            Feature::new("text_length", count(self.text.words.len().min(MAX_COUNTED_WORDS))),
            Feature::new("hypothesis_length", count(self.hypothesis.words.len())),
        ]
    }

    /// How far the feature `text_length` is below its greatest value.
    pub fn brevity(&self) -> f64 {
        ((MAX_COUNTED_WORDS as f64).ln_1p() - (self.text.words.len() as f64).ln_1p()).max(0.0)
    }

    pub fn alignments(&self) -> Vec<Alignment> {
        let align = |word: &ContentWord| {
            let link = self.links.iter().find(|link| link.hypothesis.span == word.span);
            let same = || self.text.words.iter().find(|other| other.is_same_as(word));
            let text = link.map(|link| link.text).or_else(same).map(|other| other.span);
            let reversal = text.and_then(|span| self.text.document.reversal_at(span));
            Alignment {
                hypothesis: word.span,
                text,
                relation: link.map(|link| link.relation),
                reversed_by: reversal.map(|reversal| reversal.trigger),
            }
        };
        self.hypothesis.words.iter().map(align).collect()
    }
}
