//! `lexent synonyms`: turns a corpus or a query log into synonym rules for Lucene, Solr and Elasticsearch.

mod rules;

use std::collections::HashMap;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;
use indexmap::IndexSet;
use lexent_grpc::proto::ExpandRequest;
use lexent_host::limits::{MAX_QUERY_BYTES, MAX_VARIANTS};
use lexent_host::{Progress, bulk};
use lexent_sdk::source;
use unicode_segmentation::UnicodeSegmentation;

use self::rules::{Direction, Usage};
use super::{print, protect_inputs};
use crate::backend::{Backend, ensure_same_resources};
use crate::options::{BackendOptions, LanguageOption};

#[derive(clap::Args)]
pub struct Args {
    /// Text files, or folders of them, with one query or document on each line
    #[arg(required = true)]
    corpus: Vec<PathBuf>,
    /// The file to write [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The lowest confidence in a rule, from 0 to 1
    #[arg(long, value_name = "X", default_value_t = 0.2)]
    min_weight: f64,
    /// Where the rules are applied, which decides the direction of those for hypernyms
    #[arg(long, default_value = "index")]
    hypernyms: Direction,
    /// How many sentences of each word are read to find its senses
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    contexts: u32,
    /// Pick senses without the masked model, which is faster
    #[arg(long)]
    no_model: bool,
    #[command(flatten)]
    lang: LanguageOption,
    #[command(flatten)]
    backend: BackendOptions,
}

pub fn run(args: &Args) -> Result<()> {
    ensure!((0.0..=1.0).contains(&args.min_weight), "`--min-weight` is {}; give a number from 0 to 1", args.min_weight);
    let mut files = Vec::new();
    for path in &args.corpus {
        files.extend(source::files(path)?);
    }
    if let Some(output) = &args.output {
        protect_inputs(output, &files)?;
    }
    // The corpus is read twice, and a pipe gives its text only once.
    let copies = tempfile::tempdir()?;
    for (index, file) in files.iter_mut().enumerate().filter(|(_, file)| !file.is_file()) {
        let copy = copies.path().join(index.to_string());
        let copied = File::open(&file).and_then(|mut pipe| std::io::copy(&mut pipe, &mut File::create(&copy)?));
        copied.with_context(|| format!("cannot copy {} to {}", file.display(), copy.display()))?;
        *file = copy;
    }
    let sentences = sample_sentences(&files, args.contexts)?;
    ensure!(!sentences.is_empty(), "the corpus has no word; give text with one query or document on each line");

    let rules = read_usage(args, &files, &sentences)?.rules(args.min_weight, args.hypernyms);
    eprintln!("Found {} rules.", rules.len());
    match &args.output {
        Some(path) => write_rules(path, &rules).with_context(|| format!("cannot write {}", path.display())),
        None => rules.iter().try_for_each(print),
    }
}

/// Expands each sentence as a query, and sums up the expansions of each lemma. The corpus itself helps to pick the senses,
/// unless a server answers.
fn read_usage(args: &Args, files: &[PathBuf], sentences: &IndexSet<String>) -> Result<Usage> {
    let backend = Backend::with_corpus(&args.backend, files)?;
    let expand = |sentence: &str| {
        backend.call(ExpandRequest {
            query: sentence.to_owned(),
            language: args.lang.name.clone(),
            limit: MAX_VARIANTS as u32,
            hypernyms: true,
            min_weight: Some(0.0),
            no_model: args.no_model,
            ..Default::default()
        })
    };
    let mut progress = Progress::items("Reading senses", Some(sentences.len() as u64));
    let (mut usage, mut first_version) = (Usage::default(), None);
    bulk::ordered(
        sentences.iter(),
        |sentence| (sentence, expand(sentence)),
        |(sentence, response)| {
            let response = response?;
            let version = response.resources_version;
            ensure_same_resources(first_version.get_or_insert_with(|| version.clone()), &version)?;
            usage.add(sentence, response.terms);
            progress.advance(1);
            anyhow::Ok(())
        },
    )?;
    Ok(usage)
}

fn write_rules(path: &Path, rules: &[String]) -> std::io::Result<()> {
    let mut file = AtomicWriteFile::open(path)?;
    for rule in rules {
        writeln!(file, "{rule}")?;
    }
    file.commit()
}

/// Picks the first `contexts` sentences of each word, so that the cost grows with the vocabulary and not the corpus.
fn sample_sentences(files: &[PathBuf], contexts: u32) -> Result<IndexSet<String>> {
    let mut sentences = IndexSet::new();
    let mut counts = HashMap::<String, u32>::new();
    for file in files {
        source::for_each_line(file, |line| {
            for sentence in line.unicode_sentences().flat_map(split_into_queries) {
                let words = sentence.unicode_words().filter(|word| !word.contains(char::is_numeric));
                let words = Vec::from_iter(words.map(str::to_lowercase));
                let is_needed = words.iter().any(|word| counts.get(word).is_none_or(|&count| count < contexts));
                if is_needed && sentences.insert(sentence.to_owned()) {
                    for word in words {
                        *counts.entry(word).or_default() += 1;
                    }
                }
            }
            Ok(())
        })?;
    }
    Ok(sentences)
}

/// Splits a sentence into pieces that are short enough to be queries, at white space where there is any.
fn split_into_queries(sentence: &str) -> Vec<&str> {
    let (mut queries, mut rest) = (Vec::new(), sentence.trim());
    while rest.len() > MAX_QUERY_BYTES {
        let limit = rest.floor_char_boundary(MAX_QUERY_BYTES);
        let (query, after) = rest.split_at(rest[..limit].rfind(char::is_whitespace).unwrap_or(limit));
        queries.push(query.trim_end());
        rest = after.trim_start();
    }
    queries.push(rest);
    queries
}
