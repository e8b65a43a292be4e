//! The words whose spelling depends on a noun's gender and number, and on the sound of the next word.

use crate::grammar::Agreement;

/// One row of the grammar's determiners.
#[derive(Clone, Copy)]
pub(super) struct Determiner<'a> {
    agreement: &'a Agreement,
    row: &'a str,
}

impl<'a> Determiner<'a> {
    /// The determiner that a word in lower case is a spelling of.
    pub fn of(agreement: &'a Agreement, word: &str) -> Option<Self> {
        let row = agreement.determiners.iter().find(|row| row.split([' ', '/']).any(|spelling| spelling == word))?;
        Some(Self { agreement, row })
    }

    /// The cells in which it is spelt so.
    pub fn cells(self, word: &str) -> Vec<&'a str> {
        let spelt_so =
            self.row.split_whitespace().enumerate().filter(|(_, cell)| cell.split('/').any(|own| own == word));
        spelt_so.map(|(place, _)| self.agreement.cells.get(place).map_or("", String::as_str)).collect()
    }

    /// Its spelling in a cell, before a word.
    pub fn spell(self, cell: &str, next: &str) -> Option<&'a str> {
        let place = self.agreement.cells.iter().position(|own| own == cell).unwrap_or(0);
        let onset =
            self.agreement.onsets.iter().find(|(pattern, _)| pattern.0.is_match(next)).map_or(0, |(_, onset)| *onset);
        let mut spellings = self.row.split_whitespace().nth(place)?.split('/');
        spellings.clone().nth(onset).or(spellings.next())
    }
}
