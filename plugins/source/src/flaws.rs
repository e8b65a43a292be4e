//! Skipping a few flawed lines.
//!
//! Published lexicons have the odd bad line, which their users cannot mend. Such lines are skipped, counted and
//! named on standard error. A file that is truncated, or that has many bad lines, is refused.

use std::path::Path;

use crate::lines::{for_each_numbered_line, without_line_end};
use crate::{Error, Result};

/// The remedy for a file that is truncated or damaged.
pub const RESTORE: &str = "restore the file from a complete copy";

/// How many lines a file of any length may lose, provided that most of its lines are sound.
const FEW_LINES: usize = 10;

/// A longer file may lose one line for this many sound ones.
const SOUND_LINES_PER_FLAW: usize = 100;

/// No file may lose more lines than this, so a large file in the wrong format is refused at once.
const MAX_FLAWS: usize = 1000;

/// How many of the skipped lines the note lists by number.
const LISTED_LINES: usize = 20;

/// Why a line was not read. A plain message converts to a flaw.
#[derive(Debug, PartialEq, Eq)]
pub enum Problem {
    /// Only this line is wrong, so it may be skipped.
    Flaw(String),
    /// The reading cannot go on.
    Fatal(String),
}

impl From<String> for Problem {
    fn from(message: String) -> Self {
        Self::Flaw(message)
    }
}

impl From<&str> for Problem {
    fn from(message: &str) -> Self {
        Self::Flaw(message.to_owned())
    }
}

/// The tally of one file's sound and flawed lines.
pub struct Flaws<'a> {
    path: &'a Path,
    sound: usize,
    /// The number of each flawed line, and what is wrong with it.
    flawed: Vec<(usize, String)>,
}

impl<'a> Flaws<'a> {
    /// Starts the tally of a file.
    pub fn new(path: &'a Path) -> Self {
        Self { path, sound: 0, flawed: Vec::new() }
    }

    /// Records the outcome of reading a line. `text` is the line with its line end: a flawed line that has none
    /// shows that the file was cut off.
    pub fn record(&mut self, number: usize, text: &str, outcome: Result<(), Problem>) -> Result<()> {
        match outcome {
            Ok(()) => self.sound += 1,
            Err(Problem::Fatal(problem)) => return Err(Error::on_line(self.path, number, problem)),
            Err(Problem::Flaw(problem)) if !text.ends_with(['\n', '\r']) => {
                let problem = format!("{problem}. The file ends within this line; if it was cut off, {RESTORE}");
                return Err(Error::on_line(self.path, number, problem));
            }
            Err(Problem::Flaw(problem)) => self.flawed.push((number, problem)),
        }
        if self.flawed.len() > MAX_FLAWS { Err(self.refusal()) } else { Ok(()) }
    }

    /// Refuses the file if too many lines were flawed. Otherwise it names any skipped lines on standard error.
    pub fn finish(self) -> Result<()> {
        let Some((first, problem)) = self.flawed.first() else { return Ok(()) };
        let count = self.flawed.len();
        if count >= self.sound || count > FEW_LINES.max(self.sound / SOUND_LINES_PER_FLAW) {
            return Err(self.refusal());
        }
        let path = self.path.display();
        if count == 1 {
            eprintln!("Skipped 1 flawed line of {path}. Line {first}: {problem}");
        } else {
            let numbers: Vec<_> = self.flawed.iter().take(LISTED_LINES).map(|(line, _)| line.to_string()).collect();
            let more = if count > LISTED_LINES { " and more" } else { "" };
            eprintln!("Skipped {count} flawed lines of {path} ({}{more}). Line {first}: {problem}", numbers.join(", "));
        }
        Ok(())
    }

    /// The error for a file with too many flaws, which quotes the first.
    fn refusal(&self) -> Error {
        let (line, problem) = &self.flawed[0];
        let (flawed, all) = (self.flawed.len(), self.flawed.len() + self.sound);
        Error::on_line(self.path, *line, format_args!("{problem} (too many flawed lines to skip: {flawed} of {all})"))
    }
}

/// Passes each line that is not blank to `read`, without its line end, and skips a few flawed ones.
pub fn for_each_entry(path: &Path, mut read: impl FnMut(&str) -> Result<(), Problem>) -> Result<()> {
    let mut flaws = Flaws::new(path);
    for_each_numbered_line(path, |number, line| {
        if line.trim().is_empty() { Ok(()) } else { flaws.record(number, line, read(without_line_end(line))) }
    })?;
    flaws.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_accepted(sound: usize, flawed: usize) -> bool {
        let mut flaws = Flaws::new(Path::new("file"));
        let outcome = |line| if line < flawed { Err("is wrong".into()) } else { Ok(()) };
        (0..sound + flawed).all(|line| flaws.record(line + 1, "\n", outcome(line)).is_ok()) && flaws.finish().is_ok()
    }

    #[test]
    fn only_a_few_lines_may_be_skipped() {
        for (sound, most_flawed) in [(0, 0), (1, 0), (2, 1), (50, 10), (5_000, 50), (200_000, 1_000)] {
            assert!(is_accepted(sound, most_flawed), "{most_flawed} beside {sound}");
            assert!(!is_accepted(sound, most_flawed + 1), "one more than {most_flawed} beside {sound}");
        }
    }
}
