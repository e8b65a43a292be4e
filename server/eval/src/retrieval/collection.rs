//! A test collection: documents, queries, and judgements of which documents are relevant to which query.

use std::collections::HashMap;
use std::path::Path;

use serde_json::{Map, Value};

use crate::{Error, Result};

/// The names that collections give to a record's id, in the order in which they are tried.
const ID_FIELDS: [&str; 8] = ["id", "_id", "docid", "doc_id", "docno", "qid", "query_id", "query-id"];

/// The fields whose texts are joined to a record's text.
const TEXT_FIELDS: [&str; 6] = ["title", "text", "contents", "body", "abstract", "query"];

/// A document or a query.
#[derive(Debug, Clone)]
pub struct Record {
    /// What the judgements call it.
    pub id: String,
    /// Its text, on one line.
    pub text: String,
}

/// A query that has a relevant document.
#[derive(Debug, Clone)]
pub struct Topic {
    /// The query.
    pub query: Record,
    /// The grade of each relevant document, by its id. It is above zero.
    pub grades: HashMap<String, f64>,
}

/// Documents, and the queries to run on them.
#[derive(Debug, Clone)]
pub struct Collection {
    /// In the order of their file.
    pub documents: Vec<Record>,
    /// In the order of their file.
    pub topics: Vec<Topic>,
    /// How many queries were left out, since no document is judged relevant to them.
    pub unjudged_queries: usize,
    /// How many of the topics' relevant documents are not among the documents. They count as not found.
    pub absent_documents: usize,
}

impl Collection {
    /// Reads the three files of a collection.
    pub fn read(documents: &Path, queries: &Path, qrels: &Path) -> Result<Self> {
        let (documents, queries, mut grades) = (read_records(documents)?, read_records(queries)?, read_qrels(qrels)?);
        let total = queries.len();
        let judged = |query: Record| Some(Topic { grades: grades.remove(&query.id)?, query });
        let topics = Vec::from_iter(queries.into_iter().filter_map(judged));

        let ids = std::collections::HashSet::<_>::from_iter(documents.iter().map(|document| &document.id));
        let relevant = topics.iter().flat_map(|topic| topic.grades.keys());
        let (present, absent): (Vec<_>, Vec<_>) = relevant.partition(|id| ids.contains(id));
        if present.is_empty() {
            return Err(Error::Unsuitable(format!(
                "no line of {} names one of the queries and one of the documents as relevant; check that the files belong \
                 together, and that they come in the order DOCUMENTS QUERIES QRELS",
                qrels.display()
            )));
        }
        let (unjudged_queries, absent_documents) = (total - topics.len(), absent.len());
        Ok(Self { documents, topics, unjudged_queries, absent_documents })
    }
}

/// How a file writes its records. Its first line decides.
#[derive(Clone, Copy)]
enum Layout {
    Json,
    /// An id, a tab and the text.
    Tabs,
    /// The text alone. Its id is the number of its line, from 1.
    Text,
}

fn read_records(path: &Path) -> Result<Vec<Record>> {
    let (mut records, mut lines, mut layout, mut number) = (Vec::new(), HashMap::new(), None, 0);
    lexent_source::for_each_line(path, |line| {
        number += 1;
        if line.trim().is_empty() {
            return Ok(());
        }
        let first = match line.trim_start().starts_with('{') {
            true => Layout::Json,
            false if line.contains('\t') => Layout::Tabs,
            false => Layout::Text,
        };
        let (id, text) = match layout.get_or_insert(first) {
            Layout::Json => json_record(line)?,
            Layout::Tabs => {
                let (id, text) = line.split_once('\t').unwrap_or((line, ""));
                (id.trim().to_owned(), text.to_owned())
            }
            Layout::Text => (number.to_string(), line.to_owned()),
        };
        if records.is_empty() && ID_FIELDS.contains(&id.to_lowercase().as_str()) {
            return Ok(());
        }
        if let Some(earlier) = lines.insert(id.clone(), number) {
            return Err(format!("has the id of line {earlier}; give each its own"));
        }
        let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
        records.push(Record { id, text: Vec::from_iter(words).join(" ") });
        Ok(())
    })?;
    if records.is_empty() {
        return Err(lexent_sdk::Error::in_file(path, "is empty; put one document or query on each line").into());
    }
    Ok(records)
}

/// The id and the text of a JSON object.
fn json_record(line: &str) -> Result<(String, String), String> {
    let object: Map<String, Value> =
        serde_json::from_str(line).map_err(|error| format!("is no JSON object ({error}); write one on each line"))?;
    let id = match ID_FIELDS.iter().find_map(|name| object.get(*name)) {
        Some(Value::String(id)) => id.clone(),
        Some(Value::Number(id)) => id.to_string(),
        _ => return Err(format!("has no id; give it one of the fields {}", ID_FIELDS.join(", "))),
    };
    let texts = Vec::from_iter(TEXT_FIELDS.iter().filter_map(|name| object.get(*name)?.as_str()));
    if texts.is_empty() {
        return Err(format!("has no text; give it one of the fields {}", TEXT_FIELDS.join(", ")));
    }
    Ok((id, texts.join(" ")))
}

/// The grades of the relevant documents, by query and document. A line is `QUERY DOCUMENT`, BEIR's `QUERY DOCUMENT GRADE`
/// or TREC's `QUERY 0 DOCUMENT GRADE`. A header is skipped.
fn read_qrels(path: &Path) -> Result<HashMap<String, HashMap<String, f64>>> {
    let (mut grades, mut is_first) = (HashMap::<_, HashMap<_, _>>::new(), true);
    lexent_source::for_each_line(path, |line| {
        let separator = ['\t', ';', ','].into_iter().find(|&separator| line.contains(separator));
        let fields: Vec<_> = match separator {
            // An id may hold a comma where white space separates the fields.
            Some(separator) if separator == '\t' || line.split(separator).all(|own| !own.trim().contains(' ')) => line
                .split(separator)
                .map(|field| field.trim().trim_matches('"'))
                .filter(|own| !own.is_empty())
                .collect(),
            _ => line.split_whitespace().collect(),
        };
        let (query, document, grade) = match fields[..] {
            [] => return Ok(()),
            [first, ..] if first.starts_with('#') => return Ok(()),
            [query, document] => (query, document, "1"),
            [query, document, grade] | [query, _, document, grade] => (query, document, grade),
            _ => return Err("is no judgement; write QUERY DOCUMENT, with a GRADE after them if you have one".into()),
        };
        match (grade.parse::<f64>().ok().filter(|grade| grade.is_finite()), std::mem::take(&mut is_first)) {
            (Some(grade), _) if grade > 0.0 => {
                grades.entry(query.to_owned()).or_default().insert(document.to_owned(), grade);
            }
            (Some(_), _) | (None, true) => {}
            (None, false) => {
                return Err("has a grade that is no number; write 0 for a document that is not relevant".into());
            }
        }
        Ok(())
    })?;
    Ok(grades)
}
