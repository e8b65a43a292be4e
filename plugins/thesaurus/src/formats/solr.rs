//! Reads Solr's synonyms: `a, b` is a group, `a, b => c, d` goes one way, and `\` escapes a character.

use std::mem::take;
use std::path::Path;

use lexent_sdk::proto::Relation;
use lexent_source::{Result, for_each_entry};

use super::add_group;
use crate::entries::{Entries, Head, Word};
use crate::labels::Labels;

pub(super) fn read(path: &Path, _: &Labels, entries: &mut Entries) -> Result<()> {
    for_each_entry(path, |line| {
        if line.trim_start().starts_with('#') {
            return Ok(());
        }
        let sides = sides(line);
        match &Vec::from_iter(sides.iter().map(|side| synonyms(side)))[..] {
            [group] => add_group(group, entries),
            [heads, words] if !heads.is_empty() && !words.is_empty() => {
                entries.add(heads.iter().map(|head| Head::new(head.text)), words.iter().copied());
                Ok(())
            }
            _ => Err("is not a rule; write one `=>`, with words on both sides".into()),
        }
    })
}

/// Splits a line at each `=>`, and each side into its words.
fn sides(line: &str) -> Vec<Vec<String>> {
    let (mut sides, mut side, mut word) = (Vec::new(), Vec::new(), String::new());
    let mut characters = line.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\\' => word.extend(characters.next()),
            ',' | ';' | '\t' => side.push(take(&mut word)),
            '=' if characters.next_if_eq(&'>').is_some() => {
                side.push(take(&mut word));
                sides.push(take(&mut side));
            }
            _ => word.push(character),
        }
    }
    side.push(word);
    sides.push(side);
    sides
}

fn synonyms(side: &[String]) -> Vec<Word<&str>> {
    let words = side.iter().map(|word| word.trim()).filter(|word| !word.is_empty());
    words.map(|word| Word::new(word, Relation::Synonym)).collect()
}
