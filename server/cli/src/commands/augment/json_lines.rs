//! Rows of JSON lines. The other fields are copied as they are written, so no number is rounded.

use std::path::Path;

use anyhow::{Context, Result};
use indexmap::IndexMap;
use lexent_grpc::proto::{LabelledSpan, ParaphraseRequest, Variant};
use lexent_sdk::source;
use serde_json::value::{RawValue, to_raw_value};

use super::{ADDED, Row, Rows};

type Object = IndexMap<String, Box<RawValue>>;

struct Line<'a> {
    /// Its fields, or its text if it is no object.
    object: Result<Object, String>,
    field: &'a str,
    spans_field: Option<&'a str>,
}

pub(super) fn open<'a>(path: &'a Path, field: &'a str, spans_field: Option<&'a str>) -> Result<Rows<'a>> {
    let (mut input, mut line) = (source::open(path)?, Vec::new());
    let mut next = move || {
        while source::read_line(&mut input, &mut line).with_context(|| format!("cannot read {}", path.display()))? {
            if !line.trim_ascii().is_empty() {
                let object =
                    serde_json::from_slice(&line).map_err(|_| String::from_utf8_lossy(line.trim_ascii()).into_owned());
                return Ok(Some(Box::new(Line { object, field, spans_field }) as Box<dyn Row>));
            }
        }
        Ok(None)
    };
    Ok((Vec::new(), Box::new(std::iter::from_fn(move || next().transpose()))))
}

fn field<T: serde::de::DeserializeOwned>(object: &Object, name: &str) -> Option<T> {
    serde_json::from_str(object.get(name)?.get()).ok()
}

impl Row for Line<'_> {
    fn request(&self) -> Result<ParaphraseRequest, String> {
        let object = self.object.as_ref().map_err(|_| "the line is not a JSON object in UTF-8")?;
        let text = field(object, self.field).ok_or_else(|| format!("the row has no text in `{}`", self.field))?;
        let Some(name) = self.spans_field else { return Ok(ParaphraseRequest { text, ..Default::default() }) };
        let span = |span: &Object| {
            Some(LabelledSpan { start: field(span, "start")?, end: field(span, "end")?, ..Default::default() })
        };
        let spans = field::<Vec<Object>>(object, name).and_then(|spans| spans.iter().map(span).collect());
        let spans = spans.ok_or_else(|| format!("`{name}` is not a list of objects with `start` and `end`"))?;
        Ok(ParaphraseRequest { text, spans, ..Default::default() })
    }

    fn write(&self, variant: Option<(usize, &Variant)>, error: &str, output: &mut Vec<u8>) -> Result<()> {
        let mut row = match &self.object {
            Ok(object) => object.clone(),
            Err(line) => [("lexent_line".to_owned(), to_raw_value(line)?)].into(),
        };
        if let Some((_, variant)) = variant {
            row[self.field] = to_raw_value(&variant.text)?;
            let mut spans: Vec<Object> = self.spans_field.and_then(|name| field(&row, name)).unwrap_or_default();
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
