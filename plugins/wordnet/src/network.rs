//! A wordnet as it is stored, whatever format it came in.

use std::collections::BTreeMap;

use lexent_sdk::proto::PartOfSpeech;
use lexent_sdk::spelling;

/// A whole wordnet. A synset's number is its place in the list.
pub(crate) struct Network {
    pub synsets: Vec<Synset>,
}

impl Network {
    /// The index from each lemma's key to its senses, the commonest first.
    pub fn senses(&self) -> BTreeMap<String, Senses> {
        let mut index = BTreeMap::<String, Senses>::new();
        for (number, synset) in (0..).zip(&self.synsets) {
            for member in &synset.members {
                let sense = Sense { synset: number, part_of_speech: synset.part_of_speech, member: member.clone() };
                index.entry(spelling::key(&member.lemma)).or_default().senses.push(sense);
            }
        }
        for entry in index.values_mut() {
            entry.senses.sort_by_key(|sense| (sense.part_of_speech, sense.member.rank));
        }
        index
    }
}

/// The lemmas that share one meaning.
#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Synset {
    #[prost(enumeration = "PartOfSpeech", tag = 1)]
    pub part_of_speech: i32,
    #[prost(message, repeated, tag = 2)]
    pub members: Vec<Member>,
    #[prost(message, repeated, tag = 3)]
    pub pointers: Vec<Pointer>,
    #[prost(string, tag = 4)]
    pub gloss: String,
}

/// A lemma in a synset.
#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Member {
    #[prost(string, tag = 1)]
    pub lemma: String,
    /// This meaning's place among those of the lemma, from 1.
    #[prost(uint32, tag = 2)]
    pub rank: u32,
    /// How often a tagged corpus has the lemma with this meaning.
    #[prost(uint32, tag = 3)]
    pub frequency: u32,
}

#[derive(Clone, Copy, PartialEq, prost::Message)]
pub(crate) struct Pointer {
    #[prost(enumeration = "Link", tag = 1)]
    pub link: i32,
    #[prost(uint32, tag = 2)]
    pub target: u32,
}

/// What a pointer's target is to its source.
#[derive(Debug, Clone, Copy, PartialEq, Eq, prost::Enumeration)]
pub(crate) enum Link {
    Other = 0,
    Hypernym = 1,
    Hyponym = 2,
    Similar = 3,
    Antonym = 4,
}

#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Senses {
    #[prost(message, repeated, tag = 1)]
    pub senses: Vec<Sense>,
}

/// One meaning of one lemma.
#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Sense {
    #[prost(uint32, tag = 1)]
    pub synset: u32,
    #[prost(enumeration = "PartOfSpeech", tag = 2)]
    pub part_of_speech: i32,
    #[prost(message, required, tag = 3)]
    pub member: Member,
}
