use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};

/// The result of reading a user's file.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A problem with a file that the user supplied.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    /// The file or folder.
    pub path: PathBuf,
    /// The line, counted from 1, if the problem is on one line.
    pub line: Option<usize>,
    /// The cause, and the remedy if there is one.
    pub problem: String,
}

impl Error {
    /// A problem with a file as a whole.
    pub fn in_file(path: &Path, problem: impl Display) -> Self {
        Self { path: path.to_owned(), line: None, problem: problem.to_string() }
    }

    /// A problem on one line, counted from 1.
    pub fn on_line(path: &Path, line: usize, problem: impl Display) -> Self {
        Self { line: Some(line), ..Self::in_file(path, problem) }
    }

    /// A file that could not be opened.
    pub fn cannot_open(path: &Path, error: io::Error) -> Self {
        Self::in_file(path, format_args!("{error}; check the path"))
    }

    /// A file that was opened, but could not be read to its end.
    pub fn cannot_read(path: &Path, error: io::Error) -> Self {
        match error.kind() {
            // The limits of this crate state their own remedy.
            io::ErrorKind::FileTooLarge => Self::in_file(path, error),
            _ => Self::in_file(path, format_args!("{error}; check that this is a complete file")),
        }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}, line {line}: {}", self.path.display(), self.problem),
            None => write!(f, "{}: {}", self.path.display(), self.problem),
        }
    }
}

impl std::error::Error for Error {}
