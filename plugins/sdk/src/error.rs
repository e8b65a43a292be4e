use std::fmt::Display;
use std::io::Write;
use std::path::Path;

use crate::abi;

/// How similar two names must be, from 0 to 1, for one to pass as a misspelling of the other.
const MIN_SIMILARITY: f64 = 0.4;

/// A result whose error can cross the plugin boundary.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. Each message names the cause and, where there is one, the remedy.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The settings, the source data or the request are wrong.
    #[error("{0}")]
    Invalid(String),
    /// The built file is unusable, and building it again would help.
    #[error("{0}")]
    Damaged(String),
    /// The resource does not answer this kind of request.
    #[error("{0}")]
    Unsupported(String),
    /// The plugin itself failed.
    #[error("{0}")]
    Fault(String),
}

impl Error {
    /// A problem with a file that the user supplied.
    pub fn in_file(path: &Path, problem: impl Display) -> Self {
        Self::Invalid(format!("{}: {problem}", path.display()))
    }

    /// A problem on one line, counted from 1, of a file that the user supplied.
    pub fn on_line(path: &Path, line: usize, problem: impl Display) -> Self {
        Self::Invalid(format!("{}, line {line}: {problem}", path.display()))
    }

    /// A failure that neither the user nor the data is to blame for.
    pub fn fault(cause: impl Display) -> Self {
        Self::Fault(cause.to_string())
    }

    /// The status that stands for this error at the boundary.
    pub fn status(&self) -> i32 {
        match self {
            Self::Invalid(_) => abi::INVALID,
            Self::Damaged(_) => abi::DAMAGED,
            Self::Unsupported(_) => abi::UNSUPPORTED,
            Self::Fault(_) => abi::FAULT,
        }
    }

    /// The inverse of [`status`](Self::status). An unknown status is a fault.
    pub fn from_status(status: i32, message: String) -> Self {
        match status {
            abi::INVALID => Self::Invalid(message),
            abi::DAMAGED => Self::Damaged(message),
            abi::UNSUPPORTED => Self::Unsupported(message),
            _ => Self::Fault(message),
        }
    }
}

/// Suggests the known name that is closest to an unknown one. It returns "write `NAME`, or " for the start of a remedy,
/// or an empty string if no name is close.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let scored =
        known.into_iter().map(|known| (strsim::normalized_damerau_levenshtein(&name.to_lowercase(), known), known));
    let best = scored.filter(|(similarity, _)| *similarity >= MIN_SIMILARITY).max_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or_else(String::new, |(_, known)| format!("write `{known}`, or "))
}

/// Makes a panic print its place, and its message only if that is a literal. A formatted message may quote a user's
/// text, which must stay out of logs.
pub fn quieten_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        let message = panic.payload().downcast_ref::<&str>().unwrap_or(&"(its message is withheld)");
        // `eprintln!` panics if standard error is closed, and a panic in this hook would abort the process.
        let _ = std::io::stderr().write_all(format!("panic at {place}: {message}\n").as_bytes());
    }));
}
