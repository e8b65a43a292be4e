//! Copies a file of rows, and follows each row with variants of it.

mod journal;
mod json_lines;
mod table;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use lexent_grpc::code_name;
use lexent_grpc::proto::{ParaphraseRequest, Variant};
use lexent_host::{Progress, bulk};
use lexent_sdk::source;
use tonic::Code;

use self::journal::Journal;
use super::paraphrase::Variation;
use super::protect_inputs;
use crate::backend::Backend;
use crate::options::BackendOptions;

/// The fields that each row gains: the variant's number, with 0 for the original, and why a row has none.
const ADDED: [&str; 2] = ["lexent_variant", "lexent_error"];

#[derive(clap::Args)]
pub struct Args {
    /// A CSV or TSV file with a header, or a file of JSON lines
    input: PathBuf,
    /// The column or field to vary
    #[arg(long, value_name = "NAME")]
    column: String,
    /// In JSON lines: a field with a list of {"start", "end"}, which are protected and moved
    #[arg(long, value_name = "NAME")]
    spans: Option<String>,
    /// The file to write
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    variation: Variation,
    #[command(flatten)]
    backend: BackendOptions,
}

/// A file's rows, with what the output has before the first.
type Rows<'a> = (Vec<u8>, Box<dyn Iterator<Item = Result<Box<dyn Row + 'a>>> + Send + 'a>);

trait Row: Send {
    /// Its text and spans, or why it has none.
    fn request(&self) -> Result<ParaphraseRequest, String>;

    /// Writes it as it is, or as a variant with its number.
    fn write(&self, variant: Option<(usize, &Variant)>, error: &str, output: &mut Vec<u8>) -> Result<()>;
}

pub fn run(args: &Args) -> Result<()> {
    Journal::paths(&args.output).iter().try_for_each(|path| protect_inputs(path, [&args.input]))?;
    let (preamble, mut rows) = match source::extension(&args.input).as_str() {
        "jsonl" | "ndjson" | "json" => json_lines::open(&args.input, &args.column, args.spans.as_deref())?,
        _ => {
            ensure!(args.spans.is_none(), "`--spans` needs JSON lines; give a .jsonl file");
            table::open(&args.input, &args.column)?
        }
    };
    let backend = Backend::new(&args.backend)?;
    // A wrong flag or a missing resource should stop the run, and not fail every row.
    backend.call(args.variation.complete(ParaphraseRequest { text: "0".into(), ..Default::default() }))?;

    let input = args.input.metadata()?;
    let job = format!("{:?}", (input.len(), input.modified().ok(), &args.column, &args.spans, &args.variation));
    let mut journal = Journal::resume(&args.output, job, &preamble)?;
    let mut progress = Progress::items("Rows done:", None);
    rows.by_ref().take(journal.rows() as usize).try_for_each(|row| row.map(|_| progress.advance(1)))?;
    let outcome = bulk::ordered(
        rows,
        |row| augment(&backend, &args.variation, &*row?),
        |outcome| {
            let (output, failed) = outcome?;
            progress.advance(1);
            journal.record(&output, failed)
        },
    );
    journal.save().and(outcome)?;
    drop(progress);

    let (rows, failures) = journal.finish()?;
    eprintln!("Wrote {} from {rows} rows.", args.output.display());
    ensure!(failures == 0, "{failures} rows got no variants; their `{}` says why", ADDED[1]);
    Ok(())
}

/// Gives a row with its variants, and whether it failed. A fault that is not the row's stops the run, so that a
/// rerun tries the row again.
fn augment(backend: &Backend, variation: &Variation, row: &dyn Row) -> Result<(Vec<u8>, bool)> {
    let variants = match row.request().map(|request| (request.text.clone(), backend.call(variation.complete(request))))
    {
        Ok((text, Ok(response))) => {
            Ok(response.variants.into_iter().filter(move |variant| !is_new_formula(&text, &variant.text)))
        }
        Ok((_, Err(status))) if status.code() == Code::InvalidArgument => {
            Err(format!("{}: {}", code_name(status.code()), status.message()))
        }
        Ok((_, Err(status))) => return Err(status.into()),
        Err(problem) => Err(format!("INVALID_ARGUMENT: {problem}")),
    };
    let (mut output, failed) = (Vec::new(), variants.is_err());
    row.write(None, variants.as_ref().err().map_or("", String::as_str), &mut output)?;
    for (number, variant) in (1..).zip(variants.into_iter().flatten()) {
        row.write(Some((number, &variant)), "", &mut output)?;
    }
    Ok((output, failed))
}

/// Whether a spreadsheet would run the variant, though not the original. A user's lexicon may hold anything.
fn is_new_formula(original: &str, variant: &str) -> bool {
    let is_formula = |text: &str| text.trim_start().starts_with(['=', '+', '-', '@']);
    is_formula(variant) && !is_formula(original)
}
