//! Pairs the content words of a hypothesis with those of a text: by lemma, and then by the lexicons.

use std::collections::HashSet;

use crate::capability::{PartOfSpeech, Relation};
use crate::judge::Alignment;
use crate::tag::{Tagged, Tagger};
use crate::text::vocabulary::skeleton;
use crate::{ByteSpan, Feature, Resources, Result};

/// A text of a sentence or a few, with its content words.
pub(super) struct Sentence<'a> {
    pub text: &'a str,
    pub tagged: Tagged,
    pub words: Vec<Word>,
}

#[derive(Debug, Clone)]
pub(super) struct Word {
    pub span: ByteSpan,
    pub lemma: String,
    pub class: Option<PartOfSpeech>,
    /// The skeletons of its lemma and of its spelling, since a tagger may read one word in two ways.
    keys: [String; 2],
    /// Whether it is a name or a number.
    pub rigid: bool,
}

impl<'a> Sentence<'a> {
    pub fn new(tagger: &mut Tagger, text: &'a str) -> Result<Self> {
        let tagged = tagger.tag(text)?;
        let (has_case, sentences) = (text.contains(char::is_lowercase), &tagged.tokenized.sentences);
        let triggers: HashSet<_> = tagged.tokenized.reversals.iter().map(|reversal| reversal.trigger.start).collect();
        let content = tagged.words().filter(|(token, _)| !token.stop && !triggers.contains(&token.span.start));
        let words = content.map(|(token, reading)| {
            let spelling = token.span.of(text);
            let opens = sentences.binary_search_by_key(&token.span.start, |sentence| sentence.start).is_ok();
            let is_name = has_case && spelling.starts_with(char::is_uppercase) && (!opens || reading.guessed);
            Word {
                span: token.span,
                lemma: reading.lemma.clone(),
                class: reading.part_of_speech,
                keys: [skeleton(&reading.lemma), skeleton(spelling)],
                rigid: is_name || token.fixed || spelling.contains(char::is_numeric),
            }
        });
        Ok(Self { text, words: words.collect(), tagged })
    }

    pub fn words_in(&self, span: ByteSpan) -> Vec<&Word> {
        self.words.iter().filter(|word| span.covers(word.span)).collect()
    }
}

impl Word {
    pub fn is(&self, other: &Self) -> bool {
        self.keys.iter().any(|key| other.keys.contains(key))
    }
}

/// Those of some words that are not among others.
pub(super) fn lacking<'a>(words: impl IntoIterator<Item = &'a Word>, others: &[&Word]) -> Vec<&'a Word> {
    words.into_iter().filter(|word| !others.iter().any(|other| word.is(other))).collect()
}

/// What the lexicons say that a word of the hypothesis is to one of the text.
#[derive(Debug, Clone, Copy)]
pub(super) struct Link<'a> {
    pub text: &'a Word,
    pub hypothesis: &'a Word,
    /// A synonym, hypernym or hyponym.
    pub relation: Relation,
}

/// Links each word of the hypothesis to at most one of the text, by their commonest senses.
pub(super) fn link<'a>(resources: &Resources, text: &[&'a Word], hypothesis: &[&'a Word]) -> Result<Vec<Link<'a>>> {
    let lemmas = |words: &[&'a Word]| Vec::from_iter(words.iter().map(|word| word.lemma.as_str()));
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
    all.sort_by_key(|(_, place, _, found)| (*place, found.narrow_sense * found.wide_sense, found.steps));
    all.dedup_by_key(|(_, place, ..)| *place);
    let links = all.into_iter().map(|(in_text, in_hypothesis, relation, found)| Link {
        text: text[in_text],
        hypothesis: hypothesis[in_hypothesis],
        relation: if found.steps == 0 { Relation::Synonym } else { relation },
    });
    Ok(links.collect())
}

/// A hypothesis, word by word against a text.
pub(super) struct Aligned<'a> {
    text: &'a Sentence<'a>,
    hypothesis: &'a Sentence<'a>,
    /// The words of the hypothesis that the text lacks.
    new: Vec<&'a Word>,
    links: Vec<Link<'a>>,
}

impl<'a> Aligned<'a> {
    /// The lexicons are asked only where one step may be the whole inference, or for an explanation.
    pub fn new(resources: &Resources, text: &'a Sentence, hypothesis: &'a Sentence, explain: bool) -> Result<Self> {
        let new = lacking(&hypothesis.words, &Vec::from_iter(&text.words));
        let unused = lacking(&text.words, &Vec::from_iter(&hypothesis.words));
        let links = if explain || new.len() == 1 { link(resources, &unused, &new)? } else { Vec::new() };
        Ok(Self { text, hypothesis, new, links })
    }

    pub fn features(&self) -> [Feature; 6] {
        // Whether the one new word follows from its counterpart, in the direction that holds there.
        let step = self.links.first().filter(|_| self.new.len() == 1).map(|link| {
            let is_reversed = self.text.tagged.tokenized.reversal_at(link.text.span).is_some();
            link.relation != if is_reversed { Relation::Hypernym } else { Relation::Hyponym }
        });
        let count = |words: usize| (words as f64).ln_1p();
        [
            Feature::new("step_holds", f64::from(step == Some(true))),
            Feature::new("step_fails", f64::from(step == Some(false))),
            Feature::new("new_words", count(self.new.len())),
            Feature::new("new_names", count(self.new.iter().filter(|word| word.rigid).count())),
            Feature::new("text_length", count(self.text.words.len().min(60))),
            Feature::new("hypothesis_length", count(self.hypothesis.words.len())),
        ]
    }

    pub fn alignments(&self) -> Vec<Alignment> {
        let align = |word: &Word| {
            let link = self.links.iter().find(|link| link.hypothesis.span == word.span);
            let same = || self.text.words.iter().find(|other| other.is(word));
            let text = link.map(|link| link.text).or_else(same).map(|other| other.span);
            let reversal = text.and_then(|span| self.text.tagged.tokenized.reversal_at(span));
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
