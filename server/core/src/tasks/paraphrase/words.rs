//! Which words of a text may be swapped, and for what.

use super::{Level, Query, SafetyWeights};
use crate::capability::{PartOfSpeech, Reading};
use crate::lexical::offence::OffenceFilter;
use crate::lexical::{self, Ranking, Target, realize};
use crate::rank::fused::Fused;
use crate::rank::{LexiconOrder, Method};
use crate::text::{Document, Sentence, phrases};
use crate::{ByteSpan, Edit, Resources, Result};

/// The most substitutes of one word that are drawn from.
const OPTIONS: usize = 3;

/// A word that has substitutes which are likely to keep the meaning.
pub(super) struct Word {
    /// Where it stands in the document's plain text.
    pub span: ByteSpan,
    /// Its reading and those substitutes. The score of each is its [safety](super::safety).
    pub ranking: Ranking,
}

/// Finds and ranks the words of one text.
pub(super) struct Words<'a> {
    pub resources: &'a Resources,
    pub fused: &'a Fused,
    pub safety: &'a SafetyWeights,
    pub query: &'a Query<'a>,
    pub document: &'a Document,
}

impl Words<'_> {
    /// The words of a sentence that may be swapped. It leaves out stop words, negations, numbers, code, the words of phrases
    /// and compounds, and every word with a capital, since a wrong swap of a name costs more than a missed one of a noun.
    pub fn find(&self, sentence: &Sentence) -> Result<Vec<ByteSpan>> {
        let Self { resources, query, document, .. } = *self;
        let capital_may_be_name = !resources.orthography()?.capitalized_nouns;
        let phrases = phrases::find(resources, document, sentence.span)?;
        let is_free = |&index: &usize| {
            let word = &document.words()[index];
            let may_be_name = capital_may_be_name && document.spelling(word).contains(char::is_uppercase);
            let is_kept = word.stop
                || word.fixed
                || may_be_name
                || !document.stands_alone(index)
                || phrases.iter().any(|phrase| phrase.span.overlaps(word.span))
                || query.protected.iter().any(|span| span.overlaps(document.to_source(word.span)));
            !is_kept
        };
        Ok(sentence.words.clone().filter(is_free).map(|index| document.words()[index].span).collect())
    }

    /// Ranks the substitutes of some words of one sentence, and gives those words that have any worth trying.
    pub fn rank(&self, spans: &[ByteSpan]) -> Result<Vec<Word>> {
        let (resources, level) = (self.resources, self.query.level);
        let targets = spans.iter().map(|&span| self.target(span)).collect::<Result<Vec<_>>>()?;
        let rankings = match level {
            Level::NoModel => targets.iter().map(|target| LexiconOrder.score(resources, target)).collect(),
            Level::OnePass | Level::Checked => self.fused.score_all(resources, &Vec::from_iter(&targets)),
        }?;
        let readings = Vec::from_iter(spans.iter().zip(&rankings).map(|(&span, own)| (span, own.reading.clone())));

        let mut words = Vec::new();
        for (target, mut ranking) in targets.iter().zip(rankings) {
            let is_kept = self.is_in_compound(target.span, &ranking.reading, &readings)?
                || OffenceFilter::new(resources, target, &ranking.reading)?.target_names_group();
            if !is_kept {
                self.safety.rescore(resources, target, &mut ranking, level)?;
                ranking.candidates.truncate(OPTIONS);
                words.extend((!ranking.candidates.is_empty()).then_some(Word { span: target.span, ranking }));
            }
        }
        Ok(words)
    }

    /// The edits that put a word's substitutes in, with their safety. Those that would break the sentence are left out.
    pub fn edits(&self, word: Word) -> Result<Vec<(Edit, f64)>> {
        let substitutes = realize::best(self.resources, &self.target(word.span)?, word.ranking)?;
        Ok(substitutes.into_iter().map(|substitute| (substitute.edit, substitute.score)).collect())
    }

    fn target(&self, span: ByteSpan) -> Result<Target<'_>> {
        let Query { text, level, .. } = *self.query;
        let (one_pass, explain) = (level == Level::OnePass, level != Level::NoModel);
        let request =
            lexical::Query { text, limit: OPTIONS, one_pass, explain, shares_passes: true, ..Default::default() };
        Target::at(self.resources, self.document, span, &request)
    }

    /// Whether a word is one of two nouns in a row, or an adjective before them. Such a run is mostly a term that no lexicon
    /// has, such as "ray tracing" or "open source software".
    ///
    /// `readings` are those of the words that were ranked with it. Any other neighbour is read by the rules.
    fn is_in_compound(&self, span: ByteSpan, reading: &Reading, readings: &[(ByteSpan, Reading)]) -> Result<bool> {
        let (words, index) = (self.document.words(), self.document.word_indices(span).start);
        // Whether the word at one index is a noun, with only a space between it and that at the other.
        let is_noun_beside = |at: usize, other: usize| {
            let (Some(word), Some(other)) = (words.get(at), words.get(other)) else { return Ok(false) };
            let between = word.span.end.min(other.span.end)..word.span.start.max(other.span.start);
            if word.stop || word.fixed || !word.kind.is_prose() || self.document.text().get(between) != Some(" ") {
                return Ok(false);
            }
            let reading = match readings.iter().find(|(own, _)| *own == word.span) {
                Some((_, reading)) => reading.clone(),
                None => self.target(word.span)?.rule_tag.reading,
            };
            // The rules take every unknown word for a noun.
            let is_known = !reading.guessed || self.query.level != Level::NoModel;
            Ok(is_known && reading.part_of_speech == Some(PartOfSpeech::Noun))
        };
        Ok(match reading.part_of_speech {
            Some(PartOfSpeech::Noun) => {
                index > 0 && is_noun_beside(index - 1, index)? || is_noun_beside(index + 1, index)?
            }
            Some(PartOfSpeech::Adjective) => is_noun_beside(index + 1, index)? && is_noun_beside(index + 2, index + 1)?,
            _ => false,
        })
    }
}
