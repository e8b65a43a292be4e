//! Reads Morph-it! as the `italian-*-dict` packages have it: one JSON object of lemmas for each class.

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
            let gender = if gender == "F" { "Gender=Fem" } else { "Gender=Masc" };
            lexemes.add(lemma, Class::Noun, gender, lemma);
            text("P").into_iter().for_each(|plural| lexemes.add(lemma, Class::Noun, "Number=Plur", plural));
        } else if entry.get("FS").is_some() {
            for (key, word) in ["FS", "MP", "FP"].into_iter().filter_map(|key| Some((key, text(key)?))) {
                lexemes.add(lemma, Class::Adjective, &cell(key), word);
            }
        } else {
            add_verb(lemma, entry, lexemes)
                .ok_or_else(|| Error::in_file(path, format_args!("`{lemma}` is no noun, adjective or verb")))?;
        }
    }
    Ok(())
}

fn add_verb(lemma: &str, moods: &Value, lexemes: &mut Lexemes) -> Option<()> {
    // Such an entry repeats a plain verb with a pronoun, and would hide that verb's clitic reading.
    if lemma.ends_with("rsi") {
        return Some(());
    }
    // A few forms with a clitic are filed under no mood.
    for (mood, tenses) in moods.as_object()?.iter().filter(|(mood, _)| *mood != "null") {
        for (tense, cells) in tenses.as_object()? {
            let (mood, tense) = (feature(mood)?, feature(tense)?);
            match cells {
                Value::Object(cells) => cells.iter().try_for_each(|(key, word)| {
                    lexemes.add(lemma, Class::Verb, &features::join([mood, tense, &cell(key)]), word.as_str()?);
                    Some(())
                })?,
                // Gerunds and infinitives often carry a stray clitic: "mangiandosi".
                Value::String(word) if mood == "VerbForm=Ger" => {
                    word.rfind("ndo")
                        .into_iter()
                        .for_each(|end| lexemes.add(lemma, Class::Verb, mood, &word[..end + 3]));
                }
                _ => lexemes.add(lemma, Class::Verb, "", lemma),
            }
        }
    }
    Some(())
}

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
fn cell(key: &str) -> String {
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
