//! `lexent eval expansion`: measures what query expansion does to a search engine's rankings.

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use lexent_eval::retrieval::{self, Collection, Figures, Options, Record, Report};
use tempfile::NamedTempFile;

use crate::commands::print;
use crate::options::{ConfigOptions, LanguageOption};

#[derive(clap::Args)]
pub struct Args {
    /// One document on each line: a JSON object with `id` and `text`, or an id, a tab and the text
    documents: PathBuf,
    /// One query on each line, written in the same ways
    queries: PathBuf,
    /// The relevant documents: lines of `QUERY DOCUMENT [GRADE]`, or TREC's `QUERY 0 DOCUMENT GRADE`
    qrels: PathBuf,
    /// Expand without the masked model
    #[arg(long)]
    no_model: bool,
    /// Search with no stemmer and no stop list
    #[arg(long)]
    no_stemming: bool,
    #[command(flatten)]
    lang: LanguageOption,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    config: ConfigOptions,
}

pub fn run(args: &Args) -> Result<()> {
    let collection = Collection::read(&args.documents, &args.queries, &args.qrels)?;
    if collection.unjudged_queries > 0 {
        eprintln!("Queries that are left out, as they have no relevant document: {}", collection.unjudged_queries);
    }
    if collection.absent_documents > 0 {
        eprintln!("Relevant documents that are missing, and count as not found: {}", collection.absent_documents);
    }
    let corpus = write_corpus(&collection.documents).context("cannot write the documents to a temporary file")?;
    let engine = args.config.engine_with_corpus(&[corpus.path().to_owned()])?;
    let options = Options { language: &args.lang.name, no_model: args.no_model, no_stemming: args.no_stemming };
    let report = retrieval::evaluate(&engine, &collection, options)?;
    if report.unexpanded_queries > 0 {
        eprintln!("Queries that are searched as they are, being empty or too long: {}", report.unexpanded_queries);
    }
    if args.json { print(serde_json::to_string(&report)?) } else { print_report(&report) }
}

fn write_corpus(documents: &[Record]) -> std::io::Result<NamedTempFile> {
    let mut file = BufWriter::new(NamedTempFile::new()?);
    documents.iter().try_for_each(|document| writeln!(file, "{}", document.text))?;
    Ok(file.into_inner()?)
}

fn print_report(report: &Report) -> Result<()> {
    let stemming = if report.stemmed { "stemmed" } else { "not stemmed" };
    print(format_args!("{} queries on {} documents, {stemming}", report.queries, report.documents))?;
    print(format_args!("{:18}{:>8}{:>9}{:>9}{:>9}", "", "MAP", "nDCG@10", "helped", "hurt"))?;
    print(format_args!("{:18}{:8.2}{:9.2}", "BM25", report.bm25.map, report.bm25.ndcg10))?;
    let rows = [("RM3", &report.rm3), ("Expand", &report.expand), ("Expand, no corpus", &report.expand_without_corpus)];
    rows.into_iter().try_for_each(|(name, Figures { map, ndcg10, helped, hurt })| {
        print(format_args!("{name:18}{map:8.2}{ndcg10:9.2}{helped:8.1}%{hurt:8.1}%"))
    })
}
