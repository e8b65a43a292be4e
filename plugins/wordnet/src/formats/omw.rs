//! Reads the tab files of the Open Multilingual Wordnet, which give words and glosses for Princeton's synsets.

use std::path::{Path, PathBuf};

use lexent_source::{Result, for_each_entry};

use super::{part_of_speech, princeton, princeton_id};
use crate::network::Network;
use crate::pivot::EnglishSenses;

const LAYOUT: &str = "is not `offset-pos`, a kind such as `ita:lemma`, and a value, with tabs between them";

/// Reads tab files. They have no relations or usage domains, so those come from Princeton's folder if it is given.
pub(super) fn read(files: &[PathBuf], princeton: Option<&PathBuf>, network: &mut Network) -> Result<EnglishSenses> {
    let mut english = EnglishSenses::default();
    if let Some(folder) = princeton {
        princeton::read(folder, network)?;
        english = EnglishSenses::of(network);
        network.remove_words();
    }
    files.iter().try_for_each(|path| read_file(path, network))?;
    Ok(english)
}

fn read_file(path: &Path, network: &mut Network) -> Result<()> {
    let mut has_rows = false;
    for_each_entry(path, |line| {
        let fields: Vec<_> = line.trim_end().split('\t').map(str::trim).collect();
        let is_title = fields.len() == 1 && !has_rows;
        if line.starts_with('#') || is_title {
            return Ok(());
        }
        has_rows = true;
        let [synset, kind, .., value] = fields[..] else { return Err(LAYOUT.into()) };
        let (offset, class) = synset.split_once('-').ok_or(LAYOUT)?;
        let class = part_of_speech(class)?;
        let number = network.find_or_add(&princeton_id(class, offset.parse().map_err(|_| LAYOUT)?), class);
        match kind.rsplit(':').next().unwrap_or(kind).to_ascii_lowercase().as_str() {
            "lemma" => _ = network.add_sense(value, number, 0),
            "def" => network.add_gloss(number, value),
            "exe" => network.add_example(number, value),
            // Some languages also list roots and irregular plurals, which are not senses.
            _ => {}
        }
        Ok(())
    })
}
