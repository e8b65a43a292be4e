//! The file of an `svm` or `kstar` model, which `lexent train entailment` writes.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use lexent_core::capability::Capability;
use lexent_core::entailment::classifier::Classifier;
use serde::{Deserialize, Serialize};

use crate::error::At;
use crate::{Error, Resource, Result};

const FORMAT: u32 = 1;

macro_rules! builtin {
    ($language:literal) => {
        builtin!($language: "svm-all", "svm-lexical", "kstar-all", "kstar-lexical")
    };
    ($language:literal: $($name:literal),+) => {
        ($language, [$(include_str!(concat!("../builtin/models/", $language, "-", $name, ".json"))),+])
    };
}

const BUILTIN: [(&str, [&str; 4]); 2] = [builtin!("en"), builtin!("it")];

/// A trained classifier, with the resources behind its features.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Model {
    format: u32,
    /// By capability.
    resources: BTreeMap<String, Origin>,
    #[serde(flatten)]
    pub(crate) classifier: Classifier,
}

/// What tells one resource from another.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Origin {
    plugin: String,
    /// A digest of its sources.
    content: String,
}

impl Origin {
    fn of(resource: &Resource) -> Result<Self> {
        Ok(Self { plugin: resource.plugin().to_owned(), content: resource.content()?.to_owned() })
    }
}

impl Model {
    /// Records which of a language's resources a classifier was trained with.
    pub(crate) fn new(classifier: Classifier, resources: &[Resource]) -> Result<Self> {
        let mut origins = BTreeMap::new();
        for capability in [Capability::Analyzer].iter().chain(classifier.feature_set.needs()) {
            if let Some(resource) = resources.iter().find(|resource| resource.offers(*capability)) {
                origins.insert(capability.to_string(), Origin::of(resource)?);
            }
        }
        Ok(Self { format: FORMAT, resources: origins, classifier })
    }

    /// The models that ship for a built-in language.
    pub(crate) fn builtin(language: &str) -> impl Iterator<Item = Self> {
        let files = BUILTIN.iter().filter(move |(name, _)| *name == language).flat_map(|(_, files)| files);
        files.map(|text| Self::parse(text).expect("the built-in models fit the features"))
    }

    pub(crate) fn read(path: &Path) -> Result<Self> {
        Self::parse(&lexent_sdk::source::read(path)?).map_err(|problem| {
            Error::Config(format!("{}: {problem}; write it again with `lexent train entailment`", path.display()))
        })
    }

    /// Writes the file, whole or not at all.
    pub fn write(&self, path: &Path) -> Result<()> {
        let json = serde_json::to_string(self).expect("a model has only strings and numbers");
        let mut file = AtomicWriteFile::open(path).at(path)?;
        writeln!(file, "{json}").and_then(|()| file.commit()).at(path)
    }

    /// Says why the model cannot serve with these resources, if it cannot. Another analyzer gives much
    /// the same lemmas, but another graph gives distances on another scale.
    pub(crate) fn objection(&self, resources: &[Resource]) -> Result<Option<String>> {
        for (capability, origin) in &self.resources {
            let found =
                resources.iter().find(|resource| resource.capabilities().any(|own| own.to_string() == *capability));
            match found {
                None => return Ok(Some(format!("its features need a resource that offers {capability}"))),
                Some(graph) if *capability == Capability::Graph.to_string() && Origin::of(graph)? != *origin => {
                    return Ok(Some(format!("it learnt the distances of another graph than `{}`", graph.name())));
                }
                Some(_) => {}
            }
        }
        Ok(None)
    }

    fn parse(text: &str) -> Result<Self, String> {
        let model: Self = serde_json::from_str(text).map_err(|error| error.to_string())?;
        match model.format {
            FORMAT if model.classifier.is_sound() => Ok(model),
            FORMAT => Err("its parameters do not fit its features".into()),
            format => Err(format!("it has format {format}, but this release reads {FORMAT}")),
        }
    }
}
