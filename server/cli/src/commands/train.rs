use std::path::PathBuf;

use anyhow::{Context, Result};
use lexent_eval::dataset::Dataset;
use lexent_eval::semeval::Letters;
use lexent_eval::substitution::Report;
use lexent_eval::training::Training;
use lexent_eval::{entailment, pairs};
use lexent_host::{Route, weights};
use serde_json::json;

use super::eval::print_report;
use super::{print, protect_inputs};
use crate::options::{ConfigOptions, Features, LanguageOption};

#[derive(clap::Subcommand)]
pub enum Task {
    /// Fit the weights of `fused`, for a language's `substitution_weights`
    Substitution(SubstitutionArgs),
    /// Fit `svm` or `kstar`, for a language's `entailment_models`
    Entailment(EntailmentArgs),
}

#[derive(clap::Args)]
pub struct SubstitutionArgs {
    /// Judgements: TSV files, SWORDS' JSON, or one file of SemEval's XML
    #[arg(required = true)]
    items: Vec<PathBuf>,
    /// For the XML, the annotators' substitutes
    #[arg(long, value_name = "FILE")]
    gold: Option<PathBuf>,
    /// Start from no weights, and not from the language's present ones
    #[arg(long)]
    from_scratch: bool,
    /// Also print the scores without each group of features
    #[arg(long, conflicts_with = "json")]
    ablate: bool,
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
    #[command(flatten)]
    lang: LanguageOption,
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

fn run_substitution(SubstitutionArgs { items, gold, from_scratch, ablate, common }: &SubstitutionArgs) -> Result<()> {
    protect_inputs(&common.output, items.iter().chain(gold))?;
    let datasets = items
        .iter()
        .map(|path| Dataset::read(path, gold.as_deref(), Letters::Unicode))
        .collect::<Result<Vec<_>, _>>()?;
    let training = Training::run(&common.config.engine()?, &common.lang.name, &datasets, *from_scratch)?;
    let names = Vec::from_iter(datasets.iter().map(|dataset| dataset.name.as_str()));
    let note =
        format!("Weights of `fused` substitution, fitted by `lexent train substitution`\non {}.", names.join(" and "));
    weights::write(&common.output, &training.fused, &note)?;
    eprintln!("Wrote {}. Cross-validated by word:", common.output.display());

    let reports = training.cross_validate()?;
    if common.json {
        return print(serde_json::to_string(&names.into_iter().zip(reports).collect::<indexmap::IndexMap<_, _>>())?);
    }
    names.iter().zip(&reports).try_for_each(|(name, report)| print(name).and_then(|()| print_report(report)))?;
    if *ablate {
        print(format_args!("\nbest / out-of-ten / P@1 on {}", names.join(", ")))?;
        let cell =
            |Report { scores, .. }: &Report| format!(" {:.1} / {:.1} / {:.1} |", scores.best, scores.oot, scores.p1);
        for (name, reports) in [("nothing", reports)].into_iter().chain(training.ablate()?) {
            print(format_args!("| without {name} |{}", String::from_iter(reports.iter().map(cell))))?;
        }
    }
    Ok(())
}

fn run_entailment(EntailmentArgs { pairs, method, features, common }: &EntailmentArgs) -> Result<()> {
    protect_inputs(&common.output, pairs)?;
    let pairs = pairs.iter().map(|path| pairs::read(path)).collect::<Result<Vec<_>, _>>()?.concat();
    let (engine, route) =
        (common.config.engine()?, Route { language: &common.lang.name, method, features: Some((*features).into()) });
    let learner = engine.learner(route)?.with_context(|| format!("`{method}` learns nothing; use `svm` or `kstar`"))?;
    let trained = entailment::train(&engine, route, learner, &pairs)?;
    engine.model(&common.lang.name, trained.classifier)?.write(&common.output)?;
    eprintln!("Wrote {}.", common.output.display());
    match common.json {
        true => print(json!({ "pairs": pairs.len(), "cvAccuracy": trained.cv_accuracy })),
        false => print(format_args!("accuracy {:.2} in 10 folds of {} pairs", trained.cv_accuracy, pairs.len())),
    }
}
