//! Reads MyThes, the format of LibreOffice's thesauri.
//!
//! The first line names the encoding. Each entry is a line `head word|number of meanings`, and then one line
//! `label|word|word|...` for each meaning. The `.dat` file is read from start to end, so its `.idx` is not needed.

mod encoding;
mod notes;

use std::path::Path;

use lexent_sdk::proto::{PartOfSpeech, Relation};
use lexent_source::{Error, Flaws, Problem, RESTORE, Result};

use self::notes::Notes;
use crate::entries::{Entries, Head, Word};
use crate::labels::Labels;

pub(super) fn read(path: &Path, labels: &Labels, entries: &mut Entries) -> Result<()> {
    let text = encoding::read(path)?;
    let mut lines =
        (1..).zip(text.split_inclusive('\n')).skip(1).filter(|(_, line)| !line.trim().is_empty()).peekable();
    let mut flaws = Flaws::new(path);
    while let Some((head_number, head_line)) = lines.next() {
        let Some((head, count)) = entry_start(head_line) else {
            flaws.record(head_number, head_line, Err("is not `word|number of meanings`".into()))?;
            continue;
        };
        let mut missing = count;
        while missing > 0
            && let Some((number, line)) = lines.next_if(|(_, line)| !interrupts_entry(line))
        {
            flaws.record(number, line, add_meaning(head, line, labels, entries))?;
            missing -= 1;
        }
        let too_few = "the entry has fewer meanings than it says";
        if missing > 0 && lines.peek().is_none() {
            return Err(Error::on_line(path, head_number, format_args!("{too_few}; {RESTORE}")));
        }
        flaws.record(head_number, head_line, if missing > 0 { Err(too_few.into()) } else { Ok(()) })?;
    }
    flaws.finish()
}

/// The head word and the number of meanings, if a line starts an entry.
fn entry_start(line: &str) -> Option<(&str, usize)> {
    let (head, count) = line.rsplit_once('|')?;
    Some((head, count.trim().parse().ok()?))
}

/// Whether a line starts the next entry where a meaning was expected. A meaning whose one word is a number looks
/// the same, but has a label in place of the head word.
fn interrupts_entry(line: &str) -> bool {
    entry_start(line).is_some_and(|(head, _)| !head.contains('|') && head.starts_with(char::is_alphanumeric))
}

fn add_meaning(head: &str, line: &str, labels: &Labels, entries: &mut Entries) -> Result<(), Problem> {
    let (label, list) = line.split_once('|').ok_or("the meaning has no words")?;
    let meaning = Notes::of_label(label, labels);
    let (head, head_notes) = Notes::of_word(head, labels);
    let listed: Vec<_> = list.split('|').map(|word| Notes::of_word(word, labels)).collect();
    if listed.iter().any(|(text, _)| text.contains(char::REPLACEMENT_CHARACTER)) {
        return Err("a word has lost a letter in a conversion between encodings".into());
    }

    let mut words = Vec::new();
    for (text, notes) in &listed {
        // An ellipsis marks a prefix, or a phrase with a gap in it.
        if text.is_empty() || text.contains("...") || notes.is_cross_reference || meaning.is_cross_reference {
            continue;
        }
        let relation = match meaning.relation {
            Some(Relation::Antonym) => Relation::Antonym,
            of_meaning => notes.relation.or(of_meaning).unwrap_or(Relation::Synonym),
        };
        words.push(Word { text: text.as_str(), relation, offensive: notes.is_offensive || meaning.is_offensive });
    }

    // Some files mark a head word where its own list repeats it.
    let lower = head.to_lowercase();
    let repeats = Vec::from_iter(words.iter().filter(|word| word.text.to_lowercase() == lower));
    let is_marked_in_list = repeats.iter().any(|word| word.offensive);
    // Head words are in lower case, but a repeat has the true spelling: German "Wagen" is not "wagen".
    let cased = repeats.iter().find(|word| word.relation == Relation::Synonym).map(|word| word.text);
    let (text, is_cased) = (cased.unwrap_or(&head), cased.is_some());
    let offensive = head_notes.is_offensive || meaning.is_offensive || is_marked_in_list;
    let classes = if meaning.classes.is_empty() { vec![PartOfSpeech::Unspecified] } else { meaning.classes };
    entries.add_shared(classes.into_iter().map(|class| Head { text, class, offensive, is_cased }), words);
    Ok(())
}
