//! Reads the tab files of the Open Multilingual Wordnet: words and glosses for Princeton's synsets.

use std::path::Path;

use lexent_sdk::{Result, source};

use super::{part_of_speech, princeton_id};
use crate::network::Network;

pub(super) fn read(path: &Path, network: &mut Network) -> Result<()> {
    let mut started = false;
    source::for_each_line(path, |line| {
        let fields: Vec<_> = line.trim_end().split('\t').map(str::trim).collect();
        if line.starts_with('#') || fields == [""] || fields.len() == 1 && !started {
            return Ok(());
        }
        started = true;
        let layout =
            || "is not `offset-pos`, a kind such as `ita:lemma`, and a value, with tabs between them".to_owned();
        let [synset, kind, .., value] = fields[..] else { return Err(layout()) };
        let (offset, class) = synset.split_once('-').ok_or_else(layout)?;
        let class = part_of_speech(class)?;
        let number = network.enter(&princeton_id(class, offset.parse().map_err(|_| layout())?), class);
        match kind.rsplit(':').next().unwrap_or(kind).to_ascii_lowercase().as_str() {
            "lemma" => network.add_sense(value, number, 0),
            "def" | "exe" => network.add_gloss(number, value),
            // Some languages also list roots and irregular plurals, which are no senses.
            _ => {}
        }
        Ok(())
    })
}
