use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use lexent_eval::semeval::{self, Answers, Gold, Scores, multiword};
use lexent_eval::{entailment, lemmas, pairs, substitution};
use lexent_host::Route;

use super::{print, protect_inputs};
use crate::options::{ConfigOptions, Features, RouteOptions};

#[derive(clap::Subcommand)]
pub enum Task {
    /// Score substitutes as SemEval-2007's official scorer does
    Substitution(SubstitutionArgs),
    /// Score a file of phrases with SemEval-2007's multiword measure
    Multiword(MultiwordArgs),
    /// Measure accuracy on labelled pairs
    Entailment(EntailmentArgs),
    /// Measure lemmas against a Universal Dependencies treebank
    Lemmas(LemmasArgs),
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
    /// Write the answers for the official scorer, to PREFIX.best and PREFIX.oot
    #[arg(long, value_name = "PREFIX", conflicts_with = "answers")]
    write_answers: Option<PathBuf>,
    /// For `ngram`: repeat candidates as the 2007 paper did, which inflates out-of-ten
    #[arg(long, conflicts_with = "answers")]
    paper_repeats: bool,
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
    /// The test pairs, as RTE's XML, JSON lines, CSV or TSV
    pairs: PathBuf,
    /// Training pairs: `svm` and `kstar` are fitted on them, and any method is cross-validated
    #[arg(long, value_name = "FILE")]
    train: Option<PathBuf>,
    /// The features of `svm` or `kstar` [default: all]
    #[arg(long)]
    features: Option<Features>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    route: RouteOptions,
    #[command(flatten)]
    config: ConfigOptions,
}

#[derive(clap::Args)]
pub struct LemmasArgs {
    /// A CoNLL-U file with the `# text` of each sentence
    treebank: PathBuf,
    /// The language [default: the configured one]
    #[arg(long, value_name = "L")]
    lang: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    config: ConfigOptions,
}

pub fn run(task: &Task) -> Result<()> {
    match task {
        Task::Substitution(args) => run_substitution(args),
        Task::Multiword(args) => run_multiword(args),
        Task::Entailment(args) => run_entailment(args),
        Task::Lemmas(args) => run_lemmas(args),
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
    let options = substitution::Options { paper_repeats: args.paper_repeats };
    let answers = match &args.answers {
        Some(path) => Answers::read(path)?,
        None => substitution::answer(&args.config.engine()?, args.route.route(), &items, options)?,
    };
    if let Some(prefix) = &args.write_answers {
        for (path, contents) in
            ["best", "oot"].map(|measure| prefix.with_added_extension(measure)).iter().zip(answers.to_files())
        {
            protect_inputs(path, [&args.items, &args.gold])?;
            std::fs::write(path, contents).with_context(|| format!("cannot write {}", path.display()))?;
        }
    }

    let report = substitution::report(&items, &answers, &gold, options)?;
    if args.json {
        return print(serde_json::to_string(&report)?);
    }
    if report.paper_repeats {
        print("With the paper's repeats. The scorer pays for each, so out-of-ten compares with that paper alone.")?;
    }
    print_scores(&report.scores)?;
    print("\nrecall      items    best     oot     P@1")?;
    report.by_part_of_speech.iter().try_for_each(|(class, scores)| {
        print(format_args!("{class:10}{:7}{:8.2}{:8.2}{:8.2}", scores.items, scores.best, scores.oot, scores.p1))
    })
}

pub fn print_scores(scores: &Scores) -> Result<()> {
    let Scores { precision, best_margin, oot_margin, .. } = scores;
    print(format_args!(
        "{} items, {} with a mode, {} answered",
        scores.items, scores.items_with_mode, scores.attempted
    ))?;
    print("                 P       R         mode P  mode R")?;
    let rows = [
        ("best", [precision.best, scores.best, *best_margin, precision.best_mode, scores.best_mode]),
        ("out-of-ten", [precision.oot, scores.oot, *oot_margin, precision.oot_mode, scores.oot_mode]),
    ];
    for (name, [precision, recall, margin, mode_precision, mode_recall]) in rows {
        print(format_args!("{name:10}{precision:8.2}{recall:8.2} ±{margin:5.2}{mode_precision:8.2}{mode_recall:8.2}"))?;
    }
    print(format_args!("P@1{:23.2}", scores.p1))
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
    let (test, training) = (pairs::read(&args.pairs)?, args.train.as_deref().map(pairs::read).transpose()?);
    let route = Route { features: args.features.map(Into::into), ..args.route.route() };
    let report = entailment::evaluate(&args.config.engine()?, route, &test, training.as_deref())?;
    if args.json {
        return print(serde_json::to_string(&report)?);
    }
    print(format_args!("accuracy {:.2} ± {:.2} on {} pairs", report.accuracy, report.margin, report.pairs))?;
    print(format_args!(
        "accuracy {:.2} of the rule \"every word of the hypothesis is in the text\"",
        report.word_rule_accuracy
    ))?;
    report
        .cv_accuracy
        .map_or(Ok(()), |accuracy| print(format_args!("accuracy {accuracy:.2} in 10 folds of the training pairs")))
}

fn run_lemmas(args: &LemmasArgs) -> Result<()> {
    let report = lemmas::evaluate(&args.config.engine()?, args.lang.as_deref().unwrap_or_default(), &args.treebank)?;
    if args.json {
        return print(serde_json::to_string(&report)?);
    }
    print(format_args!("accuracy {:.2} ± {:.2} on {} content words", report.accuracy, report.margin, report.words))
}
