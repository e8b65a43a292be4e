//! The grammar file: what the analyzer knows of a language beside its tables.

use std::collections::{BTreeMap, HashSet};

use lexent_sdk::proto::PartOfSpeech;
use lexent_sdk::spelling;
use regex::Regex;
use serde::Deserialize;

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Grammar {
    pub function_words: Words,
    pub stop_words: Words,
    pub abbreviations: Words,
    pub enclitics: Vec<String>,
    pub heads: BTreeMap<Class, Head>,
    pub forms: Vec<Form>,
    /// By class, lemma and form, the spellings with `/` between them.
    pub paradigms: BTreeMap<Class, BTreeMap<String, BTreeMap<String, String>>>,
    pub alternations: Vec<Alternation>,
}

impl Grammar {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut grammar: Self = toml::from_str(text).map_err(|error| error.to_string())?;
        for index in 0..grammar.forms.len() {
            let Form { part_of_speech, like: Some(like), .. } = &grammar.forms[index] else { continue };
            let model = grammar.form((*part_of_speech).into(), like).cloned();
            let model =
                model.ok_or_else(|| format!("`like` names `{like}`, which is no form of that part of speech"))?;
            grammar.forms[index].rules = model.rules;
            grammar.forms[index].endings = model.endings;
        }
        Ok(grammar)
    }

    pub fn form(&self, part_of_speech: PartOfSpeech, name: &str) -> Option<&Form> {
        self.forms.iter().find(|form| form.name == name && part_of_speech == form.part_of_speech.into())
    }

    /// The alternation that a word, in lower case, belongs to.
    pub fn alternation(&self, word: &str) -> Option<&Alternation> {
        self.alternations.iter().find(|alternation| alternation.words.iter().any(|member| member == word))
    }
}

/// An open word class.
#[derive(Deserialize, Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Class {
    Noun,
    Verb,
    Adjective,
    Adverb,
}

impl Class {
    pub const ALL: [Self; 4] = [Self::Noun, Self::Verb, Self::Adjective, Self::Adverb];
}

impl From<Class> for PartOfSpeech {
    fn from(class: Class) -> Self {
        match class {
            Class::Noun => Self::Noun,
            Class::Verb => Self::Verb,
            Class::Adjective => Self::Adjective,
            Class::Adverb => Self::Adverb,
        }
    }
}

/// Which word of a phrase inflects.
#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Head {
    First,
    /// The last before any function word: "points of view".
    Last,
}

/// An inflected form, and how to make it for a word that no table lists.
#[derive(Deserialize, Clone)]
#[serde(deny_unknown_fields)]
pub(crate) struct Form {
    pub part_of_speech: Class,
    pub name: String,
    /// Patterns of a lemma, each with its rewriting. The first that matches applies.
    #[serde(default)]
    pub rules: Vec<(Pattern, String)>,
    /// Endings of the form, each with the lemma's ending that it may come from.
    #[serde(default)]
    pub endings: Vec<(String, String)>,
    /// Another form whose rules and endings this one shares.
    like: Option<String>,
    /// A word that makes the form by standing before the lemma: "more".
    pub particle: Option<String>,
}

impl Form {
    /// The regular form of a lemma.
    pub fn spell(&self, lemma: &str) -> Option<String> {
        let rule = self.rules.iter().find(|(pattern, _)| pattern.0.is_match(lemma));
        let by_rule = rule.map(|(pattern, rewriting)| pattern.0.replace(lemma, rewriting).into_owned());
        by_rule.or_else(|| self.particle.as_ref().map(|particle| format!("{particle} {lemma}")))
    }
}

/// Spellings of one word, chosen by the start of the next: "a" and "an".
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Alternation {
    words: Vec<String>,
    pub stand_in: String,
    before: Vec<(Pattern, String)>,
}

impl Alternation {
    pub fn before(&self, next: &str) -> Option<&str> {
        self.before.iter().find(|(pattern, _)| pattern.0.is_match(next)).map(|(_, word)| word.as_str())
    }
}

#[derive(Deserialize, Clone)]
#[serde(try_from = "String")]
pub(crate) struct Pattern(Regex);

impl TryFrom<String> for Pattern {
    type Error = regex::Error;

    fn try_from(pattern: String) -> Result<Self, Self::Error> {
        Regex::new(&pattern).map(Self)
    }
}

/// Words in lower case, written as one string with white space between them.
#[derive(Deserialize, Default)]
#[serde(from = "String")]
pub(crate) struct Words(HashSet<String>);

impl Words {
    pub fn contains(&self, word: &str) -> bool {
        self.0.contains(word)
    }
}

impl From<String> for Words {
    fn from(words: String) -> Self {
        Self(words.split_whitespace().map(spelling::lowercase).collect())
    }
}
