//! What gold files and answer files share: lines of the form `item id :: entries`.

use std::path::Path;
use std::sync::LazyLock;

use lexent_sdk::{Error, source};
use regex::Regex;

use crate::Result;

static LINE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(\S+) (\S+) (:::?) (.*)").expect("the pattern is sound"));

static ENTRIES: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    ["(?-u)", ""].map(|flags| Regex::new(&format!(r"{flags}(\w[\w'\-\s]+) ([0-9]+)")).expect("the pattern is sound"))
});

/// What a word of a gold entry may be made of.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Letters {
    /// ASCII letters only, as in the official scorer, which therefore cannot read `città 2`.
    #[default]
    Ascii,
    /// Any letters, which every language but English needs.
    Unicode,
}

pub(super) struct Line {
    pub lexelt: String,
    pub id: String,
    /// Whether it has the three colons of an out-of-ten answer.
    pub out_of_ten: bool,
    pub rest: String,
}

/// Reads the lines of that form. Any other that is not blank is reported and skipped.
pub(super) fn read(path: &Path) -> Result<Vec<Line>> {
    let mut lines = Vec::new();
    for (index, line) in source::read(path)?.lines().enumerate() {
        match LINE.captures(line).map(|found| found.extract().1) {
            Some([lexelt, id, colons, rest]) => lines.push(Line {
                lexelt: lexelt.into(),
                id: id.into(),
                out_of_ten: colons == ":::",
                rest: rest.into(),
            }),
            None if line.trim().is_empty() => {}
            None => eprintln!("{}", Error::on_line(path, index + 1, "skipped, since it is not `item id :: entries`")),
        }
    }
    if lines.is_empty() {
        return Err(Error::in_file(path, "has no line `item id :: entries`; check that it is the right file").into());
    }
    Ok(lines)
}

/// Splits at semicolons as Perl does: empty fields are dropped at the end only.
pub(super) fn fields(rest: &str) -> Vec<&str> {
    match rest.trim_end_matches(';') {
        "" => Vec::new(),
        rest => rest.split(';').collect(),
    }
}

/// The substitute and the count in a gold entry, if the scorer can read them.
pub(super) fn entry(field: &str, letters: Letters) -> Option<(String, u32)> {
    let (_, [substitute, count]) = ENTRIES[letters as usize].captures(field)?.extract();
    Some((substitute.replacen('\'', "", 1), count.parse().ok()?))
}

/// The substitute with the most votes, unless there is a tie. The entries come in the order of their counts.
pub(super) fn mode(entries: &[(String, u32)]) -> Option<&(String, u32)> {
    entries.split_first().filter(|(first, rest)| rest.iter().all(|other| other.1 != first.1)).map(|(first, _)| first)
}
