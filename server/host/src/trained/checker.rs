//! The head file of an answer checker, which `lexent train check` writes.
//!
//! It has four heads. The metadata key `NAME.features` lists the features that the head `NAME` reads, with spaces
//! between them.

use std::collections::BTreeMap;
use std::path::Path;

use lexent_core::tasks::check::{Checker, Classifier};

use super::head::{HeadFile, Provenance};
use crate::Result;
use crate::config::DataFile;

const TASK: &str = "check";

const HEADS: [&str; 4] = ["words", "sentences", "verdict", "marks"];

/// Reads a checker's file.
pub fn read(file: &DataFile) -> Result<Checker> {
    HeadFile::read(file, TASK, |HeadFile { checkpoint, layers, mut heads, metadata, .. }| {
        let classifiers = HEADS.map(|name| {
            let features = metadata.get(&features_key(name))?.split_whitespace().map(str::to_owned).collect();
            Some(Classifier { head: heads.remove(name)?, features })
        });
        let [Some(words), Some(sentences), Some(verdict), Some(marks)] = classifiers else {
            return Err(format!("it lacks one of the heads {}", HEADS.join(", ")));
        };
        let checker = Checker { checkpoint, layers, words, sentences, verdict, marks };
        Ok(Some(checker).filter(Checker::is_sound).ok_or("its heads do not fit their features")?)
    })
}

/// Writes a checker's file, whole or not at all.
pub fn write(path: &Path, checker: Checker, provenance: Provenance) -> Result<()> {
    let Checker { checkpoint, layers, words, sentences, verdict, marks } = checker;
    let (mut heads, mut metadata) = (BTreeMap::new(), BTreeMap::new());
    for (name, Classifier { head, features }) in HEADS.into_iter().zip([words, sentences, verdict, marks]) {
        heads.insert(name.to_owned(), head);
        metadata.insert(features_key(name), features.join(" "));
    }
    HeadFile { task: TASK.into(), checkpoint, layers, heads, metadata, provenance }.write(path)
}

fn features_key(head: &str) -> String {
    format!("{head}.features")
}
