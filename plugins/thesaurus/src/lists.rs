//! Reads the formats that have one list of words on each line.

use std::path::Path;

use lexent_sdk::proto::{PartOfSpeech, Relation};
use lexent_sdk::{Result, source};

use crate::entries::Entries;

/// No group of true synonyms is larger. Such a line most likely has a head word and its associations.
const MAX_GROUP: usize = 200;

const COLUMN_NAMES: [&str; 9] =
    ["word", "term", "lemma", "head", "headword", "synonym", "variant", "alternative", "replacement"];

/// The Moby Thesaurus: a head word, and then the words associated with it.
pub(crate) fn read_moby(path: &Path, entries: &mut Entries) -> Result<()> {
    source::for_each_line(path, |line| {
        if let [head, words @ ..] = &words(line)[..]
            && !words.is_empty()
        {
            entries.add(&[head], PartOfSpeech::Unspecified, words.iter().map(|&word| (word, Relation::Associated)));
        }
        Ok(())
    })
}

/// A spreadsheet with one group of synonyms in each row, and perhaps a header.
pub(crate) fn read_csv(path: &Path, entries: &mut Entries) -> Result<()> {
    let before = entries.len();
    source::for_each_line(path, |line| {
        let group: Vec<_> = words(line).into_iter().flat_map(|cell| cell.split('|')).map(str::trim).collect();
        let is_column_name = |cell: &&str| {
            COLUMN_NAMES
                .contains(&cell.to_lowercase().trim_end_matches(|c: char| !c.is_alphabetic()).trim_end_matches('s'))
        };
        if entries.len() == before && group.iter().all(is_column_name) { Ok(()) } else { add_group(&group, entries) }
    })
}

/// Solr's synonyms: `a, b` is a group, `a, b => c, d` goes one way, and `\` escapes a character.
pub(crate) fn read_solr(path: &Path, entries: &mut Entries) -> Result<()> {
    source::for_each_line(path, |line| {
        if line.trim_start().starts_with('#') {
            return Ok(());
        }
        let sides = solr_sides(line);
        let sides: Vec<Vec<_>> = sides
            .iter()
            .map(|side| side.iter().map(|word| word.trim()).filter(|word| !word.is_empty()).collect())
            .collect();
        match &sides[..] {
            [group] => add_group(group, entries),
            [heads, words] if !heads.is_empty() && !words.is_empty() => {
                entries.add(heads, PartOfSpeech::Unspecified, words.iter().map(|&word| (word, Relation::Synonym)));
                Ok(())
            }
            _ => Err("is no rule; write one `=>`, with words on both sides".into()),
        }
    })
}

fn solr_sides(line: &str) -> Vec<Vec<String>> {
    let (mut sides, mut side, mut word) = (Vec::new(), Vec::new(), String::new());
    let mut characters = line.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\\' => word.extend(characters.next()),
            ',' | ';' | '\t' => side.push(std::mem::take(&mut word)),
            '=' if characters.next_if_eq(&'>').is_some() => {
                side.push(std::mem::take(&mut word));
                sides.push(std::mem::take(&mut side));
            }
            _ => word.push(character),
        }
    }
    side.push(word);
    sides.push(side);
    sides
}

/// A line of one word, such as a title, links nothing.
fn add_group(group: &[&str], entries: &mut Entries) -> Result<(), String> {
    if group.len() > MAX_GROUP {
        let remedy = "if each line has a head word and its list, set `format` to `moby`";
        return Err(format!("has {} synonyms, but the most is {MAX_GROUP}; {remedy}", group.len()));
    }
    if group.len() > 1 {
        entries.add(group, PartOfSpeech::Unspecified, group.iter().map(|&word| (word, Relation::Synonym)));
    }
    Ok(())
}

fn words(line: &str) -> Vec<&str> {
    source::fields(line).into_iter().filter(|word| !word.is_empty()).collect()
}
