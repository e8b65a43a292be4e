//! Reading tables of words, as spreadsheets save them (RFC 4180) and as people type them.

use std::path::Path;

use csv::{Position, ReaderBuilder, StringRecord};

use crate::lines::read_whole;
use crate::{Error, Flaws, Problem, Result};

/// The characters that may separate cells. The later one wins a tie, since cells more often hold the earlier ones.
const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// How many lines are looked at to find a table's separator.
const SAMPLE_LINES: usize = 100;

/// A table whose cells are separated by commas, semicolons or tabs.
pub struct Table<'a> {
    path: &'a Path,
    text: String,
    separator: char,
}

impl<'a> Table<'a> {
    /// Reads a file, and takes as its separator the one that most lines have outside their quotes.
    pub fn read(path: &'a Path) -> Result<Self> {
        let text = read_whole(path)?;
        let separator = SEPARATORS.into_iter().max_by_key(|&separator| lines_with(&text, separator)).unwrap_or(',');
        Ok(Self { path, text, separator })
    }

    /// The character between its cells.
    pub fn separator(&self) -> char {
        self.separator
    }

    /// Whether most of its first rows have a character outside their quotes.
    pub fn mostly_has_unquoted(&self, character: char) -> bool {
        2 * lines_with(&self.text, character) > lines_with(&self.text, self.separator)
    }

    /// Passes each row that has a filled cell to `read`, and skips a few flawed ones. The cells are trimmed, and
    /// empty ones at the end of the row are dropped.
    pub fn for_each_row(&self, mut read: impl FnMut(&[&str]) -> Result<(), Problem>) -> Result<()> {
        let malformed = |error| Error::in_file(self.path, error);
        let mut reader = ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(self.separator as u8)
            .from_reader(std::io::Cursor::new(&self.text));
        let (mut flaws, mut record) = (Flaws::new(self.path), StringRecord::new());
        loop {
            let before = reader.position().clone();
            if !reader.read_record(&mut record).map_err(malformed)? {
                return flaws.finish();
            }
            // The reader consumes the empty lines before a row with it.
            let consumed = &self.text[before.byte() as usize..reader.position().byte() as usize];
            let row = consumed.trim_start_matches('\n');
            let empty_lines = consumed.len() - row.len();
            let number = before.line() as usize + empty_lines;

            if self.has_unclosed_quote(&record, row) {
                // The quote has swallowed the following lines, so go back and read those.
                let line = row.split_inclusive('\n').next().unwrap_or(row);
                flaws.record(number, line, Err("opens a quote that is not closed; close or remove it".into()))?;
                let mut next = Position::new();
                next.set_byte(before.byte() + (empty_lines + line.len()) as u64).set_line(number as u64 + 1);
                reader.seek(next).map_err(malformed)?;
                continue;
            }
            let cells = if is_typed_by_hand(&record) { fields(row) } else { without_padding(record.iter()) };
            if !cells.is_empty() {
                flaws.record(number, row, read(&cells))?;
            }
        }
    }

    /// Whether a cell runs past the end of its line without being a whole quoted cell of the row's text.
    fn has_unclosed_quote(&self, record: &StringRecord, row: &str) -> bool {
        let is_cut_off = !row.ends_with('\n') && row.matches('"').count() % 2 == 1;
        let last = record.len() - 1;
        record.iter().enumerate().any(|(index, cell)| {
            let opening = || format!("\"{}", cell.replace('"', "\"\""));
            if cell.contains('\n') {
                !row.contains(&(opening() + "\""))
            } else {
                is_cut_off && index == last && !cell.is_empty() && row.ends_with(&opening())
            }
        })
    }
}

/// How many of a text's first lines have a character outside their quotes.
fn lines_with(text: &str, character: char) -> usize {
    let has_character = |line: &&str| line.split('"').step_by(2).any(|unquoted| unquoted.contains(character));
    text.lines().take(SAMPLE_LINES).filter(has_character).count()
}

/// Whether a row departs from the table's layout in a way that no spreadsheet does: it lacks the separator, and so
/// may use another, or it has a space before an opening quote.
fn is_typed_by_hand(record: &StringRecord) -> bool {
    record.len() == 1 || record.iter().any(|cell| cell.starts_with(" \""))
}

/// Splits one line at the commas, semicolons and tabs outside its quoted fields, and takes the quotes off. Empty
/// fields at the end are dropped.
///
/// The fields are slices of the line, so a doubled quote inside one stays doubled. [`Table`] reads those too.
pub fn fields(line: &str) -> Vec<&str> {
    let mut fields = Vec::new();
    let mut rest = Some(line);
    while let Some(text) = rest {
        let (field, after) = quoted_field(text).unwrap_or_else(|| match text.split_once(SEPARATORS) {
            Some((field, after)) => (field, Some(after)),
            None => (text, None),
        });
        fields.push(field);
        rest = after;
    }
    without_padding(fields)
}

/// If the text starts with a quoted field, gives what is between the quotes, and the text after its separator.
fn quoted_field(text: &str) -> Option<(&str, Option<&str>)> {
    let quoted = text.trim_start_matches(' ').strip_prefix('"')?;
    // Quotes inside the field come in pairs, so the closing one is the first that has no partner.
    let mut end = quoted.find('"')?;
    while quoted[end + 1..].starts_with('"') {
        end += 2 + quoted[end + 2..].find('"')?;
    }
    let after = quoted[end + 1..].trim_start_matches([' ', '\n']);
    let rest = if after.is_empty() { None } else { Some(after.strip_prefix(SEPARATORS)?) };
    Some((&quoted[..end], rest))
}

fn without_padding<'a>(cells: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let mut cells: Vec<_> = cells.into_iter().map(str::trim).collect();
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn rows(contents: impl AsRef<[u8]>) -> Result<Vec<Vec<String>>> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, contents).unwrap();
        let mut rows = Vec::new();
        Table::read(file.path())?.for_each_row(|cells| {
            rows.push(cells.iter().map(ToString::to_string).collect());
            Ok(())
        })?;
        Ok(rows)
    }

    #[test]
    fn fields_are_not_split_inside_quotes() {
        assert_eq!(fields("\"1,000\",thousand"), ["1,000", "thousand"]);
        assert_eq!(fields("12\" rule; \"a, b\" \tc;;"), ["12\" rule", "a, b", "c"]);
        assert_eq!(fields("\"a\"\",b\",c"), ["a\"\",b", "c"]);
    }

    #[test]
    fn an_unclosed_quote_costs_only_its_own_line() {
        assert_eq!(rows("a,b\n\n\"c,d\ne,f\ng,\"h\"\n").unwrap(), [["a", "b"], ["e", "f"], ["g", "h"]]);
        assert_eq!(rows("\"a,b\nc,d\ne,f").unwrap(), [["c", "d"], ["e", "f"]]);
        assert_eq!(rows("a,b\nc,d\n\ne,\"f").unwrap_err().line, Some(4));
    }

    #[test]
    fn a_row_typed_by_hand_may_have_its_own_layout() {
        assert_eq!(rows("a,b\nc;d\ne, \"f, g\"\n").unwrap(), [["a", "b"], ["c", "d"], ["e", "f, g"]]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn what_a_spreadsheet_saves_comes_back(
            body in prop::collection::vec(prop::collection::vec("a[é,; \"\n]{0,4}z", 2..4), 0..5),
            separator in prop::sample::select(&SEPARATORS[..]),
        ) {
            let table = [vec![vec!["word".to_owned(), "synonym".to_owned()]; 5], body].concat();
            let mut writer = csv::WriterBuilder::new().delimiter(separator as u8).flexible(true).from_writer(Vec::new());
            for row in &table {
                writer.write_record(row).unwrap();
            }
            prop_assert_eq!(rows(writer.into_inner().unwrap()).unwrap(), table);
        }
    }
}
