//! A language's `corpus`, which stands for a resource that is built from the user's documents.

use std::path::PathBuf;

use super::{Config, LanguageConfig, ResourceConfig, Source};
use crate::{Error, Result};

/// The name of that resource.
pub const CORPUS_RESOURCE: &str = "corpus";

impl Config {
    /// Gives every language these files or folders as its corpus, in place of any other. It is built only for a language
    /// that expands a query.
    pub fn set_corpus(&mut self, paths: &[PathBuf]) {
        for (name, language) in &mut self.languages {
            language.set_corpus(name, paths);
        }
    }
}

impl LanguageConfig {
    /// The language's code, such as `en` or `eng`. It is its `iso_code`, or else the start of its `name`.
    pub fn code<'a>(&'a self, name: &'a str) -> &'a str {
        let tag = self.iso_code.as_deref().unwrap_or(name);
        tag.split(['-', '_']).next().unwrap_or(tag)
    }

    /// Adds the resource that the key `corpus` stands for.
    pub(super) fn resolve_corpus(&mut self, language: &str) -> Result<()> {
        let Some(path) = self.corpus.clone() else { return Ok(()) };
        if self.resources.contains_key(CORPUS_RESOURCE) {
            return Err(Error::Config(format!(
                "language `{language}` has both a `corpus` and a resource of that name; remove or rename one"
            )));
        }
        self.set_corpus(language, &[path]);
        Ok(())
    }

    fn set_corpus(&mut self, language: &str, paths: &[PathBuf]) {
        let settings = [("role", "corpus"), ("language", self.code(language))];
        let resource = ResourceConfig {
            plugin: "lsa".to_owned(),
            sources: paths.iter().cloned().map(Source::Corpus).collect(),
            settings: settings.map(|(key, value)| (key.to_owned(), value.to_owned())).into(),
            ..ResourceConfig::default()
        };
        self.resources.insert(CORPUS_RESOURCE.to_owned(), resource);
    }
}
