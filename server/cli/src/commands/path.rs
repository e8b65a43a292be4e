//! `lexent path`: shows a shortest path between two words in the semantic graph.

use anyhow::Result;
use lexent_grpc::json;
use lexent_grpc::proto::{FindPathRequest, Step};

use super::{one_line, print};
use crate::backend::Backend;
use crate::options::{BackendOptions, LanguageOption};

#[derive(clap::Args)]
pub struct Args {
    /// The word where the path starts
    from: String,
    /// The word where it ends
    to: String,
    /// Go between the words' semantic types, and not their senses
    #[arg(long)]
    types: bool,
    /// Use only these relations, with commas between them
    #[arg(long, value_name = "NAMES", value_delimiter = ',', conflicts_with = "types")]
    relations: Vec<String>,
    #[command(flatten)]
    lang: LanguageOption,
    /// Print the response as JSON, with the size of the graph
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    backend: BackendOptions,
}

pub fn run(Args { from, to, types, relations, lang, json, backend }: Args) -> Result<()> {
    let request = FindPathRequest { from, to, types, relations, language: lang.name, ..Default::default() };
    let response = Backend::new(&backend)?.call(request.clone())?;
    if json {
        return print(json::encode(&response));
    }
    let Some((first, rest)) = response.steps.split_first() else {
        return match (response.from_nodes, response.to_nodes) {
            (0, _) => print_unknown(&request.from),
            (_, 0) => print_unknown(&request.to),
            _ => print("no path"),
        };
    };
    print(&first.label)?;
    for Step { label, relation, backward } in rest {
        let arrow = if *backward { format!("<-{relation}-") } else { format!("-{relation}->") };
        print(format_args!("  {arrow} {label}"))?;
    }
    print(format_args!("length {}", rest.len()))
}

fn print_unknown(word: &str) -> Result<()> {
    print(format_args!("no path: the graph lacks `{}`", one_line(word)))
}
