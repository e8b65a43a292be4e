//! `lexent eval entailment` and `lexent eval entail-word`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use lexent_eval::entailment::{self, Report, burial, words};
use lexent_eval::pairs;
use lexent_host::Route;

use super::plot;
use crate::commands::{print, protect_inputs};
use crate::options::{ConfigOptions, Features, RouteOptions};

const LEGEND: plot::Legend = plot::Legend { items: "pairs", positive: "entailed", axis: "Probability of entailment" };

#[derive(clap::Args)]
pub struct Args {
    /// The test pairs, as RTE's XML, JSON lines, CSV or TSV
    pairs: PathBuf,
    /// Training pairs: a method that learns is fitted on them, and any method is cross-validated
    #[arg(long, value_name = "FILE")]
    train: Option<PathBuf>,
    /// The features of `svm` or `kstar` [default: all]
    #[arg(long)]
    features: Option<Features>,
    /// Suggest the lowest threshold that has this precision
    #[arg(long, value_name = "PERCENT", default_value_t = 95.0)]
    precision: f64,
    /// Also write the reliability plot to this file, as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Judge 200 of the texts alone, and each buried in this many words of the others
    #[arg(long, value_name = "WORDS", conflicts_with_all = ["train", "plot"], value_parser = clap::value_parser!(u32).range(..=250_000))]
    bury: Option<u32>,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
pub struct WordArgs {
    /// The TSV file of WHiC or of BLESS
    items: PathBuf,
    /// For BLESS, which rows to take
    #[arg(long, value_name = "NAME", default_value = "test")]
    fold: String,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
struct Common {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    route: RouteOptions,
    #[command(flatten)]
    config: ConfigOptions,
}

pub fn run(args @ Args { common, precision, .. }: &Args) -> Result<()> {
    ensure!(*precision > 1.0 && *precision <= 100.0, "`--precision` is {precision}; give a percentage, such as 95");
    args.plot.iter().try_for_each(|path| protect_inputs(path, args.train.iter().chain([&args.pairs])))?;
    let (test, training) = (pairs::read(&args.pairs)?, args.train.as_deref().map(pairs::read).transpose()?);
    let (engine, route) =
        (common.config.engine()?, Route { features: args.features.map(Into::into), ..common.route.route() });
    if let Some(words) = args.bury {
        let report = burial::evaluate(&engine, route, &test, words as usize)?;
        return if common.json { print(serde_json::to_string(&report)?) } else { print_burial(&report) };
    }
    let report = entailment::evaluate(&engine, route, &test, training.as_deref(), *precision)?;
    if let Some(path) = &args.plot {
        plot::write(path, &report.reliability.calibration, &LEGEND)?;
    }
    if common.json { print(serde_json::to_string(&report)?) } else { print_report(&report, *precision) }
}

fn print_report(report: &Report, wanted: f64) -> Result<()> {
    print(format_args!("accuracy {:.2} ± {:.2} on {} pairs", report.accuracy, report.margin, report.pairs))?;
    if let Some(balanced) = report.balanced_accuracy {
        print(format_args!("balanced accuracy {balanced:.2}"))?;
    }
    print(format_args!(
        "accuracy {:.2} of the rule \"every word of the hypothesis is in the text\"",
        report.word_rule_accuracy
    ))?;
    if let Some(accuracy) = report.cv_accuracy {
        print(format_args!("accuracy {accuracy:.2} in 10 folds of the training pairs"))?;
    }
    print_kinds(report)?;
    print(format_args!(
        "\nexpected calibration error {:.3}\n{}",
        report.reliability.calibration.ece,
        plot::text(&report.reliability.calibration, &LEGEND)
    ))?;
    print(match report.reliability.threshold {
        Some(found) => format!(
            "accept at a probability of {:.3} or more: precision {:.2} and recall {:.2} on these pairs",
            found.probability, found.precision, found.recall
        ),
        None => format!("no threshold has a precision of {wanted} on these pairs"),
    })
}

fn print_kinds(report: &Report) -> Result<()> {
    let Some(width) = report.kinds.keys().map(|kind| kind.chars().count().max("kind".len())).max() else {
        return Ok(());
    };
    print(format_args!("\n{:width$}   pairs   accuracy   balanced", "kind"))?;
    report.kinds.iter().try_for_each(|(kind, own)| {
        let balanced = own.balanced_accuracy.map_or("-".into(), |balanced| format!("{balanced:.2}"));
        print(format_args!("{kind:width$}{:8}{:11.2}{balanced:>11}", own.pairs, own.accuracy))
    })
}

fn print_burial(report: &burial::Report) -> Result<()> {
    print(format_args!("{:<10}   found   wrongly accepted", format!("{} pairs", report.pairs)))?;
    [("alone", report.alone), ("buried", report.buried)].iter().try_for_each(|(name, rates)| {
        print(format_args!("{name:10}{:8.2}{:19.2}", rates.found, rates.wrongly_accepted))
    })
}

pub fn run_words(WordArgs { items, fold, common }: &WordArgs) -> Result<()> {
    let items = words::read(items, fold)?;
    let report = words::evaluate(&common.config.engine()?, common.route.route(), &items)?;
    let words::Report { items, accuracy, precision, recall, f1, average_precision } = report;
    print(match common.json {
        true => serde_json::to_string(&report)?,
        false => format!(
            "accuracy {accuracy:.2} on {items} items\nprecision {precision:.2}, recall {recall:.2}, F1 {f1:.2}\naverage precision {average_precision:.2}"
        ),
    })
}
