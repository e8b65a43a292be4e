use std::path::PathBuf;

use anyhow::{Context, Result};
use lexent_eval::semeval::{self, Gold};
use lexent_eval::{entailment, pairs, training};
use lexent_host::{Route, weights};
use serde_json::json;

use super::eval::print_scores;
use super::{print, protect_inputs};
use crate::options::{ConfigOptions, Features};

#[derive(clap::Subcommand)]
pub enum Task {
    /// Fit the weights of `fused`, for a language's `substitution_weights`
    Substitution(SubstitutionArgs),
    /// Fit `svm` or `kstar`, for a language's `entailment_models`
    Entailment(EntailmentArgs),
}

#[derive(clap::Args)]
pub struct SubstitutionArgs {
    /// The sentences, in SemEval's XML
    items: PathBuf,
    /// The annotators' substitutes
    #[arg(long, value_name = "FILE")]
    gold: PathBuf,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
pub struct EntailmentArgs {
    /// Labelled pairs, as RTE's XML, JSON lines, CSV or TSV
    #[arg(required = true)]
    pairs: Vec<PathBuf>,
    /// `svm` or `kstar`
    #[arg(long, value_name = "M")]
    method: String,
    /// The features that it sees
    #[arg(long, default_value = "all")]
    features: Features,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
struct Common {
    /// The file to write
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// The language [default: the configured one]
    #[arg(long, value_name = "L", default_value = "", hide_default_value = true)]
    lang: String,
    /// Print the cross-validated scores as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    config: ConfigOptions,
}

pub fn run(task: &Task) -> Result<()> {
    match task {
        Task::Substitution(args) => run_substitution(args),
        Task::Entailment(args) => run_entailment(args),
    }
}

fn run_substitution(SubstitutionArgs { items, gold, common }: &SubstitutionArgs) -> Result<()> {
    protect_inputs(&common.output, [items, gold])?;
    let name = items.file_name().unwrap_or_default().display();
    let (items, gold) = (semeval::read_items(items)?, Gold::read(gold)?);
    let trained = training::train(&common.config.engine()?, &common.lang, &items, &gold)?;
    let note = format!("Weights of `fused` substitution, fitted by `lexent train substitution` on {name}.");
    weights::write(&common.output, &trained.weights, &note)?;
    eprintln!("Wrote {}. Cross-validated by word:", common.output.display());
    if common.json {
        print(serde_json::to_string(&trained.cross_validated)?)
    } else {
        print_scores(&trained.cross_validated)
    }
}

fn run_entailment(EntailmentArgs { pairs, method, features, common }: &EntailmentArgs) -> Result<()> {
    protect_inputs(&common.output, pairs)?;
    let pairs = pairs.iter().map(|path| pairs::read(path)).collect::<Result<Vec<_>, _>>()?.concat();
    let (engine, route) =
        (common.config.engine()?, Route { language: &common.lang, method, features: Some((*features).into()) });
    let learner = engine.learner(route)?.with_context(|| format!("`{method}` learns nothing; use `svm` or `kstar`"))?;
    let trained = entailment::train(&engine, route, learner, &pairs)?;
    engine.model(&common.lang, trained.classifier)?.write(&common.output)?;
    eprintln!("Wrote {}.", common.output.display());
    match common.json {
        true => print(json!({ "pairs": pairs.len(), "cvAccuracy": trained.cv_accuracy })),
        false => print(format_args!("accuracy {:.2} in 10 folds of {} pairs", trained.cv_accuracy, pairs.len())),
    }
}
