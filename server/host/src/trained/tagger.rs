//! The head file of a tagger, which `lexent train tagger` writes.

use std::path::Path;

use lexent_core::tag::head::{CRITERIA, HeadTagger};

use super::head::{HeadFile, Provenance};
use crate::Result;
use crate::config::DataFile;

const TASK: &str = "tagger";

/// The name of the file's one head.
const HEAD: &str = "word";

/// Reads a tagger's file.
pub fn read(file: &DataFile) -> Result<HeadTagger> {
    HeadFile::read(file, TASK, |HeadFile { checkpoint, layers, mut heads, metadata, .. }| {
        // A criterion that is newer than the file has no weight there, and counts for nothing.
        let weights = CRITERIA.iter().map(|name| metadata.get(&key(name)).map_or(Ok(0.0), |weight| weight.parse()));
        let reading_weights = weights.collect::<Result<_, _>>().map_err(|_| "one of its weights is not a number")?;
        let tagger = heads.remove(HEAD).map(|head| HeadTagger { checkpoint, layers, head, reading_weights });
        Ok(tagger.filter(HeadTagger::is_sound).ok_or("it has no head that predicts word classes")?)
    })
}

/// Writes a tagger's file, whole or not at all.
pub fn write(path: &Path, tagger: HeadTagger, provenance: Provenance) -> Result<()> {
    let HeadTagger { checkpoint, layers, head, reading_weights } = tagger;
    let metadata = CRITERIA.iter().zip(reading_weights).map(|(name, weight)| (key(name), format!("{weight:.4}")));
    let heads = [(HEAD.into(), head)].into();
    HeadFile { task: TASK.into(), checkpoint, layers, heads, metadata: metadata.collect(), provenance }.write(path)
}

/// The metadata key of a criterion's weight.
fn key(criterion: &str) -> String {
    format!("weight.{criterion}")
}
