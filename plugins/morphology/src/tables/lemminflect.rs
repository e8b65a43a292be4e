//! Reads LemmInflect's `infl_lu.csv`: a lemma, its class, and then its forms in a fixed order.

use std::path::Path;

use lexent_sdk::{Result, source};

use crate::dictionary::{Lexeme, Lexemes};
use crate::grammar::{Class, Grammar};

const PLURAL: &str = "Number=Plur";
const MASS_NOUN: &str = "Number=Coll";
const PAST: &str = "Tense=Past";
const PARTICIPLE: &str = "Tense=Past|VerbForm=Part";

pub(super) fn read(path: &Path, grammar: &Grammar, lexemes: &mut Lexemes) -> Result<()> {
    source::for_each_entry(path, |line| {
        let fields: Vec<_> = line.split([',', ';', '\t']).map(|field| field.trim().trim_matches('"')).collect();
        let [lemma, class, cells @ ..] = fields.as_slice() else { return Ok(()) };
        if class.is_empty() {
            return Ok(());
        }
        let (class, names) = columns(class)?;
        if cells.len() < names.len() {
            return Err(
                format!("the row has {} forms of {}; write {}", cells.len(), names.len(), names.join(", ")).into()
            );
        }

        let Lexeme { forms, traits, .. } = lexemes.of(lemma, class);
        for (&name, cell) in names.iter().zip(cells) {
            let mut spellings: Vec<String> = cell.split('/').filter(|form| !form.is_empty()).map(Into::into).collect();
            if name == PLURAL && spellings.iter().any(|form| form == lemma) {
                MASS_NOUN.clone_into(traits);
            }
            match name {
                // "acids/acid" says that the noun is also a mass noun, not that "acid" is a plural.
                PLURAL if spellings.len() > 1 && spellings[0] != *lemma => spellings.retain(|form| form != lemma),
                PARTICIPLE if spellings.is_empty() => spellings.clone_from(&forms[PAST]),
                // "learned/learnt,learnt" leaves out the regular participle.
                PARTICIPLE if forms[PAST].len() > 1 => {
                    let regular = grammar.form(class.into(), PAST).and_then(|form| form.spell(lemma));
                    spellings.extend(regular.filter(|form| forms[PAST].contains(form) && !spellings.contains(form)));
                }
                _ => {}
            }
            forms.insert(name.to_owned(), spellings);
        }
        Ok(())
    })
}

fn columns(class: &str) -> Result<(Class, &'static [&'static str]), String> {
    match class.to_ascii_lowercase().as_str() {
        "noun" => Ok((Class::Noun, &[PLURAL])),
        "verb" => Ok((Class::Verb, &[PAST, PARTICIPLE, "VerbForm=Ger", "Number=Sing|Person=3|Tense=Pres"])),
        "adj" => Ok((Class::Adjective, &["Degree=Cmp", "Degree=Sup"])),
        "adv" => Ok((Class::Adverb, &["Degree=Cmp", "Degree=Sup"])),
        _ => Err(format!("`{class}` is not a word class; the second field must be noun, verb, adj or adv")),
    }
}
