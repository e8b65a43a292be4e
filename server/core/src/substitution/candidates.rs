//! The lemmas that may replace one reading of a target, merged from every lexicon.

use indexmap::IndexMap;

use super::Target;
use crate::capability::{Neighbor, Reading, Relation};
use crate::{Resources, Result, vocabulary};

/// A lemma that may replace the target.
#[derive(Debug, Clone, Default)]
pub(super) struct Candidate {
    pub lemma: String,
    /// The ways to spell it in the target's form, the usual one first.
    pub spellings: Vec<String>,
    /// Every link to it from the target.
    pub links: Vec<Neighbor>,
}

impl Candidate {
    /// Whether the lexicons oppose it to the target sooner than they equate the two.
    pub fn is_antonym(&self) -> bool {
        let rank = |relations: &[Relation]| {
            self.links.iter().filter(|link| relations.contains(&link.relation)).map(|link| link.sense_rank).min()
        };
        let equated = rank(&[Relation::Synonym, Relation::Hypernym, Relation::Similar]);
        rank(&[Relation::Antonym]).is_some_and(|opposed| equated.is_none_or(|equated| opposed < equated))
    }
}

/// The candidates by their lemma in lower case, in the order in which they were found.
pub(super) type Pool = IndexMap<String, Candidate>;

/// Gathers the lexicons' neighbours of a reading, or the caller's candidates, and inflects them.
pub(super) fn gather(resources: &Resources, target: &Target, reading: &Reading) -> Result<Pool> {
    let supplied = target.query.candidates;
    let mut pool = Pool::new();
    for lemma in supplied {
        enter(&mut pool, lemma.trim());
    }
    for lexicon in &resources.lexicons {
        for neighbor in lexicon.relate(&reading.lemma, reading.part_of_speech)? {
            if supplied.is_empty() || pool.contains_key(&neighbor.lemma.to_lowercase()) {
                enter(&mut pool, &neighbor.lemma).links.push(neighbor);
            }
        }
    }

    let lemmas: Vec<_> = pool.values().map(|candidate| candidate.lemma.as_str()).collect();
    let mut spellings = resources.analyzer().inflect(&lemmas, reading)?;
    if !supplied.is_empty() {
        // None of the caller's candidates is lost, and one that already has the form keeps it.
        let analyses = vocabulary::look_up(resources, &lemmas)?.into_iter().map(vocabulary::credible);
        for ((spellings, entries), lemma) in spellings.iter_mut().zip(analyses).zip(&lemmas) {
            let has_form = |form: &str| {
                let mut readings = entries.iter().map(|entry| &entry.reading);
                readings.any(|own| own.part_of_speech == reading.part_of_speech && own.form == form)
            };
            if spellings.is_empty() || has_form(&reading.form) && !has_form("") {
                *spellings = vec![lemma.to_string()];
            }
        }
    }
    pool.values_mut().zip(spellings).for_each(|(candidate, spellings)| candidate.spellings = spellings);
    Ok(pool)
}

/// The pool's candidate for a lemma, which is added if it is new.
pub(super) fn enter<'a>(pool: &'a mut Pool, lemma: &str) -> &'a mut Candidate {
    pool.entry(lemma.to_lowercase()).or_insert_with(|| Candidate { lemma: lemma.to_owned(), ..Candidate::default() })
}
