//! Analyses running text for a plugin that builds from a corpus. Plugins never call each other, so the
//! host asks the language's analyzer, and writes the terms to a file.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::Arc;

use lexent_core::resources::AnalysisCache;
use lexent_core::tag::corpus;
use lexent_core::text::Document;
use lexent_core::{Budget, Resources};
use lexent_sdk::proto::Terms;
use lexent_sdk::source;

use crate::config::Source;
use crate::error::At;
use crate::language::selection::Selection;
use crate::{Error, Language, Progress, Result};

/// Writes the documents of those sources that are running text.
pub(crate) fn write(language: &Language, sources: &[Source], terms: Terms, path: &Path) -> Result<()> {
    if terms == Terms::Unspecified {
        return Err(Error::Config("this plugin cannot build from a corpus; name its own data as the `source`".into()));
    }
    let resources = Selection::usual(language).assemble(Language::ANALYSIS, &Budget::default());
    let resources = Resources { cache: Arc::new(AnalysisCache::for_corpus()), ..resources };
    let mut documents = Documents {
        resources: &resources,
        terms,
        path,
        output: BufWriter::new(File::create(path).at(path)?),
        written: 0,
        progress: Progress::items("Texts analysed:", None),
    };
    for source in sources.iter().filter(|source| source.is_text()) {
        let before = documents.written;
        match source {
            Source::Corpus(path) => source::files(path)?.iter().try_for_each(|file| {
                source::for_each_line(file, |line| documents.add(line).map_err(|error| error.to_string()))
            })?,
            Source::Glosses { resource, .. } => {
                let (lexicon, mut start) = (language.lexicon(resource)?, 0);
                while let page @ [_, ..] = &lexicon.glosses(start)?[..] {
                    page.iter().try_for_each(|text| documents.add(text))?;
                    start += page.len();
                }
            }
            _ => {}
        }
        if documents.written == before {
            return Err(Error::Config(format!(
                "{source} has no word; give running text, with one document on each line"
            )));
        }
    }
    documents.output.flush().at(path)
}

/// The file of analysed documents, while it is written.
struct Documents<'a> {
    resources: &'a Resources,
    terms: Terms,
    path: &'a Path,
    output: BufWriter<File>,
    written: usize,
    progress: Progress,
}

impl Documents<'_> {
    fn add(&mut self, text: &str) -> Result<()> {
        let documents = match self.terms {
            Terms::Tokens => corpus::sentences(self.resources, text)?,
            Terms::Words => {
                let words = corpus::words(self.resources, &Document::parse(self.resources, text)?)?;
                vec![words.iter().map(|word| format!("{}\u{1f}{}", word.lemma, word.spelling)).collect()]
            }
            _ => vec![corpus::document_lemmas(self.resources, text)?],
        };
        for terms in documents.into_iter().filter(|terms| !terms.is_empty()) {
            writeln!(self.output, "{}", terms.join("\t")).at(self.path)?;
            self.written += 1;
        }
        self.progress.advance(1);
        Ok(())
    }
}
