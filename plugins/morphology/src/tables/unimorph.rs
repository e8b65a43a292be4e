//! Reads UniMorph's tables: a lemma, a word and its tags on each line.

use std::path::Path;

use lexent_sdk::{Error, Result, source};

use crate::dictionary::Lexemes;
use crate::features;
use crate::grammar::Class;

const LAYOUT: &str = "write a lemma, a word and tags such as `N;PL`, with tabs between them";

pub(super) fn read(path: &Path, lexemes: &mut Lexemes) -> Result<()> {
    let mut rows = 0;
    source::for_each_entry(path, |line| match line.trim().split('\t').map(str::trim).collect::<Vec<_>>()[..] {
        [_title] if rows == 0 => Ok(()),
        [lemma, word, tags, ..] if !lemma.is_empty() && !word.is_empty() => {
            rows += 1;
            let tags = tags.trim_matches('"').to_ascii_uppercase();
            let tags: Vec<_> = tags.split([';', '|']).collect();
            if let Some(class) = tags.iter().find_map(|tag| class(tag)) {
                lexemes.add(lemma, class, &universal(&tags), word);
            }
            Ok(())
        }
        _ => Err(format!("is no row of UniMorph; {LAYOUT}").into()),
    })?;
    if rows == 0 { Err(Error::in_file(path, format_args!("has no row; {LAYOUT}"))) } else { Ok(()) }
}

fn class(tag: &str) -> Option<Class> {
    match tag {
        "N" => Some(Class::Noun),
        "V" | "V.PTCP" | "V.CVB" | "V.MSDR" => Some(Class::Verb),
        "ADJ" => Some(Class::Adjective),
        "ADV" => Some(Class::Adverb),
        "ADP" | "ART" | "AUX" | "CONJ" | "DET" | "PRO" => Some(Class::Function),
        _ => None,
    }
}

/// A tag with no counterpart keeps its own name, so that forms that differ stay apart.
fn universal(tags: &[&str]) -> String {
    let feature = |&tag: &&str| match tag {
        "PST" if tags.contains(&"IPFV") => "Tense=Imp".to_owned(),
        "PRS" if tags.contains(&"V.CVB") => String::new(),
        _ => UNIVERSAL
            .iter()
            .find(|(own, _)| *own == tag)
            .map_or_else(|| format!("{tag}=Yes"), |(_, feature)| (*feature).to_owned()),
    };
    features::join(tags.iter().map(feature).collect::<Vec<_>>().iter().map(String::as_str))
}

#[rustfmt::skip]
const UNIVERSAL: [(&str, &str); 35] = [
    ("N", ""), ("V", ""), ("ADJ", ""), ("ADV", ""), ("PFV", ""), ("IPFV", ""), ("POS", ""),
    ("NFIN", "VerbForm=Inf"), ("V.PTCP", "VerbForm=Part"), ("V.CVB", "VerbForm=Ger"), ("V.MSDR", "VerbForm=Vnoun"),
    ("SG", "Number=Sing"), ("PL", "Number=Plur"), ("DU", "Number=Dual"),
    ("1", "Person=1"), ("2", "Person=2"), ("3", "Person=3"),
    ("MASC", "Gender=Masc"), ("FEM", "Gender=Fem"), ("NEUT", "Gender=Neut"),
    ("NOM", "Case=Nom"), ("ACC", "Case=Acc"), ("DAT", "Case=Dat"), ("GEN", "Case=Gen"),
    ("PRS", "Tense=Pres"), ("PST", "Tense=Past"), ("FUT", "Tense=Fut"),
    ("IND", "Mood=Ind"), ("SBJV", "Mood=Sub"), ("COND", "Mood=Cnd"), ("IMP", "Mood=Imp"),
    ("CMPR", "Degree=Cmp"), ("SPRL", "Degree=Sup"), ("ACT", "Voice=Act"), ("PASS", "Voice=Pass"),
];
