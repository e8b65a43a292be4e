//! The rows of a file of JSON lines.
//!
//! A row is written by replacing parts of its line, and is never serialized again. So its numbers, escapes, spacing and
//! repeated keys stay as they are written.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Result, anyhow, bail};
use lexent_grpc::proto::{LabelledSpan, ParaphraseRequest, Variant};
use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;

use super::input::Input;
use super::row::{ERROR_COLUMN, Row, VARIANT_COLUMN};
use crate::batch::lines::{Line, Lines, TooLong};

/// The longest line. Several dozen rows are in memory at once.
const MAX_LINE_BYTES: usize = 64 << 20;

/// The field that holds a line which is not a JSON object.
const LINE_FIELD: &str = "lexent_line";

/// The fields of an object. Of two with the same key the last counts, as in most JSON readers.
type Object<'a> = HashMap<String, &'a RawValue>;

pub(super) struct JsonLines<'a> {
    input: &'a Input,
    text_field: &'a str,
    spans_field: Option<&'a str>,
}

impl<'a> JsonLines<'a> {
    /// Checks every line first, so that no line can end a run halfway.
    pub fn open(input: &'a Input, text_field: &'a str, spans_field: Option<&'a str>) -> Result<Self> {
        if input.text.trim_ascii_start().starts_with(b"[") {
            bail!("{} is a JSON array; write one object on each line, as `jq -c '.[]'` does", input.name);
        }
        let file = Self { input, text_field, spans_field };
        for row in file.rows() {
            let row = row?;
            if row.object().is_some_and(|object| object.contains_key(VARIANT_COLUMN)) {
                bail!(
                    "{}, line {}: the row was already augmented; remove its field `{VARIANT_COLUMN}` first",
                    input.name,
                    row.line_number
                );
            }
        }
        Ok(file)
    }

    pub fn rows(&self) -> impl Iterator<Item = Result<JsonRow<'_>>> + Send {
        Lines::new(&self.input.text[..], MAX_LINE_BYTES).map(|line| {
            let Line { number, content } = line?;
            let line = content.map_err(|TooLong { bytes }| {
                let name = &self.input.name;
                anyhow!("{name}, line {number}: it has {bytes} bytes, but the limit is {MAX_LINE_BYTES}; shorten it")
            })?;
            Ok(JsonRow { file: self, line_number: number, json: mask_invalid_utf8(&line), line })
        })
    }
}

pub(super) struct JsonRow<'a> {
    file: &'a JsonLines<'a>,
    line_number: u64,
    line: Vec<u8>,
    /// The line as valid UTF-8, with the same offsets. This is what is parsed.
    json: String,
}

/// An item of the field that `--spans` names.
#[derive(Deserialize)]
struct RawSpan<'a> {
    #[serde(borrow)]
    start: &'a RawValue,
    #[serde(borrow)]
    end: &'a RawValue,
}

impl JsonRow<'_> {
    fn object(&self) -> Option<Object<'_>> {
        serde_json::from_str(&self.json).ok()
    }

    /// Where a value that was parsed from this row stands in its line.
    fn range_of(&self, value: &RawValue) -> Range<usize> {
        let start = value.get().as_ptr().addr() - self.json.as_ptr().addr();
        start..start + value.get().len()
    }

    /// The row's spans, or `None` if the field that should hold them does not.
    fn spans<'o>(&self, object: &Object<'o>) -> Option<Vec<RawSpan<'o>>> {
        let Some(name) = self.file.spans_field else { return Some(Vec::new()) };
        serde_json::from_str(object.get(name)?.get()).ok()
    }

    /// Appends the line with some of its values replaced, and with further fields at its end.
    fn write(&self, mut replacements: Vec<(Range<usize>, String)>, added: &str, output: &mut Vec<u8>) {
        let closing_brace = self.line.trim_ascii_end().len() - 1;
        let is_empty_object = self.line[..closing_brace].trim_ascii() == b"{";
        let comma = if is_empty_object { "" } else { "," };
        replacements.push((closing_brace..closing_brace, format!("{comma}{added}")));
        replacements.sort_by_key(|(range, _)| range.start);

        let mut copied = 0;
        for (range, replacement) in replacements {
            output.extend(&self.line[copied..range.start]);
            output.extend(replacement.as_bytes());
            copied = range.end;
        }
        output.extend(&self.line[copied..]);
        output.push(b'\n');
    }
}

impl Row for JsonRow<'_> {
    fn request(&self) -> Result<Option<ParaphraseRequest>, String> {
        let JsonLines { text_field, spans_field, .. } = *self.file;
        let object = self.object().ok_or("the line is not a JSON object in UTF-8")?;
        let no_text = || format!("the row has no text in `{text_field}`");
        let raw_text = &self.line[self.range_of(object.get(text_field).ok_or_else(no_text)?)];
        let raw_text = str::from_utf8(raw_text).map_err(|_| "the text is not UTF-8; save the file as UTF-8")?;
        let text = serde_json::from_str(raw_text).map_err(|_| no_text())?;

        let parse = |RawSpan { start, end }: &RawSpan| {
            Some(LabelledSpan { start: start.get().parse().ok()?, end: end.get().parse().ok()?, ..Default::default() })
        };
        let spans = self.spans(&object).and_then(|spans| spans.iter().map(parse).collect()).ok_or_else(|| {
            format!("`{}` is not a list of objects with `start` and `end`", spans_field.unwrap_or_default())
        })?;
        Ok(Some(ParaphraseRequest { text, spans, ..Default::default() }))
    }

    fn write_original(&self, error: &str, output: &mut Vec<u8>) {
        let mut added = format!("\"{VARIANT_COLUMN}\":0");
        if !error.is_empty() {
            added += &format!(",\"{ERROR_COLUMN}\":{}", json!(error));
        }
        if self.object().is_some() {
            self.write(Vec::new(), &added, output);
        } else {
            output.extend(format!("{{\"{LINE_FIELD}\":").as_bytes());
            write_string(&self.line, output);
            output.extend(format!(",{added}}}\n").as_bytes());
        }
    }

    fn write_variant(&self, number: usize, variant: &Variant, output: &mut Vec<u8>) {
        let object = self.object().expect("only an object gives a request");
        let mut replacements = vec![(self.range_of(object[self.file.text_field]), json!(variant.text).to_string())];
        for (span, moved) in self.spans(&object).into_iter().flatten().zip(&variant.spans) {
            replacements.push((self.range_of(span.start), moved.start.to_string()));
            replacements.push((self.range_of(span.end), moved.end.to_string()));
        }
        self.write(replacements, &format!("\"{VARIANT_COLUMN}\":{number}"), output);
    }
}

/// Replaces each byte that is not UTF-8 by a question mark, so that a flaw in one field does not hide the others.
fn mask_invalid_utf8(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|_| '?'));
    }
    text
}

/// Appends bytes as a JSON string. Those that are not UTF-8 are copied as they are.
fn write_string(bytes: &[u8], output: &mut Vec<u8>) {
    output.push(b'"');
    for chunk in bytes.utf8_chunks() {
        let quoted = json!(chunk.valid()).to_string();
        output.extend(&quoted.as_bytes()[1..quoted.len() - 1]);
        output.extend(chunk.invalid());
    }
    output.push(b'"');
}
