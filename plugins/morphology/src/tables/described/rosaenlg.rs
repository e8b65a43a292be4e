//! Reads the JSON dictionaries of RosaeNLG: for each lemma, nested objects that end in its forms.
//!
//! A form's tag is the keys that lead to it, with full stops between them: `PRÄ.S.3`.

use std::collections::BTreeMap;
use std::path::Path;

use lexent_sdk::{Error, Result};
use lexent_source::RESTORE;
use serde_json::Value;
use serde_json::value::RawValue;

use super::rows::Rows;

pub(super) fn read(path: &Path, rows: &mut Rows) -> Result<()> {
    let malformed = |error| Error::in_file(path, format_args!("{error}; {RESTORE}"));
    let text = lexent_source::read(path)?;
    // The entries are parsed one by one, since the whole tree would take twenty times the file's size.
    for (lemma, entry) in serde_json::from_str::<BTreeMap<String, &RawValue>>(&text).map_err(malformed)? {
        // The lemma's own tag is empty.
        rows.add(&lemma, &lemma, "");
        add_forms(&lemma, "", &serde_json::from_str(entry.get()).map_err(malformed)?, rows);
    }
    Ok(())
}

fn add_forms(lemma: &str, tag: &str, value: &Value, rows: &mut Rows) {
    match value {
        Value::String(word) => rows.add(word, lemma, tag),
        Value::Object(parts) => {
            for (key, part) in parts {
                add_forms(lemma, format!("{tag}.{key}").trim_start_matches('.'), part, rows);
            }
        }
        Value::Array(items) => match &items[..] {
            // A separable verb's form is listed in two parts, and is stored as one word.
            [Value::String(verb), Value::String(particle)] if lemma.starts_with(particle) && lemma != particle => {
                rows.add(&format!("{particle}{verb}"), lemma, tag);
            }
            spellings => spellings.iter().for_each(|spelling| add_forms(lemma, tag, spelling, rows)),
        },
        _ => {}
    }
}
