//! Picks the passages that a method should read for a statement.

use std::collections::BTreeSet;
use std::ops::Range;

use super::passage::Passage;
use super::{Index, Query};
use crate::text::Document;
use crate::{Budget, Resources, Result};

/// How many places of the texts a search reads.
#[derive(Debug, Clone, Copy)]
pub(crate) struct SearchLimits {
    /// The most places.
    places: usize,
    /// A place is read only if it scores at least this share of the best place's score.
    share_of_best: f64,
}

impl SearchLimits {
    /// Enough to find a statement.
    pub const FOR_SUPPORT: Self = Self { places: 4, share_of_best: 0.7 };

    /// Enough to find the sources that disagree with it too. They lack its rarest word, and so score lower.
    pub const FOR_DISSENT: Self = Self { places: 8, share_of_best: 0.5 };
}

/// How many of the parts that match best by themselves are looked at further. It bounds the work for one statement,
/// and leaves nothing out of a text of up to some 40,000 words.
const SHORTLIST: usize = 2_000;

/// How many of the best places are also read together with distant sentences.
const JOINED_PLACES: usize = 2;

/// The most distant sentences that are joined to one place. A statement seldom combines more than three facts.
const JOINED_SENTENCES: usize = 2;

/// A distant sentence must bring this share of the statement: about one content word of an average one.
const MIN_GAIN: f64 = 0.12;

/// How many sentences before a place, and after it, count as near. What a pronoun stands for mostly comes before it.
const NEAR_BEFORE: usize = 8;
const NEAR_AFTER: usize = 2;

/// How much more the gain of an adjacent sentence counts, before and after the place. It fades with the distance.
const NEARNESS_BEFORE: f64 = 0.5;
const NEARNESS_AFTER: f64 = 0.2;

/// A sentence that nothing links to the place is joined only if the two then have this share of the statement.
const COMPLETE: f64 = 0.9;

/// Such sentences are often joined by chance, so the odds of their support are multiplied by this.
const UNLINKED_ODDS: f64 = 0.2;

/// Up to this many sentences between two that are joined are read too, since a pronoun may point to them.
const MAX_BRIDGE: usize = 3;

/// A passage with less of the statement than this is unrelated to it.
const MIN_RELATED: f64 = 0.35;

/// A term is present in a passage that has this share of its weight, which a loose association does not reach.
const PRESENT: f64 = 0.3;

/// Evidence of more sentences than this is left as the whole passage.
const MAX_EVIDENCE: usize = 4;

/// A passage that a search has found.
#[derive(Debug, Clone)]
pub(crate) struct Hit {
    pub passage: Passage,
    /// The share of the statement that it has, in any wording. Rare words count more.
    pub coverage: f64,
    /// What the odds of its support are multiplied by.
    pub odds: f64,
    pub relevance: Relevance,
}

/// Whether a passage speaks of the same thing as a statement. A model takes any two sentences about different things
/// for a contradiction, such as "Marie was born in Warsaw" and "Pierre was born in Paris".
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Relevance {
    /// The passage has the first noun or name of the statement, and enough of the rest.
    SameSubject,
    /// The passage matches all of the statement but that subject: "Tolstoy wrote Hamlet".
    OtherSubject,
    Unrelated,
}

impl Query<'_> {
    /// Finds the passages for the statement, the best first. There is at least one, unless the texts are blank.
    pub fn search(&self, limits: SearchLimits, budget: &Budget) -> Result<Vec<Hit>> {
        let shortlist = self.shortlist(|_| true, budget)?;
        // Of two places with the same words, the one that has them in one sentence is better.
        let mut ranked = Vec::new();
        for &(coverage, part) in &shortlist {
            budget.charge(self.work_for(part))?;
            ranked.push((self.coverage(self.with_neighbours(part)) + coverage, part));
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));

        let mut places = Vec::new();
        for &(_, part) in ranked.iter().take_while(|(score, _)| *score >= limits.share_of_best * ranked[0].0) {
            if places.len() < limits.places && !places.iter().any(|&place| self.repeats(place, part)) {
                places.push(part);
            }
        }
        let mut hits: Vec<_> = places.iter().map(|&place| self.hit(self.with_neighbours(place).collect())).collect();
        for (rank, &place) in places.iter().enumerate().take(JOINED_PLACES) {
            let joined = self.joined(place, &shortlist, budget)?;
            if hits.iter().all(|other| other.passage != joined.passage) {
                hits.insert((2 * rank + 1).min(hits.len()), joined);
            }
        }
        Ok(hits)
    }

    /// The best matching parts with their coverage, in the order of the texts. If none matches, it has the first.
    pub(super) fn shortlist(&self, is_allowed: impl Fn(usize) -> bool, budget: &Budget) -> Result<Vec<(f64, usize)>> {
        let mut shortlist = Vec::new();
        for part in self.matching_parts().into_iter().filter(|&part| is_allowed(part)) {
            budget.charge(self.work_for(part))?;
            shortlist.push((self.coverage([part]), part));
        }
        if shortlist.len() > SHORTLIST {
            shortlist.select_nth_unstable_by(SHORTLIST, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            shortlist.truncate(SHORTLIST);
            shortlist.sort_unstable_by_key(|&(_, part)| part);
        }
        if shortlist.is_empty() {
            shortlist.extend((0..self.index.parts.len()).find(|&part| is_allowed(part)).map(|part| (0.0, part)));
        }
        Ok(shortlist)
    }

    /// A part with its neighbours. The one before may name what it is about, and the one after may deny it.
    fn with_neighbours(&self, part: usize) -> Range<usize> {
        let parts = &self.index.parts;
        let follows = |part: usize| part > 0 && parts.get(part).is_some_and(|next| parts[part - 1].precedes(next));
        part - usize::from(follows(part))..part + 1 + usize::from(follows(part + 1))
    }

    /// Whether reading a part would add nothing to reading a place: it is a neighbour, or the same words in the same text.
    fn repeats(&self, place: usize, part: usize) -> bool {
        let (first, second) = (self.index.parts[place], self.index.parts[part]);
        let text = self.index.documents[first.source].text();
        self.with_neighbours(place).contains(&part)
            || first.source == second.source && first.span.of(text) == second.span.of(text)
    }

    /// A place with the sentences from elsewhere that have what it lacks. Each comes with the sentence before it.
    fn joined(&self, place: usize, shortlist: &[(f64, usize)], budget: &Budget) -> Result<Hit> {
        let is_same_text = |part: usize| self.index.parts[part].source == self.index.parts[place].source;
        let nearby = place.saturating_sub(NEAR_BEFORE)..self.index.parts.len().min(place + NEAR_AFTER + 1);
        let near: Vec<_> = nearby.filter(|&part| is_same_text(part)).collect();
        let is_linked = |part: usize| near.contains(&part) || self.index.share_rare_word(part, place);
        let candidates: BTreeSet<_> = shortlist.iter().map(|&(_, part)| part).chain(near.iter().copied()).collect();

        let (mut parts, mut odds) = (BTreeSet::from_iter(self.with_neighbours(place)), 1.0);
        for _ in 0..JOINED_SENTENCES {
            let held = self.shares(parts.iter().copied());
            let covered: f64 = held.iter().sum();
            let mut best = None::<(f64, usize)>;
            for &part in &candidates {
                budget.charge(self.work_for(part))?;
                let shares = self.shares([part]);
                let gain: f64 = shares.iter().zip(&held).map(|(share, held)| (share - held).max(0.0)).sum();
                let new_terms = itertools::izip!(&self.terms, &shares, &held)
                    .filter(|&(term, &share, &held)| !term.stop && held == 0.0 && share > 0.0);

                // A name is a small share of a long statement, but may be all that a pronoun lacks.
                let brings_name =
                    part < place && near.contains(&part) && new_terms.clone().any(|(term, ..)| term.is_name);
                // Any long text has one missing word somewhere, and a model is apt to take that for support.
                let completes = new_terms.count() > 1 && covered + gain >= COMPLETE;
                let nearness = if part < place { NEARNESS_BEFORE } else { NEARNESS_AFTER };
                let score = gain * (1.0 + nearness / (part.abs_diff(place) as f64 + 1.0).sqrt());
                let belongs = brings_name || gain >= MIN_GAIN && (completes || is_linked(part));
                if belongs && best.is_none_or(|(best, _)| score >= best) {
                    best = Some((score, part));
                }
            }
            let Some((_, part)) = best else { break };
            parts.extend(self.with_neighbours(part).start..=part);
            if !is_linked(part) {
                odds = UNLINKED_ODDS;
            }
            if part.abs_diff(place) <= MAX_BRIDGE + 1 && is_same_text(part) {
                parts.extend(part.min(place)..part.max(place));
            }
        }
        Ok(Hit { odds, ..self.hit(parts.into_iter().collect()) })
    }

    pub(super) fn hit(&self, parts: Vec<usize>) -> Hit {
        let shares = self.shares(parts.iter().copied());
        let coverage = shares.iter().sum();
        let content = self.terms.iter().zip(shares).filter(|(term, _)| !term.stop);
        let is_lacking: Vec<_> = content.map(|(term, share)| (term, share < PRESENT * term.weight)).collect();
        let lacks_subject = is_lacking.iter().find(|(term, _)| term.is_nominal).is_some_and(|&(_, lacks)| lacks);
        let gaps = is_lacking.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1).count();
        let relevance = match lacks_subject {
            _ if coverage < MIN_RELATED => Relevance::Unrelated,
            false => Relevance::SameSubject,
            true if gaps == 1 => Relevance::OtherSubject,
            true => Relevance::Unrelated,
        };
        let passage = Passage(parts.into_iter().map(|part| self.index.parts[part]).collect());
        Hit { passage, coverage, odds: 1.0, relevance }
    }
}

/// Lists the sets of some sentences that may decide a statement without the others, because they have at least
/// `min_share` of what all have of it. The sets of one sentence come first, then those of two, each group with its best
/// first. A set holds indices into `sentences`.
pub(crate) fn evidence_candidates(
    resources: &Resources,
    sentences: Vec<Document>,
    statement: &Document,
    min_share: f64,
) -> Result<Vec<Vec<Vec<usize>>>> {
    let all = Vec::from_iter(0..sentences.len());
    let index = Index::new(resources, sentences)?;
    let query = Query::of_each(resources, &index, &[statement])?.remove(0);
    let coverage =
        |set: &[usize]| query.coverage((0..index.parts.len()).filter(|&part| set.contains(&index.parts[part].source)));
    let min_coverage = min_share * coverage(&all);

    let (mut groups, mut best) = (Vec::new(), Vec::new());
    for size in 1..all.len().min(MAX_EVIDENCE + 1) {
        resources.budget.check()?;
        // The sets are the runs of this size, and the best smaller set with any one sentence more.
        let best_with =
            |&sentence: &usize| BTreeSet::from_iter(best.iter().copied().chain([sentence])).into_iter().collect();
        let sets = all.windows(size).map(<[usize]>::to_vec).chain(all.iter().map(best_with));
        let sets: BTreeSet<_> = sets.filter(|set| set.len() == size).collect();
        let mut ranked: Vec<_> = sets.into_iter().map(|set| (coverage(&set), set)).collect();
        let extent = |set: &[usize]| set[size - 1] - set[0];
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(extent(&a.1).cmp(&extent(&b.1))));
        best = ranked[0].1.clone();
        groups.push(ranked.into_iter().filter(|(coverage, _)| *coverage >= min_coverage).map(|(_, set)| set).collect());
    }
    Ok(groups)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing;

    fn search(text: &str, statement: &str) -> Vec<(String, Relevance)> {
        let resources = testing::resources();
        let (index, statement) = (Index::of_texts(&resources, &[text]).unwrap(), testing::document(statement));
        let query = Query::of_each(&resources, &index, &[&statement]).unwrap().remove(0);
        let hits = query.search(SearchLimits::FOR_SUPPORT, &Budget::default()).unwrap();
        hits.into_iter().map(|hit| (hit.passage.excerpt(&index.documents).text().to_owned(), hit.relevance)).collect()
    }

    #[test]
    fn the_best_passage_has_the_statement_in_any_wording() {
        let rain = "Rain fell. ".repeat(30);
        for (fact, statement) in [("Ann bought a poodle.", "A dog was purchased."), ("It weighs 3.5 kg.", "3.5")] {
            let text = format!("{rain}It weighs 35 kg. {rain}{fact} {rain}");
            assert_eq!(search(&text, statement)[0].0, format!("Rain fell. {fact} Rain fell."));
        }
    }

    #[test]
    fn the_subject_is_the_first_noun() {
        let cases = [
            ("Quickly, the shop opened in 1990.", Relevance::SameSubject),
            ("The house opened in 1884.", Relevance::OtherSubject),
            ("The dog sleeps.", Relevance::Unrelated),
        ];
        for (statement, relevance) in cases {
            assert_eq!(search("The shop opened in 1884.", statement)[0].1, relevance, "{statement}");
        }
    }

    proptest! {
        #![proptest_config(testing::proptest_config(32))]

        #[test]
        fn a_statement_is_found_anywhere_without_punctuation(before in 0..400usize, after in 0..400usize) {
            let text = format!("{}the shop is shut{}", "rain fell ".repeat(before), " wind blew".repeat(after));
            prop_assert!(search(&text, "The shop is open.")[0].0.contains("the shop is shut"));
        }
    }
}
