//! Reads Princeton's database files, as `wndb(5WN)` and `senseidx(5WN)` describe them.
//!
//! Offsets serve as names only: copies with CRLF line ends keep offsets that no longer point at
//! their lines.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::str::SplitAsciiWhitespace;

use lexent_sdk::proto::PartOfSpeech;
use lexent_sdk::{Error, Result, source};

use crate::network::{Link, Member, Network, Pointer, Synset};

const FILES: [(PartOfSpeech, &str); 4] = [
    (PartOfSpeech::Noun, "noun"),
    (PartOfSpeech::Verb, "verb"),
    (PartOfSpeech::Adjective, "adj"),
    (PartOfSpeech::Adverb, "adv"),
];

const REMEDY: &str = "restore the file from a complete copy";

/// A synset's name in the files: each part of speech has offsets of its own.
type Address = (PartOfSpeech, u32);

pub(crate) fn read(folder: &Path) -> Result<Network> {
    let mut database = Database { folder, synsets: Vec::new(), links: Vec::new(), numbers: HashMap::new() };
    for (part_of_speech, _) in FILES {
        for_each_entry(&database.path("data", part_of_speech), |line| database.add_synset(part_of_speech, line))?;
    }
    for (part_of_speech, _) in FILES {
        for_each_entry(&database.path("index", part_of_speech), |line| database.rank_senses(part_of_speech, line))?;
    }
    // Frequencies come in a separate package in some distributions.
    let sense_index = folder.join("index.sense");
    if sense_index.exists() {
        for_each_entry(&sense_index, |line| database.count_sense(line))?;
    }
    database.into_network()
}

/// Skips empty lines, and the licence at the top of each file, whose lines begin with two spaces.
fn for_each_entry(path: &Path, mut read: impl FnMut(&str) -> Result<(), String>) -> Result<()> {
    source::for_each_line(path, |line| match line {
        _ if line.starts_with("  ") || line.trim().is_empty() => Ok(()),
        _ => read(line).map_err(|problem| format!("{problem}; {REMEDY}")),
    })
}

struct Database<'a> {
    folder: &'a Path,
    synsets: Vec<Synset>,
    /// The pointers of each synset, which may lead to synsets not yet read.
    links: Vec<Vec<(Link, Address)>>,
    numbers: HashMap<Address, u32>,
}

impl Database<'_> {
    fn path(&self, kind: &str, part_of_speech: PartOfSpeech) -> PathBuf {
        let suffix = FILES.iter().find(|file| file.0 == part_of_speech).map_or("", |file| file.1);
        self.folder.join(format!("{kind}.{suffix}"))
    }

    fn add_synset(&mut self, part_of_speech: PartOfSpeech, line: &str) -> Result<(), String> {
        let (fields, gloss) = line.split_once('|').ok_or("the entry ends before its gloss")?;
        let mut fields = Fields(fields.split_ascii_whitespace());
        let offset = fields.number("offset", 10)?;
        fields.skip("synset type", 2)?;

        let mut members = Vec::new();
        for _ in 0..fields.number("word count", 16)? {
            members.push(Member { lemma: lemma(fields.next("word")?), rank: 0, frequency: 0 });
            fields.number("lexical id", 16)?;
        }
        let mut links = Vec::new();
        for _ in 0..fields.number("pointer count", 10)? {
            let link = link(fields.next("pointer")?, part_of_speech);
            let offset = fields.number("pointer offset", 10)?;
            links.push((link, (parse_part_of_speech(fields.next("pointer type")?)?, offset)));
            fields.skip("pointer words", 1)?;
        }

        if self.numbers.insert((part_of_speech, offset), self.synsets.len() as u32).is_some() {
            return Err(format!("synset {offset:08} is there twice"));
        }
        let gloss = gloss.trim().to_owned();
        self.synsets.push(Synset { part_of_speech: part_of_speech.into(), members, pointers: Vec::new(), gloss });
        self.links.push(links);
        Ok(())
    }

    fn rank_senses(&mut self, part_of_speech: PartOfSpeech, line: &str) -> Result<(), String> {
        let mut fields = Fields(line.split_ascii_whitespace());
        let word = fields.next("lemma")?;
        fields.skip("part of speech", 1)?;
        let senses = fields.number("synset count", 10)?;
        let pointers = fields.number("pointer count", 10)?;
        fields.skip("sense counts", pointers.saturating_add(2))?;
        for rank in 1..=senses {
            let address = (part_of_speech, fields.number("synset offset", 10)?);
            self.members(word, address)?.for_each(|member| member.rank = rank);
        }
        Ok(())
    }

    fn count_sense(&mut self, line: &str) -> Result<(), String> {
        let mut fields = Fields(line.split_ascii_whitespace());
        let (word, key) = fields.next("sense key")?.split_once('%').ok_or("the sense key has no `%`")?;
        let address = (parse_part_of_speech(key.get(..1).unwrap_or_default())?, fields.number("synset offset", 10)?);
        fields.skip("sense number", 1)?;
        let frequency = fields.number("tag count", 10)?;
        self.members(word, address)?.for_each(|member| member.frequency = frequency);
        Ok(())
    }

    /// Index files are in lower case, so one word may stand for two members: "Earth" and "earth".
    fn members(&mut self, word: &str, address: Address) -> Result<impl Iterator<Item = &mut Member>, String> {
        let Some(&number) = self.numbers.get(&address) else {
            let data = self.path("data", address.0);
            return Err(format!("synset {:08} is missing from {}", address.1, data.display()));
        };
        let word = lemma(word).to_lowercase();
        Ok(self.synsets[number as usize].members.iter_mut().filter(move |member| member.lemma.to_lowercase() == word))
    }

    fn into_network(mut self) -> Result<Network> {
        if self.synsets.is_empty() {
            return Err(Error::in_file(
                self.folder,
                "the data files hold no synset; restore them from a complete copy",
            ));
        }
        for (number, links) in self.links.iter().enumerate() {
            let synset = &self.synsets[number];
            if let Some(member) = synset.members.iter().find(|member| member.rank == 0) {
                let problem = format!("a sense of `{}` is missing; {REMEDY}", member.lemma);
                return Err(Error::in_file(&self.path("index", synset.part_of_speech()), problem));
            }
            let resolve = |&(link, address): &(Link, Address)| match self.numbers.get(&address) {
                Some(&target) => Ok(Pointer { link: link.into(), target }),
                None => {
                    let problem = format!("synset {:08} is missing; {REMEDY}", address.1);
                    Err(Error::in_file(&self.path("data", address.0), problem))
                }
            };
            let mut pointers = links.iter().map(resolve).collect::<Result<Vec<_>>>()?;
            // Pointers between single words repeat once they are taken to join whole synsets.
            pointers.sort_by_key(|pointer| (pointer.link, pointer.target));
            pointers.dedup();
            self.synsets[number].pointers = pointers;
        }
        Ok(Network { synsets: self.synsets })
    }
}

struct Fields<'a>(SplitAsciiWhitespace<'a>);

impl<'a> Fields<'a> {
    fn next(&mut self, name: &str) -> Result<&'a str, String> {
        self.0.next().ok_or_else(|| format!("the entry ends before its {name}"))
    }

    fn skip(&mut self, name: &str, count: u32) -> Result<(), String> {
        (0..count).try_for_each(|_| self.next(name).map(drop))
    }

    fn number(&mut self, name: &str, radix: u32) -> Result<u32, String> {
        let field = self.next(name)?;
        u32::from_str_radix(field, radix).map_err(|_| format!("the {name} `{field}` is not a number"))
    }
}

/// Drops an adjective's position marker, as in `afraid(p)`.
fn lemma(word: &str) -> String {
    let marked = ["(a)", "(p)", "(ip)"].iter().find_map(|marker| word.strip_suffix(marker));
    marked.unwrap_or(word).replace('_', " ")
}

/// Data files use letters, and sense keys digits.
fn parse_part_of_speech(code: &str) -> Result<PartOfSpeech, String> {
    match code {
        "n" | "1" => Ok(PartOfSpeech::Noun),
        "v" | "2" => Ok(PartOfSpeech::Verb),
        "a" | "s" | "3" | "5" => Ok(PartOfSpeech::Adjective),
        "r" | "4" => Ok(PartOfSpeech::Adverb),
        _ => Err(format!("`{code}` is not a part of speech")),
    }
}

fn link(symbol: &str, part_of_speech: PartOfSpeech) -> Link {
    match symbol {
        "@" => Link::Hypernym,
        "~" => Link::Hyponym,
        "!" => Link::Antonym,
        "&" | "$" => Link::Similar,
        // Between verbs, "see also" leads to phrasal verbs with another meaning.
        "^" if part_of_speech == PartOfSpeech::Adjective => Link::Similar,
        _ => Link::Other,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const ENTRY: &str = "00000001 00 a 02 afraid(p) 0 scared 0 001 ! 00000002 a 0101 | filled with fear";

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_damaged_entry_is_read_whole_or_not_at_all(at in 0..ENTRY.len(), cut in 0..9usize, junk in "[0-9fé |]{0,9}") {
            let line = format!("{}{junk}{}", &ENTRY[..at], ENTRY.get(at + cut..).unwrap_or_default());
            let mut database = Database { folder: Path::new(""), synsets: Vec::new(), links: Vec::new(), numbers: HashMap::new() };
            let read = usize::from(database.add_synset(PartOfSpeech::Adjective, &line).is_ok());
            prop_assert_eq!([database.synsets.len(), database.links.len(), database.numbers.len()], [read; 3]);
            prop_assert!(read == 1 || at < ENTRY.find('|').unwrap() + 1);
        }
    }
}
