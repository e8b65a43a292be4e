//! A thesaurus as it is stored, whatever format it came in. The words of a group share one list, so
//! a group costs its length and not its square.

use std::collections::HashSet;

use indexmap::IndexMap;
use lexent_sdk::proto::{PartOfSpeech, Relation};
use lexent_sdk::store::{Table, Writer};
use lexent_sdk::{Result, spelling};

#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct List {
    #[prost(string, repeated, tag = 1)]
    pub words: Vec<String>,
    /// What each word is to the head.
    #[prost(enumeration = "Relation", repeated, tag = 2)]
    pub relations: Vec<i32>,
    /// For each word of an associated list, whether its own list has the head.
    #[prost(bool, repeated, tag = 3)]
    pub mutual: Vec<bool>,
    /// The words that are marked as slurs or obscenities.
    #[prost(string, repeated, tag = 4)]
    pub offensive: Vec<String>,
}

/// One list of one head word.
#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Sense {
    #[prost(string, tag = 1)]
    pub head: String,
    #[prost(enumeration = "PartOfSpeech", tag = 2)]
    pub part_of_speech: i32,
    #[prost(uint32, tag = 3)]
    pub list: u32,
}

#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Heads {
    #[prost(message, repeated, tag = 1)]
    pub senses: Vec<Sense>,
}

#[derive(Default)]
pub(crate) struct Entries {
    heads: IndexMap<String, Heads>,
    lists: Vec<List>,
}

impl Entries {
    pub fn len(&self) -> usize {
        self.lists.len()
    }

    /// Gives one list to each of some head words.
    pub fn add<'a>(
        &mut self,
        heads: &[&str],
        class: PartOfSpeech,
        words: impl IntoIterator<Item = (&'a str, Relation)>,
    ) {
        for &head in heads {
            let sense = Sense { head: head.to_owned(), part_of_speech: class.into(), list: self.lists.len() as u32 };
            self.heads.entry(spelling::key(head)).or_default().senses.push(sense);
        }
        let (words, relations) =
            words.into_iter().map(|(word, relation)| (word.to_owned(), i32::from(relation))).unzip();
        self.lists.push(List { words, relations, ..List::default() });
    }

    /// Marks a word of the last list as a slur or an obscenity.
    pub fn mark_offensive(&mut self, word: String) {
        self.lists.last_mut().into_iter().for_each(|list| list.offensive.push(word.clone()));
    }

    pub fn write(mut self, writer: &mut Writer) -> Result<()> {
        self.mark_mutual();
        self.heads.sort_unstable_keys();
        Table::write(writer, "heads", self.heads)?;
        Table::write(writer, "lists", (0u32..).map(u32::to_be_bytes).zip(self.lists))
    }

    fn mark_mutual(&mut self) {
        let number = |word: &String| self.heads.get_index_of(&spelling::key(word)).map(|number| number as u32);
        let mut associated = Vec::new();
        let is_associated =
            Vec::from_iter(self.lists.iter().map(|list| list.relations.first() == Some(&Relation::Associated.into())));
        for (head, entry) in (0u32..).zip(self.heads.values()) {
            for place in entry.senses.iter().map(|sense| sense.list as usize).filter(|&place| is_associated[place]) {
                let words: Vec<_> = self.lists[place].words.iter().map(number).collect();
                associated.push((head, place, words));
            }
        }
        let links: HashSet<_> =
            associated.iter().flat_map(|(head, _, words)| words.iter().flatten().map(|word| (*head, *word))).collect();
        for (head, place, words) in associated {
            self.lists[place].mutual =
                words.iter().map(|word| word.is_some_and(|word| links.contains(&(word, head)))).collect();
        }
    }
}
