//! The XML of the Recognising Textual Entailment challenges, and of EVALITA.

use std::path::Path;

use crate::{Result, xml};

/// A labelled pair.
#[derive(Debug, Clone)]
pub struct Pair {
    /// Its id in the file.
    pub id: String,
    /// The premise.
    pub text: String,
    /// The statement.
    pub hypothesis: String,
    /// Whether the annotators found that the text implies the statement.
    pub entailed: bool,
}

/// Reads the pairs of a file.
pub fn read(path: &Path) -> Result<Vec<Pair>> {
    xml::elements(path, "pair", |pair| {
        let text = |name| xml::child(pair, name).map(|child| xml::text(child).trim().to_owned());
        // The first challenge called the label `value`.
        let label =
            xml::attribute(pair, "entailment").or_else(|problem| xml::attribute(pair, "value").or(Err(problem)))?;
        Ok(Pair {
            id: xml::attribute(pair, "id")?.to_owned(),
            text: text("t")?,
            hypothesis: text("h")?,
            entailed: parse_label(label)?,
        })
    })
}

fn parse_label(label: &str) -> Result<bool, String> {
    match label.to_ascii_uppercase().as_str() {
        "YES" | "TRUE" | "ENTAILMENT" => Ok(true),
        "NO" | "FALSE" | "NONENTAILMENT" | "UNKNOWN" | "NEUTRAL" | "CONTRADICTION" => Ok(false),
        _ => Err(format!("unknown label `{label}`; use YES or NO")),
    }
}
