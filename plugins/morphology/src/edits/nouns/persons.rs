//! Nouns for people, whose gender is the person's sex and so must not change: "studentessa" becomes "allieva".

use std::collections::BTreeMap;

use lexent_sdk::Result;
use lexent_sdk::proto::PartOfSpeech;
use serde::Deserialize;

use super::NounPhrase;
use crate::edits::Sentence;
use crate::grammar::{Pattern, Words};
use crate::{Morphology, features};

const FEMININE: &str = "Gender=Fem";
const MASCULINE: &str = "";

/// The grammar's table `persons`.
#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Persons {
    /// Masculine nouns for people, and a pattern of further ones.
    nouns: Words,
    pattern: Option<Pattern>,
    /// Masculine nouns that match the pattern, but are not for people.
    things: Words,
    /// Endings of the masculine, each with that of the feminine. The first that gives a known word applies.
    feminines: Vec<(String, String)>,
    /// The feminines that no ending makes, by their masculines.
    pairs: BTreeMap<String, String>,
    /// Nouns that keep their gender for either sex: "persona".
    epicene: Words,
}

impl Persons {
    fn has(&self, masculine: &str) -> bool {
        let lower = masculine.to_lowercase();
        let matches = self.pattern.as_ref().is_some_and(|pattern| pattern.0.is_match(&lower));
        self.nouns.contains(&lower) || matches && !self.things.contains(&lower)
    }
}

impl Morphology {
    /// The noun for a person of the other sex, if `form` asks for that: `Gender=Fem` or `Gender=Masc`.
    pub(crate) fn counterpart(&self, lemma: &str, form: &str) -> Result<Option<Vec<String>>> {
        Ok(match form {
            FEMININE => Some(Vec::from_iter(self.feminine(lemma)?)),
            "Gender=Masc" => Some(Vec::from_iter(self.masculine(lemma)?)),
            _ => None,
        })
    }

    fn feminine(&self, masculine: &str) -> Result<Option<String>> {
        let persons = &self.grammar.persons;
        if let Some(feminine) = persons.pairs.get(masculine) {
            return Ok(Some(feminine.clone()));
        }
        for (own, other) in persons.feminines.iter().filter(|_| persons.has(masculine)) {
            let Some(feminine) = masculine.strip_suffix(own).map(|stem| format!("{stem}{other}")) else { continue };
            if self.is_noun(&feminine)? || self.frequencies.zipf(&feminine)? > 0.0 {
                return Ok(Some(feminine));
            }
        }
        Ok(None)
    }

    fn masculine(&self, feminine: &str) -> Result<Option<String>> {
        let persons = &self.grammar.persons;
        if let Some((masculine, _)) = persons.pairs.iter().find(|(_, own)| *own == feminine) {
            return Ok(Some(masculine.clone()));
        }
        for (other, own) in &persons.feminines {
            let Some(masculine) = feminine.strip_suffix(own).map(|stem| format!("{stem}{other}")) else { continue };
            if persons.has(&masculine) && self.is_noun(&masculine)? {
                return Ok(Some(masculine));
            }
        }
        Ok(None)
    }

    fn is_noun(&self, lemma: &str) -> Result<bool> {
        Ok(!self.dictionary.spellings(lemma, PartOfSpeech::Noun, "")?.is_empty())
    }
}

/// The target's gender, if it names a person and shows the person's sex.
pub(super) fn sex(sentence: &Sentence, phrase: &NounPhrase) -> Result<Option<String>> {
    let (morphology, lemma) = (sentence.morphology, &sentence.reading.lemma);
    let (persons, agreement) = (&sentence.grammar.persons, &sentence.grammar.agreement);
    let listed = phrase.listed_gender.as_deref();
    let is_woman = match listed {
        Some(FEMININE) => morphology.masculine(lemma)?.is_some(),
        _ => features::has(&phrase.cell, FEMININE) && (agreement.serves_either_gender(lemma) || persons.has(lemma)),
    };
    let is_man = listed.is_none_or(str::is_empty) && (persons.has(lemma) || persons.pairs.contains_key(lemma));
    Ok(if is_woman { Some(FEMININE) } else { is_man.then_some(MASCULINE) }.map(str::to_owned))
}

/// The noun that says of a person of one sex what a lemma says, with its gender.
pub(super) fn of_sex(
    morphology: &Morphology,
    lemma: &str,
    gender: Option<&str>,
    sex: &str,
) -> Result<Option<(String, Option<String>)>> {
    let grammar = &morphology.grammar;
    let noun = |lemma: &str, gender: Option<&str>| Some((lemma.to_owned(), gender.map(str::to_owned)));
    if gender == Some(sex) || grammar.persons.epicene.contains(&lemma.to_lowercase()) {
        return Ok(noun(lemma, gender));
    }
    let other = if sex == FEMININE { morphology.feminine(lemma)? } else { morphology.masculine(lemma)? };
    Ok(match other {
        Some(other) => noun(&other, Some(sex)),
        None if gender != Some(FEMININE) && grammar.agreement.serves_either_gender(lemma) => noun(lemma, Some(sex)),
        // A masculine noun is often meant of a thing too, as "conduttore" is, so any noun may replace it.
        None if sex == MASCULINE => noun(lemma, gender),
        None => None,
    })
}
