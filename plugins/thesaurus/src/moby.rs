//! Reads the format of the Moby Thesaurus: on each line, a head word and then its list.

use std::path::Path;

use lexent_sdk::{Error, Result, source};

use crate::entries::Entries;

/// Moby has commas. A spreadsheet may save the others instead, and none occurs inside a word.
const SEPARATORS: [char; 3] = [',', ';', '\t'];

pub(crate) fn read(path: &Path, entries: &mut Entries) -> Result<()> {
    let mut found = false;
    source::for_each_line(path, |line| {
        let fields = line.split(SEPARATORS).map(|field| field.trim().trim_matches('"').trim());
        let fields: Vec<_> = fields.filter(|field| !field.is_empty()).collect();
        // A line of one field, such as a title, links nothing.
        if let [head, words @ ..] = fields.as_slice()
            && !words.is_empty()
        {
            entries.add(head, words);
            found = true;
        }
        Ok(())
    })?;
    if !found {
        return Err(Error::in_file(path, "has no entry; write a head word and its list on each line, with commas"));
    }
    Ok(())
}
