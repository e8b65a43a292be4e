//! Labelled pairs, from RTE's XML, JSON lines, CSV or TSV.

mod records;
mod rte;

use std::path::Path;

use lexent_source::Error;

use crate::Result;

/// A labelled pair.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pair {
    /// Its id in the file, or else the number of its line.
    pub id: String,
    /// The premise.
    pub text: String,
    /// The statement.
    pub hypothesis: String,
    /// Whether the annotators found that the text implies the statement.
    pub entailed: bool,
    /// The group that the file puts it in, which a report also scores by itself.
    pub kind: Option<String>,
}

/// Reads the pairs of a file, whose first character tells its format.
pub fn read(path: &Path) -> Result<Vec<Pair>> {
    let text = lexent_source::read_whole(path)?;
    let pairs = match text.trim_start().chars().next() {
        Some('<') => rte::read(path)?,
        Some('{') => records::from_json_lines(path, &text)?,
        _ => records::from_table(path, &text)?,
    };
    if pairs.is_empty() {
        return Err(Error::in_file(path, "has no pair; add rows under its header").into());
    }
    Ok(pairs)
}

impl Pair {
    fn new(id: String, text: &str, hypothesis: &str, entailed: bool) -> Result<Self, String> {
        let (text, hypothesis) = (text.trim().to_owned(), hypothesis.trim().to_owned());
        if text.is_empty() || hypothesis.is_empty() {
            return Err("the text or the hypothesis is empty; fill it in, or remove the pair".into());
        }
        Ok(Self { id, text, hypothesis, entailed, kind: None })
    }
}

/// Whether a label says that the text implies the hypothesis.
fn parse_label(label: &str) -> Result<bool, String> {
    match label.trim().to_ascii_lowercase().replace(['_', '-', ' '], "").as_str() {
        "yes" | "true" | "entailment" | "entailed" | "entails" => Ok(true),
        "no" | "false" | "nonentailment" | "notentailment" | "notentailed" | "unknown" | "neutral"
        | "contradiction" => Ok(false),
        // Published sets disagree on whether 0 or 1 is entailment.
        "0" | "1" | "2" => {
            Err(format!("the label `{label}` could mean either class; use YES or NO, or call the column `entailed`"))
        }
        _ => Err(format!("unknown label `{label:.40}`; use YES or NO, or entailment, neutral or contradiction")),
    }
}
