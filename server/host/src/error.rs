//! The host's errors.

use std::io;
use std::path::{Path, PathBuf};

use lexent_core::capability::Capability;

/// The result of anything that the host does.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why the host could not start, or could not answer. Each message names the cause and the remedy.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The request is wrong.
    #[error("{0}")]
    Request(String),
    /// The request is past a limit.
    #[error("{what} is {received}, but the limit is {limit}; {remedy}")]
    Limit {
        /// What was measured.
        what: String,
        /// The size that was received.
        received: usize,
        /// The largest size allowed.
        limit: usize,
        /// What to do.
        remedy: &'static str,
    },
    /// An algorithm refused the request, or a resource failed while answering it.
    #[error(transparent)]
    Core(#[from] lexent_core::Error),
    /// The configuration, or a file that it names, is wrong.
    #[error("{0}")]
    Config(String),
    /// A plugin's library cannot be used.
    #[error("{}: {problem}", path.display())]
    Library {
        /// The library's file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
    /// A plugin refused a resource's settings or data.
    #[error("resource `{resource}` of language `{language}`: {problem}")]
    Resource {
        /// The language's name in the configuration.
        language: String,
        /// The resource's name there.
        resource: String,
        /// What is wrong.
        problem: String,
    },
    /// Data has to be downloaded, and may not be.
    #[error("language `{language}` lacks {missing}; run `lexent pull --lang {language}` where there is a network")]
    NotPulled {
        /// The language's name in the configuration.
        language: String,
        /// The package or model.
        missing: String,
    },
    /// The language has no resource that a method needs.
    #[error("`{method}` needs a resource that offers {capability}, but language `{language}` has none; {}", remedy(*capability))]
    Unequipped {
        /// The language's name in the configuration.
        language: String,
        /// The method's name.
        method: &'static str,
        /// What it needs.
        capability: Capability,
    },
    /// A download failed.
    #[error("cannot fetch {what}: {problem}")]
    Download {
        /// The package or model.
        what: String,
        /// What went wrong.
        problem: String,
    },
    /// A file cannot be read or written.
    #[error("{}: {cause}; check the path, its permissions and the free space", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

impl Error {
    /// For a name in a request that is none of the valid ones. Only its start is quoted.
    pub(crate) fn unknown<'a>(kind: &str, name: &str, choices: impl Iterator<Item = &'a str>) -> Self {
        let choices = choices.collect::<Vec<_>>().join(", ");
        Self::Request(format!("unknown {kind} `{name:.40}`; use one of: {choices}"))
    }
}

/// How to get a resource with a capability.
fn remedy(capability: Capability) -> &'static str {
    match capability {
        Capability::Analyzer => "add one with the plugin `morphology`",
        Capability::Lexicon => "add one with the plugin `wordnet` or `thesaurus`",
        Capability::MaskedModel | Capability::PairModel => "add one with the plugin `encoder`",
        Capability::Graph => "add one with the plugin `wordnet` or `simple`, or ask for the lexical features",
        Capability::Vectors => "run `lexent build lsa CORPUS --output FILE`, and add that file with the plugin `lsa`",
        Capability::Corpus => "name your documents as the language's `corpus`",
        Capability::Ngrams => {
            "run `lexent build ngram CORPUS --output FILE`, and add that file with the plugin `ngram`"
        }
    }
}

/// The SDK's readers name the file and the remedy themselves.
impl From<lexent_sdk::Error> for Error {
    fn from(error: lexent_sdk::Error) -> Self {
        Self::Config(error.to_string())
    }
}

/// Adds the path to an I/O error.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Io { path: path.to_owned(), cause })
    }
}

/// Removes what may be secret from every URL in a text: the user name and password, and the query.
pub(crate) fn without_credentials(text: &str) -> String {
    let mut cleaned = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once("://") {
        let (url, following) = after.split_at(after.find(char::is_whitespace).unwrap_or(after.len()));
        let url = url.split('?').next().unwrap_or_default();
        let authority = url.split('/').next().unwrap_or_default();
        let host_start = authority.rfind('@').map_or(0, |at| at + 1);
        cleaned.extend([before, "://", &url[host_start..]]);
        rest = following;
    }
    cleaned + rest
}
