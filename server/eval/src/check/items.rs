//! Reads labelled answers and claims from JSON lines.

use std::path::Path;

use lexent_core::ByteSpan;
use lexent_core::tasks::check::Query;
use lexent_sdk::source;
use serde::Deserialize;

use crate::Result;

const FORMAT: &str = "write one JSON object a line, with `sources` (a list of texts), `answer` or `claim`, and \
                      `supported` (true or false) or `spans` (a list of objects with `start` and `end`)";

/// An answer or a single claim, with its sources and its labels.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Item {
    /// What the user asked, or nothing.
    pub question: String,
    /// The texts to check it against.
    pub sources: Vec<String>,
    /// The answer or claim.
    pub answer: String,
    /// Whether the sources support all of it.
    pub supported: bool,
    /// Its wrong words, by their start. Spans may overlap. None where only the whole is labelled.
    pub spans: Option<Vec<ByteSpan>>,
    /// Its sentences that make no claim, by their start. None where these are not labelled.
    pub no_claims: Option<Vec<ByteSpan>>,
    /// The task or kind under which it is reported.
    pub group: Option<String>,
}

impl Item {
    /// Calls `ask` with the item as a request. Its sources are numbered from 1, which is how an answer cites them.
    pub(super) fn with_query<T>(&self, ask: impl FnOnce(&Query) -> T) -> T {
        let ids = Vec::from_iter((1..=self.sources.len()).map(|position| position.to_string()));
        let [sources, ids] = [&self.sources, &ids].map(|texts| Vec::from_iter(texts.iter().map(String::as_str)));
        ask(&Query { answer: &self.answer, question: &self.question, sources: &sources, ids: &ids })
    }
}

/// A line of a file. Any other field, such as `id`, is the user's own.
#[derive(Deserialize)]
struct Record {
    question: Option<String>,
    sources: Vec<String>,
    answer: Option<String>,
    claim: Option<String>,
    supported: Option<bool>,
    spans: Option<Vec<CodePointSpan>>,
    no_claims: Option<Vec<CodePointSpan>>,
    task: Option<String>,
    kind: Option<String>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `start` and `end`")]
struct CodePointSpan {
    start: usize,
    end: usize,
}

/// Reads a file of JSON lines, which may be gzipped. Its offsets count code points.
pub fn read(path: &Path) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    source::for_each_line(path, |line| {
        if !line.trim().is_empty() {
            items.push(parse(line)?);
        }
        Ok(())
    })?;
    if items.is_empty() {
        return Err(lexent_sdk::Error::in_file(path, format!("has no item; {FORMAT}")).into());
    }
    Ok(items)
}

fn parse(line: &str) -> Result<Item, String> {
    if !line.trim_start().starts_with('{') {
        return Err(format!("is not a JSON object; {FORMAT}"));
    }
    let record: Record = serde_json::from_str(line).map_err(|error| {
        // serde_json sees one line at a time, so its line number would mislead.
        format!("{}; {FORMAT}", error.to_string().replace(" at line 1 column ", " at column "))
    })?;
    let answer = match (record.answer, record.claim) {
        (Some(text), None) | (None, Some(text)) => text,
        (Some(_), Some(_)) => return Err("has both `answer` and `claim`; keep the one to check".into()),
        (None, None) => return Err("has no `answer` and no `claim`; add the text to check".into()),
    };
    let spans = record.spans.map(|spans| to_bytes("spans", &spans, &answer)).transpose()?;
    let no_claims = record.no_claims.map(|spans| to_bytes("no_claims", &spans, &answer)).transpose()?;
    let (supported, spans) = match (record.supported, spans) {
        (None, None) => {
            return Err("has no label; add `supported` (true or false), or the wrong words as `spans`".into());
        }
        (Some(true), Some(spans)) if !spans.is_empty() => {
            return Err("is `supported` but has `spans`, which mark wrong words; correct one of the two".into());
        }
        // An answer that is not supported has wrong words, so an empty list means that nobody marked them.
        (Some(supported), spans) => (supported, spans.filter(|spans| supported || !spans.is_empty())),
        (None, Some(spans)) => (spans.is_empty(), Some(spans)),
    };
    let (question, group) = (record.question.unwrap_or_default(), record.task.or(record.kind));
    Ok(Item { question, sources: record.sources, answer, supported, spans, no_claims, group })
}

fn to_bytes(field: &str, spans: &[CodePointSpan], text: &str) -> Result<Vec<ByteSpan>, String> {
    let offsets = Vec::from_iter(text.char_indices().map(|(offset, _)| offset).chain([text.len()]));
    let length = offsets.len() - 1;
    let convert = |&CodePointSpan { start, end }| match start < end && end <= length {
        true => Ok(ByteSpan { start: offsets[start], end: offsets[end] }),
        false => Err(format!(
            "{start}..{end} in `{field}` is no stretch of the text; give start < end <= {length}, counted in code points"
        )),
    };
    let mut spans = spans.iter().map(convert).collect::<Result<Vec<_>, _>>()?;
    spans.sort();
    Ok(spans)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    #[test]
    fn either_label_gives_the_verdict() {
        let labels = |fields: &str| {
            let item = parse(&format!(r#"{{"sources": [], "answer": "No.", {fields}}}"#)).unwrap();
            (item.supported, item.spans.map(|spans| spans.len()))
        };
        assert_eq!(labels(r#""supported": true"#), (true, None));
        assert_eq!(labels(r#""spans": []"#), (true, Some(0)));
        assert_eq!(labels(r#""spans": [{"start": 0, "end": 2}]"#), (false, Some(1)));
        assert_eq!(labels(r#""supported": true, "spans": []"#), (true, Some(0)));
        assert_eq!(labels(r#""supported": false, "spans": []"#), (false, None));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn spans_count_code_points(before in "[a é😀]{0,5}", words in "[a é😀]{1,5}", after in "[a é😀]{0,5}") {
            let start = before.chars().count();
            let spans = json!([{"start": start, "end": start + words.chars().count()}]);
            let answer = [&*before, &words, &after].concat();
            let line = json!({"sources": [], "answer": answer, "spans": spans, "no_claims": spans});
            let item = parse(&line.to_string()).unwrap();
            let expected = Some(vec![ByteSpan::from(0..words.len()).shifted(before.len())]);
            prop_assert_eq!((&item.spans, &item.no_claims), (&expected, &expected));
        }
    }
}
