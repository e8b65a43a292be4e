//! `lexent eval check`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use lexent_eval::check::{self, AtThreshold, Figures, Report, Verdicts};
use lexent_eval::measures::Scores;

use super::plot;
use crate::commands::{one_line, print, protect_inputs};
use crate::options::{CacheOption, ConfigOptions, RouteOptions};

const LEGEND: plot::Legend = plot::Legend { items: "answers", positive: "supported", axis: "Score" };

#[derive(clap::Args)]
pub struct Args {
    /// JSON lines, gzipped or not. Each has `sources`, an `answer` or a `claim`, and `supported` or `spans`
    #[arg(value_name = "FILE")]
    items: PathBuf,
    /// Check a random sample of this many items, which is the same in every run
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    /// Also write the reliability plot to this file, as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    cache: CacheOption,
    #[command(flatten)]
    route: RouteOptions,
    #[command(flatten)]
    config: ConfigOptions,
}

pub fn run(args: &Args) -> Result<()> {
    args.plot.iter().try_for_each(|path| protect_inputs(path, [&args.items]))?;
    let items = check::read(&args.items)?;
    let report =
        check::evaluate(&args.cache.engine(&args.config)?, args.route.route(), &items, args.limit.map(usize::from))?;
    // The figures come first, so that a plot that cannot be written does not lose a long run.
    if args.json { print(serde_json::to_string(&report)?) } else { print_report(&report) }?;
    args.plot.iter().try_for_each(|path| plot::write(path, &report.all.calibration, &LEGEND))
}

fn print_report(Report { all, groups, first_failure, seconds_per_item }: &Report) -> Result<()> {
    let Verdicts { items, not_supported, .. } = all.answers;
    print(format_args!(
        "{items} answers, of which {not_supported} are labelled as not supported; {seconds_per_item:.3} s an answer"
    ))?;
    if let Some(failure) = first_failure {
        print(format_args!("{} could not be checked, and count as not supported. The first is {failure}", all.failed))?;
    }
    print_figures("all", all)?;
    if groups.len() > 1 {
        groups.iter().try_for_each(|(name, figures)| print_figures(&one_line(name), figures))?;
    }
    print("\nPrecision, recall and F1 are those of finding what is not supported.")?;
    let calibration = &all.calibration;
    print(format_args!("\nexpected calibration error {:.3}\n{}", calibration.ece, plot::text(calibration, &LEGEND)))?;
    print(match all.best_balanced_accuracy {
        Some(AtThreshold { threshold, balanced_accuracy, scores }) => format!(
            "accept at a score of {threshold:.3} or more: balanced accuracy {balanced_accuracy:.2} and F1 {:.2} on \
             these answers",
            scores.f1
        ),
        None => "no threshold can be suggested, since all these answers have the same label".to_owned(),
    })
}

/// Prints a table with a row for each level that is labelled, and for each of the best thresholds.
pub fn print_figures(name: &str, figures: &Figures) -> Result<()> {
    print(format_args!("\n{name:24}  count  balanced accuracy     AUC  precision  recall      F1"))?;
    let verdicts =
        |name: &str, own: Verdicts| print_row(name, Some(own.items), own.balanced_accuracy, own.auc, own.scores);
    verdicts("answers", figures.answers)?;
    for (name, best) in [("most accurate", figures.best_balanced_accuracy), ("best F1", figures.best_f1)] {
        if let Some(AtThreshold { threshold, balanced_accuracy, scores }) = best {
            print_row(&format!("  {name}, {threshold:.3}"), None, Some(balanced_accuracy), None, scores)?;
        }
    }
    if let Some(sentences) = figures.sentences {
        verdicts("sentences", sentences)?;
    }
    for (name, scores) in [("spans, by character", figures.spans), ("finding \"no claim\"", figures.no_claims)] {
        if let Some(scores) = scores {
            print_row(name, None, None, None, scores)?;
        }
    }
    Ok(())
}

fn print_row(name: &str, count: Option<usize>, accuracy: Option<f64>, auc: Option<f64>, scores: Scores) -> Result<()> {
    let count = count.map(|count| count.to_string()).unwrap_or_default();
    let [accuracy, auc] = [accuracy, auc].map(|figure| figure.map(|figure| format!("{figure:.2}")).unwrap_or_default());
    let Scores { precision, recall, f1 } = scores;
    print(format_args!("  {name:22}{count:>7}{accuracy:>19}{auc:>8}{precision:11.2}{recall:8.2}{f1:8.2}"))
}
