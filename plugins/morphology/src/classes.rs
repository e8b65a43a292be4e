//! The possible classes of a word, for the rules that find noun phrases and verbs without a parser.

use lexent_sdk::proto::{PartOfSpeech, Reading};

use crate::features;

/// The listed readings of a word. A word with no reading counts as a noun.
pub(crate) struct Classes(pub Vec<Reading>);

impl Classes {
    pub fn is(&self, class: PartOfSpeech) -> bool {
        self.of(class).next().is_some() || class == PartOfSpeech::Noun && self.0.is_empty()
    }

    /// Whether it is listed in a class with some features.
    pub fn has(&self, class: PartOfSpeech, features: &str) -> bool {
        self.of(class).any(|reading| features::has(&reading.form, features))
    }

    pub fn is_plural(&self) -> bool {
        self.has(PartOfSpeech::Noun, "Number=Plur")
    }

    /// Whether it is plural, if all its readings as a noun agree on that.
    pub fn number(&self) -> Option<bool> {
        let mut numbers = self.of(PartOfSpeech::Noun).map(|noun| features::has(&noun.form, "Number=Plur"));
        numbers.next().filter(|&first| numbers.all(|other| other == first))
    }

    /// Whether it can be a finite verb. A base form that is also a noun counts only after a plural: "dogs bark" has a
    /// verb, and "tree bark" has none.
    pub fn is_finite(&self, follows_plural: bool) -> bool {
        self.of(PartOfSpeech::Verb).any(|verb| match &*verb.form {
            "" => follows_plural || !self.is(PartOfSpeech::Noun),
            form => !form.contains("VerbForm="),
        })
    }

    fn of(&self, class: PartOfSpeech) -> impl Iterator<Item = &Reading> {
        self.0.iter().filter(move |reading| reading.part_of_speech() == class)
    }
}
