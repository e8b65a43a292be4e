//! A statement as weighted terms, each with the keys by which an index has it: itself, a form, or another word for it.

use std::collections::{BTreeSet, HashMap};

use indexmap::{IndexMap, IndexSet};

use super::index::{Index, Key, searchable};
use crate::capability::{Neighbor, Relation};
use crate::resources::WORDS_PER_CALL;
use crate::tag::{RuleTagger, Tagger, Upos};
use crate::text::{Document, WordKind};
use crate::{Resources, Result, Work};

/// The weight of a stop word beside a content word's 1. It only breaks ties, or leads where there is no other word.
const STOP_WORD_WEIGHT: f64 = 0.05;

/// The closeness of a word with the same stem, beside the word's own 1. It ranks with a hypernym.
const STEM_CLOSENESS: f64 = 0.6;

/// The closeness of a word that is a kind of the term, over any number of links. It ranks with a direct hyponym.
const KIND_CLOSENESS: f64 = 0.8;

/// A statement, ready to be matched against the parts of one index.
pub(crate) struct Query<'a> {
    pub(super) index: &'a Index,
    /// Its distinct words, in order.
    pub(super) terms: Vec<Term>,
    /// For each word of the statement, the index of its term.
    term_of_word: Vec<usize>,
    /// Each key with a term that it matches, and the share of the statement that it then brings. In order of the keys.
    keys: Vec<(Key, usize, f64)>,
}

/// A word of a statement.
pub(super) struct Term {
    /// Its share of the statement. Rare words have more, and the shares sum to 1.
    pub weight: f64,
    pub stop: bool,
    /// Whether it is a noun or a name, and so may be what the statement is about.
    pub is_nominal: bool,
    pub is_name: bool,
}

/// How one word matches an index.
struct Matches {
    /// The inverse document frequency of the word itself.
    weight: f64,
    /// Each key with its score, which is at most `weight`.
    keys: Vec<(Key, f64)>,
}

impl<'a> Query<'a> {
    /// Makes a query of each statement. The lexicons are asked about all their words at once.
    pub fn of_each(resources: &Resources, index: &'a Index, statements: &[&Document]) -> Result<Vec<Self>> {
        let words = statements
            .iter()
            .flat_map(|statement| statement.words().iter().map(|word| (statement.spelling(word), word.stop)));
        let matches = match_words(resources, index, words.collect())?;

        let mut queries = Vec::new();
        for statement in statements {
            let (mut terms, mut term_of_word) = (IndexMap::new(), Vec::new());
            for (word, tag) in RuleTagger::Prose.tag_all(resources, statement)? {
                let spelling = statement.spelling(word);
                let may_name = !word.stop && !word.fixed && word.kind != WordKind::Number;
                let is_nominal = matches!(tag.upos, Upos::Noun | Upos::Propn | Upos::X);
                // The rules cannot tell a name from a noun at the start of a sentence.
                let is_name = !word.stop && is_nominal && spelling.starts_with(char::is_uppercase);
                let scale = if word.stop { STOP_WORD_WEIGHT } else { 1.0 };
                let term = Term { weight: scale, stop: word.stop, is_nominal: may_name && is_nominal, is_name };
                let entry = terms.entry((spelling, word.stop));
                term_of_word.push(entry.index());
                entry.or_insert(term);
            }

            let total: f64 = terms.iter().map(|(word, term)| term.weight * matches[word].weight).sum();
            let mut keys = Vec::new();
            for (number, (word, term)) in terms.iter_mut().enumerate() {
                let Matches { weight, keys: own } = &matches[word];
                resources.budget.charge(Work::Bytes(size_of_val(&own[..])))?;
                keys.extend(own.iter().map(|&(key, score)| (key, number, score * term.weight / total)));
                term.weight *= weight / total;
            }
            keys.sort_unstable_by_key(|&(key, ..)| key);
            queries.push(Self { index, terms: terms.into_values().collect(), term_of_word, keys });
        }
        Ok(queries)
    }

    /// Scales the weight of the words that are not `kept`, which are given by their indices in the statement.
    pub fn discount(&mut self, kept: impl Iterator<Item = usize>, factor: f64) {
        let mut factors = vec![factor; self.terms.len()];
        kept.for_each(|word| factors[self.term_of_word[word]] = 1.0);
        let total: f64 = self.terms.iter().zip(&factors).map(|(term, factor)| term.weight * factor).sum();
        self.terms.iter_mut().zip(&factors).for_each(|(term, factor)| term.weight *= factor / total);
        self.keys.iter_mut().for_each(|(_, term, share)| *share *= factors[*term] / total);
    }

    /// For each word of the statement, how closely any of some parts has it: 1 for the word itself, and 0 for nothing.
    pub fn closeness(&self, parts: impl IntoIterator<Item = usize>) -> Vec<f64> {
        self.of_words(&self.shares(parts))
    }

    /// The same for all parts of the index.
    pub fn closeness_anywhere(&self) -> Vec<f64> {
        let mut shares = vec![0.0f64; self.terms.len()];
        for &(_, term, share) in self.keys.iter().filter(|&&(key, ..)| self.index.parts_with(key).len() > 0) {
            shares[term] = shares[term].max(share);
        }
        self.of_words(&shares)
    }

    fn of_words(&self, shares: &[f64]) -> Vec<f64> {
        self.term_of_word.iter().map(|&term| shares[term] / self.terms[term].weight).collect()
    }

    /// For each term, the largest share of the statement that any of some parts has by it.
    pub(super) fn shares(&self, parts: impl IntoIterator<Item = usize>) -> Vec<f64> {
        let mut shares = vec![0.0f64; self.terms.len()];
        for &key in parts.into_iter().flat_map(|part| self.index.keys_of(part)) {
            let first = self.keys.partition_point(|&(other, ..)| other < key);
            for &(_, term, share) in self.keys[first..].iter().take_while(|&&(other, ..)| other == key) {
                shares[term] = shares[term].max(share);
            }
        }
        shares
    }

    /// The share of the statement that some parts have together, in any wording.
    pub fn coverage(&self, parts: impl IntoIterator<Item = usize>) -> f64 {
        self.shares(parts).iter().sum()
    }

    /// The work of one call of [`shares`](Self::shares) for one part.
    pub(super) fn work_for(&self, part: usize) -> Work {
        Work::Steps(self.terms.len() + self.index.keys_of(part).len())
    }

    /// The parts that have any term, in order.
    pub(super) fn matching_parts(&self) -> Vec<usize> {
        let mut matches = vec![false; self.index.parts.len()];
        for same_key in self.keys.chunk_by(|a, b| a.0 == b.0) {
            self.index.parts_with(same_key[0].0).for_each(|part| matches[part] = true);
        }
        (0..matches.len()).filter(|&part| matches[part]).collect()
    }
}

/// Finds the keys of each word, given as its spelling and whether it is a stop word.
fn match_words<'w>(
    resources: &Resources,
    index: &Index,
    words: IndexSet<(&'w str, bool)>,
) -> Result<HashMap<(&'w str, bool), Matches>> {
    let orthography = resources.orthography()?;
    let analyses = resources.look_up(&Vec::from_iter(words.iter().map(|&(spelling, _)| spelling)))?;
    let lemmas: Vec<BTreeSet<&str>> = analyses
        .iter()
        .map(|entries| searchable(entries).map(|entry| entry.reading.lemma.as_str()).collect())
        .collect();
    let content = words.iter().zip(&lemmas).filter(|((_, stop), _)| !stop).flat_map(|(_, lemmas)| lemmas);
    let wordings = other_wordings(resources, index, &Vec::from_iter(content.copied().collect::<IndexSet<_>>()))?;

    // For each part, the number of the last word that matched it.
    let mut matched_by = vec![usize::MAX; index.parts.len()];
    let mut all = HashMap::new();
    for (number, (&word, lemmas)) in words.iter().zip(&lemmas).enumerate() {
        let own = lemmas.iter().map(|lemma| (1.0, Key::of_lemma(lemma, orthography)));
        let mut keys: Vec<_> =
            own.chain(lemmas.iter().filter_map(|lemma| wordings.get(lemma)).flatten().copied()).collect();
        keys.sort_by(|a, b| b.0.total_cmp(&a.0));

        // A key scores less the more parts match at least as closely, so a common word or a vague one tells little.
        let (mut matches, mut part_count) = (None, 0);
        for equally_close in keys.chunk_by(|a, b| a.0 == b.0) {
            for &(_, key) in equally_close {
                let parts = index.parts_with(key);
                resources.budget.charge(Work::Steps(parts.len()))?;
                part_count += parts.filter(|&part| std::mem::replace(&mut matched_by[part], number) != number).count();
            }
            let weight = inverse_document_frequency(part_count, index.parts.len());
            let scored = equally_close.iter().map(|&(closeness, key)| (key, closeness * weight));
            matches.get_or_insert(Matches { weight, keys: Vec::new() }).keys.extend(scored);
        }
        all.insert(word, matches.unwrap_or(Matches { weight: 1.0, keys: Vec::new() }));
    }
    Ok(all)
}

/// It is smoothed so that a word in every part still counts, and one in no part counts as one in a single part.
fn inverse_document_frequency(parts_with_word: usize, parts: usize) -> f64 {
    (parts as f64 / (parts_with_word.max(1) as f64 + 0.5) + 2.0).ln()
}

/// For each lemma, the keys of the index's other words for it, each with how close it is.
fn other_wordings<'l>(
    resources: &Resources,
    index: &Index,
    lemmas: &[&'l str],
) -> Result<HashMap<&'l str, Vec<(f64, Key)>>> {
    let orthography = resources.orthography()?;
    let mut wordings = HashMap::<_, Vec<_>>::new();
    for &lemma in lemmas {
        let own = wordings.entry(lemma).or_default();
        for lexicon in &resources.lexicons {
            let links = lexicon.relate(lemma, None, false)?;
            own.extend(links.iter().map(|link| (closeness(link), Key::of_lemma(&link.lemma, orthography))));
        }
        own.extend(Key::of_stem(lemma, orthography).map(|key| (STEM_CLOSENESS, key)));
        own.retain(|&(_, key)| index.parts_with(key).len() > 0);
        own.shrink_to_fit();
    }
    for narrow in Vec::from_iter(index.lemmas.iter().map(String::as_str)).chunks(10 * WORDS_PER_CALL) {
        for kind in resources.subsume(narrow, lemmas, None)? {
            let closeness = KIND_CLOSENESS * usualness(kind.narrow_sense.rank) * usualness(kind.wide_sense.rank);
            let key = Key::of_lemma(narrow[kind.narrow], orthography);
            wordings.entry(lemmas[kind.wide]).or_default().push((closeness, key));
        }
    }
    Ok(wordings)
}

/// How well a linked word stands for a term. An antonym is a good match too, since its sentence is the one that
/// contradicts. A thesaurus's associations are loose, and count least.
fn closeness(link: &Neighbor) -> f64 {
    let of_relation = match link.relation {
        Relation::Synonym => 0.9,
        Relation::Antonym | Relation::Hyponym | Relation::Similar => KIND_CLOSENESS,
        Relation::Hypernym => STEM_CLOSENESS,
        Relation::Associated if link.mutual => 0.45,
        Relation::Associated => 0.3,
    };
    of_relation * usualness(link.sense.rank) * usualness(link.own_sense_rank.unwrap_or(1))
}

/// The discount for a link from a rare sense. It is mild, since missing a passage costs more than reading one.
fn usualness(sense_rank: u32) -> f64 {
    f64::from(sense_rank).powf(-0.25)
}
