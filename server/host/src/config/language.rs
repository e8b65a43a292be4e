//! The settings of a language and of its resources.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::Deserialize;

use super::pack::builtin;
use super::{Packs, Source, source};
use crate::{Error, Result};

/// A language: a named set of resources, with the trained files of its methods.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LanguageConfig {
    /// The name of the built-in pack that this language starts from.
    pub preset: Option<String>,
    /// The folder of the user's own pack that this language starts from.
    pub pack: Option<PathBuf>,
    /// Its code in ISO 639-3, such as `deu`, by which a text is recognised as being in it.
    pub iso_code: Option<String>,
    /// The resources, by name.
    #[serde(default)]
    pub resources: IndexMap<String, ResourceConfig>,
    /// The method of a substitution request that names none.
    pub substitution_method: Option<String>,
    /// The method of an entailment request that names none.
    pub entailment_method: Option<String>,
    /// Weights for `fused` substitution, in place of the pack's.
    pub substitution_weights: Option<PathBuf>,
    /// Models from `lexent train entailment`, which come before the pack's.
    #[serde(default)]
    pub entailment_models: Vec<PathBuf>,
    /// A trained tagger, in place of the pack's.
    pub tagger: Option<PathBuf>,
    /// A checker from `lexent train check`, in place of the pack's.
    pub checker: Option<PathBuf>,
    /// Lists of sensitive words, which add to the pack's.
    #[serde(default)]
    pub sensitive_words: Vec<PathBuf>,
    /// The documents that expanded queries search: a file with one on each line, or a folder of such files.
    pub corpus: Option<PathBuf>,
    /// The packs that `preset` or `pack` names, as they were loaded.
    #[serde(skip)]
    pub packs: Packs,
}

/// A resource: a plugin with its settings and data.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ResourceConfig {
    /// The NAME in `liblexent_NAME`. A layer that changes the resource of a lower layer may leave it out.
    pub plugin: String,
    /// Where the data comes from.
    #[serde(rename = "source", deserialize_with = "source::one_or_many")]
    pub sources: Vec<Source>,
    /// The plugin's own settings.
    pub settings: BTreeMap<String, String>,
    /// Capabilities that it offers, but must not be used for.
    pub without: Vec<String>,
    /// Whether to leave it out, although the pack has it.
    pub disabled: bool,
    /// How to get its files. With this, it is left out while one of them is absent.
    pub if_missing: Option<String>,
    /// Whether it serves only those requests that name it.
    pub on_request: bool,
    /// Whether the plugin runs in a process of its own.
    pub isolated: bool,
    /// A program with its arguments, which serves as the plugin in place of a library.
    pub command: Vec<String>,
    /// How long a process may take over a call before it is restarted.
    pub timeout_seconds: Option<NonZeroU32>,
}

impl LanguageConfig {
    /// Loads the packs that the language starts from. `folder` is that of the configuration file.
    pub(super) fn load_packs(&self, language: &str, folder: &Path) -> Result<Packs> {
        match (&self.preset, &self.pack) {
            (None, None) => Ok(Packs::default()),
            (Some(name), None) => Packs::builtin(name),
            (None, Some(path)) => Packs::read(&folder.join(path)),
            (Some(_), Some(_)) => Err(Error::Config(format!(
                "language `{language}` has both a `preset` and a `pack`; remove the preset, and name it in the pack's `extends`"
            ))),
        }
    }

    /// The paths that count from the folder of the configuration file.
    pub(super) fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let sources = self.resources.values_mut().flat_map(|resource| &mut resource.sources);
        sources
            .filter_map(Source::path_mut)
            .chain(&mut self.pack)
            .chain(&mut self.substitution_weights)
            .chain(&mut self.entailment_models)
            .chain(&mut self.tagger)
            .chain(&mut self.checker)
            .chain(&mut self.corpus)
            .chain(&mut self.sensitive_words)
    }

    /// Refuses a resource to which no layer has given a plugin. That is often a misspelt name of a pack's resource.
    pub(super) fn require_plugins(&self, language: &str) -> Result<()> {
        let Some((name, _)) = self.resources.iter().find(|(_, resource)| resource.plugin.is_empty()) else {
            return Ok(());
        };
        let complete = self.resources.iter().filter(|(_, resource)| !resource.plugin.is_empty());
        let nearest = lexent_sdk::nearest(name, complete.map(|(name, _)| name.as_str()));
        Err(Error::Config(format!("resource `{name}` of language `{language}` has no `plugin`; {nearest}give it one")))
    }

    /// Gives each `glosses:` source the sources and settings of the lexicon that it names.
    pub(super) fn resolve_glosses(&mut self, language: &str) -> Result<()> {
        let all = self.resources.clone();
        let enabled = self.resources.values_mut().filter(|resource| !resource.disabled);
        for source in enabled.flat_map(|resource| &mut resource.sources) {
            let Source::Glosses { resource, origin } = source else { continue };
            let Some(lexicon) = all.get(resource).filter(|lexicon| !lexicon.disabled && !lexicon.reads_text()) else {
                let remedy = "name a wordnet, or disable the resource that has this source";
                return Err(Error::Config(format!(
                    "language `{language}` has no lexicon for `glosses:{resource}`; {remedy}"
                )));
            };
            *origin = (lexicon.sources.clone(), format!("{:?}", lexicon.settings));
        }
        Ok(())
    }
}

impl ResourceConfig {
    /// Whether it is built from running text, which the language's analyzer and lexicons must analyse first.
    pub(crate) fn reads_text(&self) -> bool {
        self.sources.iter().any(Source::is_text)
    }

    /// How to get its data, if it is optional and a file of it is absent.
    pub(crate) fn remedy_if_missing(&self) -> Option<String> {
        let remedy = self.if_missing.as_ref()?;
        self.sources.iter().find_map(|source| match source {
            Source::Path(path) | Source::Corpus(path) if !path.exists() => {
                Some(format!("{} is absent. {remedy}", path.display()))
            }
            _ => None,
        })
    }

    /// The settings as the plugin gets them: a value `pack:FILE` is replaced by the text of that file.
    ///
    /// The setting `grammar` of the plugin `morphology` may also be the name of a built-in pack, for that
    /// pack's grammar.
    pub(crate) fn plugin_settings(&self, packs: &Packs) -> Result<BTreeMap<String, String>> {
        let mut settings = self.settings.clone();
        for (key, value) in &mut settings {
            if let Some(name) = value.strip_prefix("pack:") {
                *value = packs.file(name)?.text()?;
            } else if self.plugin == "morphology" && key == "grammar" {
                let pack = builtin::PACKS.keys().find(|name| name.eq_ignore_ascii_case(value)).ok_or_else(|| {
                    let names = itertools::join(builtin::PACKS.keys(), ", ");
                    Error::Config(format!("`grammar` cannot be `{value}`; use `pack:FILE`, or one of: {names}"))
                })?;
                *value = Packs::builtin(pack)?.file("grammar.toml")?.text()?;
            }
        }
        Ok(settings)
    }
}
