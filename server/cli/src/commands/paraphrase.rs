use std::path::PathBuf;

use anyhow::Result;
use lexent_grpc::json;
use lexent_grpc::proto::{self, ParaphraseRequest};

use super::{one_line, print};
use crate::backend::Backend;
use crate::batch;
use crate::options::BackendOptions;

#[derive(clap::Args)]
pub struct Args {
    /// The original
    #[arg(required_unless_present = "batch", conflicts_with = "batch")]
    text: Option<String>,
    /// Print the response as JSON
    #[arg(long)]
    json: bool,
    /// Read one JSON request a line from this file, or from standard input for -
    #[arg(long, value_name = "FILE")]
    batch: Option<PathBuf>,
    #[command(flatten)]
    variation: Variation,
    #[command(flatten)]
    backend: BackendOptions,
}

/// The flags that `augment` shares.
#[derive(Debug, clap::Args)]
pub struct Variation {
    /// The most variants of each text
    #[arg(long, short = 'n', value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// The share of the content words to swap
    #[arg(long, value_name = "X", default_value_t = 0.2)]
    swap_rate: f64,
    /// The same seed gives the same variants
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How much care to take that the meaning is kept
    #[arg(long, default_value = "checked")]
    level: Level,
    /// The language [default: the configured one]
    #[arg(long, value_name = "L")]
    lang: Option<String>,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Level {
    NoModel,
    OnePass,
    Checked,
}

impl Variation {
    /// Fills in the fields that a request leaves empty.
    pub fn complete(&self, request: ParaphraseRequest) -> ParaphraseRequest {
        fn or<T: Default + PartialEq>(own: T, flag: T) -> T {
            if own == T::default() { flag } else { own }
        }
        let level = match self.level {
            Level::NoModel => proto::Level::NoModel,
            Level::OnePass => proto::Level::OnePass,
            Level::Checked => proto::Level::Checked,
        };
        ParaphraseRequest {
            language: or(request.language, self.lang.clone().unwrap_or_default()),
            count: or(request.count, self.count),
            swap_rate: or(request.swap_rate, self.swap_rate),
            seed: or(request.seed, self.seed),
            level: or(request.level, level.into()),
            ..request
        }
    }
}

pub fn run(args: Args) -> Result<()> {
    let mut backend = Backend::new(&args.backend)?;
    let mut answer = |request| backend.paraphrase(args.variation.complete(request));
    if let Some(path) = &args.batch {
        return batch::run(path, answer);
    }

    let response = answer(ParaphraseRequest { text: args.text.unwrap_or_default(), ..Default::default() })?;
    if args.json {
        return print(json::encode(&response));
    }
    if response.variants.is_empty() {
        eprintln!("No word can be swapped safely.");
    }
    response.variants.iter().try_for_each(|variant| print(one_line(&variant.text)))
}
