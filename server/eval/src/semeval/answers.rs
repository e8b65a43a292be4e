//! A system's guesses.

use std::path::Path;

use super::lines;
use crate::Result;

/// Guesses for items, in the order in which they were given.
#[derive(Debug, Clone, Default)]
pub struct Answers(pub(super) Vec<Answer>);

#[derive(Debug, Clone)]
pub(super) struct Answer {
    pub id: String,
    pub guesses: Vec<String>,
    /// Whether the guesses are ranked, so that only the first is the system's best. Otherwise all
    /// are, and share the credit.
    pub ranked: bool,
}

impl Answers {
    /// Reads a file of `::` lines, for best, or of `:::` lines, for out-of-ten.
    pub fn read(path: &Path) -> Result<Self> {
        let answers = lines::read(path)?.into_iter().map(|line| Answer {
            guesses: lines::fields(&line.rest).into_iter().map(str::to_owned).collect(),
            id: line.id,
            ranked: line.out_of_ten,
        });
        Ok(Self(answers.collect()))
    }

    /// Adds ranked guesses. An item with none is left out, as the scorer requires.
    pub fn add(&mut self, id: &str, guesses: Vec<String>) {
        if !guesses.is_empty() {
            self.0.push(Answer { id: id.to_owned(), guesses, ranked: true });
        }
    }
}
