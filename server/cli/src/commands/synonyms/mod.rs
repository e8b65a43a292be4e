//! Turns a corpus or a query log into synonym rules for Lucene, Solr and Elasticsearch.

mod rules;

use std::collections::HashMap;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;
use lexent_grpc::proto::ExpandRequest;
use lexent_host::limits::{MAX_QUERY_BYTES, MAX_VARIANTS};
use lexent_host::{Progress, bulk};
use lexent_sdk::source;
use unicode_segmentation::UnicodeSegmentation;

use self::rules::{Direction, Usage};
use super::{print, protect_inputs};
use crate::backend::Backend;
use crate::options::{BackendOptions, LanguageOption};

#[derive(clap::Args)]
pub struct Args {
    /// Text files, or folders of them, with one query or document on each line
    #[arg(required = true)]
    corpus: Vec<PathBuf>,
    /// The file to write [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The lowest weight of a rule, from 0 to 1
    #[arg(long, value_name = "X", default_value_t = 0.2)]
    min_weight: f64,
    /// Where the rules are applied, which decides the direction of those for hypernyms
    #[arg(long, default_value = "index")]
    hypernyms: Direction,
    /// In how many sentences each word's sense is looked at
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    contexts: u32,
    /// Pick senses by glosses alone, which is a hundred times as fast
    #[arg(long)]
    no_model: bool,
    #[command(flatten)]
    lang: LanguageOption,
    #[command(flatten)]
    backend: BackendOptions,
}

pub fn run(args: &Args) -> Result<()> {
    anyhow::ensure!(
        (0.0..=1.0).contains(&args.min_weight),
        "`--min-weight` is {}; give a number from 0 to 1",
        args.min_weight
    );
    let files = args.corpus.iter().map(|path| source::files(path)).collect::<Result<Vec<_>, _>>()?.concat();
    args.output.iter().try_for_each(|output| protect_inputs(output, &files))?;
    let (sentences, backend) = (sample(&files, args.contexts)?, Backend::new(&args.backend)?);
    anyhow::ensure!(!sentences.is_empty(), "the corpus has no word; give text with one query or document on each line");

    let expand = |query: String| {
        let (language, limit) = (args.lang.name.clone(), MAX_VARIANTS as u32);
        let request = ExpandRequest {
            query,
            language,
            limit,
            hypernyms: true,
            min_weight: Some(0.0),
            no_model: args.no_model,
            ..Default::default()
        };
        backend.call(request.clone()).map(|response| (request.query, response.terms))
    };
    let (mut usage, mut progress) = (Usage::default(), Progress::items("Reading senses", Some(sentences.len() as u64)));
    bulk::ordered(sentences.into_iter(), expand, |outcome| {
        progress.advance(1);
        outcome.map(|(sentence, terms)| usage.add(&sentence, terms))
    })?;
    drop(progress);

    let rules = usage.rules(args.min_weight, args.hypernyms);
    eprintln!("Found {} rules.", rules.len());
    let Some(path) = &args.output else { return rules.iter().try_for_each(print) };
    let write = || {
        let mut file = AtomicWriteFile::open(path)?;
        rules.iter().try_for_each(|rule| writeln!(file, "{rule}")).and_then(|()| file.commit())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// The first sentences of each word, so that the cost follows the vocabulary and not the corpus.
fn sample(files: &[PathBuf], contexts: u32) -> Result<Vec<String>> {
    let (mut sentences, mut seen) = (indexmap::IndexSet::new(), HashMap::<String, u32>::new());
    for file in files {
        source::for_each_line(file, |line| {
            for sentence in line.unicode_sentences().flat_map(pieces) {
                let words = Vec::from_iter(
                    sentence.unicode_words().filter(|word| !word.contains(char::is_numeric)).map(str::to_lowercase),
                );
                if words.iter().any(|word| seen.get(word) < Some(&contexts)) && sentences.insert(sentence.to_owned()) {
                    words.into_iter().for_each(|word| *seen.entry(word).or_default() += 1);
                }
            }
            Ok(())
        })?;
    }
    Ok(sentences.into_iter().collect())
}

/// Divides a sentence that is too long for a query, between words where it can.
fn pieces(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let most = rest.floor_char_boundary(MAX_QUERY_BYTES);
        let end = rest[..most].rfind(char::is_whitespace).filter(|&end| most < rest.len() && end > 0).unwrap_or(most);
        let piece;
        (piece, rest) = rest.split_at(end);
        (end > 0).then(|| piece.trim())
    })
}
