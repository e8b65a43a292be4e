//! Reads Princeton's database files, as `wndb(5WN)` and `senseidx(5WN)` describe them.
//!
//! Offsets serve as names only: copies with CRLF line ends keep offsets that no longer point at
//! their lines.

use std::path::{Path, PathBuf};
use std::str::SplitAsciiWhitespace;

use lexent_sdk::proto::PartOfSpeech;
use lexent_sdk::{Error, Result, source};

use super::{REMEDY, part_of_speech as parse_part_of_speech, princeton_id, relate};
use crate::network::{Member, Network};

const FILES: [(PartOfSpeech, &str); 4] = [
    (PartOfSpeech::Noun, "noun"),
    (PartOfSpeech::Verb, "verb"),
    (PartOfSpeech::Adjective, "adj"),
    (PartOfSpeech::Adverb, "adv"),
];

/// A synset's name in the files.
type Address = (PartOfSpeech, u32);

pub(super) fn read(folder: &Path, network: &mut Network) -> Result<()> {
    let mut database = Database { folder, network, pointers: Vec::new() };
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
    database.finish()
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
    network: &'a mut Network,
    /// They may lead to synsets not yet read.
    pointers: Vec<(u32, Option<usize>, String, Address)>,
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
            members.push(Member { lemma: lemma(fields.next("word")?), ..Member::default() });
            fields.number("lexical id", 16)?;
        }
        let mut links = Vec::new();
        for _ in 0..fields.number("pointer count", 10)? {
            let link = fields.next("pointer")?.to_owned();
            let offset = fields.number("pointer offset", 10)?;
            let address = (parse_part_of_speech(fields.next("pointer type")?)?, offset);
            // The first two digits number the word that the pointer is from, or are zero for all.
            let word = (fields.number("pointer words", 16)? as usize >> 8).checked_sub(1);
            links.push((link, word, address));
        }

        let id = princeton_id(part_of_speech, offset);
        if self.network.find(&id).is_some() {
            return Err(format!("synset {offset:08} is there twice"));
        }
        let number = self.network.enter(&id, part_of_speech);
        self.network.nodes[number as usize].synset.members = members;
        self.network.add_gloss(number, gloss);
        self.pointers.extend(links.into_iter().map(|(symbol, word, address)| (number, word, symbol, address)));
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
        let Some(number) = self.network.find(&princeton_id(address.0, address.1)) else {
            let data = self.path("data", address.0);
            return Err(format!("synset {:08} is missing from {}", address.1, data.display()));
        };
        let word = lemma(word).to_lowercase();
        Ok(self.network.nodes[number as usize]
            .synset
            .members
            .iter_mut()
            .filter(move |member| member.lemma.to_lowercase() == word))
    }

    fn finish(mut self) -> Result<()> {
        for synset in self.network.nodes.iter().map(|node| &node.synset) {
            if let Some(member) = synset.members.iter().find(|member| member.rank == 0) {
                let problem = format!("a sense of `{}` is missing; {REMEDY}", member.lemma);
                return Err(Error::in_file(&self.path("index", synset.part_of_speech()), problem));
            }
        }
        for (from, word, symbol, (part_of_speech, offset)) in std::mem::take(&mut self.pointers) {
            let to = self.network.find(&princeton_id(part_of_speech, offset)).ok_or_else(|| {
                Error::in_file(
                    &self.path("data", part_of_speech),
                    format_args!("synset {offset:08} is missing; {REMEDY}"),
                )
            })?;
            relate(self.network, from, &symbol, to);
            if symbol == ";u" {
                self.network.mark_usage(from, word, to);
            }
        }
        Ok(())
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
            let mut network = Network::default();
            let mut database = Database { folder: Path::new(""), network: &mut network, pointers: Vec::new() };
            let read = usize::from(database.add_synset(PartOfSpeech::Adjective, &line).is_ok());
            prop_assert!(database.pointers.len() <= read);
            prop_assert_eq!(network.nodes.len(), read);
            prop_assert!(read == 1 || at < ENTRY.find('|').unwrap() + 1);
        }
    }
}
