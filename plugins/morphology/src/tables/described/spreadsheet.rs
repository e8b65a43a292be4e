//! Reads a table with a header, a row for each lemma, and a column for each form. The lemma comes first.
//!
//! A form's tag lists the filled cells of the `tag_columns`, and then its own column: `genus=m dativ plural`.

use std::path::Path;

use lexent_sdk::Result;
use lexent_source::table::Table;

use super::rows::Rows;
use super::{Description, matches};

pub(super) fn read(path: &Path, description: &Description, rows: &mut Rows) -> Result<()> {
    // The name of each column, and whether it describes the lemma.
    let mut columns = Vec::<(String, bool)>::new();
    Table::read(path)?.for_each_row(|cells| {
        // A title has one cell.
        if columns.len() < 2 {
            let column = |name: &&str| (name.to_string(), matches(description.tag_columns.as_ref(), name));
            columns = cells.iter().map(column).collect();
            return Ok(());
        }
        if cells.len() > columns.len() {
            return Err("has more cells than the header".into());
        }
        let filled = columns.iter().zip(cells).skip(1).filter(|(_, cell)| !cell.is_empty());
        let (tags, forms): (Vec<_>, Vec<_>) = filled.partition(|((_, is_tag), _)| *is_tag);
        let shared = String::from_iter(tags.iter().map(|((name, _), cell)| format!("{name}={cell} ")));
        for ((name, _), word) in forms {
            rows.add(word, cells[0], &format!("{shared}{name}"));
        }
        Ok(())
    })?;
    Ok(())
}
