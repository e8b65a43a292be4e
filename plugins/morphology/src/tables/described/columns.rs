//! Reads the tables that have one word on each line.

use std::path::Path;

use lexent_sdk::{Result, source};

use super::rows::Rows;

/// Reads FreeLing's dictionaries: a word, and then any number of lemmas, each with its EAGLES tag.
pub(super) fn read_freeling(path: &Path, rows: &mut Rows) -> Result<()> {
    source::for_each_entry(path, |line| match Vec::from_iter(line.split_whitespace())[..] {
        // The name of a section, or a setting.
        [_] if rows.is_empty() || line.starts_with('<') => Ok(()),
        [word, ref readings @ ..] if !readings.is_empty() && readings.len() % 2 == 0 => {
            readings.chunks(2).for_each(|reading| rows.add(word, reading[0], reading[1]));
            Ok(())
        }
        _ => Err("is not a word, a lemma and a tag, with spaces between them".into()),
    })
}

/// Reads the `.mlex` files of the Lefff and its kin. The tag is the category, a space, and the features: `v PS13s`.
pub(super) fn read_lefff(path: &Path, rows: &mut Rows) -> Result<()> {
    source::for_each_entry(path, |line| match Vec::from_iter(line.split('\t').map(str::trim))[..] {
        [_title] if rows.is_empty() => Ok(()),
        [word, category, lemma, ref features @ ..] => {
            rows.add(word, lemma, &format!("{category} {}", features.concat()));
            Ok(())
        }
        _ => Err("is not a word, a category, a lemma and features, with tabs between them".into()),
    })
}
