//! `lexent suggest`: prints substitutes for every word of a text.

use anyhow::Result;
use lexent_grpc::json;
use lexent_grpc::proto::{SuggestRequest, SuggestResponse, Suggestion};

use super::substitute::OfferOptions;
use super::{excerpt, print};
use crate::backend::Backend;
use crate::batch;
use crate::options::{BackendOptions, JsonOptions, LanguageOption, or_flag};

#[derive(clap::Args)]
pub struct Args {
    /// A paragraph or a few
    #[arg(required_unless_present = "batch", conflicts_with = "batch")]
    text: Option<String>,
    /// The most substitutes to give for each word [default: 5]
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
    /// The lowest score to give
    #[arg(long, value_name = "X", default_value_t = 0.0)]
    min_score: f64,
    #[command(flatten)]
    offer: OfferOptions,
    #[command(flatten)]
    lang: LanguageOption,
    #[command(flatten)]
    json: JsonOptions,
    #[command(flatten)]
    backend: BackendOptions,
}

pub fn run(args: Args) -> Result<()> {
    let backend = Backend::new(&args.backend)?;
    let answer = |mut request: SuggestRequest| {
        args.offer.fill(&mut request.simpler, &mut request.exclude, &mut request.group_by_sense);
        request.language = or_flag(request.language, &args.lang.name);
        request.min_score = request.min_score.max(args.min_score);
        request.limit = or_flag(request.limit, &args.limit.unwrap_or(0));
        backend.call(request)
    };
    if let Some(path) = &args.json.batch {
        return batch::run(path, answer);
    }
    let text = args.text.unwrap_or_default();
    let response = answer(SuggestRequest { text: text.clone(), ..Default::default() })?;
    if args.json.response { print(json::encode(&response)) } else { print_table(&text, &response) }
}

fn print_table(text: &str, response: &SuggestResponse) -> Result<()> {
    if response.words.is_empty() {
        eprintln!("No substitutes.");
    }
    let targets = Vec::from_iter(response.words.iter().map(|word| excerpt(text, word.target.unwrap_or_default())));
    let width = targets.iter().map(|target| target.chars().count()).max().unwrap_or(0);
    let mut rows = targets.iter().zip(&response.words);
    rows.try_for_each(|(target, word)| print(format_args!("{target:width$}  {}", list(word))))
}

/// A word's substitutes, with a semicolon between senses if they are grouped.
fn list(Suggestion { substitutes, senses, .. }: &Suggestion) -> String {
    let texts = Vec::from_iter(substitutes.iter().map(|substitute| &*substitute.text));
    let group =
        |indices: &[u32]| Vec::from_iter(indices.iter().filter_map(|&index| texts.get(index as usize).copied()));
    match senses.is_empty() {
        true => texts.join(", "),
        false => Vec::from_iter(senses.iter().map(|sense| group(&sense.substitutes).join(", "))).join("; "),
    }
}
