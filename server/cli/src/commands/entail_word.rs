//! `lexent entail-word`: decides whether a sentence and the same sentence with one word replaced entail each other.

use anyhow::Result;
use lexent_grpc::json;
use lexent_grpc::proto::EntailWordRequest;

use super::{excerpt, print};
use crate::backend::Backend;
use crate::options::{BackendOptions, JsonOptions, RouteOptions};
use crate::{batch, marked};

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = marked::HELP, required_unless_present = "batch", conflicts_with = "batch")]
    text: Option<String>,
    /// The word to put in its place
    #[arg(required_unless_present = "batch")]
    word: Option<String>,
    #[command(flatten)]
    json: JsonOptions,
    #[command(flatten)]
    route: RouteOptions,
    #[command(flatten)]
    backend: BackendOptions,
}

pub fn run(args: Args) -> Result<()> {
    let backend = Backend::new(&args.backend)?;
    let answer = |mut request: EntailWordRequest| {
        args.route.fill(&mut request.language, &mut request.method, &mut request.resources);
        backend.call(request)
    };
    if let Some(path) = &args.json.batch {
        return batch::run(path, answer);
    }

    let (text, target) = marked::unmark(&args.text.unwrap_or_default())?;
    let word = args.word.unwrap_or_default();
    let response = answer(EntailWordRequest { text: text.clone(), target: Some(target), word, ..Default::default() })?;
    if args.json.response {
        return print(json::encode(&response));
    }
    print_direction("forward", response.forward, response.forward_probability)?;
    print_direction("backward", response.backward, response.backward_probability)?;
    if let Some(span) = response.reversed_by {
        print(format_args!("“{}” turns the direction round", excerpt(&text, span)))?;
    }
    Ok(())
}

fn print_direction(direction: &str, entailed: bool, probability: f64) -> Result<()> {
    let verdict = if entailed { "entailed" } else { "not entailed" };
    print(format_args!("{direction}: {verdict} ({probability:.3})"))
}
