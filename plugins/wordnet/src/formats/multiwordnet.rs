//! Reads MultiWordNet's SQL dumps: a folder with `common`, and one folder for each language.

use std::path::Path;

use lexent_sdk::{Error, Result, source};

use super::{REMEDY, part_of_speech, relate};
use crate::network::Network;

pub(super) fn read(folder: &Path, language: Option<&str>, network: &mut Network) -> Result<()> {
    let table = |language: &str, name: &str| folder.join(language).join(format!("{language}_{name}.sql"));
    let language = language.map(str::to_lowercase).filter(|language| table(language, "index").exists());
    let language = language.ok_or_else(|| {
        Error::in_file(folder, "holds several languages; set `language` to the name of one's folder, such as `italian`")
    })?;

    for_each_row(&table(&language, "index"), |[lemma, by_class @ ..]: [_; 5]| {
        for id in by_class.iter().flat_map(|ids| ids.split_whitespace()) {
            let number = enter(network, id)?;
            network.add_sense(&lemma, number, 0);
        }
        Ok(())
    })?;
    for_each_row(&table(&language, "synset"), |[id, words, _, gloss]| {
        let number = enter(network, &id)?;
        network.add_gloss(number, &gloss);
        // The index is all in lower case, which would make common words of names.
        for member in &mut network.nodes[number as usize].synset.members {
            let mut spellings = words.split_whitespace().map(|word| word.replace('_', " "));
            if !spellings.clone().any(|word| word == member.lemma)
                && let Some(cased) = spellings.find(|word| word.to_lowercase() == member.lemma)
            {
                member.lemma = cased;
            }
        }
        Ok(())
    })?;
    for_each_row(&table("common", "relation"), |[symbol, from, to, _]| add_edge(network, &symbol, &from, &to))?;

    // Antonymy is listed between English words only, but holds between the synsets that all share.
    if table("english", "relation").exists() {
        for_each_row(&table("english", "relation"), |[symbol, from, to, _, _, _]| match symbol.as_str() {
            "!" => add_edge(network, &symbol, &from, &to),
            _ => Ok(()),
        })?;
        for_each_row(&table("english", "index"), |[lemma, by_class @ ..]: [_; 5]| {
            for number in by_class
                .iter()
                .flat_map(|ids| ids.split_whitespace())
                .filter_map(|id| network.find(id))
                .collect::<Vec<_>>()
            {
                network.nodes[number as usize].fallback = lemma.replace('_', " ");
            }
            Ok(())
        })?;
    }
    Ok(())
}

fn enter(network: &mut Network, id: &str) -> Result<u32, String> {
    let (class, _) = id.split_once('#').ok_or_else(|| format!("`{id}` is no synset"))?;
    Ok(network.enter(id, part_of_speech(class)?))
}

fn add_edge(network: &mut Network, symbol: &str, from: &str, to: &str) -> Result<(), String> {
    let (from, to) = (enter(network, from)?, enter(network, to)?);
    relate(network, from, symbol, to);
    Ok(())
}

fn for_each_row<const N: usize>(path: &Path, mut read: impl FnMut([String; N]) -> Result<(), String>) -> Result<()> {
    source::for_each_line(path, |line| {
        let Some((_, row)) = line.strip_prefix("INSERT").and_then(|insert| insert.split_once('(')) else {
            return Ok(());
        };
        let row = values(row).and_then(|values| values.try_into().ok());
        read(row.ok_or_else(|| format!("is no complete row of {N} values; {REMEDY}"))?)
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
