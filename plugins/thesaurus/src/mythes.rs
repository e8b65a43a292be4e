//! Reads LibreOffice's thesauri. The `.dat` file is read from end to end, so its `.idx` is not needed,
//! and a stale one does no harm.

use std::fs;
use std::path::Path;

use encoding_rs::Encoding;
use lexent_sdk::proto::{PartOfSpeech, Relation};
use lexent_sdk::{Error, Result};

use crate::entries::Entries;

/// The format fixes no labels. These are the starts of those that the published files use.
const CLASSES: [(&[&str], PartOfSpeech); 4] = [
    (&["noun", "nom", "s.", "sub", "n."], PartOfSpeech::Noun),
    (&["verb", "v."], PartOfSpeech::Verb),
    (&["adj", "agg"], PartOfSpeech::Adjective),
    (&["adv", "avv"], PartOfSpeech::Adverb),
];

const RELATIONS: [(&[&str], Relation); 4] = [
    (&["(generic term)", "(oberbegriff)"], Relation::Hypernym),
    (&["(unterbegriff)"], Relation::Hyponym),
    (&["(similar term)", "(related term)"], Relation::Similar),
    (&["(antonym)"], Relation::Antonym),
];

const OFFENSIVE: [&str; 7] = ["derb", "vulg", "volg", "abwertend", "spreg", "offensive", "obscen"];

pub(crate) fn read(path: &Path, entries: &mut Entries) -> Result<()> {
    let text = decode(path)?;
    let mut lines = (1..).zip(text.lines()).skip(1).filter(|(_, line)| !line.trim().is_empty());
    while let Some((number, line)) = lines.next() {
        let broken = |problem: &str| {
            Error::on_line(path, number, format_args!("{problem}; restore the file from a complete copy"))
        };
        let entry = line.rsplit_once('|').and_then(|(head, count)| Some((head, count.trim().parse::<usize>().ok()?)));
        let (head, count) = entry.ok_or_else(|| broken("is not `word|number of meanings`"))?;
        let head = without_notes(head);
        for _ in 0..count {
            let meaning = lines.next().and_then(|(_, line)| line.split_once('|'));
            let (label, list) = meaning.ok_or_else(|| broken("the entry has fewer meanings than it says"))?;
            let words: Vec<_> = list.split('|').map(|word| (without_notes(word), relation(word))).collect();
            // An ellipsis marks a prefix, or a phrase with a hole in it.
            let words = words.iter().filter(|(word, _)| !word.is_empty() && !word.contains("..."));
            entries.add(&[&head], class(label), words.map(|(word, relation)| (word.as_str(), *relation)));
            list.split('|')
                .filter(|word| is_offensive(word))
                .for_each(|word| entries.mark_offensive(without_notes(word)));
        }
    }
    Ok(())
}

/// The first line names the encoding. A byte order mark overrules it.
fn decode(path: &Path) -> Result<String> {
    let bytes = fs::read(path).map_err(|error| Error::in_file(path, format_args!("{error}; check the path")))?;
    let label = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let encoding = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding).or(Encoding::for_label(label));
    let encoding = encoding.ok_or_else(|| Error::on_line(path, 1, "names no encoding; write one, such as UTF-8"))?;
    let (text, encoding, _) = encoding.decode(&bytes);
    match text.find(['\0', char::REPLACEMENT_CHARACTER]) {
        None => Ok(text.into_owned()),
        Some(offset) => {
            let problem =
                format!("is not text in {}; name the file's real encoding on its first line", encoding.name());
            Err(Error::on_line(path, text[..offset].matches('\n').count() + 1, problem))
        }
    }
}

fn class(label: &str) -> PartOfSpeech {
    let label = label.trim_start_matches('(').to_lowercase();
    let found = CLASSES.iter().find(|(starts, _)| starts.iter().any(|start| label.starts_with(start)));
    found.map_or(PartOfSpeech::Unspecified, |(_, class)| *class)
}

fn relation(word: &str) -> Relation {
    let word = word.to_lowercase();
    let found = RELATIONS.iter().find(|(notes, _)| notes.iter().any(|note| word.contains(note)));
    found.map_or(Relation::Synonym, |(_, relation)| *relation)
}

fn is_offensive(word: &str) -> bool {
    word.split_once('(').is_some_and(|(_, notes)| OFFENSIVE.iter().any(|note| notes.contains(note)))
}

/// Drops whatever stands in parentheses.
fn without_notes(word: &str) -> String {
    let mut depth = 0u32;
    let outside = word.chars().filter(|&character| {
        let was_outside = depth == 0;
        depth = (depth + u32::from(character == '(')).saturating_sub(u32::from(character == ')'));
        was_outside && depth == 0
    });
    outside.collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}
