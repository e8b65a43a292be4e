//! The file of `fused` substitution's weights, which `lexent train` writes.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use lexent_core::rank::fused::{Fused, Stage, Weights};
use serde::Deserialize;

use crate::config::DataFile;
use crate::error::At;
use crate::{Error, Result};

const FORMAT: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    first_pass: BTreeMap<String, f64>,
    second_pass: BTreeMap<String, f64>,
    /// It comes last, so that a truncated file is noticed.
    end: End,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct End {
    format: u32,
    /// Whoever changes a weight by hand deletes it.
    checksum: Option<String>,
}

/// Reads a file of weights.
pub fn read(file: &DataFile) -> Result<Fused> {
    parse(&file.text()?)
        .map_err(|problem| Error::Config(format!("{file}: {}; write it again with `lexent train`", problem.trim_end())))
}

/// Writes a file of weights, whole or not at all. `note` says how they were fitted.
pub fn write(path: &Path, fused: &Fused, note: &str) -> Result<()> {
    let comment: String = note.lines().map(|line| format!("# {line}\n")).collect();
    let rows =
        |weights: &Weights| weights.named().map(|(name, weight)| format!("{name} = {weight:.4}\n")).collect::<String>();
    let named = |weights: &Weights| weights.named().map(|(name, weight)| (name.to_owned(), weight)).collect();
    let (first, second, checksum) =
        (rows(&fused.first), rows(&fused.second), checksum_of(&named(&fused.first), &named(&fused.second)));
    let mut file = AtomicWriteFile::open(path).at(path)?;
    write!(file, "{comment}\n[first_pass]\n{first}\n[second_pass]\n{second}\n[end]\nchecksum = \"{checksum}\"\nformat = {FORMAT}\n")
        .and_then(|()| file.commit())
        .at(path)
}

fn parse(text: &str) -> Result<Fused, String> {
    let File { first_pass, second_pass, end: End { format, checksum } } =
        toml::from_str(text).map_err(|error| error.to_string())?;
    if format != FORMAT {
        return Err(format!("it has format {format}, but this release reads {FORMAT}"));
    }
    let fused = Fused { first: of_stage(Stage::First, &first_pass)?, second: of_stage(Stage::Second, &second_pass)? };
    if checksum.is_some_and(|checksum| checksum != checksum_of(&first_pass, &second_pass)) {
        return Err("it does not match its checksum, which may be deleted after a change by hand".into());
    }
    Ok(fused)
}

/// Of the weights that the file has, so that it still holds when a later release has more features.
fn checksum_of(first_pass: &BTreeMap<String, f64>, second_pass: &BTreeMap<String, f64>) -> String {
    let rows = first_pass.iter().chain(second_pass).map(|(name, weight)| format!("{name}={weight:.4}"));
    crate::trained::model::checksum(&String::from_iter(rows))
}

fn of_stage(stage: Stage, weights: &BTreeMap<String, f64>) -> Result<Weights, String> {
    if let Some((name, _)) = weights.iter().find(|(_, weight)| weight.is_nan() || weight.abs() > 1e6) {
        return Err(format!("the weight of `{name}` is out of range"));
    }
    Weights::from_named(stage, weights)
        .map_err(|unknown| format!("`{unknown}` is none of the features {}", stage.features().join(", ")))
}
