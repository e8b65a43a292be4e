//! Reads MultiWordNet's SQL dumps: a folder with `common`, and one folder for each language.

use std::path::{Path, PathBuf};

use lexent_source::{Error, Result, for_each_entry};

use super::part_of_speech;
use crate::network::Network;
use crate::pivot::EnglishSenses;

/// Princeton's symbol for antonymy.
const ANTONYM: &str = "!";

pub(super) fn read(folder: &Path, language: Option<&str>, network: &mut Network) -> Result<EnglishSenses> {
    let language = language_folder(folder, language)?;
    for_each_row(&table(folder, &language, "index"), |[lemma, ids_by_class @ ..]: [_; 5]| {
        for id in ids_by_class.iter().flat_map(|ids| ids.split_whitespace()) {
            let number = find_or_add(network, id)?;
            network.add_sense(&lemma, number, 0);
        }
        Ok(())
    })?;
    for_each_row(&table(folder, &language, "synset"), |[id, words, _, gloss]| {
        let number = find_or_add(network, &id)?;
        network.add_gloss(number, &gloss);
        restore_capitals(network, number, &words);
        Ok(())
    })?;
    for_each_row(&table(folder, "common", "relation"), |[symbol, from, to, _]| add_edge(network, &symbol, &from, &to))?;
    read_english(folder, network)
}

/// The name of the folder that the setting `language` stands for.
pub(super) fn language_folder(folder: &Path, language: Option<&str>) -> Result<String> {
    let language = language.map(str::to_lowercase).filter(|language| table(folder, language, "index").exists());
    language.ok_or_else(|| {
        Error::in_file(folder, "holds several languages; set `language` to the name of one's folder, such as `italian`")
    })
}

/// Whether a folder has this format.
pub(super) fn is_in(folder: &Path) -> bool {
    table(folder, "common", "relation").exists()
}

pub(super) fn table(folder: &Path, language: &str, name: &str) -> PathBuf {
    folder.join(language).join(format!("{language}_{name}.sql"))
}

/// All languages share their synsets, but only the English tables say which are opposites and which are offensive.
/// They also name the synsets that the language has no word for.
fn read_english(folder: &Path, network: &mut Network) -> Result<EnglishSenses> {
    let mut english = EnglishSenses::default();
    let [relations, index, synsets] = ["relation", "index", "synset"].map(|name| table(folder, "english", name));
    if relations.exists() {
        for_each_row(
            &relations,
            |[symbol, from, to, _, _, _]| {
                if symbol == ANTONYM { add_edge(network, &symbol, &from, &to) } else { Ok(()) }
            },
        )?;
        for_each_row(&index, |[lemma, ids_by_class @ ..]: [_; 5]| {
            for (rank, id) in ids_by_class.iter().flat_map(|ids| (1..).zip(ids.split_whitespace())) {
                if let Some(number) = network.find(id) {
                    let node = network.node(number);
                    node.fallback_label = lemma.replace('_', " ");
                    english.add(&lemma, node.synset.part_of_speech(), number, rank);
                }
            }
            Ok(())
        })?;
    }
    if synsets.exists() {
        for_each_row(&synsets, |[id, _, _, gloss]| {
            if let Some(number) = network.find(&id) {
                network.note_gloss(number, &gloss);
            }
            Ok(())
        })?;
    }
    Ok(english)
}

/// Spells a synset's members as its row does. The index is in lower case, which would turn names into common words.
fn restore_capitals(network: &mut Network, number: u32, words: &str) {
    let spellings: Vec<_> = words.split_whitespace().map(|word| word.replace('_', " ")).collect();
    for member in &mut network.node(number).synset.members {
        if !spellings.contains(&member.lemma)
            && let Some(spelling) = spellings.iter().find(|spelling| spelling.to_lowercase() == member.lemma)
        {
            member.lemma.clone_from(spelling);
        }
    }
}

/// The number of the synset with an id such as `n#00001740`.
fn find_or_add(network: &mut Network, id: &str) -> Result<u32, String> {
    let (class, _) = id.split_once('#').ok_or_else(|| format!("`{id}` is not the id of a synset"))?;
    Ok(network.find_or_add(id, part_of_speech(class)?))
}

fn add_edge(network: &mut Network, symbol: &str, from: &str, to: &str) -> Result<(), String> {
    let (from, to) = (find_or_add(network, from)?, find_or_add(network, to)?);
    super::add_edge(network, from, symbol, to);
    Ok(())
}

/// Passes the `N` values of each `INSERT` statement to `read`.
pub(super) fn for_each_row<const N: usize>(
    path: &Path,
    mut read: impl FnMut([String; N]) -> Result<(), String>,
) -> Result<()> {
    for_each_entry(path, |line| {
        let Some((_, row)) = line.strip_prefix("INSERT").and_then(|insert| insert.split_once('(')) else {
            return Ok(());
        };
        let row = values(row).and_then(|values| values.try_into().ok());
        Ok(read(row.ok_or_else(|| format!("is not a complete row of {N} values"))?)?)
    })
}

/// Reads SQL values up to the closing parenthesis. A doubled quote is one quote, and `NULL` is empty.
fn values(row: &str) -> Option<Vec<String>> {
    let (mut values, mut value, mut quote) = (Vec::new(), String::new(), None);
    let mut characters = row.chars().peekable();
    loop {
        match (quote, characters.next()?) {
            (Some(open), character) if character == open && characters.next_if_eq(&open).is_none() => quote = None,
            (Some(_), character) => value.push(character),
            (None, open @ ('\'' | '"')) => quote = Some(open),
            (None, ',') => values.push(std::mem::take(&mut value)),
            (None, ')') => return Some(values.into_iter().chain([value]).collect()),
            (None, _) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn quoted_values_come_back_and_a_cut_row_does_not(texts in prop::collection::vec("[aà'\",() ]{0,6}", 1..4)) {
            let quoted: Vec<_> = texts.iter().map(|text| format!("'{}'", text.replace('\'', "''"))).collect();
            let row = quoted.join(",");
            prop_assert_eq!(super::values(&row), None);
            prop_assert_eq!(super::values(&format!("{row},NULL);")), Some([texts, vec![String::new()]].concat()));
        }
    }
}
