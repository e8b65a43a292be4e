//! Where a resource's data comes from.

use std::fmt;
use std::path::PathBuf;

use serde::Deserializer;
use serde::de::Error as _;

/// One entry of a resource's `source`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Source {
    /// `package:NAME`: an entry of the built-in manifest.
    Package(String),
    /// `hub:OWNER/NAME`, or `hub:OWNER/NAME@REVISION`: a model on the Hugging Face hub.
    Hub {
        /// `OWNER/NAME`.
        model: String,
        /// A branch, tag or commit.
        revision: Option<String>,
    },
    /// `corpus:PATH`: a file of running text with one document a line, or a folder of them.
    Corpus(PathBuf),
    /// `glosses:RESOURCE`: the glosses of a lexicon of the same language, as a corpus.
    Glosses {
        /// The lexicon's name.
        resource: String,
        /// Its own sources and settings, which make up the content.
        origin: (Vec<Source>, String),
    },
    /// Anything else: a local file or folder.
    Path(PathBuf),
}

impl Source {
    /// Reads one as the configuration writes it.
    pub fn parse(text: &str) -> Result<Self, String> {
        if let Some(name) = text.strip_prefix("package:") {
            return Ok(Self::Package(name.to_owned()));
        }
        if let Some(path) = text.strip_prefix("corpus:") {
            return Ok(Self::Corpus(path.into()));
        }
        if let Some(resource) = text.strip_prefix("glosses:") {
            return Ok(Self::Glosses { resource: resource.to_owned(), origin: Default::default() });
        }
        let Some(name) = text.strip_prefix("hub:") else { return Ok(Self::Path(text.into())) };
        let (model, revision) = name.split_once('@').map_or((name, None), |(model, revision)| (model, Some(revision)));
        // These become parts of a URL and of a path in the cache.
        let is_plain = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        if !model.splitn(2, '/').chain(revision).all(is_plain) {
            return Err(format!("`{text}` is no model name; write hub:OWNER/NAME or hub:OWNER/NAME@REVISION"));
        }
        Ok(Self::Hub { model: model.to_owned(), revision: revision.map(str::to_owned) })
    }

    /// Whether it is running text, which the host analyses for the plugin.
    pub(crate) fn is_text(&self) -> bool {
        matches!(self, Self::Corpus(_) | Self::Glosses { .. })
    }

    pub(super) fn path_mut(&mut self) -> Option<&mut PathBuf> {
        match self {
            Self::Path(path) | Self::Corpus(path) => Some(path),
            _ => None,
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Package(name) => write!(f, "package:{name}"),
            Self::Hub { model, revision: None } => write!(f, "hub:{model}"),
            Self::Hub { model, revision: Some(revision) } => write!(f, "hub:{model}@{revision}"),
            Self::Corpus(path) => write!(f, "corpus:{}", path.display()),
            Self::Glosses { resource, .. } => write!(f, "glosses:{resource}"),
            Self::Path(path) => path.display().fmt(f),
        }
    }
}

pub(super) fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Source>, D::Error> {
    super::one_or_many(deserializer)?.iter().map(|text| Source::parse(text).map_err(D::Error::custom)).collect()
}
