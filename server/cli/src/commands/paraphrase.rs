//! `lexent paraphrase`: makes variants of a text that keep its meaning.

use anyhow::Result;
use lexent_grpc::json;
use lexent_grpc::proto::{self, ParaphraseRequest};

use super::{one_line, print};
use crate::backend::Backend;
use crate::batch;
use crate::options::{BackendOptions, JsonOptions, LanguageOption, or_flag};

#[derive(clap::Args)]
pub struct Args {
    /// The text to vary
    #[arg(required_unless_present = "batch", conflicts_with = "batch")]
    text: Option<String>,
    #[command(flatten)]
    json: JsonOptions,
    #[command(flatten)]
    variation: Variation,
    #[command(flatten)]
    backend: BackendOptions,
}

/// The flags that say how a text is varied. `augment` takes them too.
#[derive(Debug, clap::Args)]
pub struct Variation {
    /// The most variants of each text
    #[arg(long, short = 'n', value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// The share of the content words to swap [default: 0.2, and at least two words]
    #[arg(long, value_name = "X", default_value_t = 0.0, hide_default_value = true)]
    swap_rate: f64,
    /// The same seed gives the same variants
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How much care to take that the meaning is kept
    #[arg(long, default_value = "checked")]
    level: Level,
    #[command(flatten)]
    lang: LanguageOption,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Level {
    NoModel,
    OnePass,
    Checked,
}

impl Variation {
    /// Fills the fields that a request leaves empty with the values of the flags.
    pub fn complete(&self, request: ParaphraseRequest) -> ParaphraseRequest {
        let level = match self.level {
            Level::NoModel => proto::Level::NoModel,
            Level::OnePass => proto::Level::OnePass,
            Level::Checked => proto::Level::Checked,
        };
        ParaphraseRequest {
            language: or_flag(request.language, &self.lang.name),
            count: or_flag(request.count, &self.count),
            swap_rate: or_flag(request.swap_rate, &self.swap_rate),
            seed: or_flag(request.seed, &self.seed),
            level: or_flag(request.level, &level.into()),
            ..request
        }
    }
}

pub fn run(args: Args) -> Result<()> {
    let backend = Backend::new(&args.backend)?;
    let answer = |request| backend.call(args.variation.complete(request));
    if let Some(path) = &args.json.batch {
        return batch::run(path, answer);
    }

    let response = answer(ParaphraseRequest { text: args.text.unwrap_or_default(), ..Default::default() })?;
    if args.json.response {
        return print(json::encode(&response));
    }
    if response.variants.is_empty() {
        eprintln!("No word can be swapped safely.");
    }
    for variant in &response.variants {
        print(one_line(&variant.text))?;
    }
    Ok(())
}
