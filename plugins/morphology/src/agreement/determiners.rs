//! Determiners, whose spelling depends on their noun's gender and number, and on the onset of the next word.
//!
//! A *cell* is one combination of gender and number. An *onset* is the sound that a word starts with.

use crate::grammar::Agreement;

/// One row of the grammar's determiners.
#[derive(Clone, Copy)]
pub(super) struct Determiner<'a> {
    agreement: &'a Agreement,
    row: &'a str,
}

impl<'a> Determiner<'a> {
    /// Finds the determiner that has a lower-case word among its spellings.
    pub fn of(agreement: &'a Agreement, word: &str) -> Option<Self> {
        let row = agreement.determiners.iter().find(|row| row.split([' ', '/']).any(|spelling| spelling == word))?;
        Some(Self { agreement, row })
    }

    /// The cells in which it is spelt as `word`.
    pub fn cells(self, word: &str) -> Vec<&'a str> {
        let matching =
            self.row.split_whitespace().enumerate().filter(|(_, cell)| cell.split('/').any(|own| own == word));
        matching.map(|(index, _)| self.agreement.cells.get(index).map_or("", String::as_str)).collect()
    }

    /// Its spelling in a cell when `next` follows it.
    pub fn spell(self, cell: &str, next: &str) -> Option<&'a str> {
        let index = self.agreement.cells.iter().position(|own| own == cell).unwrap_or(0);
        let onset =
            self.agreement.onsets.iter().find(|(pattern, _)| pattern.0.is_match(next)).map_or(0, |(_, onset)| *onset);
        let mut spellings = self.row.split_whitespace().nth(index)?.split('/');
        spellings.clone().nth(onset).or(spellings.next())
    }
}
