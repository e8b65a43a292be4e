//! Reads Morph-it! as the `italian-*-dict` packages have it: one JSON object of lemmas for each class.
//!
//! Where Morph-it! has several spellings of a form, the packages keep an arbitrary one. The faults that follow a
//! pattern are mended here, and single ones by the grammar's paradigms.

use std::path::Path;

use lexent_sdk::{Error, Result, source};
use serde_json::{Map, Value};

use crate::dictionary::Lexemes;
use crate::features;
use crate::grammar::Class;

pub(super) fn read(path: &Path, lexemes: &mut Lexemes) -> Result<()> {
    let entries: Map<String, Value> = serde_json::from_str(&source::read(path)?)
        .map_err(|error| Error::in_file(path, format_args!("{error}; restore the file from a complete copy")))?;
    for (lemma, entry) in &entries {
        let text = |key: &str| entry.get(key).and_then(Value::as_str);
        if let Some(gender) = text("G") {
            add_noun(lemma, gender, text("P"), lexemes);
        } else if entry.get("FS").is_some() {
            for key in ["FS", "MP", "FP"] {
                if let Some(word) = text(key) {
                    lexemes.add(lemma, Class::Adjective, &cell_features(key), word);
                }
            }
        } else {
            add_verb(lemma, entry, lexemes)
                .ok_or_else(|| Error::in_file(path, format_args!("`{lemma}` is no noun, adjective or verb")))?;
        }
    }
    Ok(())
}

fn add_noun(lemma: &str, gender: &str, plural: Option<&str>, lexemes: &mut Lexemes) {
    lexemes.add(lemma, Class::Noun, if gender == "F" { "Gender=Fem" } else { "Gender=Masc" }, lemma);
    // An abbreviation, such as "km.", is sometimes given as the plural.
    let Some(plural) = plural.filter(|plural| !plural.ends_with('.')) else { return };
    // "pioggie" and "provincie" are old spellings of "piogge" and "province".
    if ["ccie", "ggie", "ncie"].iter().any(|ending| plural.ends_with(ending)) {
        lexemes.add(lemma, Class::Noun, "Number=Plur", &format!("{}e", &plural[..plural.len() - "ie".len()]));
    }
    lexemes.add(lemma, Class::Noun, "Number=Plur", plural);
}

/// Gives none if the entry does not have the shape of a verb's.
fn add_verb(lemma: &str, moods: &Value, lexemes: &mut Lexemes) -> Option<()> {
    // A reflexive entry repeats a plain verb with a pronoun, and would hide that verb's clitic reading.
    if lemma.ends_with("rsi") {
        return Some(());
    }
    // A few forms with a clitic are filed under no mood.
    for (mood, tenses) in moods.as_object()?.iter().filter(|(mood, _)| *mood != "null") {
        for (tense, cells) in tenses.as_object()? {
            let (mood, tense) = (feature(mood)?, feature(tense)?);
            match cells {
                Value::Object(cells) => {
                    for (key, word) in cells {
                        let features = features::join([mood, tense, &cell_features(key)]);
                        for spelling in finite_spellings(tense, key, word.as_str()?, cells) {
                            lexemes.add(lemma, Class::Verb, &features, &spelling);
                        }
                    }
                }
                // Gerunds and infinitives often carry a stray clitic: "mangiandosi".
                Value::String(word) if mood == "VerbForm=Ger" => {
                    if let Some(ending) = word.rfind("ndo") {
                        lexemes.add(lemma, Class::Verb, mood, &word[..ending + "ndo".len()]);
                    }
                }
                _ => lexemes.add(lemma, Class::Verb, "", lemma),
            }
        }
    }
    Some(())
}

/// The right spellings of one cell of a tense, the usual one first.
fn finite_spellings(tense: &str, key: &str, word: &str, cells: &Map<String, Value>) -> Vec<String> {
    match (tense, key) {
        // The first person of the future is often a copy of the third: "risponderà" for "risponderò".
        ("Tense=Fut", "S1") => vec![word.strip_suffix('à').map_or_else(|| word.to_owned(), |stem| format!("{stem}ò"))],
        // A verb with "ricevettero" has "ricevette", though the rarer "ricevé" may be listed.
        ("Tense=Past", "S3") => {
            let usual = cells.get("P3").and_then(Value::as_str).and_then(|plural| plural.strip_suffix("ettero"));
            usual.map(|stem| format!("{stem}ette")).into_iter().chain([word.to_owned()]).collect()
        }
        _ => vec![word.to_owned()],
    }
}

/// The feature that the key of a mood or tense stands for.
fn feature(key: &str) -> Option<&'static str> {
    Some(match key {
        "ind" => "Mood=Ind",
        "sub" => "Mood=Sub",
        "cond" => "Mood=Cnd",
        "impr" => "Mood=Imp",
        "inf" => "VerbForm=Inf",
        "ger" => "VerbForm=Ger",
        "part" => "VerbForm=Part",
        "pres" => "Tense=Pres",
        "past" => "Tense=Past",
        "impf" => "Tense=Imp",
        "fut" => "Tense=Fut",
        _ => return None,
    })
}

/// A key such as `S3` or `PF` has one letter for each feature.
fn cell_features(key: &str) -> String {
    features::join(key.chars().map(|letter| match letter {
        'S' => "Number=Sing",
        'P' => "Number=Plur",
        'F' => "Gender=Fem",
        '1' => "Person=1",
        '2' => "Person=2",
        '3' => "Person=3",
        _ => "",
    }))
}
