//! Where a resource's data comes from.

use std::fmt;
use std::path::PathBuf;

use serde::Deserializer;
use serde::de::Error as _;

use super::pack::manifest::{InnerPath, Sha256, is_plain_name};
use crate::error::without_credentials;

/// One entry of a resource's `source`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Source {
    /// `package:NAME`: an npm or PyPI package that a pack pins. `#path=PATH` picks another file of it.
    Package(PackagePart),
    /// `hub:OWNER/NAME`, or `hub:OWNER/NAME@REVISION`: a model on the Hugging Face hub.
    Hub {
        /// `OWNER/NAME`.
        model: String,
        /// A branch, tag or commit.
        revision: Option<String>,
    },
    /// `url:ADDRESS`: a file or an archive on the web.
    Url(Url),
    /// `pack:FILE`: a file of the language's pack.
    Pack(PathBuf),
    /// `corpus:PATH`: a file of running text with one document a line, or a folder of such files.
    Corpus(PathBuf),
    /// `glosses:RESOURCE`: the glosses of a lexicon of the same language, as a corpus.
    Glosses {
        /// The lexicon's name.
        resource: String,
        /// The lexicon's sources and settings, which decide what the glosses are.
        origin: (Vec<Source>, String),
    },
    /// Anything else: a local file or folder.
    Path(PathBuf),
}

/// The name of a `package:` source, with the options that follow its `#`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PackagePart {
    pub(crate) name: String,
    /// The files and folders that the plugin gets, in place of those that the pack lists.
    pub(crate) paths: Vec<InnerPath>,
}

/// The address of a `url:` source, with the options that follow its `#`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Url {
    pub(crate) address: String,
    /// It may be left out if a pack's `urls` has the address.
    pub(crate) sha256: Option<Sha256>,
    /// For an archive, the files and folders inside it that the plugin gets.
    pub(crate) paths: Vec<InnerPath>,
}

impl Source {
    /// Reads a source as the configuration writes it. An error does not quote it, since a URL may hold a password.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        match text.split_once(':') {
            Some(("package", name)) => PackagePart::parse(name).map(Self::Package),
            Some(("hub", name)) => parse_hub(name),
            Some(("url", url)) => Url::parse(url).map(Self::Url),
            Some(("pack", path)) => Ok(Self::Pack(path.into())),
            Some(("corpus", path)) => Ok(Self::Corpus(path.into())),
            Some(("glosses", resource)) => {
                Ok(Self::Glosses { resource: resource.to_owned(), origin: Default::default() })
            }
            _ if text.contains("://") => Err("a download needs a checksum; write url:ADDRESS#sha256=CHECKSUM"),
            _ => Ok(Self::Path(text.into())),
        }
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

fn parse_hub(text: &str) -> Result<Source, &'static str> {
    let (model, revision) = text.split_once('@').map_or((text, None), |(model, revision)| (model, Some(revision)));
    // Each segment becomes part of a URL and of a path in the cache. A revision may have several, as `refs/pr/1` does.
    let mut segments = model.splitn(2, '/').chain(revision.into_iter().flat_map(|revision| revision.split('/')));
    if !segments.all(is_plain_name) {
        return Err("this is no model name; write hub:OWNER/NAME or hub:OWNER/NAME@REVISION");
    }
    Ok(Source::Hub { model: model.to_owned(), revision: revision.map(str::to_owned) })
}

impl PackagePart {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let (name, options) = text.split_once('#').unwrap_or((text, ""));
        let path = |option: &str| {
            option.strip_prefix("path=").ok_or("expected path=PATH after the `#` of a package")?.to_owned().try_into()
        };
        Ok(Self { name: name.to_owned(), paths: options.split_terminator('&').map(path).collect::<Result<_, _>>()? })
    }
}

impl Url {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let (address, options) = text.split_once('#').unwrap_or((text, ""));
        let mut url = Self { address: address.to_owned(), sha256: None, paths: Vec::new() };
        let uri = address.parse::<ureq::http::Uri>();
        if !uri.is_ok_and(|uri| matches!(uri.scheme_str(), Some("http" | "https")) && !uri.path().ends_with('/')) {
            return Err("expected the http or https address of a file after `url:`, with %20 for any space");
        }
        for option in options.split('&').filter(|option| !option.is_empty()) {
            match option.split_once('=') {
                Some(("sha256", checksum)) => url.sha256 = Some(checksum.to_owned().try_into()?),
                Some(("path", path)) => url.paths.push(path.to_owned().try_into()?),
                _ => return Err("expected sha256=CHECKSUM after the `#` of a URL, and then any number of &path=PATH"),
            }
        }
        Ok(url)
    }

    /// The last segment of the address's path. Its extension tells the file's format.
    pub(crate) fn file_name(&self) -> &str {
        let without_query = self.address.split('?').next().unwrap_or_default();
        without_query.rsplit('/').next().unwrap_or_default()
    }
}

/// Leaves out the password and the query, which may be secret.
impl fmt::Display for Url {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&without_credentials(&self.address))
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Package(PackagePart { name, paths }) if paths.is_empty() => write!(f, "package:{name}"),
            Self::Package(PackagePart { name, paths }) => {
                write!(
                    f,
                    "package:{name}#path={}",
                    itertools::join(paths.iter().map(|path| path.0.display()), "&path=")
                )
            }
            Self::Hub { model, revision: None } => write!(f, "hub:{model}"),
            Self::Hub { model, revision: Some(revision) } => write!(f, "hub:{model}@{revision}"),
            Self::Url(url) => write!(f, "url:{url}"),
            Self::Pack(path) => write!(f, "pack:{}", path.display()),
            Self::Corpus(path) => write!(f, "corpus:{}", path.display()),
            Self::Glosses { resource, .. } => write!(f, "glosses:{resource}"),
            Self::Path(path) => path.display().fmt(f),
        }
    }
}

/// Deserializes a list of sources, for which one source may stand.
pub(super) fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Source>, D::Error> {
    super::one_or_many(deserializer)?.iter().map(|text| Source::parse(text).map_err(D::Error::custom)).collect()
}
