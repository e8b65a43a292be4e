//! `lexent expand`: finds further words to search for, for each word of a query.

use anyhow::Result;
use lexent_grpc::json;
use lexent_grpc::proto::{ExpandRequest, Expansion, Relation};

use super::print;
use crate::backend::Backend;
use crate::batch;
use crate::options::{BackendOptions, JsonOptions, LanguageOption, or_flag};

#[derive(clap::Args)]
pub struct Args {
    /// The search query
    #[arg(required_unless_present = "batch", conflicts_with = "batch")]
    query: Option<String>,
    /// Give more general words too
    #[arg(long)]
    hypernyms: bool,
    /// Give more specific words too
    #[arg(long)]
    hyponyms: bool,
    /// Pick senses by their glosses alone
    #[arg(long)]
    no_model: bool,
    /// The lowest weight to give [default: 0.15]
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
    let backend = Backend::new(&args.backend)?;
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

    let response = answer(ExpandRequest { query: args.query.unwrap_or_default(), ..Default::default() })?;
    if args.json.response {
        return print(json::encode(&response));
    }
    for term in &response.terms {
        let expansions = Vec::from_iter(term.expansions.iter().map(describe));
        print(format_args!("{}: {}", term.lemma, expansions.join(", ")))?;
    }
    Ok(())
}

/// An expansion with its weight, and with its relation unless it is a synonym.
fn describe(expansion: &Expansion) -> String {
    let mut description = format!("{} {:.2}", expansion.text, expansion.weight);
    if expansion.relation() != Relation::Synonym {
        description += &format!(" ({:?})", expansion.relation()).to_lowercase();
    }
    description
}
