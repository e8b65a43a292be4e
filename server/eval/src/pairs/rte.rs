//! The XML of the Recognising Textual Entailment challenges, and of EVALITA.

use std::path::Path;

use super::{Pair, parse_label};
use crate::{Result, xml};

pub(super) fn read(path: &Path) -> Result<Vec<Pair>> {
    xml::elements(path, "pair", |pair| {
        let text = |name| xml::child(pair, name).map(xml::text);
        // The first challenge called the label `value`.
        let label =
            xml::attribute(pair, "entailment").or_else(|problem| xml::attribute(pair, "value").or(Err(problem)))?;
        Pair::new(xml::attribute(pair, "id")?.to_owned(), &text("t")?, &text("h")?, parse_label(label)?)
    })
}
