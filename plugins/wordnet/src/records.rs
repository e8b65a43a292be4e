//! The records of a built wordnet. Files of earlier releases must still open, so fields are only ever added.

use lexent_sdk::proto::{PartOfSpeech, Span};

/// The lemmas that share one meaning.
#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Synset {
    #[prost(enumeration = "PartOfSpeech", tag = 1)]
    pub part_of_speech: i32,
    #[prost(message, repeated, tag = 2)]
    pub members: Vec<Member>,
    #[prost(message, repeated, tag = 3)]
    pub pointers: Vec<Pointer>,
    /// Its index among all synsets, which is also the number of its unit in the graph.
    #[prost(uint32, tag = 4)]
    pub number: u32,
    /// Where the examples are in its gloss, if the source had them apart from the definition.
    #[prost(message, repeated, tag = 5)]
    pub examples: Vec<Span>,
}

/// A lemma in a synset.
#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Member {
    #[prost(string, tag = 1)]
    pub lemma: String,
    /// The rank of this meaning among those of the lemma, from 1.
    #[prost(uint32, tag = 2)]
    pub rank: u32,
    /// How often a tagged corpus has the lemma with this meaning.
    #[prost(uint32, tag = 3)]
    pub frequency: u32,
    /// Whether the lemma is a slur or an obscenity with this meaning.
    #[prost(bool, tag = 4)]
    pub offensive: bool,
    /// The verb frames that it has with this meaning, with a bit for each of Princeton's frame numbers.
    #[prost(uint64, tag = 5)]
    pub frames: u64,
}

/// A link from one synset to the synset with the number `target`.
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
    Unknown = 0,
    Hypernym = 1,
    Hyponym = 2,
    Similar = 3,
    Antonym = 4,
}

/// The senses of all lemmas with one spelling key, sorted by part of speech and then by rank.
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
