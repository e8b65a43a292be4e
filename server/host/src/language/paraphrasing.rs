//! Reads what a language paraphrases with: its rewordings, and the weights that judge a swap.

use lexent_core::tasks::paraphrase::Settings;
use serde::de::DeserializeOwned;

use super::deferred::{self, Deferred};
use super::files::Files;
use crate::config::DataFile;
use crate::{Error, Result};

pub(super) fn read(files: &Files) -> Result<Deferred<Settings>> {
    let (rewordings, safety) = (files.rewordings.clone(), files.safety.clone());
    deferred::read(files.rewordings.iter().chain(&files.safety), move || {
        Ok(Settings { rewordings: parse(rewordings)?, safety: parse(safety)? })
    })
}

fn parse<T: DeserializeOwned + Default>(file: Option<DataFile>) -> Result<T> {
    let Some(file) = file else { return Ok(T::default()) };
    toml::from_str(&file.text()?).map_err(|error| {
        let remedy = "the manual's page on augmentation lists the keys";
        Error::Config(format!("{file}: {}; {remedy}", error.to_string().trim_end()))
    })
}
