//! A wordnet in memory while it is read, whatever format it came in.

use std::collections::{BTreeMap, HashMap};

use lexent_sdk::proto::PartOfSpeech;
use lexent_sdk::spelling;

use crate::gloss;
use crate::offensive::Marks;
use crate::records::{Link, Member, Pointer, Sense, Senses, Synset};

/// What multilingual wordnets write, in lower case, for a concept that the language has no word for.
const LEXICAL_GAPS: [&str; 3] = ["", "gap!", "pseudogap!"];

/// How many of a synset's lemmas its label lists.
const LABEL_LEMMAS: usize = 3;

/// A whole wordnet. A synset's number is its index in `nodes`.
pub(crate) struct Network {
    pub nodes: Vec<Node>,
    /// The relations by their WN-LMF names, each reading from the first synset to the second.
    pub edges: Vec<(u32, &'static str, u32)>,
    /// The number of each synset, by its id in the source.
    numbers: HashMap<String, u32>,
    /// How many senses each lemma has so far, in each part of speech.
    sense_counts: HashMap<(String, i32), u32>,
    marks: Marks,
}

/// A synset, with what is known of it only while the wordnet is read.
#[derive(Default)]
pub(crate) struct Node {
    pub synset: Synset,
    /// Its definition and examples.
    pub gloss: String,
    /// What to call it if the language has no word for it.
    pub fallback_label: String,
    /// Whether the concept itself is offensive, and so its words in any language.
    is_offensive: bool,
    /// Whether it is a usage domain such as "ethnic slur", by its lemmas in any language.
    is_offensive_domain: bool,
}

impl Network {
    pub fn new(marks: Marks) -> Self {
        Self { nodes: Vec::new(), edges: Vec::new(), numbers: HashMap::new(), sense_counts: HashMap::new(), marks }
    }

    /// The number of the synset with this id, if there is one.
    pub fn find(&self, id: &str) -> Option<u32> {
        self.numbers.get(id).copied()
    }

    /// The number of the synset with this id, which is added if it is new.
    pub fn find_or_add(&mut self, id: &str, part_of_speech: PartOfSpeech) -> u32 {
        self.find(id).unwrap_or_else(|| {
            let number = self.nodes.len() as u32;
            let synset = Synset { part_of_speech: part_of_speech.into(), number, ..Synset::default() };
            self.nodes.push(Node { synset, fallback_label: id.to_owned(), ..Node::default() });
            self.numbers.insert(id.to_owned(), number);
            number
        })
    }

    pub fn node(&mut self, number: u32) -> &mut Node {
        &mut self.nodes[number as usize]
    }

    /// Adds a lemma to a synset, ranked after the lemma's earlier senses. Gives its index among the synset's
    /// members, or none if it only marks a lexical gap.
    pub fn add_sense(&mut self, lemma: &str, number: u32, frequency: u32) -> Option<usize> {
        let lemma = lemma.trim().replace('_', " ").replace("' ", "'");
        let lowercase = lemma.to_lowercase();
        if LEXICAL_GAPS.contains(&lowercase.as_str()) {
            return None;
        }
        let synset = &self.nodes[number as usize].synset;
        if let Some(index) = synset.members.iter().position(|member| member.lemma == lemma) {
            return Some(index);
        }
        let count = self.sense_counts.entry((lowercase, synset.part_of_speech)).or_default();
        *count += 1;
        let member = Member { lemma, rank: *count, frequency, ..Member::default() };
        Some(self.add_member(number, member))
    }

    /// Adds a member to a synset as it is, and gives its index there.
    pub fn add_member(&mut self, number: u32, member: Member) -> usize {
        self.note_lemma(number, &member.lemma);
        let members = &mut self.node(number).synset.members;
        members.push(member);
        members.len() - 1
    }

    /// Notes whether a lemma of any language names its synset as a usage domain of offensive words.
    pub fn note_lemma(&mut self, number: u32, lemma: &str) {
        self.nodes[number as usize].is_offensive_domain |= self.marks.names_domain(lemma);
    }

    /// Notes whether a gloss in any language calls its synset offensive.
    pub fn note_gloss(&mut self, number: u32, gloss: &str) {
        // Few glosses have a mark, so only those are split, to see that it is not in an example.
        self.nodes[number as usize].is_offensive |=
            self.marks.is_in_definition(gloss) && self.marks.is_in_definition(&gloss::split(gloss, &[]).definition);
    }

    /// Adds a definition to a synset's gloss. Examples in quotes may follow it.
    pub fn add_gloss(&mut self, number: u32, text: &str) {
        self.note_gloss(number, text);
        self.node(number).extend_gloss(text);
    }

    /// Adds an example to a synset's gloss.
    pub fn add_example(&mut self, number: u32, text: &str) {
        let node = self.node(number);
        let span = node.extend_gloss(text);
        node.synset.examples.push(span.into());
    }

    /// Records that a synset, or only the member with an index, belongs to the usage domain `domain`. The lemmas of
    /// the domain must have been added.
    pub fn add_usage(&mut self, number: u32, member: Option<usize>, domain: u32) {
        if !self.node(domain).is_offensive_domain {
            return;
        }
        let node = self.node(number);
        match member.map(|index| node.synset.members.get_mut(index)) {
            None => node.is_offensive = true,
            Some(Some(member)) => member.offensive = true,
            Some(None) => {}
        }
    }

    /// Removes all words and glosses, and leaves the synsets and relations for the words of another language.
    pub fn remove_words(&mut self) {
        for node in &mut self.nodes {
            node.fallback_label = node.label();
            node.synset.members.clear();
            node.gloss.clear();
        }
    }

    /// Derives what the built file needs from what the reader has added.
    pub fn complete(&mut self) {
        self.add_pointers();
        let mut members = self.nodes.iter().flat_map(|node| &node.synset.members);
        let has_frequencies = members.any(|member| member.frequency > 0);
        for node in &mut self.nodes {
            for member in &mut node.synset.members {
                member.offensive |= node.is_offensive;
                // With no tagged corpus, the number of a lemma's senses is the best sign of how common it is.
                if !has_frequencies {
                    member.frequency = 1;
                }
            }
        }
    }

    /// Gives each synset the pointers that a lexicon follows, in both directions.
    fn add_pointers(&mut self) {
        for &(from, relation, to) in &self.edges {
            let is_adjective = self.nodes[from as usize].synset.part_of_speech() == PartOfSpeech::Adjective;
            let (forward, backward) = match relation {
                "hypernym" => (Link::Hypernym, Link::Hyponym),
                "antonym" => (Link::Antonym, Link::Antonym),
                "similar" => (Link::Similar, Link::Similar),
                // Between verbs, "see also" leads to phrasal verbs with another meaning.
                "also" if is_adjective => (Link::Similar, Link::Similar),
                _ => continue,
            };
            self.nodes[from as usize].synset.pointers.push(Pointer { link: forward.into(), target: to });
            self.nodes[to as usize].synset.pointers.push(Pointer { link: backward.into(), target: from });
        }
        for Node { synset, .. } in &mut self.nodes {
            synset.pointers.sort_by_key(|pointer| (pointer.link, pointer.target));
            synset.pointers.dedup();
        }
    }

    /// The index from each lemma's spelling key to its senses, the commonest first.
    pub fn senses(&self) -> BTreeMap<String, Senses> {
        let mut index = BTreeMap::<String, Senses>::new();
        for Node { synset, .. } in &self.nodes {
            for member in &synset.members {
                let sense =
                    Sense { synset: synset.number, part_of_speech: synset.part_of_speech, member: member.clone() };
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
    /// Its name for people: its first lemmas, or its fallback label in brackets.
    pub fn label(&self) -> String {
        let lemmas: Vec<_> = self.synset.members.iter().take(LABEL_LEMMAS).map(|member| &*member.lemma).collect();
        if lemmas.is_empty() {
            format!("[{}]", self.fallback_label.trim_matches(['[', ']']))
        } else {
            lemmas.join(", ")
        }
    }

    /// Appends a part to the gloss, and gives its byte range there.
    fn extend_gloss(&mut self, text: &str) -> std::ops::Range<usize> {
        if !self.gloss.is_empty() {
            self.gloss.push_str(gloss::SEPARATOR);
        }
        let start = self.gloss.len();
        self.gloss.push_str(text.trim());
        start..self.gloss.len()
    }
}
