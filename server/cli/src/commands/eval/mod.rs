//! `lexent eval`: scores a method on a public test set.

pub(super) mod check;
mod entailment;
mod expansion;
mod plot;

use std::path::PathBuf;

use anyhow::{Context, Result};
use lexent_eval::dataset::Dataset;
use lexent_eval::semeval::{self, Answers, Letters, Scores, multiword};
use lexent_eval::{lemmas, ranking, substitution};

use super::{print, protect_inputs};
use crate::options::{ConfigOptions, LanguageOption, RouteOptions};

#[derive(clap::Subcommand)]
pub enum Task {
    /// Score substitutes as SemEval-2007's official scorer does
    Substitution(SubstitutionArgs),
    /// Score the phrases that targets belong to, with SemEval-2007's multiword measure
    Multiword(MultiwordArgs),
    /// Measure accuracy and calibration on labelled pairs
    Entailment(entailment::Args),
    /// Measure lexical entailment on WHiC or BLESS
    EntailWord(entailment::WordArgs),
    /// Measure `check` on labelled answers or claims, and suggest a threshold
    Check(check::Args),
    /// Measure a search engine's rankings with and without query expansion
    Expansion(expansion::Args),
    /// Measure lemmas and word classes against a Universal Dependencies treebank
    Lemmas(LemmasArgs),
}

#[derive(clap::Args)]
pub struct SubstitutionArgs {
    /// The sentences: SemEval's XML, SWORDS' JSON, or a TSV of judgements
    items: PathBuf,
    /// For XML, the annotators' substitutes
    #[arg(long, value_name = "FILE")]
    gold: Option<PathBuf>,
    /// Read letters outside ASCII in the gold file, which the official scorer drops
    #[arg(long)]
    unicode: bool,
    /// Give the method no lemma and no part of speech
    #[arg(long)]
    raw: bool,
    /// For `fused`: do without the second pass
    #[arg(long)]
    one_pass: bool,
    /// Ask for simpler words
    #[arg(long)]
    simpler: bool,
    /// For `fused`: rank each target as `suggest` does
    #[arg(long)]
    as_suggest: bool,
    /// Rank the candidates in this file of `lemma.pos::a;b;c`, and print GAP
    #[arg(long, value_name = "FILE", conflicts_with_all = ["answers", "write_answers", "paper_repeats"])]
    candidates: Option<PathBuf>,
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
    /// The sentences, in SemEval's XML
    #[arg(required_unless_present = "answers")]
    items: Option<PathBuf>,
    /// The annotators' phrases
    #[arg(long, value_name = "FILE")]
    gold: PathBuf,
    /// Score this file of phrases, and detect none
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    #[command(flatten)]
    lang: LanguageOption,
    #[command(flatten)]
    config: ConfigOptions,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct LemmasArgs {
    /// A CoNLL-U file
    treebank: PathBuf,
    /// Measure the tagger that needs no model, even if the language has a trained one
    #[arg(long)]
    no_model: bool,
    /// List each wrong word first: the right lemma and class, the tagger's, and the sentence
    #[arg(long, conflicts_with = "json")]
    mistakes: bool,
    #[command(flatten)]
    lang: LanguageOption,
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
        Task::Entailment(args) => entailment::run(args),
        Task::EntailWord(args) => entailment::run_words(args),
        Task::Check(args) => check::run(args),
        Task::Expansion(args) => expansion::run(args),
        Task::Lemmas(args) => run_lemmas(args),
    }
}

fn run_substitution(args: &SubstitutionArgs) -> Result<()> {
    let letters = if args.unicode { Letters::Unicode } else { Letters::Ascii };
    let dataset = Dataset::read(&args.items, args.gold.as_deref(), letters)?;
    let options = substitution::Options {
        paper_repeats: args.paper_repeats,
        raw: args.raw,
        one_pass: args.one_pass,
        simpler: args.simpler,
        shares_passes: args.as_suggest,
    };
    if let Some(candidates) = &args.candidates {
        let report = ranking::evaluate(&args.config.engine()?, args.route.route(), &dataset, candidates, options)?;
        let line = format!("GAP {:.2} ± {:.2} on {} items", report.gap, report.margin, report.items);
        return print(if args.json { serde_json::to_string(&report)? } else { line });
    }
    let answers = match &args.answers {
        Some(path) => Answers::read(path)?,
        None => substitution::answer(&args.config.engine()?, args.route.route(), &dataset, options)?,
    };
    if let Some(prefix) = &args.write_answers {
        for (path, contents) in
            ["best", "oot"].map(|measure| prefix.with_added_extension(measure)).iter().zip(answers.to_files())
        {
            protect_inputs(path, args.gold.iter().chain([&args.items]))?;
            std::fs::write(path, contents).with_context(|| format!("cannot write {}", path.display()))?;
        }
    }

    let report = substitution::report(&dataset, &answers, options)?;
    if args.json {
        return print(serde_json::to_string(&report)?);
    }
    if report.paper_repeats {
        print("With the paper's repeats. The scorer pays for each, so out-of-ten compares with that paper alone.")?;
    }
    print_report(&report)?;
    print("\nrecall      items    best     oot     P@1")?;
    report.by_part_of_speech.iter().try_for_each(|(class, scores)| {
        print(format_args!("{class:10}{:7}{:8.2}{:8.2}{:8.2}", scores.items, scores.best, scores.oot, scores.p1))
    })
}

pub fn print_report(substitution::Report { scores, f10, .. }: &substitution::Report) -> Result<()> {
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
    print(format_args!("P@1{:23.2}", scores.p1))?;
    f10.map_or(Ok(()), |f10| {
        print(format_args!("F@10 of acceptable substitutes: lenient {:.2}, strict {:.2}", f10.lenient, f10.strict))
    })
}

fn run_multiword(args: &MultiwordArgs) -> Result<()> {
    let answers = match (&args.answers, &args.items) {
        (Some(path), _) => multiword::read(path)?,
        (None, items) => {
            let items = semeval::read_items(items.as_deref().context("name the sentences, or give `--answers`")?)?;
            multiword::detect(&args.config.engine()?, &args.lang.name, &items)?
        }
    };
    let scores = multiword::score(&answers, &args.gold)?;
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

fn run_lemmas(args: &LemmasArgs) -> Result<()> {
    let report = lemmas::evaluate(&args.config.engine()?, &args.lang.name, &args.treebank, !args.no_model)?;
    if args.json {
        return print(serde_json::to_string(&report)?);
    }
    for lemmas::Mistake { marked, expected: (lemma, class), found } in report.mistakes.iter().filter(|_| args.mistakes)
    {
        let (found_lemma, found_class) = found.as_ref().map_or(("_", "_"), |(lemma, class)| (lemma, class.name()));
        print(format_args!("{lemma}\t{}\t{found_lemma}\t{found_class}\t{marked}", class.name()))?;
    }
    let tagger = if report.trained { "the trained tagger" } else { "the tagger that needs no model" };
    print(format_args!("{} content words, by {tagger}", report.words))?;
    print(format_args!("lemma       {:6.2} ± {:.2}", report.accuracy, report.margin))?;
    print(format_args!("word class  {:6.2} ± {:.2}", report.class_accuracy, report.class_margin))
}
