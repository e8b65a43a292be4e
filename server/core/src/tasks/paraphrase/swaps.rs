//! Which words of a text may be swapped, and for what.

use super::{Level, Query};
use crate::capability::{Edit, Neighbor, Relation, Tokenized};
use crate::lexical::{Target, candidates, realize};
use crate::rank::LexiconOrder;
use crate::rank::fused::Fused;
use crate::tasks::substitute::{self as substitution, Method, Substitute};
use crate::text::phrases;
use crate::text::vocabulary::Entry;
use crate::{ByteSpan, Resources, Result};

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

/// A longer sentence is checked by the stretch around each word.
const MAX_SENTENCE_BYTES: usize = 600;

pub(super) struct Site {
    span: ByteSpan,
    pub sentence: ByteSpan,
    /// Found on first use, since most words of a text are never drawn.
    options: Option<Vec<Substitute>>,
}

pub(super) struct Swaps<'a> {
    resources: &'a Resources,
    fused: &'a Fused,
    query: &'a Query<'a>,
    pub sites: Vec<Site>,
    pub content_words: usize,
    tokenized: Tokenized,
}

impl<'a> Swaps<'a> {
    /// Leaves out names, numbers, negations, and the words of phrases and compounds.
    pub fn find(resources: &'a Resources, fused: &'a Fused, query: &'a Query<'a>) -> Result<Self> {
        let (text, tokenized) = (query.text, resources.analyzer().tokenize(query.text)?);
        let mut sites = Vec::new();
        for &sentence in &tokenized.sentences {
            let tokens = tokenized.tokens_in(sentence);
            let phrases = phrases::find(resources, text, tokens, sentence)?;
            let taken = || phrases.iter().map(|phrase| phrase.span).chain(query.protected.iter().copied());
            for token in tokens.iter().filter(|token| !token.stop && !token.fixed) {
                // Even at the start of a sentence, a capital may mark a name.
                let is_plain = !token.span.of(text).contains(char::is_uppercase)
                    && crate::text::selection::is_plain_word(text, token.span);
                if is_plain && !taken().any(|span| span.overlaps(token.span)) {
                    let start = text
                        .floor_char_boundary(token.span.start.saturating_sub(MAX_SENTENCE_BYTES / 2))
                        .max(sentence.start);
                    let near = (start
                        ..text.ceil_char_boundary(token.span.end + MAX_SENTENCE_BYTES / 2).min(sentence.end))
                        .into();
                    sites.push(Site {
                        span: token.span,
                        sentence: if sentence.len() > MAX_SENTENCE_BYTES { near } else { sentence },
                        options: None,
                    });
                }
            }
        }
        Ok(Self {
            resources,
            fused,
            query,
            sites,
            content_words: tokenized.tokens.iter().filter(|token| !token.stop).count(),
            tokenized,
        })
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
        let target = Target::analyze(
            self.resources,
            &substitution::Query {
                text,
                target: span,
                limit: OPTIONS,
                min_score,
                one_pass,
                explain,
                tokenized: Some(&self.tokenized),
                ..Default::default()
            },
        )?;
        if level == Level::NoModel && is_ambiguous(self.resources, &target)? {
            return Ok(Vec::new());
        }
        let mut ranking = method.score(self.resources, &target)?;
        ranking.candidates.retain(|candidate| {
            let feature =
                |name| candidate.features.iter().find(|feature| feature.name == name).map(|feature| feature.value);
            let is_fluent =
                feature("gap").is_none_or(|gap| gap >= MIN_FLUENCY) && feature("several_tokens") != Some(1.0);
            let is_usual = level != Level::NoModel
                || candidate.links.iter().all(|link| link.own_sense_rank.is_none())
                || feature("frequency") >= Some(MIN_FREQUENCY) && is_full_word(&candidate.lemma);
            is_fluent && is_usual && candidate.links.iter().any(|link| keeps_sense(link, level))
        });

        let mut options = realize::best(self.resources, &target, ranking)?;
        options.retain(|Substitute { edit, .. }| {
            let crosses = |other: &ByteSpan| other.overlaps(edit.span) && !other.covers(edit.span);
            !protected.iter().any(|other| other.overlaps(edit.span)) && !tracked.iter().any(crosses)
        });
        Ok(options)
    }
}

/// Whether only the context could tell which word this is, or which sense it has.
fn is_ambiguous(resources: &Resources, target: &Target) -> Result<bool> {
    let Some(reading) = target.likeliest_reading() else { return Ok(true) };
    let (same, other): (Vec<&Entry>, Vec<_>) =
        target.readings.iter().partition(|entry| entry.reading.part_of_speech == reading.part_of_speech);
    let commonness = |entries: Vec<&Entry>| entries.into_iter().map(Entry::commonness).sum::<f64>();
    Ok(commonness(other) > commonness(same) / 4.0
        || candidates::neighbors(resources, reading, false)?.iter().any(|link| link.sense_rank > MAX_SENSES))
}

/// Synonyms of several words are mostly definitions, and those of two letters abbreviations.
fn is_full_word(lemma: &str) -> bool {
    !lemma.contains(' ') && lemma.chars().count() > 2
}

/// With no model to read the context, only the commonest sense of both words is safe.
fn keeps_sense(link: &Neighbor, level: Level) -> bool {
    match level {
        Level::NoModel => {
            link.relation == Relation::Synonym && link.sense_rank == 1 && link.own_sense_rank.unwrap_or(1) == 1
        }
        Level::OnePass | Level::Checked => [Relation::Synonym, Relation::Similar].contains(&link.relation),
    }
}
