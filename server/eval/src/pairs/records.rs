//! Pairs as records with named fields: JSON lines, and tables as spreadsheets save them.

use std::path::Path;

use lexent_sdk::Error;
use serde_json::{Map, Value};

use super::{Pair, parse_label};
use crate::Result;

/// The names that each field may have, in the order in which they are tried.
const FIELDS: [&[&str]; 3] = [
    &["text", "premise", "sentence1", "t"],
    &["hypothesis", "sentence2", "h"],
    &["entailed", "gold_label", "label", "entailment"],
];

const NAMES: &str = "name the fields `text`, `hypothesis` and `label`";

/// Where the text, the hypothesis and the label are among a record's fields.
struct Layout {
    places: [usize; 3],
    /// Whether the label's name says what 1 and 0 mean.
    is_flag: bool,
}

impl Layout {
    fn of<'a>(names: impl Iterator<Item = &'a str>) -> Option<Self> {
        let names: Vec<_> = names.map(|name| name.trim().to_lowercase().replace(' ', "_")).collect();
        let [text, hypothesis, label] =
            FIELDS.map(|field| field.iter().find_map(|wanted| names.iter().position(|name| name == wanted)));
        Some(Self { places: [text?, hypothesis?, label?], is_flag: names[label?] == FIELDS[2][0] })
    }

    fn pair(&self, line: usize, fields: &[&str]) -> Result<Pair, String> {
        let [text, hypothesis, label] = self.places.map(|place| fields.get(place).copied().unwrap_or_default().trim());
        let entailed = if self.is_flag && ["0", "1"].contains(&label) { label == "1" } else { parse_label(label)? };
        Pair::new(format!("on line {line}"), text, hypothesis, entailed)
    }
}

pub(super) fn from_json_lines(path: &Path, text: &str) -> Result<Vec<Pair>> {
    let pair = |line: usize, json: &str| {
        let record: Map<_, _> =
            serde_json::from_str(json).map_err(|error| format!("{error}; write one JSON object on each line"))?;
        let layout = Layout::of(record.keys().map(String::as_str)).ok_or(format!("a field is missing; {NAMES}"))?;
        let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let values: Vec<_> =
            record.values().map(|value| if value.is_null() { String::new() } else { plain(value) }).collect();
        layout.pair(line, &Vec::from_iter(values.iter().map(String::as_str)))
    };
    let lines = (1..).zip(text.lines()).filter(|(_, json)| !json.trim().is_empty());
    lines.map(|(line, json)| Ok(pair(line, json).map_err(|problem| Error::on_line(path, line, problem))?)).collect()
}

/// The header is the first line that names the fields, and its separator is the table's.
pub(super) fn from_table(path: &Path, text: &str) -> Result<Vec<Pair>> {
    let header = |(index, line): (usize, &str)| {
        [b'\t', b',', b';', b'|'].into_iter().find_map(|separator| {
            let names = line.split(char::from(separator)).map(|name| name.trim().trim_matches('"'));
            Some((index + 1, separator, names.clone().count(), Layout::of(names)?))
        })
    };
    let (skipped, separator, width, layout) = text
        .lines()
        .enumerate()
        .take(20)
        .find_map(header)
        .ok_or_else(|| Error::in_file(path, format_args!("has no header; {NAMES}")))?;
    let body: String = text.split_inclusive('\n').skip(skipped).collect();

    let mut reader = csv::ReaderBuilder::new();
    reader
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .quoting(separator != b'\t' || is_quoted(&body, width));
    let mut pairs = Vec::new();
    for record in reader.from_reader(body.as_bytes()).records() {
        let record = record.map_err(|error| Error::in_file(path, error))?;
        let start = record.position().map_or((0, 0), |position| (position.byte() as usize, position.line() as usize));
        // The reader counts a record from the empty lines before it.
        let line = skipped + start.1 + body[start.0..].bytes().take_while(|&byte| byte == b'\n').count();
        let fields: Vec<_> = record.iter().collect();
        let pair = match fields.iter().rposition(|field| !field.trim().is_empty()) {
            None => continue,
            Some(last) if last >= width || fields.len() <= layout.places.into_iter().fold(0, usize::max) => {
                Err(format!("the row has {} fields, but the header has {width}; check its quotes", fields.len()))
            }
            Some(_) => layout.pair(line, &fields),
        };
        pairs.push(pair.map_err(|problem| Error::on_line(path, line, problem))?);
    }
    Ok(pairs)
}

/// A spreadsheet quotes whole cells of a TSV, which may then span lines. In the published sets, a quote is text.
fn is_quoted(body: &str, width: usize) -> bool {
    let rows = || body.lines().filter(|line| !line.trim().is_empty()).map(|line| line.split('\t'));
    rows().any(|row| row.count() < width) || rows().flatten().all(|cell| !cell.starts_with('"') || cell.ends_with('"'))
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
