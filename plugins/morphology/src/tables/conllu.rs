//! Reads the words of a Universal Dependencies treebank, as `universaldependencies.org/format` describes it.

use std::path::Path;

use lexent_sdk::{Result, source, spelling};

use crate::dictionary::Lexemes;
use crate::features;
use crate::grammar::Class;

/// The features that are inflection. The rest describe a word's use, or its misspelling.
const INFLECTION: [&str; 9] = ["Aspect", "Case", "Degree", "Gender", "Mood", "Number", "Person", "Tense", "VerbForm"];

pub(super) fn read(path: &Path, lexemes: &mut Lexemes) -> Result<()> {
    source::for_each_line(path, |line| {
        if line.starts_with('#') || line.trim().is_empty() {
            return Ok(());
        }
        let [id, word, lemma, tag, _, features, _, _, _, _] = line.split('\t').collect::<Vec<_>>()[..] else {
            return Err("does not have the ten fields of CoNLL-U, with tabs between them".into());
        };
        let class = match tag.to_ascii_uppercase().as_str() {
            "NOUN" => Class::Noun,
            "VERB" => Class::Verb,
            "ADJ" => Class::Adjective,
            "ADV" => Class::Adverb,
            "ADP" | "AUX" | "CCONJ" | "DET" | "PART" | "PRON" | "SCONJ" => Class::Function,
            _ => return Ok(()),
        };
        // A range joins the words that follow, and a decimal is an empty node.
        if !id.contains(['-', '.']) && lemma != "_" && !features::has(features, "Typo=Yes") {
            // The capital of a sentence's first word is not the word's own.
            let word = if lemma.starts_with(char::is_uppercase) { word.to_owned() } else { spelling::lowercase(word) };
            lexemes.add(lemma, class, &features::only(features, &INFLECTION), &word);
        }
        Ok(())
    })
}
