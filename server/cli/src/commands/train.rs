use std::path::PathBuf;

use anyhow::{Result, ensure};
use lexent_eval::semeval::{self, Gold};
use lexent_eval::training;
use lexent_host::weights;

use super::eval::print_scores;
use crate::options::ConfigOptions;

#[derive(clap::Subcommand)]
pub enum Task {
    /// Fit the weights of `fused`, and print their cross-validated scores
    Substitution(SubstitutionArgs),
}

#[derive(clap::Args)]
pub struct SubstitutionArgs {
    /// The sentences, in SemEval's XML
    items: PathBuf,
    /// The annotators' substitutes
    #[arg(long, value_name = "FILE")]
    gold: PathBuf,
    /// The file to write, for a language's `substitution_weights`
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// The language [default: the configured one]
    #[arg(long, value_name = "L", default_value = "", hide_default_value = true)]
    lang: String,
    /// Print the scores as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    config: ConfigOptions,
}

pub fn run(Task::Substitution(args): &Task) -> Result<()> {
    let (items, gold) = (semeval::read_items(&args.items)?, Gold::read(&args.gold)?);
    let output = args.output.canonicalize().ok();
    let is_input =
        [&args.items, &args.gold].iter().any(|input| output.is_some() && input.canonicalize().ok() == output);
    ensure!(!is_input, "{} is one of the inputs; give `--output` another file", args.output.display());

    let trained = training::train(&args.config.engine()?, &args.lang, &items, &gold)?;
    let name = args.items.file_name().unwrap_or_default().display();
    let note = format!("Weights of `fused` substitution, fitted by `lexent train substitution` on {name}.");
    weights::write(&args.output, &trained.weights, &note)?;
    eprintln!("Wrote {}. Cross-validated by word:", args.output.display());
    print_scores(&trained.cross_validated, args.json)
}
