//! A wordnet as it is stored, whatever format it came in.

use std::collections::{BTreeMap, HashMap};

use lexent_sdk::proto::PartOfSpeech;
use lexent_sdk::spelling;

/// A whole wordnet while it is read. A synset's number is its place in the list.
#[derive(Default)]
pub(crate) struct Network {
    pub nodes: Vec<Node>,
    /// The relations, which always read from the first synset to the second.
    pub edges: Vec<(u32, &'static str, u32)>,
    numbers: HashMap<String, u32>,
    /// How many senses each lemma has so far, in each part of speech.
    ranks: HashMap<(String, i32), u32>,
}

#[derive(Default)]
pub(crate) struct Node {
    pub synset: Synset,
    /// Its definition and examples.
    pub gloss: String,
    /// What to call it if the language has no word for it.
    pub fallback: String,
}

impl Network {
    /// The number of the synset with this id, if there is one.
    pub fn find(&self, id: &str) -> Option<u32> {
        self.numbers.get(id).copied()
    }

    /// The number of the synset with this id, which is added if it is new.
    pub fn enter(&mut self, id: &str, part_of_speech: PartOfSpeech) -> u32 {
        self.find(id).unwrap_or_else(|| {
            let synset =
                Synset { part_of_speech: part_of_speech.into(), number: self.nodes.len() as u32, ..Synset::default() };
            self.nodes.push(Node { synset, gloss: String::new(), fallback: id.to_owned() });
            self.numbers.insert(id.to_owned(), self.nodes.len() as u32 - 1);
            self.nodes.len() as u32 - 1
        })
    }

    /// Gives a lemma its next sense.
    pub fn add_sense(&mut self, lemma: &str, number: u32, frequency: u32) {
        // Multilingual wordnets mark a concept that the language has no word for.
        let lemma = lemma.trim().replace('_', " ").replace("' ", "'");
        let synset = &mut self.nodes[number as usize].synset;
        let is_gap = ["", "gap!", "pseudogap!"].contains(&lemma.to_lowercase().as_str());
        if !is_gap && synset.members.iter().all(|member| member.lemma != lemma) {
            let rank = self.ranks.entry((lemma.to_lowercase(), synset.part_of_speech)).or_default();
            *rank += 1;
            synset.members.push(Member { lemma, rank: *rank, frequency, offensive: false });
        }
    }

    pub fn add_gloss(&mut self, number: u32, text: &str) {
        let gloss = &mut self.nodes[number as usize].gloss;
        gloss.extend([if gloss.is_empty() { "" } else { "; " }, text.trim()]);
    }

    /// Marks a synset's members, or one of them, if `usage` is that of slurs or obscenities.
    pub fn mark_usage(&mut self, number: u32, member: Option<usize>, usage: u32) {
        const OFFENSIVE: [&str; 4] = ["ethnic slur", "obscenity", "disparagement", "derogation"];
        if self.nodes[usage as usize].synset.members.iter().any(|usage| OFFENSIVE.contains(&usage.lemma.as_str())) {
            let members = self.nodes[number as usize].synset.members.iter_mut().enumerate();
            members
                .filter(|(place, _)| member.is_none_or(|member| member == *place))
                .for_each(|(_, own)| own.offensive = true);
        }
    }

    /// Takes the words out, and leaves a structure for those of another language.
    pub fn strip_words(&mut self) {
        for node in &mut self.nodes {
            node.fallback = node.label();
            node.synset.members.clear();
            node.gloss.clear();
        }
    }

    /// Gives each synset the pointers that a lexicon follows, in both directions.
    pub fn complete(&mut self) {
        for &(from, relation, to) in &self.edges {
            let of_adjectives = self.nodes[from as usize].synset.part_of_speech() == PartOfSpeech::Adjective;
            let links = match relation {
                "hypernym" => [Link::Hypernym, Link::Hyponym],
                "antonym" => [Link::Antonym; 2],
                "similar" => [Link::Similar; 2],
                // Between verbs, "see also" leads to phrasal verbs with another meaning.
                "also" if of_adjectives => [Link::Similar; 2],
                _ => continue,
            };
            for (link, (near, target)) in links.into_iter().zip([(from, to), (to, from)]) {
                self.nodes[near as usize].synset.pointers.push(Pointer { link: link.into(), target });
            }
        }
        for Node { synset, .. } in &mut self.nodes {
            synset.pointers.sort_by_key(|pointer| (pointer.link, pointer.target));
            synset.pointers.dedup();
        }
        // With no tagged corpus, the number of a lemma's senses is the best sign of how common it is.
        if self.nodes.iter().flat_map(|node| &node.synset.members).all(|member| member.frequency == 0) {
            self.nodes.iter_mut().flat_map(|node| &mut node.synset.members).for_each(|member| member.frequency = 1);
        }
    }

    /// The index from each lemma's key to its senses, the commonest first.
    pub fn senses(&self) -> BTreeMap<String, Senses> {
        let mut index = BTreeMap::<String, Senses>::new();
        for (number, Node { synset, .. }) in (0..).zip(&self.nodes) {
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

impl Node {
    pub fn label(&self) -> String {
        let words: Vec<_> = self.synset.members.iter().take(3).map(|member| member.lemma.as_str()).collect();
        if words.is_empty() { format!("[{}]", self.fallback.trim_matches(['[', ']'])) } else { words.join(", ") }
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
    #[prost(uint32, tag = 4)]
    pub number: u32,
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
    /// Whether the lemma is a slur or an obscenity with this meaning.
    #[prost(bool, tag = 4)]
    pub offensive: bool,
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
    Unknown = 0,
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
