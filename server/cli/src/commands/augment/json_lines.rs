//! Rows of JSON lines. The other fields are copied as they are written, so no number is rounded.

use std::io::BufRead;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use indexmap::IndexMap;
use lexent_grpc::proto::{LabelledSpan, ParaphraseRequest, Variant};
use lexent_sdk::source;
use serde_json::value::{RawValue, to_raw_value};

use super::{ADDED, Rows};

type Object = IndexMap<String, Box<RawValue>>;

pub(super) struct JsonLines<'a> {
    path: PathBuf,
    input: Box<dyn BufRead + Send>,
    field: &'a str,
    spans_field: Option<&'a str>,
    row: Object,
    spans: Vec<Object>,
}

impl<'a> JsonLines<'a> {
    pub fn open(path: &Path, field: &'a str, spans_field: Option<&'a str>) -> Result<Self> {
        Ok(Self {
            path: path.to_owned(),
            input: source::open(path)?,
            field,
            spans_field,
            row: Object::new(),
            spans: Vec::new(),
        })
    }

    fn request(&mut self) -> Result<ParaphraseRequest, String> {
        let text = field(&self.row, self.field).ok_or_else(|| format!("the row has no text in `{}`", self.field))?;
        let Some(name) = self.spans_field else { return Ok(ParaphraseRequest { text, ..Default::default() }) };
        let malformed = || format!("`{name}` is not a list of objects with `start` and `end`");
        self.spans = field(&self.row, name).ok_or_else(malformed)?;
        let span = |span: &Object| {
            Some(LabelledSpan { start: field(span, "start")?, end: field(span, "end")?, ..Default::default() })
        };
        Ok(ParaphraseRequest {
            text,
            spans: self.spans.iter().map(span).collect::<Option<_>>().ok_or_else(malformed)?,
            ..Default::default()
        })
    }
}

fn field<T: serde::de::DeserializeOwned>(object: &Object, name: &str) -> Option<T> {
    serde_json::from_str(object.get(name)?.get()).ok()
}

impl Rows for JsonLines<'_> {
    fn preamble(&self) -> Vec<u8> {
        Vec::new()
    }

    fn advance(&mut self) -> Result<Option<Result<ParaphraseRequest, String>>> {
        let mut line = Vec::new();
        while line.trim_ascii().is_empty() {
            if self
                .input
                .read_until(b'\n', &mut line)
                .with_context(|| format!("cannot read {}", self.path.display()))?
                == 0
            {
                return Ok(None);
            }
        }
        Ok(Some(match serde_json::from_slice(&line) {
            Ok(row) => {
                self.row = row;
                self.request()
            }
            Err(_) => {
                self.row =
                    [("lexent_line".to_owned(), to_raw_value(&String::from_utf8_lossy(line.trim_ascii()))?)].into();
                Err("the line is not a JSON object in UTF-8".into())
            }
        }))
    }

    fn write(&self, variant: Option<(usize, &Variant)>, error: &str, output: &mut Vec<u8>) -> Result<()> {
        let mut row = self.row.clone();
        if let Some((_, variant)) = variant {
            row[self.field] = to_raw_value(&variant.text)?;
            let mut spans = self.spans.clone();
            for (span, moved) in spans.iter_mut().zip(&variant.spans) {
                (span["start"], span["end"]) = (to_raw_value(&moved.start)?, to_raw_value(&moved.end)?);
            }
            row.extend(self.spans_field.map(str::to_owned).zip(Some(to_raw_value(&spans)?)));
        }
        row.insert(ADDED[0].to_owned(), to_raw_value(&variant.map_or(0, |(number, _)| number))?);
        if !error.is_empty() {
            row.insert(ADDED[1].to_owned(), to_raw_value(error)?);
        }
        serde_json::to_writer(&mut *output, &row)?;
        output.push(b'\n');
        Ok(())
    }
}
