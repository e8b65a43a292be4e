//! A thesaurus as it is stored, whatever format it came in. The words of a group share one list, so
//! a group costs its length and not its square.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;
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

/// Words are numbered as they come. Millions of small strings would make a large thesaurus slow to build.
#[derive(Default)]
pub(crate) struct Entries {
    words: IndexSet<Box<str>>,
    /// Each has a head word's number, its class and its list.
    senses: Vec<(u32, PartOfSpeech, u32)>,
    lists: Vec<Vec<(u32, Relation)>>,
    offensive: HashMap<usize, Vec<String>>,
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
        let mut number =
            |word: &str| self.words.get_index_of(word).unwrap_or_else(|| self.words.insert_full(word.into()).0) as u32;
        self.senses.extend(heads.iter().map(|head| (number(head), class, self.lists.len() as u32)));
        self.lists.push(words.into_iter().map(|(word, relation)| (number(word), relation)).collect());
    }

    /// Marks a word of the last list as a slur or an obscenity.
    pub fn mark_offensive(&mut self, word: String) {
        self.offensive.entry(self.lists.len().saturating_sub(1)).or_default().push(word);
    }

    pub fn write(self, writer: &mut Writer) -> Result<()> {
        let Self { words, senses, lists, mut offensive } = self;
        let spelt = |word: u32| words[word as usize].to_string();
        let own_keys = Vec::from_iter(words.iter().map(|word| spelling::key(word)));
        let mut keys = IndexSet::<_>::from_iter(&own_keys);
        keys.sort_unstable();
        let ranks = Vec::from_iter(own_keys.iter().map(|key| keys.get_index_of(key).unwrap_or_default() as u32));
        let mut senses = Vec::from_iter(senses.into_iter().map(|sense| (ranks[sense.0 as usize], sense)));
        senses.sort_by_key(|&(rank, _)| rank);

        let heads = senses.chunk_by(|a, b| a.0 == b.0).map(|own| {
            let sense = |&(_, (head, class, list)): &(_, (_, PartOfSpeech, _))| Sense {
                head: spelt(head),
                part_of_speech: class.into(),
                list,
            };
            (keys[own[0].0 as usize], Heads { senses: own.iter().map(sense).collect() })
        });
        Table::write(writer, "heads", heads)?;

        let is_associated =
            Vec::from_iter(lists.iter().map(|list| matches!(list[..], [(_, Relation::Associated), ..])));
        let owned = senses.iter().map(|&(rank, (.., list))| (list as usize, rank));
        let owners: HashMap<_, _> = owned.filter(|&(list, _)| is_associated[list]).collect();
        let ranks_in = |list: usize| lists[list].iter().map(|&(word, _)| ranks[word as usize]);
        let links: HashSet<_> =
            owners.iter().flat_map(|(&list, &head)| ranks_in(list).map(move |word| (head, word))).collect();
        let stored = lists.iter().enumerate().map(|(place, list)| {
            let mutual =
                owners.get(&place).map(|&head| ranks_in(place).map(|word| links.contains(&(word, head))).collect());
            let (words, relations) = list.iter().map(|&(word, relation)| (spelt(word), i32::from(relation))).unzip();
            List {
                words,
                relations,
                mutual: mutual.unwrap_or_default(),
                offensive: offensive.remove(&place).unwrap_or_default(),
            }
        });
        Table::write(writer, "lists", (0u32..).map(u32::to_be_bytes).zip(stored))
    }
}
