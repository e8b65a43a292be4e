//! The `morphology` plugin: an analyzer made from inflection tables and a grammar file.
//!
//! The code knows no language. The tables list the forms of known words; the grammar has the
//! closed word classes, and rules for the words that the tables lack.

mod agreement;
mod dictionary;
mod grammar;
mod inflection;
mod tables;
#[cfg(test)]
mod tests;
mod tokenizer;

use std::ops::Range;

use lexent_sdk::proto::{Capability, DescribeResponse, Edit, PartOfSpeech, Reading, TokenizeResponse};
use lexent_sdk::store::{Format, Writer};
use lexent_sdk::{Analyzer, Build, Error, Open, Plugin, Result, Settings, source};

use dictionary::{Dictionary, Paradigms};
use grammar::Grammar;

const FORMAT: Format = Format { name: "morphology", version: 1 };

const GRAMMARS: [(&str, &str); 1] = [("en", include_str!("../grammars/en.toml"))];

/// An open analyzer.
pub struct Morphology {
    grammar: Grammar,
    dictionary: Dictionary,
}

impl Plugin for Morphology {
    fn describe(settings: &Settings) -> Result<DescribeResponse> {
        settings.allow(&["grammar"])?;
        // A built file holds its grammar, so a changed built-in one calls for another file.
        let grammar = settings.choice("grammar", &GRAMMARS)?.unwrap_or_default();
        Ok(DescribeResponse {
            capabilities: vec![Capability::Analyzer.into()],
            format: format!("{FORMAT}-{:08x}", crc32fast::hash(grammar.as_bytes())),
            files: Vec::new(),
        })
    }

    fn build(build: &Build) -> Result<()> {
        let (grammars, tables): (Vec<_>, Vec<_>) =
            build.sources.iter().partition(|path| path.extension().is_some_and(|extension| extension == "toml"));
        let (text, grammar) = match (build.settings.choice("grammar", &GRAMMARS)?, grammars.as_slice()) {
            (Some(text), []) => (text.to_owned(), Grammar::parse(text).map_err(Error::fault)?),
            (None, [path]) => {
                let text = source::read(path)?;
                let grammar = Grammar::parse(&text).map_err(|problem| Error::in_file(path, problem))?;
                (text, grammar)
            }
            _ => {
                let remedy = "either set `grammar` to a built-in one, or list one .toml file among the sources";
                return Err(Error::Invalid(format!("an analyzer needs one grammar: {remedy}")));
            }
        };

        let mut paradigms = Paradigms::default();
        for path in tables {
            tables::read(path, &grammar, &mut paradigms)?;
        }
        paradigms.correct(&grammar);

        let mut writer = Writer::create(&build.output, FORMAT)?;
        writer.section("grammar", text.as_bytes())?;
        paradigms.write(&mut writer)?;
        writer.finish()
    }

    fn open(open: &Open) -> Result<Self> {
        let store = open.store(FORMAT)?;
        let text = store.section::<u8>("grammar")?;
        let grammar = str::from_utf8(&text).ok().and_then(|text| Grammar::parse(text).ok());
        Ok(Self { grammar: grammar.ok_or_else(|| text.damaged())?, dictionary: Dictionary::open(&store)? })
    }

    fn analyzer(&self) -> Option<&dyn Analyzer> {
        Some(self)
    }
}

impl Analyzer for Morphology {
    fn tokenize(&self, text: &str) -> Result<TokenizeResponse> {
        Ok(tokenizer::tokenize(&self.grammar, text))
    }

    fn analyze(&self, word: &str) -> Result<Vec<Reading>> {
        self.readings(word)
    }

    fn inflect(&self, lemma: &str, part_of_speech: PartOfSpeech, form: &str) -> Result<Vec<String>> {
        self.spellings(lemma, part_of_speech, form)
    }

    fn agree(&self, text: &str, target: Range<usize>, replacements: &[String]) -> Result<Vec<Edit>> {
        if text.get(target.clone()).is_none() {
            return Err(Error::Invalid("the target is not a span of the text".into()));
        }
        Ok(agreement::edits(&self.grammar, text, target, replacements))
    }
}

lexent_sdk::export!(lexent_morphology_plugin, Morphology);
