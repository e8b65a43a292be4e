//! One module for each subcommand, with its arguments and what it prints.

pub mod entail;
pub mod eval;
pub mod languages;
pub mod pull;
pub mod serve;
pub mod substitute;
pub mod train;

use std::io::{self, Write};

/// Prints a result. Unlike `println!`, this does not panic when the reader has left.
fn print(text: impl std::fmt::Display) -> anyhow::Result<()> {
    Ok(writeln!(io::stdout(), "{text}")?)
}

/// Makes the user's text safe for one line of a terminal.
fn one_line(text: &str) -> String {
    text.split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}
