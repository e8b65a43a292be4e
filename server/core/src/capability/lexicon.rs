use std::sync::Arc;

use super::PartOfSpeech;
use crate::Result;

/// Links lemmas to one another.
pub trait Lexicon: Send + Sync {
    /// Lists the parts of speech in which the lexicon has each lemma.
    fn look_up(&self, lemmas: &[&str]) -> Result<Vec<Vec<Usage>>>;

    /// Lists the lemmas linked to a lemma, once for each sense and relation that reaches them. With
    /// `glosses`, the lemma itself may come as its own synonym.
    fn relate(&self, lemma: &str, part_of_speech: Option<PartOfSpeech>, glosses: bool) -> Result<Vec<Neighbor>>;

    /// Tells which of the `narrow` lemmas are synonyms or kinds of which of the `wide` ones.
    fn subsume(&self, narrow: &[&str], wide: &[&str], part_of_speech: Option<PartOfSpeech>)
    -> Result<Vec<Subsumption>>;

    /// Gives a page of senses as running text, or none after the last.
    fn glosses(&self, start: usize) -> Result<Vec<String>>;
}

/// A lemma in one part of speech.
#[derive(Debug, Clone, Copy)]
pub struct Usage {
    /// None in a lexicon that has no parts of speech.
    pub part_of_speech: Option<PartOfSpeech>,
    /// How often it occurs in the lexicon's tagged corpus, if there is one.
    pub frequency: u32,
}

/// A lemma linked to another.
#[derive(Debug, Clone)]
pub struct Neighbor {
    /// Phrases have spaces between their words.
    pub lemma: String,
    /// What it is to the lemma that was asked for.
    pub relation: Relation,
    /// Which sense of the asked lemma has the link, from 1 for the commonest.
    pub sense_rank: u32,
    /// Which of the neighbour's own senses the link reaches.
    pub own_sense_rank: Option<u32>,
    /// Whether the neighbour's own entry in a thesaurus has the same link back.
    pub mutual: bool,
    /// The definition of its sense, if that was asked for and there is one.
    pub gloss: String,
    /// Whether it is a slur or an obscenity in that sense.
    pub offensive: bool,
    /// The name of the resource that has the link.
    pub source: Arc<str>,
}

/// A sense of one lemma that is a sense of another, or a kind of it.
#[derive(Debug, Clone)]
pub struct Subsumption {
    /// The place of the one among the narrow lemmas.
    pub narrow: usize,
    /// The place of the other among the wide ones.
    pub wide: usize,
    /// The rank of the first one's sense.
    pub narrow_sense: u32,
    /// That of the second.
    pub wide_sense: u32,
    /// How many hypernyms lead from the one to the other. Zero for synonyms.
    pub steps: u32,
    /// The name of the resource that says so.
    pub source: Arc<str>,
}

/// How two lemmas are linked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    /// The same sense.
    Synonym,
    /// More general.
    Hypernym,
    /// More specific.
    Hyponym,
    /// A nearby sense.
    Similar,
    /// An opposite sense.
    Antonym,
    /// Listed by a thesaurus, which does not say how.
    Associated,
}
