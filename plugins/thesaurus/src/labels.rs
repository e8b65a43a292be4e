//! The words by which thesauri label classes, relations, offensive words and columns. They are data: the file
//! `labels.toml`, and the settings that add to it.

use std::collections::{BTreeMap, HashMap};

use lexent_sdk::proto::{PartOfSpeech, Relation};
use lexent_sdk::{Error, Result, Settings, spelling};

const BUILTIN: &str = include_str!("../labels.toml");

/// What a label says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Label {
    Class(PartOfSpeech),
    Relation(Relation),
    /// The word is only a pointer to another entry.
    CrossReference,
    Offensive,
    /// A spreadsheet's column with the main term of each row.
    HeadColumn,
    /// A column with one more term in each cell.
    TermColumn,
    /// A column with a list of terms in each cell.
    ListColumn,
    /// A column that holds no terms.
    NoteColumn,
}

/// The name of each list, in the file and as a setting.
pub(crate) const LISTS: [(&str, Label); 14] = [
    ("noun", Label::Class(PartOfSpeech::Noun)),
    ("verb", Label::Class(PartOfSpeech::Verb)),
    ("adjective", Label::Class(PartOfSpeech::Adjective)),
    ("adverb", Label::Class(PartOfSpeech::Adverb)),
    ("antonym", Label::Relation(Relation::Antonym)),
    ("hypernym", Label::Relation(Relation::Hypernym)),
    ("hyponym", Label::Relation(Relation::Hyponym)),
    ("similar", Label::Relation(Relation::Similar)),
    ("cross_reference", Label::CrossReference),
    ("offensive", Label::Offensive),
    ("head_column", Label::HeadColumn),
    ("term_column", Label::TermColumn),
    ("list_column", Label::ListColumn),
    ("note_column", Label::NoteColumn),
];

/// All known labels, by their [`words`] with a space between them.
pub(crate) struct Labels(HashMap<String, Label>);

impl Labels {
    /// The built-in labels and those of the settings. A setting may give a built-in label another meaning.
    pub fn new(settings: &Settings) -> Result<Self> {
        let builtin: BTreeMap<String, String> = toml::from_str(BUILTIN).map_err(Error::fault)?;
        let mut labels = HashMap::new();
        for lists in [&builtin, &settings.0] {
            for (name, label) in LISTS {
                let items = lists.get(name).into_iter().flat_map(|list| list.split(','));
                labels.extend(items.map(|item| (words(item).join(" "), label)));
            }
        }
        labels.remove("");
        Ok(Self(labels))
    }

    /// A checksum of the labels. A built file holds their effect, so other labels call for another file.
    pub fn checksum(settings: &Settings) -> u32 {
        let additions = LISTS.map(|(name, _)| settings.get(name));
        crc32fast::hash(format!("{BUILTIN}{additions:?}").as_bytes())
    }

    /// The label that is just these [`words`]. A replacement character, which a wrong conversion of the file has
    /// left in place of an accented letter, matches any letter.
    pub fn get(&self, words: &[String]) -> Option<Label> {
        let text = words.join(" ");
        if !text.contains(char::REPLACEMENT_CHARACTER) {
            return self.0.get(&text).copied();
        }
        let fits = |known: &str| {
            known.chars().count() == text.chars().count()
                && known.chars().zip(text.chars()).all(|(a, b)| a == b || b == char::REPLACEMENT_CHARACTER)
        };
        self.0.iter().filter(|(known, _)| fits(known)).min_by_key(|(known, _)| *known).map(|(_, &label)| label)
    }

    /// Whether any run of these [`words`] marks a word as offensive.
    pub fn has_offensive(&self, words: &[String]) -> bool {
        /// No mark has more words than this.
        const LONGEST_MARK: usize = 4;
        let mut runs = (1..=LONGEST_MARK).flat_map(|length| words.windows(length));
        runs.any(|run| self.get(run) == Some(Label::Offensive))
    }
}

/// The words of a label, without letter case, accents, digits or punctuation.
pub(crate) fn words(label: &str) -> Vec<String> {
    let is_letter = |c: char| c.is_alphabetic() || c == char::REPLACEMENT_CHARACTER;
    spelling::key(label).split(|c| !is_letter(c)).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_label_keeps_the_meaning_of_its_list() {
        let labels = Labels::new(&Settings::default()).unwrap();
        let builtin: BTreeMap<String, String> = toml::from_str(BUILTIN).unwrap();
        assert_eq!(builtin.len(), LISTS.len());
        for (name, label) in LISTS {
            for item in builtin[name].split(',') {
                assert_eq!(labels.get(&words(item)), Some(label), "{item}");
            }
        }
    }
}
