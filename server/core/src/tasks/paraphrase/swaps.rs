//! Which words of a text may be swapped, and for what.

use super::{Level, Query};
use crate::capability::{Neighbor, Relation};
use crate::lexical::offence::OffenceFilter;
use crate::lexical::{self, Scored, Substitute, Target, candidates, realize};
use crate::rank::fused::Fused;
use crate::rank::{LexiconOrder, Method};
use crate::resources::Entry;
use crate::text::{Document, phrases};
use crate::{ByteSpan, Edit, Resources, Result};

/// The most substitutes of one word that are drawn from.
const OPTIONS: usize = 3;

/// The lowest score of a substitute that a model may put in.
const MIN_SCORE: f64 = 0.2;

/// The model must also find it this likely in the gap, as a logarithm. A word of the right sense is
/// otherwise often one that no one would write there.
const MIN_FLUENCY: f64 = -6.0;

/// With no model, a word of more senses than this is left alone.
const MAX_SENSES: u32 = 3;

/// With no model, a substitute must have been met this often in a lexicon's tagged corpus.
const MIN_FREQUENCY: f64 = 3.0;

/// With no model, a word is left alone if its readings in other classes have this share of its own class's frequency.
const MAX_OTHER_CLASSES: f64 = 0.25;

/// A longer sentence is checked by the stretch of this size around each word.
const MAX_SENTENCE_BYTES: usize = 600;

/// A word that may be swapped.
pub(super) struct Site {
    /// Where it stands in the document's plain text.
    span: ByteSpan,
    /// The part of the caller's text that is checked when it changes.
    pub sentence: ByteSpan,
    /// Its substitutes. They are found on first use, since most words of a text are never drawn.
    options: Option<Vec<Substitute>>,
}

pub(super) struct Swaps<'a> {
    resources: &'a Resources,
    fused: &'a Fused,
    query: &'a Query<'a>,
    document: &'a Document,
    pub sites: Vec<Site>,
}

impl<'a> Swaps<'a> {
    /// Finds the words that may be swapped. It leaves out stop words, negations, numbers, code, the words of phrases and
    /// compounds, and every word with a capital, since a wrong swap of a name costs more than a missed one of a noun.
    pub fn find(
        resources: &'a Resources,
        fused: &'a Fused,
        query: &'a Query<'a>,
        document: &'a Document,
    ) -> Result<Self> {
        let capital_may_be_name = !resources.orthography()?.capitalized_nouns;
        let mut sites = Vec::new();
        for sentence in document.sentences() {
            let phrases = phrases::find(resources, document, sentence.span)?;
            for index in sentence.words.clone() {
                let word = &document.words()[index];
                let may_be_name = capital_may_be_name && document.spelling(word).contains(char::is_uppercase);
                let is_kept = word.stop
                    || word.fixed
                    || may_be_name
                    || !document.stands_alone(index)
                    || phrases.iter().any(|phrase| phrase.span.overlaps(word.span))
                    || query.protected.iter().any(|span| span.overlaps(document.to_source(word.span)));
                if !is_kept {
                    let nearby = word.span.widened(document.text(), MAX_SENTENCE_BYTES / 2).intersection(sentence.span);
                    let checked = nearby.filter(|_| sentence.span.len() > MAX_SENTENCE_BYTES).unwrap_or(sentence.span);
                    sites.push(Site {
                        span: word.span,
                        sentence: document.sentences_to_source(checked),
                        options: None,
                    });
                }
            }
        }
        Ok(Self { resources, fused, query, document, sites })
    }

    /// Draws one of a word's substitutes by its score, if it has any.
    pub fn draw(&mut self, site: usize, random: &mut fastrand::Rng) -> Result<Option<Edit>> {
        if self.sites[site].options.is_none() {
            self.sites[site].options = Some(self.options(self.sites[site].span)?);
        }
        let options = self.sites[site].options.as_deref().unwrap_or_default();
        let mut mark = random.f64() * options.iter().map(|option| option.score).sum::<f64>();
        let drawn = options.iter().find(|option| {
            mark -= option.score;
            mark < 0.0
        });
        Ok(drawn.map(|option| option.edit.clone()))
    }

    fn options(&self, span: ByteSpan) -> Result<Vec<Substitute>> {
        let Query { text, level, protected, tracked, .. } = *self.query;
        let (method, min_score): (&dyn Method, _) =
            if level == Level::NoModel { (&LexiconOrder, 0.0) } else { (self.fused, MIN_SCORE) };
        let (one_pass, explain) = (level == Level::OnePass, level != Level::NoModel);
        let request = lexical::Query { text, limit: OPTIONS, min_score, one_pass, explain, ..Default::default() };
        let target = Target::at(self.resources, self.document, span, &request)?;
        if level == Level::NoModel && is_ambiguous(self.resources, &target)? {
            return Ok(Vec::new());
        }
        let mut ranking = method.score(self.resources, &target)?;
        if OffenceFilter::new(self.resources, &target, &ranking.reading)?.target_names_group() {
            return Ok(Vec::new());
        }
        ranking.candidates.retain(|candidate| is_safe(candidate, level));

        let mut options = realize::best(self.resources, &target, ranking)?;
        options.retain(|Substitute { edit, .. }| {
            let crosses = |other: &ByteSpan| other.overlaps(edit.span) && !other.covers(edit.span);
            !protected.iter().any(|other| other.overlaps(edit.span)) && !tracked.iter().any(crosses)
        });
        Ok(options)
    }
}

/// Whether a candidate keeps the sense, and is a word that a writer would use there.
fn is_safe(candidate: &Scored, level: Level) -> bool {
    let feature = |name| candidate.features.iter().find(|feature| feature.name == name).map(|feature| feature.value);
    let is_fluent = feature("gap").is_none_or(|gap| gap >= MIN_FLUENCY) && feature("several_tokens") != Some(1.0);
    // A thesaurus has no senses, and no frequencies to go by either.
    let is_usual = level != Level::NoModel
        || candidate.links.iter().all(|link| link.own_sense_rank.is_none())
        || feature("frequency") >= Some(MIN_FREQUENCY) && is_full_word(&candidate.lemma);
    is_fluent && is_usual && candidate.links.iter().any(|link| keeps_sense(link, level))
}

/// Whether only the context could tell which word this is, or which sense it has.
fn is_ambiguous(resources: &Resources, target: &Target) -> Result<bool> {
    let Some(reading) = target.likeliest_reading() else { return Ok(true) };
    let (same, other): (Vec<&Entry>, Vec<_>) =
        target.readings.iter().partition(|entry| entry.reading.part_of_speech == reading.part_of_speech);
    let commonness = |entries: Vec<&Entry>| entries.into_iter().map(Entry::commonness).sum::<f64>();
    Ok(commonness(other) > MAX_OTHER_CLASSES * commonness(same)
        || candidates::neighbors(resources, reading, false)?.iter().any(|link| link.sense.rank > MAX_SENSES))
}

/// Whether a synonym is one ordinary word. A phrase is mostly a definition, and two letters an abbreviation.
fn is_full_word(lemma: &str) -> bool {
    !lemma.contains(' ') && lemma.chars().count() > 2
}

/// With no model to read the context, only the commonest sense of both words is safe.
fn keeps_sense(link: &Neighbor, level: Level) -> bool {
    match level {
        Level::NoModel => {
            link.relation == Relation::Synonym && link.sense.rank == 1 && link.own_sense_rank.unwrap_or(1) == 1
        }
        Level::OnePass | Level::Checked => [Relation::Synonym, Relation::Similar].contains(&link.relation),
    }
}
