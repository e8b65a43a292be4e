//! Picks the files of counts from the sources. Web 1T ships with other files among them.

use std::path::{Path, PathBuf};

use lexent_source::{Result, extension};

/// The names, up to the first full stop, of the files in a folder that describe the data.
const DOCUMENTATION: [&str; 5] = ["readme", "license", "licence", "copying", "index"];

/// The files of counts in and below the sources. Those that are left out are named on standard error.
pub(crate) fn of_counts(sources: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut all = Vec::new();
    for source in sources {
        all.extend(lexent_source::files(source)?);
    }
    let mut counts = Vec::new();
    for path in &all {
        match reason_to_leave_out(path, &all, sources) {
            Some(reason) => eprintln!("Left out {}, which {reason}", path.display()),
            None => counts.push(path.clone()),
        }
    }
    // If nothing else is there, the reader says what is wrong with these.
    Ok(if counts.is_empty() { all } else { counts })
}

fn reason_to_leave_out(path: &PathBuf, all: &[PathBuf], sources: &[PathBuf]) -> Option<&'static str> {
    let has_vocabulary_beside = || all.iter().any(|other| other.parent() == path.parent() && stem(other) == "vocab");
    match stem(path).as_str() {
        "vocab_cs" if has_vocabulary_beside() => Some("repeats `vocab` in another order"),
        "total" if has_vocabulary_beside() || path.parent().is_some_and(|folder| folder.ends_with("1gms")) => {
            Some("holds the number of all words")
        }
        _ if extension(path) == "idx" => Some("is an index"),
        name if DOCUMENTATION.contains(&name) && !sources.contains(path) => Some("is documentation"),
        _ => None,
    }
}

/// A file's name in lower case, without any extension.
fn stem(path: &Path) -> String {
    path.file_prefix().unwrap_or_default().to_string_lossy().to_lowercase()
}
