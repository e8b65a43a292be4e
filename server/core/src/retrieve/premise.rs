//! Gathers one premise for a statement: the sentences of the sources that a single pass of a model should read.

use indexmap::IndexSet;
use itertools::Itertools;

use super::Query;
use super::search::Relevance;
use crate::{Budget, Result};

/// The most parts that are chosen for their words. A sentence seldom combines more facts.
const MAX_EVIDENCE: usize = 6;

/// A further part must bring this share of the statement, which is about one common word of a long one.
const MIN_GAIN: f64 = 0.04;

/// A part is cited only if it brings this share, which a loose association does not.
const MIN_CITED_GAIN: f64 = 0.12;

/// How much more a part's gain counts in the section of the best part, where it more likely speaks of the same thing.
const SAME_SECTION: f64 = 1.5;

/// How much a match with the topic counts beside a match with the statement. It decides between similar sections.
const TOPIC_WEIGHT: f64 = 0.4;

/// With this share of the statement in hand, little is left that other sentences could say in other words.
const COMPLETE: f64 = 0.9;

/// With less of the statement than this, the parts that were chosen for their words are hardly evidence.
const MIN_COVERAGE: f64 = 0.35;

/// How many parts on each side of the best one are read in any case, and how many if words are still missing.
const NEAR: usize = 2;
const FAR: usize = 40;

/// A part may dispute or confirm a statement if it has this share of it, and so many such parts are read.
const MIN_OPINION_COVERAGE: f64 = 0.5;
const MAX_OPINIONS: usize = 3;

/// What a premise is gathered with.
pub(crate) struct Wanted<'a> {
    /// What the text around the statement speaks of.
    pub topic: Option<&'a Query<'a>>,
    /// The parts that may correct or withdraw an earlier one, in order.
    pub retractions: &'a [usize],
    /// Parts that may say the statement in other words.
    pub reworded: &'a [usize],
    /// The only source to read, if not all are.
    pub source: Option<usize>,
    /// The most text in the premise.
    pub bytes: usize,
}

/// Parts of the sources, by their numbers in the index.
#[derive(Debug, Clone, Default)]
pub(crate) struct Premise {
    /// All that is to be read, the most important first.
    pub parts: IndexSet<usize>,
    /// Those that were chosen for their words, the best first. Empty only if the sources are blank.
    pub evidence: Vec<usize>,
    /// A part that may withdraw the best one, with the part after it. Mostly there is none.
    pub retraction: Vec<usize>,
    bytes: usize,
}

impl Query<'_> {
    /// Gathers the best part with its titles, the parts that have the remaining words, and then their neighbours.
    pub fn premise(&self, wanted: &Wanted, budget: &Budget) -> Result<Premise> {
        let index = self.index;
        let is_allowed = |part: usize| wanted.source.is_none_or(|source| index.parts[part].source == source);
        let mut ranked = Vec::new();
        for (coverage, part) in self.shortlist(is_allowed, budget)? {
            budget.charge(self.work_for(part))?;
            let context = index.in_context(part);
            let of_topic = wanted.topic.map_or(0.0, |topic| topic.coverage(context.iter().copied()));
            ranked.push((coverage + self.coverage(context) + TOPIC_WEIGHT * of_topic, part));
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let Some(&(_, best)) = ranked.first() else { return Ok(Premise::default()) };

        let mut premise = Premise::default();
        let add = |premise: &mut Premise, part: usize| {
            let new = Vec::from_iter(index.with_titles(part).filter(|part| !premise.parts.contains(part)));
            let bytes = premise.bytes + new.iter().map(|&part| index.parts[part].span.len()).sum::<usize>();
            let fits = bytes <= wanted.bytes || premise.parts.is_empty();
            if fits {
                premise.parts.extend(new);
                premise.bytes = bytes;
            }
            fits
        };
        add(&mut premise, best);
        premise.evidence.push(best);
        if let Some(retraction) = self.retraction_of(best, wanted.retractions).filter(|&part| is_allowed(part)) {
            premise.retraction = [retraction]
                .into_iter()
                .chain(index.neighbours(retraction, 1).filter(|&part| part > retraction))
                .collect();
            for part in [retraction].into_iter().chain(index.neighbours(retraction, 1)) {
                add(&mut premise, part);
            }
        }
        while premise.evidence.len() < MAX_EVIDENCE {
            match self.most_gainful(&premise.evidence, &ranked, budget)? {
                Some(part) if add(&mut premise, part) => premise.evidence.push(part),
                _ => break,
            }
        }

        let mut further = Vec::from_iter(premise.evidence.iter().filter_map(|&part| index.continuation(part)));
        further.extend(wanted.reworded.iter().copied().filter(|&part| is_allowed(part)));
        further.extend(premise.evidence.iter().flat_map(|&part| index.neighbours(part, 1)));
        further.extend(index.neighbours(best, NEAR));
        if self.coverage(premise.evidence.iter().flat_map(|&part| index.with_titles(part))) < COMPLETE {
            further.extend(ranked.iter().take(FAR).map(|&(_, part)| part));
            let around = (1..FAR).flat_map(|distance| [best.checked_sub(distance), Some(best + distance)]);
            further.extend(around.flatten().filter(|&part| part < index.parts.len() && is_allowed(part)));
        }
        for part in further {
            add(&mut premise, part);
        }
        Ok(premise)
    }

    /// The parts that have any of the statement with their share of it, the best first.
    pub fn best_parts(&self, is_allowed: impl Fn(usize) -> bool, budget: &Budget) -> Result<Vec<(f64, usize)>> {
        let mut ranked = self.shortlist(|_| true, budget)?;
        ranked.retain(|&(coverage, part)| coverage > 0.0 && is_allowed(part));
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(ranked)
    }

    /// The best part of each of a few sources, where it has much of the statement and all its names.
    pub fn second_opinions(&self, is_allowed: impl Fn(usize) -> bool, budget: &Budget) -> Result<Vec<usize>> {
        let source = |part: usize| self.index.parts[part].source;
        let mut ranked = self.best_parts(|part| is_allowed(source(part)), budget)?;
        ranked.retain(|&(coverage, _)| coverage >= MIN_OPINION_COVERAGE);
        let is_on_subject = |&part: &usize| {
            let context = self.index.in_context(part);
            let has_names =
                self.terms.iter().zip(self.shares(context.clone())).all(|(term, share)| !term.is_name || share > 0.0);
            has_names && self.relevance_of(context) == Relevance::SameSubject
        };
        let best_of_each = ranked.into_iter().map(|(_, part)| part).unique_by(|&part| source(part));
        Ok(best_of_each.take(MAX_OPINIONS).filter(is_on_subject).collect())
    }

    /// Whether some parts speak of the same thing as the statement.
    pub fn relevance_of(&self, parts: impl IntoIterator<Item = usize>) -> Relevance {
        self.hit(parts.into_iter().collect()).relevance
    }

    /// The part that adds most of the statement to the evidence so far, if any adds enough.
    fn most_gainful(&self, evidence: &[usize], ranked: &[(f64, usize)], budget: &Budget) -> Result<Option<usize>> {
        let held = self.shares(evidence.iter().flat_map(|&part| self.index.with_titles(part)));
        let section = self.index.section(evidence[0]);
        let mut best = None::<(f64, usize)>;
        for &(_, part) in ranked {
            budget.charge(self.work_for(part))?;
            let gain: f64 = self.shares([part]).iter().zip(&held).map(|(share, held)| (share - held).max(0.0)).sum();
            if gain >= MIN_GAIN {
                let score = if self.index.section(part) == section { gain * SAME_SECTION } else { gain };
                best = best.filter(|&(best, _)| best >= score).or(Some((score, part)));
            }
        }
        Ok(best.map(|(_, part)| part))
    }

    /// The first later part that may withdraw `part`: it follows closely in the same source, or it or the part after it
    /// has a name or rare word of `part`.
    fn retraction_of(&self, part: usize, retractions: &[usize]) -> Option<usize> {
        let index = self.index;
        let later = &retractions[retractions.partition_point(|&other| other <= part)..];
        later.iter().copied().take(FAR).find(|&other| {
            let is_near = other - part <= NEAR + 1 && index.parts[other].source == index.parts[part].source;
            is_near || (other..index.parts.len().min(other + 2)).any(|other| index.share_rare_word(part, other))
        })
    }
}

impl Premise {
    /// The parts to show as the evidence: the best, and those that add a telling share of the statement. If the sources
    /// have next to none of its words, they are all that is read.
    pub fn cited(&self, query: &Query) -> Vec<usize> {
        if query.coverage(self.evidence.iter().copied()) < MIN_CITED_GAIN {
            return self.parts.iter().copied().collect();
        }
        let (mut cited, mut held) = (Vec::new(), 0.0);
        for &part in &self.evidence {
            let with_part = cited.iter().chain([&part]).flat_map(|&part| query.index.with_titles(part));
            let coverage = query.coverage(with_part);
            if cited.is_empty() || coverage - held >= MIN_CITED_GAIN {
                cited.push(part);
                held = coverage;
            }
        }
        cited
    }

    /// Whether the evidence has so little of the statement that the sources, if they say it, do so in other words.
    pub fn is_weak(&self, query: &Query) -> bool {
        query.coverage(self.evidence.iter().copied()) < MIN_COVERAGE
    }
}
