//! The file of `fused` substitution's weights, which `lexent train` writes.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use atomic_write_file::AtomicWriteFile;
use lexent_core::rank::fused::{Fused, Stage, Weights};
use serde::Deserialize;

use super::networks::StoredNetworks;
use crate::config::DataFile;
use crate::error::At;
use crate::{Error, Result};

const FORMAT: u32 = 1;

/// No training gives a weight near this size, and a larger one could overflow a score.
const MAX_WEIGHT: f64 = 1e6;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    first_pass: BTreeMap<String, f64>,
    second_pass: BTreeMap<String, f64>,
    networks: Option<StoredNetworks>,
    /// This table comes last, so that a truncated file is noticed.
    end: End,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct End {
    format: u32,
    /// It is optional, so that a user can delete it after changing a weight by hand.
    checksum: Option<String>,
}

/// Reads a file of weights.
pub fn read(file: &DataFile) -> Result<Fused> {
    parse(&file.text()?)
        .map_err(|problem| Error::Config(format!("{file}: {}; write it again with `lexent train`", problem.trim_end())))
}

/// Writes a file of weights, whole or not at all. `note` says how they were fitted.
pub fn write(path: &Path, fused: &Fused, note: &str) -> Result<()> {
    let mut text: String = note.lines().map(|line| format!("# {line}\n")).collect();
    for (table, weights) in [("first_pass", &fused.first), ("second_pass", &fused.second)] {
        text += &format!("\n[{table}]\n");
        text.extend(weights.named().map(|(name, weight)| format!("{name} = {weight:.4}\n")));
    }
    let by_name = |weights: &Weights| weights.named().map(|(name, weight)| (name.to_owned(), weight)).collect();
    let networks = fused.networks.as_deref().map(StoredNetworks::of);
    text.extend(networks.iter().map(StoredNetworks::to_toml));
    let checksum = checksum_of(&by_name(&fused.first), &by_name(&fused.second), networks.as_ref());
    text += &format!("\n[end]\nchecksum = \"{checksum}\"\nformat = {FORMAT}\n");

    let mut file = AtomicWriteFile::open(path).at(path)?;
    file.write_all(text.as_bytes()).and_then(|()| file.commit()).at(path)
}

fn parse(text: &str) -> Result<Fused, String> {
    let File { first_pass, second_pass, networks, end: End { format, checksum } } =
        toml::from_str(text).map_err(|error| error.to_string())?;
    if format != FORMAT {
        return Err(format!("it has format {format}, but this release reads {FORMAT}"));
    }
    let fused = Fused {
        first: of_stage(Stage::First, &first_pass)?,
        second: of_stage(Stage::Second, &second_pass)?,
        networks: networks.as_ref().map(StoredNetworks::networks).transpose()?.map(Arc::new),
        tagger: None,
    };
    if checksum.is_some_and(|checksum| checksum != checksum_of(&first_pass, &second_pass, networks.as_ref())) {
        return Err("it does not match its checksum, which may be deleted after a change by hand".into());
    }
    Ok(fused)
}

/// The checksum covers only the weights that the file has, so it still holds when a later release has more features.
fn checksum_of(
    first_pass: &BTreeMap<String, f64>,
    second_pass: &BTreeMap<String, f64>,
    networks: Option<&StoredNetworks>,
) -> String {
    let rows = first_pass.iter().chain(second_pass).map(|(name, weight)| format!("{name}={weight:.4}"));
    crate::trained::model::checksum(&String::from_iter(rows.chain(networks.map(StoredNetworks::to_toml))))
}

fn of_stage(stage: Stage, weights: &BTreeMap<String, f64>) -> Result<Weights, String> {
    if let Some((name, _)) = weights.iter().find(|(_, weight)| weight.is_nan() || weight.abs() > MAX_WEIGHT) {
        return Err(format!("the weight of `{name}` is out of range"));
    }
    Weights::from_named(stage, weights)
        .map_err(|unknown| format!("`{unknown}` is none of the features {}", stage.features().join(", ")))
}
