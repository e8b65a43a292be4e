//! Reads Princeton's database files, as `wndb(5WN)` and `senseidx(5WN)` describe them.
//!
//! Offsets serve as names only: copies with CRLF line ends keep offsets that no longer point at
//! their lines.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::str::SplitAsciiWhitespace;

use lexent_sdk::proto::PartOfSpeech;
use lexent_source::{Error, Problem, RESTORE, Result};

use super::{add_edge, part_of_speech as parse_part_of_speech, princeton_id};
use crate::network::Network;
use crate::records::Member;

/// The extension of each part of speech's files.
const EXTENSIONS: [(PartOfSpeech, &str); 4] = [
    (PartOfSpeech::Noun, "noun"),
    (PartOfSpeech::Verb, "verb"),
    (PartOfSpeech::Adjective, "adj"),
    (PartOfSpeech::Adverb, "adv"),
];

/// The symbol of a pointer from a synset or word to its usage domain.
const USAGE_DOMAIN: &str = ";u";

/// A synset's name in the files: its part of speech and its offset.
type Address = (PartOfSpeech, u32);

pub(super) fn read(folder: &Path, network: &mut Network) -> Result<()> {
    let mut database = Database::new(folder, network);
    for (part_of_speech, _) in EXTENSIONS {
        for_each_entry(&path(folder, "data", part_of_speech), |line| database.read_data(part_of_speech, line))?;
    }
    for (part_of_speech, _) in EXTENSIONS {
        for_each_entry(&path(folder, "index", part_of_speech), |line| database.read_index(part_of_speech, line))?;
    }
    // Some distributions have the frequencies in a separate package.
    let sense_index = folder.join("index.sense");
    if sense_index.exists() {
        for_each_entry(&sense_index, |line| database.count_sense(line))?;
    }
    database.check_ranks()?;
    database.add_edges()
}

/// Whether a folder has any data file of this format.
pub(super) fn is_in(folder: &Path) -> bool {
    EXTENSIONS.iter().any(|&(part_of_speech, _)| path(folder, "data", part_of_speech).exists())
}

fn path(folder: &Path, kind: &str, part_of_speech: PartOfSpeech) -> PathBuf {
    let extension = EXTENSIONS.iter().find(|(own, _)| *own == part_of_speech).map_or("", |(_, extension)| extension);
    folder.join(format!("{kind}.{extension}"))
}

/// Passes over the licence at the top of each file, whose lines begin with two spaces.
fn for_each_entry(path: &Path, mut read: impl FnMut(&str) -> Result<(), Problem>) -> Result<()> {
    lexent_source::for_each_entry(path, |line| if line.starts_with("  ") { Ok(()) } else { read(line) })
}

/// A pointer as a data file has it. It may lead to a synset that has not been read yet.
struct Pointer {
    symbol: String,
    /// The index of the member that it is from, or none if it is from the whole synset.
    member: Option<usize>,
    target: Address,
}

/// The files refer to each other, which shows if one is cut off between two lines. What refers to a skipped line is
/// not such a sign, so the skipped lines are remembered.
struct Database<'a> {
    folder: &'a Path,
    network: &'a mut Network,
    /// Each with the number of the synset that it is from.
    pointers: Vec<(u32, Pointer)>,
    skipped_synsets: HashSet<Address>,
    skipped_lemmas: HashSet<String>,
}

impl<'a> Database<'a> {
    fn new(folder: &'a Path, network: &'a mut Network) -> Self {
        Self { folder, network, pointers: Vec::new(), skipped_synsets: HashSet::new(), skipped_lemmas: HashSet::new() }
    }

    fn read_data(&mut self, part_of_speech: PartOfSpeech, line: &str) -> Result<(), Problem> {
        self.add_synset(part_of_speech, line).inspect_err(|_| {
            let offset = Fields::of(line).number("offset", 10);
            self.skipped_synsets.extend(offset.map(|offset| (part_of_speech, offset)));
        })
    }

    fn read_index(&mut self, part_of_speech: PartOfSpeech, line: &str) -> Result<(), Problem> {
        self.rank_senses(part_of_speech, line).inspect_err(|_| {
            self.skipped_lemmas.extend(Fields::of(line).next("lemma").map(|word| lemma(word).to_lowercase()));
        })
    }

    /// Reads a line of a data file.
    fn add_synset(&mut self, part_of_speech: PartOfSpeech, line: &str) -> Result<(), Problem> {
        let (fields, gloss) = line.split_once('|').ok_or("the entry ends before its gloss")?;
        let mut fields = Fields::of(fields);
        let offset = fields.number("offset", 10)?;
        fields.skip("synset type", 2)?;

        let mut members = Vec::new();
        for _ in 0..fields.number("word count", 16)? {
            members.push(Member { lemma: lemma(fields.next("word")?), ..Member::default() });
            fields.number("lexical id", 16)?;
        }
        let mut pointers = Vec::new();
        for _ in 0..fields.number("pointer count", 10)? {
            let symbol = fields.next("pointer")?.to_owned();
            let offset = fields.number("pointer offset", 10)?;
            let target = (parse_part_of_speech(fields.next("pointer type")?)?, offset);
            // The first two digits number the word that the pointer is from, or are zero for the whole synset.
            let member = (fields.number("pointer words", 16)? as usize >> 8).checked_sub(1);
            pointers.push(Pointer { symbol, member, target });
        }
        if part_of_speech == PartOfSpeech::Verb {
            read_frames(&mut fields, &mut members)?;
        }

        let id = princeton_id(part_of_speech, offset);
        if self.network.find(&id).is_some() {
            return Err(format!("synset {offset:08} is there twice").into());
        }
        let number = self.network.find_or_add(&id, part_of_speech);
        for member in members {
            self.network.add_member(number, member);
        }
        self.network.add_gloss(number, gloss);
        self.pointers.extend(pointers.into_iter().map(|pointer| (number, pointer)));
        Ok(())
    }

    /// Reads a line of an index file, which lists a lemma's synsets from the commonest down.
    fn rank_senses(&mut self, part_of_speech: PartOfSpeech, line: &str) -> Result<(), Problem> {
        let mut fields = Fields::of(line);
        let word = fields.next("lemma")?;
        fields.skip("part of speech", 1)?;
        let senses = fields.number("synset count", 10)?;
        let pointers = fields.number("pointer count", 10)?;
        fields.skip("sense counts", pointers.saturating_add(2))?;
        for rank in 1..=senses {
            let address = (part_of_speech, fields.number("synset offset", 10)?);
            self.update_members(word, address, |member| member.rank = rank)?;
        }
        Ok(())
    }

    /// Reads a line of `index.sense`, which gives the frequency of one sense.
    fn count_sense(&mut self, line: &str) -> Result<(), Problem> {
        let mut fields = Fields::of(line);
        let (word, key) = fields.next("sense key")?.split_once('%').ok_or("the sense key has no `%`")?;
        let address = (parse_part_of_speech(key.get(..1).unwrap_or_default())?, fields.number("synset offset", 10)?);
        fields.skip("sense number", 1)?;
        let frequency = fields.number("tag count", 10)?;
        self.update_members(word, address, |member| member.frequency = frequency)
    }

    /// Changes the members of a synset that a word of an index stands for. Indexes are in lower case, so there may
    /// be two: "Earth" and "earth".
    fn update_members(&mut self, word: &str, address: Address, update: impl Fn(&mut Member)) -> Result<(), Problem> {
        let Some(number) = self.find(address).map_err(|error| Problem::Fatal(error.to_string()))? else {
            return Ok(());
        };
        let word = lemma(word).to_lowercase();
        let members = self.network.node(number).synset.members.iter_mut();
        members.filter(|member| member.lemma.to_lowercase() == word).for_each(update);
        Ok(())
    }

    /// The number of a synset, or none if its line was skipped.
    fn find(&self, address @ (part_of_speech, offset): Address) -> Result<Option<u32>> {
        let number = self.network.find(&princeton_id(part_of_speech, offset));
        if number.is_none() && !self.skipped_synsets.contains(&address) {
            let problem = format!("synset {offset:08} is missing; {RESTORE}");
            return Err(Error::in_file(&path(self.folder, "data", part_of_speech), problem));
        }
        Ok(number)
    }

    /// Checks that the indexes have ranked every sense. The senses on a skipped line all rank first.
    fn check_ranks(&mut self) -> Result<()> {
        for synset in self.network.nodes.iter_mut().map(|node| &mut node.synset) {
            let part_of_speech = synset.part_of_speech();
            for member in synset.members.iter_mut().filter(|member| member.rank == 0) {
                if !self.skipped_lemmas.contains(&member.lemma.to_lowercase()) {
                    let problem = format!("a sense of `{}` is missing; {RESTORE}", member.lemma);
                    return Err(Error::in_file(&path(self.folder, "index", part_of_speech), problem));
                }
                member.rank = 1;
            }
        }
        Ok(())
    }

    fn add_edges(mut self) -> Result<()> {
        for (from, Pointer { symbol, member, target }) in std::mem::take(&mut self.pointers) {
            let Some(to) = self.find(target)? else { continue };
            add_edge(self.network, from, &symbol, to);
            if symbol == USAGE_DOMAIN {
                self.network.add_usage(from, member, to);
            }
        }
        Ok(())
    }
}

/// Reads the frames at the end of a verb's entry. Wordnets of other languages leave them out.
fn read_frames(fields: &mut Fields, members: &mut [Member]) -> Result<(), String> {
    for _ in 0..fields.number("frame count", 10).unwrap_or(0) {
        fields.skip("frame", 1)?;
        let bit = 1u64.checked_shl(fields.number("frame number", 10)?).unwrap_or(0);
        // The number of the word that has the frame is zero if all have it.
        let word = fields.number("frame word", 16)? as usize;
        (1..)
            .zip(&mut *members)
            .filter(|(number, _)| [0, *number].contains(&word))
            .for_each(|(_, member)| member.frames |= bit);
    }
    Ok(())
}

/// The fields of a line. Each method takes the name of the field that it expects, for its error.
struct Fields<'a>(SplitAsciiWhitespace<'a>);

impl<'a> Fields<'a> {
    fn of(line: &'a str) -> Self {
        Self(line.split_ascii_whitespace())
    }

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

/// The lemma of a word in the files: with spaces for underscores, and without a marker such as in `afraid(p)`.
fn lemma(word: &str) -> String {
    let marked = ["(a)", "(p)", "(ip)"].iter().find_map(|marker| word.strip_suffix(marker));
    marked.unwrap_or(word).replace('_', " ")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::offensive::Marks;

    const ENTRY: &str = "00000001 00 a 02 afraid(p) 0 scared 0 001 ! 00000002 a 0101 | filled with fear";

    proptest! {
        #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_damaged_entry_is_read_whole_or_not_at_all(at in 0..ENTRY.len(), cut in 0..9usize, junk in "[0-9fé |]{0,9}") {
            let line = format!("{}{junk}{}", &ENTRY[..at], ENTRY.get(at + cut..).unwrap_or_default());
            let mut network = Network::new(Marks::new(&Default::default()).unwrap());
            let mut database = Database::new(Path::new(""), &mut network);
            let read = usize::from(database.add_synset(PartOfSpeech::Adjective, &line).is_ok());
            prop_assert!(database.pointers.len() <= read);
            prop_assert_eq!(network.nodes.len(), read);
            prop_assert!(read == 1 || at < ENTRY.find('|').unwrap() + 1);
        }
    }
}
