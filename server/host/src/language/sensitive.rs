//! Reads a language's lists of sensitive words.

use lexent_core::resources::SensitiveWords;

use crate::config::DataFile;
use crate::{Error, Result};

/// Reads some files, and joins their lists.
pub(super) fn read(files: &[DataFile]) -> Result<SensitiveWords> {
    let mut all = SensitiveWords::default();
    for file in files {
        let words = toml::from_str(&file.text()?).map_err(|error| {
            let remedy = "write lists such as `offensive = \"one, another\"`";
            Error::Config(format!("{file}: {}; {remedy}", error.to_string().trim_end()))
        });
        all.extend(words?);
    }
    Ok(all)
}
