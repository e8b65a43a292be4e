//! Readers of inflection tables, one for each format.

mod lemminflect;

use std::path::Path;

use lexent_sdk::Result;

use crate::dictionary::Paradigms;
use crate::grammar::Grammar;

pub(crate) fn read(path: &Path, grammar: &Grammar, paradigms: &mut Paradigms) -> Result<()> {
    lemminflect::read(path, grammar, paradigms)
}
