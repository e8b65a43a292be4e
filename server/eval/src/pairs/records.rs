//! Pairs as records with named fields: JSON lines, and tables as spreadsheets save them.

use std::path::Path;

use lexent_source::{Error, Flaws};
use serde_json::{Map, Value};

use super::{Pair, parse_label};
use crate::Result;

// The names that each field may have, in the order in which they are tried.
const TEXT_NAMES: &[&str] = &["text", "premise", "sentence1", "t"];
const HYPOTHESIS_NAMES: &[&str] = &["hypothesis", "sentence2", "h"];
const LABEL_NAMES: &[&str] = &[FLAG_NAME, "gold_label", "label", "entailment"];
const KIND_NAMES: &[&str] = &["kind"];

/// The one name of the label's field that says what 1 and 0 mean.
const FLAG_NAME: &str = "entailed";

const NAMING: &str = "name the fields `text`, `hypothesis` and `label`";

/// The label that SNLI and MNLI give a pair on which the annotators had no majority.
const NO_MAJORITY: &str = "-";

/// How many lines of a table may come before its header.
const MAX_TITLE_LINES: usize = 20;

/// The indexes of the text, the hypothesis and the label among a record's fields.
struct Layout {
    indexes: [usize; 3],
    /// Whether the label may be 1 or 0.
    is_flag: bool,
    /// The index of the kind, which is optional.
    kind: Option<usize>,
}

impl Layout {
    /// The layout of a record whose fields have these names, if it has all three.
    fn of<'a>(names: impl Iterator<Item = &'a str>) -> Option<Self> {
        let names: Vec<_> = names.map(|name| name.trim().to_lowercase().replace(' ', "_")).collect();
        let find = |known: &[&str]| known.iter().find_map(|wanted| names.iter().position(|name| name == wanted));
        let label = find(LABEL_NAMES)?;
        let indexes = [find(TEXT_NAMES)?, find(HYPOTHESIS_NAMES)?, label];
        Some(Self { indexes, is_flag: names[label] == FLAG_NAME, kind: find(KIND_NAMES) })
    }

    /// The pair in a record, or none if its annotators gave it no label.
    fn pair(&self, line: usize, fields: &[&str]) -> Result<Option<Pair>, String> {
        let [text, hypothesis, label] = self.indexes.map(|index| fields.get(index).copied().unwrap_or_default().trim());
        let entailed = match label {
            NO_MAJORITY => return Ok(None),
            "0" | "1" if self.is_flag => label == "1",
            _ => parse_label(label)?,
        };
        let kind = self.kind.and_then(|index| fields.get(index)).map(|kind| kind.trim().to_owned());
        let pair = Pair::new(format!("on line {line}"), text, hypothesis, entailed)?;
        Ok(Some(Pair { kind: kind.filter(|kind| !kind.is_empty()), ..pair }))
    }
}

/// Collects the pairs of a file, and counts the records that give none.
struct Collector<'a> {
    path: &'a Path,
    pairs: Vec<Pair>,
    unlabelled: usize,
    flaws: Flaws<'a>,
}

impl<'a> Collector<'a> {
    fn new(path: &'a Path) -> Self {
        Self { path, pairs: Vec::new(), unlabelled: 0, flaws: Flaws::new(path) }
    }

    /// Adds what was read from the record on a line, whose `text` includes its line end.
    fn add(&mut self, line: usize, text: &str, outcome: Result<Option<Pair>, String>) -> Result<()> {
        let outcome = outcome.map(|pair| match pair {
            Some(pair) => self.pairs.push(pair),
            None => self.unlabelled += 1,
        });
        Ok(self.flaws.record(line, text, outcome.map_err(Into::into))?)
    }

    fn finish(self) -> Result<Vec<Pair>> {
        self.flaws.finish()?;
        if self.unlabelled > 0 {
            let (path, all) = (self.path.display(), self.pairs.len() + self.unlabelled);
            eprintln!(
                "Skipped {} of the {all} pairs in {path}: the label `{NO_MAJORITY}` means no majority",
                self.unlabelled
            );
        }
        Ok(self.pairs)
    }
}

pub(super) fn from_json_lines(path: &Path, text: &str) -> Result<Vec<Pair>> {
    let mut collector = Collector::new(path);
    for (line, json) in (1..).zip(text.split_inclusive('\n')).filter(|(_, json)| !json.trim().is_empty()) {
        collector.add(line, json, json_pair(line, json))?;
    }
    collector.finish()
}

fn json_pair(line: usize, json: &str) -> Result<Option<Pair>, String> {
    let record: Map<_, _> = serde_json::from_str(json.trim_end())
        .map_err(|error| format!("{error}; write one JSON object on each line"))?;
    let layout = Layout::of(record.keys().map(String::as_str)).ok_or(format!("a field is missing; {NAMING}"))?;
    let as_text = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        _ => value.to_string(),
    };
    let values: Vec<_> = record.values().map(as_text).collect();
    layout.pair(line, &Vec::from_iter(values.iter().map(String::as_str)))
}

/// The first line of a table that names the fields.
struct Header {
    /// Its number, from 1.
    line: usize,
    separator: u8,
    /// The number of its fields.
    width: usize,
    layout: Layout,
}

impl Header {
    fn find(text: &str) -> Option<Self> {
        for (line, header) in (1..=MAX_TITLE_LINES).zip(text.lines()) {
            for separator in [b'\t', b',', b';', b'|'] {
                let names = header.split(char::from(separator)).map(|name| name.trim().trim_matches('"'));
                if let Some(layout) = Layout::of(names.clone()) {
                    return Some(Self { line, separator, width: names.count(), layout });
                }
            }
        }
        None
    }

    fn pair(&self, line: usize, fields: &[&str]) -> Result<Option<Pair>, String> {
        let is_too_long = fields.iter().skip(self.width).any(|field| !field.trim().is_empty());
        let is_too_short = self.layout.indexes.iter().any(|&index| index >= fields.len());
        if is_too_long || is_too_short {
            return Err(format!(
                "the row has {} fields, but the header has {}; check its quotes",
                fields.len(),
                self.width
            ));
        }
        self.layout.pair(line, fields)
    }
}

pub(super) fn from_table(path: &Path, text: &str) -> Result<Vec<Pair>> {
    let header = Header::find(text).ok_or_else(|| Error::in_file(path, format_args!("has no header; {NAMING}")))?;
    let body: String = text.split_inclusive('\n').skip(header.line).collect();
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(header.separator)
        .quoting(header.separator != b'\t' || has_quoted_cells(&body, header.width))
        .from_reader(body.as_bytes());

    let (mut collector, mut record) = (Collector::new(path), csv::StringRecord::new());
    loop {
        let before = reader.position().clone();
        if !reader.read_record(&mut record).map_err(|error| Error::in_file(path, error))? {
            return collector.finish();
        }
        // The reader consumes the empty lines before a row with it.
        let consumed = &body[before.byte() as usize..reader.position().byte() as usize];
        let row = consumed.trim_start_matches('\n');
        let line = header.line + before.line() as usize + consumed.len() - row.len();
        let fields: Vec<_> = record.iter().collect();
        if fields.iter().all(|field| field.trim().is_empty()) {
            continue;
        }
        match header.pair(line, &fields) {
            // A stray quote has swallowed other rows, which would be lost with this one.
            Err(problem) if row.trim_end().contains('\n') => return Err(Error::on_line(path, line, problem).into()),
            outcome => collector.add(line, row, outcome)?,
        }
    }
}

/// Whether the quotes of a TSV enclose cells, which may then span lines, as a spreadsheet saves them. In the
/// published sets, a quote is part of the text.
fn has_quoted_cells(body: &str, width: usize) -> bool {
    let rows = || body.lines().filter(|line| !line.trim().is_empty()).map(|line| line.split('\t'));
    let has_broken_rows = rows().any(|row| row.count() < width);
    has_broken_rows || rows().flatten().all(|cell| !cell.starts_with('"') || cell.ends_with('"'))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn what_a_spreadsheet_saves_comes_back(
            rows in prop::collection::vec(("a[aé,; \"]{0,6}z", "b[b,; \"]{0,6}z", any::<bool>()), 1..5),
            separator in prop::sample::select(&b",;\t"[..]),
        ) {
            let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(b"My pairs\n\n".to_vec());
            writer.write_record(["Label", "Premise", "HYPOTHESIS"]).unwrap();
            for (text, hypothesis, entailed) in &rows {
                writer.write_record([if *entailed { "Yes" } else { "neutral" }, text, hypothesis]).unwrap();
                writer.write_record([""; 3]).unwrap();
            }
            let pairs = from_table(Path::new(""), str::from_utf8(&writer.into_inner().unwrap()).unwrap()).unwrap();
            prop_assert_eq!(Vec::from_iter(pairs.into_iter().map(|pair| (pair.text, pair.hypothesis, pair.entailed))), rows);
        }
    }
}
