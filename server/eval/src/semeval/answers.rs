//! A system's guesses.

use std::path::Path;

use super::{Item, lines};
use crate::Result;

/// Guesses for items, in the order in which they were given.
#[derive(Debug, Clone, Default)]
pub struct Answers(pub(super) Vec<Answer>);

#[derive(Debug, Clone)]
pub(super) struct Answer {
    pub lexelt: String,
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
            lexelt: line.lexelt,
            id: line.id,
            ranked: line.out_of_ten,
        });
        Ok(Self(answers.collect()))
    }

    /// Each item's id with its guesses.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[String])> {
        self.0.iter().map(|answer| (answer.id.as_str(), &answer.guesses[..]))
    }

    /// The official scorer's file for best, with each first guess, and its file for out-of-ten.
    pub fn to_files(&self) -> [String; 2] {
        [("::", 1), (":::", 10)].map(|(colons, most)| {
            let line = |Answer { lexelt, id, guesses, .. }: &Answer| {
                format!("{lexelt} {id} {colons} {}\n", guesses[..guesses.len().min(most)].join(";"))
            };
            self.0.iter().map(line).collect()
        })
    }

    /// Adds ranked guesses. An item with none is left out, as the scorer requires.
    pub fn add(&mut self, item: &Item, guesses: Vec<String>) {
        if !guesses.is_empty() {
            self.0.push(Answer { lexelt: item.lexelt.clone(), id: item.id.clone(), guesses, ranked: true });
        }
    }
}
