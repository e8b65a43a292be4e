//! Readers of inflection tables, one for each format.

mod conllu;
mod described;
mod lemminflect;
mod morph_it;
mod unimorph;

use std::path::Path;

use lexent_sdk::{Error, Result, source};

pub(crate) use self::described::Descriptions;
use crate::dictionary::Lexemes;
use crate::grammar::Grammar;

pub(crate) fn read(path: &Path, grammar: &Grammar, lexemes: &mut Lexemes) -> Result<()> {
    match source::extension(path).as_str() {
        "conllu" => conllu::read(path, lexemes),
        "csv" => lemminflect::read(path, grammar, lexemes),
        "json" => morph_it::read(path, lexemes),
        _ => unimorph::read(path, lexemes),
    }?;
    if lexemes.is_empty() {
        return Err(Error::in_file(
            path,
            "has no noun, verb, adjective or adverb; restore the file from a complete copy",
        ));
    }
    Ok(())
}
