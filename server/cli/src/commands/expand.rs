//! `lexent expand`: finds further words to search for, with their boosts.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use lexent_grpc::json;
use lexent_grpc::proto::{ExpandRequest, ExpandResponse, Expansion, Relation};
use serde_json::{Value, json};

use super::print;
use crate::backend::Backend;
use crate::batch;
use crate::options::{BackendOptions, JsonOptions, LanguageOption, or_flag};

#[derive(clap::Args)]
pub struct Args {
    /// The search query
    #[arg(required_unless_present = "batch", conflicts_with = "batch")]
    query: Option<String>,
    /// The documents that are searched, one on each line, in a file or a folder [default: the configured `corpus`]
    #[arg(long, value_name = "FILE")]
    corpus: Vec<PathBuf>,
    /// Print the query for Elasticsearch or OpenSearch that searches this field
    #[arg(long, value_name = "FIELD", conflicts_with_all = ["json", "batch"])]
    elasticsearch: Option<String>,
    /// Give more general words too
    #[arg(long)]
    hypernyms: bool,
    /// Give more specific words too
    #[arg(long)]
    hyponyms: bool,
    /// Pick senses without the masked model
    #[arg(long)]
    no_model: bool,
    /// The lowest weight to give [default: 0.04]
    #[arg(long, value_name = "X")]
    min_weight: Option<f64>,
    #[command(flatten)]
    lang: LanguageOption,
    #[command(flatten)]
    json: JsonOptions,
    #[command(flatten)]
    backend: BackendOptions,
}

pub fn run(args: Args) -> Result<()> {
    ensure!(
        args.corpus.is_empty() || args.backend.server.is_none(),
        "a server takes its corpus from its configuration; set the language's `corpus` there, or leave out `--server`"
    );
    let backend = Backend::with_corpus(&args.backend, &args.corpus)?;
    let answer = |request: ExpandRequest| {
        backend.call(ExpandRequest {
            language: or_flag(request.language, &args.lang.name),
            hypernyms: request.hypernyms || args.hypernyms,
            hyponyms: request.hyponyms || args.hyponyms,
            no_model: request.no_model || args.no_model,
            min_weight: request.min_weight.or(args.min_weight),
            ..request
        })
    };
    if let Some(path) = &args.json.batch {
        return batch::run(path, answer);
    }

    let query = args.query.unwrap_or_default();
    let response = answer(ExpandRequest { query: query.clone(), ..Default::default() })?;
    if args.json.response {
        return print(json::encode(&response));
    }
    if let Some(field) = &args.elasticsearch {
        return print(elasticsearch(field, &query, &response));
    }
    if response.terms.is_empty() && response.related.is_empty() {
        eprintln!("No further word was found.");
    }
    for term in &response.terms {
        let expansions = Vec::from_iter(term.expansions.iter().map(describe));
        print(format_args!("{}: {}", term.lemma, expansions.join(", ")))?;
    }
    if !response.related.is_empty() {
        let related = Vec::from_iter(response.related.iter().map(|word| format!("{} {:.2}", word.text, word.weight)));
        print(format_args!("related words: {}", related.join(", ")))?;
    }
    Ok(())
}

/// The body of a search for a query and all its further words, with one clause on each line.
fn elasticsearch(field: &str, query: &str, response: &ExpandResponse) -> String {
    let expansions = response.terms.iter().flat_map(|term| &term.expansions).map(|own| (&own.text, own.weight));
    let further = expansions.chain(response.related.iter().map(|word| (&word.text, word.weight)));
    let phrase = |(text, weight): (&String, f64)| -> Value {
        json!({ "match_phrase": { field: { "query": text, "boost": (weight * 100.0).round() / 100.0 } } })
    };
    let clauses = [json!({ "match": { field: query } })].into_iter().chain(further.map(phrase));
    let lines = Vec::from_iter(clauses.map(|clause| format!("  {clause}"))).join(",\n");
    format!("{{\"query\":{{\"bool\":{{\"should\":[\n{lines}\n]}}}}}}")
}

/// An expansion with its weight, and with its relation unless it is a synonym.
fn describe(expansion: &Expansion) -> String {
    let mut description = format!("{} {:.2}", expansion.text, expansion.weight);
    if expansion.relation() != Relation::Synonym {
        description += &format!(" ({:?})", expansion.relation()).to_lowercase();
    }
    description
}
