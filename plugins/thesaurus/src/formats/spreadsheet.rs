//! Reads a spreadsheet with one group of synonyms in each row. A header, if there is one, says which columns hold
//! terms.

use std::path::Path;

use lexent_sdk::proto::Relation;
use lexent_source::Result;
use lexent_source::table::Table;

use super::add_group;
use crate::entries::{Entries, Word};
use crate::labels::{self, Label, Labels};

/// What the cells of a column hold.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    /// The row's main term.
    Head,
    /// One more term, which may have commas.
    Term,
    /// A list of synonyms.
    Synonyms,
    /// A list of antonyms.
    Antonyms,
    /// Anything else.
    Notes,
}

pub(super) fn read(path: &Path, labels: &Labels, entries: &mut Entries) -> Result<()> {
    let table = Table::read(path)?;
    let mut columns = None;
    table.for_each_row(|cells| {
        // The first row with several cells may be the header. Those before it are titles.
        if columns.is_none() && cells.len() > 1 {
            columns = read_header(path, cells, labels);
            if columns.is_some() {
                return Ok(());
            }
            columns = Some(columns_without_header(&table));
        }
        add_group(&words(cells, columns.as_deref().unwrap_or_default()), entries)
    })
}

/// The columns that a row names, if it is a header. It is one if it names a column of lists, or if it has two known
/// names of which one is that of a column of terms.
fn read_header(path: &Path, cells: &[&str], labels: &Labels) -> Option<Vec<Column>> {
    let mut known: Vec<_> = cells.iter().map(|name| column_named(name, labels)).collect();
    let has = |column| known.contains(&Some(column));
    let has_terms = has(Column::Head) || has(Column::Term);
    let is_header = has(Column::Synonyms) || has_terms && known.iter().flatten().count() >= 2;
    if !is_header {
        return None;
    }
    // The main terms are often under a name of the user's own, such as "Product".
    let mut before_terms =
        known.iter().zip(cells).take_while(|(column, _)| matches!(column, None | Some(Column::Notes)));
    if !has(Column::Head)
        && let Some(unknown) = before_terms.position(|(column, name)| column.is_none() && !name.is_empty())
    {
        known[unknown] = Some(Column::Head);
    }
    let mut columns = Vec::new();
    for (name, column) in cells.iter().zip(known) {
        if column.is_none() && !name.is_empty() {
            let remedy = "if it holds terms, add its name to the setting `term_column`";
            eprintln!("Left out the column `{name:.40}` of {}; {remedy}", path.display());
        }
        // A column with no name continues the one before it.
        let continued = columns.last().copied().filter(|_| name.is_empty());
        columns.push(column.or(continued).unwrap_or(Column::Notes));
    }
    Some(columns)
}

fn column_named(name: &str, labels: &Labels) -> Option<Column> {
    // "Synonym(s)" names a list.
    let words = labels::words(&name.replace("(s)", "s"));
    let last_word = &words[words.len().saturating_sub(1)..];
    match labels.get(&words).or_else(|| labels.get(last_word))? {
        Label::HeadColumn => Some(Column::Head),
        Label::TermColumn => Some(Column::Term),
        Label::ListColumn => Some(Column::Synonyms),
        Label::Relation(Relation::Antonym) => Some(Column::Antonyms),
        Label::NoteColumn => Some(Column::Notes),
        _ => None,
    }
}

/// With no header, each cell is a term. But where semicolons or tabs separate the cells and most rows also have a
/// comma outside their quotes, the cells are lists: `sofa;couch, settee`.
fn columns_without_header(table: &Table) -> Vec<Column> {
    let has_lists = table.separator() != ',' && table.mostly_has_unquoted(',');
    vec![if has_lists { Column::Synonyms } else { Column::Term }]
}

/// The words of a row. Cells past the last column are of that column's kind.
fn words<'a>(cells: &[&'a str], columns: &[Column]) -> Vec<Word<&'a str>> {
    let mut words = Vec::new();
    for (index, &cell) in cells.iter().enumerate() {
        let (terms, relation) = match columns.get(index).or(columns.last()).unwrap_or(&Column::Term) {
            Column::Head | Column::Term => (cell.split(['|', '\n']).collect(), Relation::Synonym),
            Column::Synonyms => (split_list(cell), Relation::Synonym),
            Column::Antonyms => (split_list(cell), Relation::Antonym),
            Column::Notes => continue,
        };
        let terms = terms.into_iter().map(str::trim).filter(|term| !term.is_empty());
        words.extend(terms.map(|term| Word::new(term, relation)));
    }
    words
}

/// Splits the list in a cell. A comma between two digits is part of a number.
fn split_list(cell: &str) -> Vec<&str> {
    let is_digit = |c: char| c.is_ascii_digit();
    let (mut terms, mut start) = (Vec::new(), 0);
    for (index, separator) in cell.match_indices([',', ';', '|', '\t', '\n']) {
        let is_in_number =
            separator == "," && cell[..index].ends_with(is_digit) && cell[index + 1..].starts_with(is_digit);
        if !is_in_number {
            terms.push(&cell[start..index]);
            start = index + 1;
        }
    }
    terms.push(&cell[start..]);
    terms
}
