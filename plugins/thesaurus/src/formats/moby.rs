//! Reads the Moby Thesaurus: each line has a head word, and then the words that are associated with it.

use std::path::Path;

use lexent_sdk::proto::Relation;
use lexent_source::Result;
use lexent_source::table::Table;

use crate::entries::{Entries, Head, Word};
use crate::labels::Labels;

pub(super) fn read(path: &Path, _: &Labels, entries: &mut Entries) -> Result<()> {
    Table::read(path)?.for_each_row(|cells| {
        let mut words = cells.iter().copied().filter(|cell| !cell.is_empty()).peekable();
        if let (Some(head), Some(_)) = (words.next(), words.peek()) {
            entries.add([Head::new(head)], words.map(|word| Word::new(word, Relation::Associated)));
        }
        Ok(())
    })
}
