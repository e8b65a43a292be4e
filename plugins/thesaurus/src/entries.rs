//! A thesaurus as it is stored, whatever format it came in. The words of a group share one list, so
//! a group costs its length and not its square.

use std::collections::{HashMap, HashSet};

use lexent_sdk::proto::{PartOfSpeech, Relation};
use lexent_sdk::store::{Table, Writer};
use lexent_sdk::{Result, spelling};
use string_interner::backend::StringBackend;
use string_interner::{DefaultSymbol as Word, StringInterner, Symbol};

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

/// A [`Sense`] while it is collected.
struct NumberedSense {
    /// That of its head word's key, once all words are known.
    rank: u32,
    list: u32,
    head: Word,
    class: PartOfSpeech,
}

/// Words are numbered as they come. Millions of small strings would make a large thesaurus slow to build.
#[derive(Default)]
pub(crate) struct Entries {
    words: StringInterner<StringBackend>,
    senses: Vec<NumberedSense>,
    lists: Vec<Vec<(Word, Relation)>>,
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
        let mut number = |word: &str| self.words.get_or_intern(word);
        let list = self.lists.len() as u32;
        self.senses.extend(heads.iter().map(|head| NumberedSense { rank: 0, list, head: number(head), class }));
        self.lists.push(words.into_iter().map(|(word, relation)| (number(word), relation)).collect());
    }

    /// Marks a word of the last list as a slur or an obscenity.
    pub fn mark_offensive(&mut self, word: String) {
        self.offensive.entry(self.lists.len().saturating_sub(1)).or_default().push(word);
    }

    pub fn write(self, writer: &mut Writer) -> Result<()> {
        let Self { words, mut senses, lists, mut offensive } = self;
        let spelt = |word| words.resolve(word).unwrap_or_default().to_owned();
        let mut keyed = Vec::from_iter(words.iter().map(|(word, text)| (spelling::key(text), word)));
        keyed.sort_unstable();
        let (mut keys, mut ranks) = (Vec::new(), vec![0; words.len()]);
        for alike in keyed.chunk_by(|a, b| a.0 == b.0) {
            alike.iter().for_each(|(_, word)| ranks[word.to_usize()] = keys.len() as u32);
            keys.push(&alike[0].0);
        }

        senses.iter_mut().for_each(|sense| sense.rank = ranks[sense.head.to_usize()]);
        senses.sort_unstable_by_key(|sense| (sense.rank, sense.list, sense.head));

        let heads = senses.chunk_by(|a, b| a.rank == b.rank).map(|own| {
            let sense = |&NumberedSense { list, head, class, .. }: &_| Sense {
                head: spelt(head),
                part_of_speech: class.into(),
                list,
            };
            (keys[own[0].rank as usize], Heads { senses: own.iter().map(sense).collect() })
        });
        Table::write(writer, "heads", heads)?;

        let is_associated =
            Vec::from_iter(lists.iter().map(|list| matches!(list[..], [(_, Relation::Associated), ..])));
        let owned = senses.iter().map(|sense| (sense.list as usize, sense.rank));
        let owners: HashMap<_, _> = owned.filter(|&(list, _)| is_associated[list]).collect();
        let ranks_in = |list: usize| lists[list].iter().map(|&(word, _)| ranks[word.to_usize()]);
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
