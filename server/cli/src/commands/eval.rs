use std::path::PathBuf;

use anyhow::{Result, ensure};
use lexent_eval::semeval::{self, Answers, Gold, Scores, multiword};
use lexent_eval::{entailment, rte, substitution};

use super::print;
use crate::options::{ConfigOptions, RouteOptions};

#[derive(clap::Subcommand)]
pub enum Task {
    /// Score substitutes as SemEval-2007's official scorer does
    Substitution(SubstitutionArgs),
    /// Score a file of phrases with SemEval-2007's multiword measure
    Multiword(MultiwordArgs),
    /// Measure accuracy on labelled pairs
    Entailment(EntailmentArgs),
}

#[derive(clap::Args)]
pub struct SubstitutionArgs {
    /// The sentences, in SemEval's XML
    items: PathBuf,
    /// The annotators' substitutes
    #[arg(long, value_name = "FILE")]
    gold: PathBuf,
    /// Score this file of `::` or `:::` answers, and run no method
    #[arg(long, value_name = "FILE", conflicts_with = "method")]
    answers: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    route: RouteOptions,
    #[command(flatten)]
    config: ConfigOptions,
}

#[derive(clap::Args)]
pub struct MultiwordArgs {
    /// The annotators' phrases
    #[arg(long, value_name = "FILE")]
    gold: PathBuf,
    /// A system's phrases
    #[arg(long, value_name = "FILE")]
    answers: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct EntailmentArgs {
    /// The test pairs, in RTE's XML
    pairs: PathBuf,
    /// Training pairs, on which accuracy is also cross-validated
    #[arg(long, value_name = "FILE")]
    train: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    route: RouteOptions,
    #[command(flatten)]
    config: ConfigOptions,
}

pub fn run(task: &Task) -> Result<()> {
    match task {
        Task::Substitution(args) => run_substitution(args),
        Task::Multiword(args) => run_multiword(args),
        Task::Entailment(args) => run_entailment(args),
    }
}

fn run_substitution(args: &SubstitutionArgs) -> Result<()> {
    let (items, gold) = (semeval::read_items(&args.items)?, Gold::read(&args.gold)?);
    ensure!(
        items.iter().any(|item| gold.get(&item.id).is_some()),
        "{} judges no item of {}; check that they belong together",
        args.gold.display(),
        args.items.display(),
    );
    let answers = match &args.answers {
        Some(path) => Answers::read(path)?,
        None => substitution::answer(&args.config.engine()?, args.route.route(), &items)?,
    };
    print_scores(&Scores::of(&answers, &gold)?, args.json)
}

pub fn print_scores(scores: &Scores, json: bool) -> Result<()> {
    if json {
        return print(serde_json::to_string(scores)?);
    }
    print(format_args!(
        "{} items, {} with a mode, {} answered",
        scores.items, scores.items_with_mode, scores.attempted
    ))?;
    print(format_args!("best        {:6.2}   mode {:6.2}", scores.best, scores.best_mode))?;
    print(format_args!("out-of-ten  {:6.2}   mode {:6.2}", scores.oot, scores.oot_mode))?;
    print(format_args!("P@1         {:6.2}", scores.p1))
}

fn run_multiword(args: &MultiwordArgs) -> Result<()> {
    let scores = multiword::score(&args.answers, &args.gold)?;
    if args.json {
        return print(serde_json::to_string(&scores)?);
    }
    print(format_args!("{} gold phrases, {} found, {} genuine", scores.phrases, scores.found, scores.genuine))?;
    print(format_args!("detection       P {:6.2}   R {:6.2}", scores.detection_precision, scores.detection_recall))?;
    print(format_args!(
        "identification  P {:6.2}   R {:6.2}",
        scores.identification_precision, scores.identification_recall
    ))
}

fn run_entailment(args: &EntailmentArgs) -> Result<()> {
    let (test, training) = (rte::read(&args.pairs)?, args.train.as_deref().map(rte::read).transpose()?);
    let report = entailment::evaluate(&args.config.engine()?, args.route.route(), &test, training.as_deref())?;
    if args.json {
        return print(serde_json::to_string(&report)?);
    }
    print(format_args!("accuracy {:.2} on {} pairs", report.accuracy, report.pairs))?;
    report
        .cv_accuracy
        .map_or(Ok(()), |accuracy| print(format_args!("accuracy {accuracy:.2} across the training pairs")))
}
