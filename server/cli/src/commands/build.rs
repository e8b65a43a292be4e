//! `lexent build`: makes a latent semantic space or n-gram counts from a user's data.

use std::path::PathBuf;

use anyhow::Result;
use lexent_host::config::{ResourceConfig, Source};

use super::protect_inputs;
use crate::options::ConfigOptions;

#[derive(clap::Subcommand)]
pub enum Kind {
    /// Make a latent semantic space from a corpus
    Lsa {
        /// Text files, or folders of them, with one document on each line
        #[arg(required = true)]
        corpus: Vec<PathBuf>,
        /// The largest number of dimensions [default: 300]
        #[arg(long, value_name = "N")]
        dimensions: Option<usize>,
        /// How many of the commonest lemmas to keep [default: 100000]
        #[arg(long, value_name = "N")]
        terms: Option<usize>,
        #[command(flatten)]
        args: Args,
    },
    /// Count the n-grams of a corpus, or import counts
    Ngram {
        /// Text files, or folders of them
        #[arg(required_unless_present = "counts")]
        corpus: Vec<PathBuf>,
        /// Files or folders of Web 1T, Google Books or `ngram,count`
        #[arg(long, value_name = "FILE", num_args = 1..)]
        counts: Vec<PathBuf>,
        /// The memory for sorting, in MiB [default: 256]
        #[arg(long, value_name = "N")]
        sort_mebibytes: Option<usize>,
        #[command(flatten)]
        args: Args,
    },
}

#[derive(clap::Args)]
pub struct Args {
    /// The file to write, for a resource's `source`
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// The language that analyses the corpus [default: the configured one]
    #[arg(long, value_name = "L")]
    lang: Option<String>,
    #[command(flatten)]
    config: ConfigOptions,
}

pub fn run(kind: Kind) -> Result<()> {
    let (plugin, corpus, counts, settings, args) = match kind {
        Kind::Lsa { corpus, dimensions, terms, args } => {
            ("lsa", corpus, Vec::new(), vec![("dimensions", dimensions), ("terms", terms)], args)
        }
        Kind::Ngram { corpus, counts, sort_mebibytes, args } => {
            ("ngram", corpus, counts, vec![("sort_mebibytes", sort_mebibytes)], args)
        }
    };
    protect_inputs(&args.output, corpus.iter().chain(&counts))?;
    let resource = ResourceConfig {
        plugin: plugin.to_owned(),
        sources: corpus.into_iter().map(Source::Corpus).chain(counts.into_iter().map(Source::Path)).collect(),
        settings: settings.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?.to_string()))).collect(),
        ..ResourceConfig::default()
    };
    args.config.engine()?.build(args.lang.as_deref().unwrap_or_default(), &resource, &args.output)?;
    eprintln!("Wrote {}. Name it as the `source` of a resource with the plugin `{plugin}`.", args.output.display());
    Ok(())
}
