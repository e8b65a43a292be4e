//! Which parts of some texts have each word of a hypothesis: itself, a form of it, or another word for it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use indexmap::{IndexMap, IndexSet};

use crate::capability::{Neighbor, PartOfSpeech, Relation};
use crate::retrieve::passage::Part;
use crate::text::vocabulary::{self, skeleton};
use crate::{Resources, Result};

/// How many letters two words must start with alike to pass for one family: "acquire" and "acquisition".
const STEM: usize = 5;

/// Stop words only break ties, or lead the search when the hypothesis has no other word.
const STOP_WEIGHT: f64 = 0.05;

pub(crate) struct Index {
    pub(crate) parts: Vec<Part>,
    /// The parts that have each lemma, by its skeleton.
    postings: BTreeMap<String, Vec<usize>>,
    /// The lemmas of the content words.
    lemmas: IndexSet<String>,
    /// For each part, its names and rare words, by number.
    telling: Vec<Vec<usize>>,
}

/// A word of a hypothesis.
pub(crate) struct Term {
    /// The share of the hypothesis that each part has by it.
    pub matches: HashMap<usize, f64>,
    /// The share that the word itself has.
    pub weight: f64,
    /// Whether it may name what the hypothesis is about: it is no stop word and no number.
    pub names: bool,
    /// Whether it is a content word with a capital.
    pub proper: bool,
    pub stop: bool,
}

impl Term {
    pub fn best(&self, places: impl IntoIterator<Item = usize>) -> f64 {
        places.into_iter().filter_map(|place| self.matches.get(&place)).fold(0.0, |best, &own| own.max(best))
    }
}

impl Index {
    pub fn new(resources: &Resources, texts: &[&str]) -> Result<Self> {
        let (mut parts, mut words) = (Vec::new(), IndexMap::<_, Vec<usize>>::new());
        for (source, text) in texts.iter().enumerate() {
            let tokenized = resources.analyzer().tokenize(text)?;
            for part in Part::all(source, text, &tokenized) {
                for token in tokenized.tokens_in(part.span) {
                    words.entry((token.span.of(text), token.stop)).or_default().push(parts.len());
                }
                parts.push(part);
            }
        }
        let mut telling = vec![Vec::new(); parts.len()];
        for (number, ((word, stop), places)) in words.iter().enumerate() {
            if !stop && (word.starts_with(char::is_uppercase) || places.len() <= 2 + parts.len() / 50) {
                places.iter().for_each(|&place| telling[place].push(number));
            }
        }
        let mut index = Self { parts, postings: BTreeMap::new(), lemmas: IndexSet::new(), telling };
        for (((_, stop), places), lemmas) in words.iter().zip(lemmas(resources, words.keys())?) {
            for lemma in lemmas {
                index.postings.entry(skeleton(&lemma)).or_default().extend(places);
                index.lemmas.extend((!stop).then_some(lemma));
            }
        }
        Ok(index)
    }

    /// Whether two parts have a name or a rare word in common, and so may speak of one thing.
    pub fn are_linked(&self, a: usize, b: usize) -> bool {
        self.telling[a].iter().any(|word| self.telling[b].binary_search(word).is_ok())
    }

    /// Looks the words of all hypotheses up at once.
    pub(crate) fn terms(&self, resources: &Resources, hypotheses: &[&str]) -> Result<Vec<Vec<Term>>> {
        let tokens = hypotheses.iter().map(|hypothesis| Ok(resources.analyzer().tokenize(hypothesis)?.tokens));
        let by_hypothesis = hypotheses.iter().zip(tokens.collect::<Result<Vec<_>>>()?).map(|(hypothesis, tokens)| {
            IndexMap::<_, _>::from_iter(
                tokens.iter().map(|token| ((token.span.of(hypothesis), token.stop), token.fixed)),
            )
        });
        let by_hypothesis: Vec<_> = by_hypothesis.collect();
        let words: IndexSet<_> = by_hypothesis.iter().flat_map(IndexMap::keys).copied().collect();
        let lemmas = lemmas(resources, words.iter())?;
        let content = words.iter().zip(&lemmas).filter(|((_, stop), _)| !stop).flat_map(|(_, lemmas)| lemmas);
        let wordings =
            self.wordings(resources, &Vec::from_iter(content.map(String::as_str).collect::<IndexSet<_>>()))?;
        let matches: HashMap<_, _> =
            words.iter().zip(lemmas.iter().map(|lemmas| self.matches(lemmas, &wordings))).collect();

        let terms = |own: &IndexMap<(&str, bool), bool>| {
            let scale = |&(_, stop): &(&str, bool)| if stop { STOP_WEIGHT } else { 1.0 };
            let total: f64 = own.keys().map(|word| matches[word].0 * scale(word)).sum();
            let term = |(word @ &(spelling, stop), &fixed): (&(&str, bool), &bool)| Term {
                matches: matches[word].1.iter().map(|(&place, score)| (place, score * scale(word) / total)).collect(),
                weight: matches[word].0 * scale(word) / total,
                names: !stop && !fixed && !spelling.contains(char::is_numeric),
                proper: !stop && spelling.starts_with(char::is_uppercase),
                stop,
            };
            own.iter().map(term).collect()
        };
        Ok(by_hypothesis.iter().map(terms).collect())
    }

    /// For each lemma, the skeletons of the texts' other words for it, each with how close it is.
    fn wordings<'a>(&self, resources: &Resources, lemmas: &[&'a str]) -> Result<HashMap<&'a str, Vec<(f64, String)>>> {
        let mut wordings = HashMap::<_, Vec<_>>::new();
        for &lemma in lemmas {
            let own = wordings.entry(lemma).or_default();
            for lexicon in &resources.lexicons {
                let links = lexicon.relate(lemma, None, false)?;
                own.extend(
                    links
                        .iter()
                        .map(|link| (closeness(link), skeleton(&link.lemma)))
                        .filter(|(_, key)| self.postings.contains_key(key)),
                );
            }
            let key = skeleton(lemma);
            if let Some((end, last)) = key.char_indices().nth(STEM - 1).filter(|_| !key.contains(char::is_numeric)) {
                let stem = &key[..end + last.len_utf8()];
                let family = self
                    .postings
                    .range(stem.to_owned()..)
                    .map(|(other, _)| other)
                    .take_while(|other| other.starts_with(stem));
                own.extend(family.map(|other| (0.6, other.clone())));
            }
        }
        let narrow = Vec::from_iter(self.lemmas.iter().map(String::as_str));
        for found in resources.subsume(&narrow, lemmas, None)? {
            let closeness = 0.8 * usualness(found.narrow_sense) * usualness(found.wide_sense);
            wordings.entry(lemmas[found.wide]).or_default().push((closeness, skeleton(narrow[found.narrow])));
        }
        Ok(wordings)
    }

    /// The weight of a word, and how much of that each part has. A match counts for less the more parts
    /// match as closely, so a common word or a vague one tells little.
    fn matches(
        &self,
        lemmas: &BTreeSet<String>,
        wordings: &HashMap<&str, Vec<(f64, String)>>,
    ) -> (f64, HashMap<usize, f64>) {
        let others = lemmas.iter().filter_map(|lemma| wordings.get(lemma.as_str())).flatten().cloned();
        let mut keys: Vec<_> = lemmas.iter().map(|lemma| (1.0, skeleton(lemma))).chain(others).collect();
        keys.sort_by(|a, b| b.0.total_cmp(&a.0));
        let rarity = |count: usize| (self.parts.len() as f64 / (count.max(1) as f64 + 0.5) + 2.0).ln();

        let (mut matches, mut full) = (HashMap::new(), None);
        for level in keys.chunk_by(|a, b| a.0 == b.0) {
            let places = level.iter().filter_map(|(_, key)| self.postings.get(key)).flatten();
            let new: BTreeSet<_> = places.copied().filter(|place| !matches.contains_key(place)).collect();
            let weight = rarity(matches.len() + new.len());
            full.get_or_insert(weight);
            matches.extend(new.into_iter().map(|place| (place, level[0].0 * weight)));
        }
        (full.unwrap_or(1.0), matches)
    }
}

/// An antonym is a good match too: its sentence is the one that contradicts.
fn closeness(link: &Neighbor) -> f64 {
    let of_relation = match link.relation {
        Relation::Synonym => 0.9,
        Relation::Antonym | Relation::Hyponym | Relation::Similar => 0.8,
        Relation::Hypernym => 0.6,
        Relation::Associated if link.mutual => 0.45,
        Relation::Associated => 0.3,
    };
    of_relation * usualness(link.sense_rank) * usualness(link.own_sense_rank.unwrap_or(1))
}

fn usualness(sense_rank: u32) -> f64 {
    f64::from(sense_rank).powf(-0.25)
}

/// The lemmas that each word may have. A function word that also spells a content word keeps its own.
fn lemmas<'a>(
    resources: &Resources,
    words: impl Iterator<Item = &'a (&'a str, bool)>,
) -> Result<Vec<BTreeSet<String>>> {
    let analyses = vocabulary::look_up(resources, &Vec::from_iter(words.map(|word| word.0)))?
        .into_iter()
        .map(vocabulary::credible);
    let lemmas = |entries: Vec<vocabulary::Entry>| {
        let is_function = |entry: &vocabulary::Entry| entry.reading.part_of_speech == Some(PartOfSpeech::Function);
        let only_function = entries.iter().any(is_function);
        entries
            .into_iter()
            .filter(|entry| !only_function || is_function(entry))
            .map(|entry| entry.reading.lemma)
            .collect()
    };
    Ok(analyses.map(lemmas).collect())
}
