//! `lexent augment`: copies a file of rows, and follows each row with variants of it.

mod input;
mod journal;
mod json_lines;
mod row;
mod table;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use lexent_grpc::code_name;
use lexent_grpc::proto::{ParaphraseRequest, Variant};
use lexent_host::{Progress, bulk};
use sha2::{Digest, Sha256};
use tonic::{Code, Status};

use self::input::Input;
use self::journal::{Job, Journal, Paths};
use self::json_lines::JsonLines;
use self::row::{ERROR_COLUMN, Row};
use self::table::{Quotes, Table};
use super::paraphrase::Variation;
use super::protect_inputs;
use crate::backend::{Backend, ensure_same_resources};
use crate::options::BackendOptions;

#[derive(clap::Args)]
pub struct Args {
    /// A CSV or TSV file with a header, a file of JSON lines, or - for standard input
    input: PathBuf,
    /// The column or field to vary
    #[arg(long, value_name = "NAME")]
    column: String,
    /// In JSON lines: a field with a list of {"start", "end"}, which are protected and moved
    #[arg(long, value_name = "NAME")]
    spans: Option<String>,
    /// In a table: what quotes mean [default: as the file shows]
    #[arg(long, conflicts_with = "spans")]
    quotes: Option<Quotes>,
    /// The file to write
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    variation: Variation,
    #[command(flatten)]
    backend: BackendOptions,
}

pub fn run(args: &Args) -> Result<()> {
    let paths = Paths::new(&args.output)?;
    for path in [&paths.output, &paths.partial, &paths.progress] {
        protect_inputs(path, [&args.input])?;
    }
    let input = Input::copy(&args.input, paths.folder())?;
    if input.is_json_lines() {
        let file = JsonLines::open(&input, &args.column, args.spans.as_deref())?;
        write_output(args, &input, paths, b"", file.rows())
    } else {
        ensure!(args.spans.is_none(), "`--spans` needs JSON lines; give a .jsonl file");
        let table = Table::open(&input, &args.column, args.quotes)?;
        write_output(args, &input, paths, &table.preamble(), table.rows().map(Ok))
    }
}

/// Writes `preamble` and then each row with its variants, but skips what an earlier run of the same job wrote.
fn write_output(
    args: &Args,
    input: &Input,
    paths: Paths,
    preamble: &[u8],
    rows: impl Iterator<Item = Result<impl Row>> + Send,
) -> Result<()> {
    let augmenter = Augmenter::new(Backend::new(&args.backend)?, &args.variation)?;
    let job = Job {
        input: digest(&input.text),
        // The preamble shows the format and the separator, which the input's name may decide.
        settings: format!("{:?}", (&args.column, &args.spans, args.quotes, &args.variation, digest(preamble))),
        resources: augmenter.resources_version.clone(),
        program: program_version()?,
    };
    let mut journal = Journal::open(paths, job, preamble)?;
    let mut progress = Progress::items("Rows done:", None);
    progress.advance(journal.rows_done());
    let outcome = bulk::ordered(
        rows.skip(journal.rows_done() as usize),
        |row| augmenter.augment(&row?),
        |augmented| {
            let Augmented { output, failed } = augmented?;
            progress.advance(1);
            journal.record(&output, failed)
        },
    );
    // The finished rows are saved after an error too, for a rerun to resume from.
    journal.save().and(outcome)?;
    drop(progress);

    let counts = journal.finish()?;
    eprintln!("Wrote {} from {} rows.", args.output.display(), counts.rows);
    ensure!(counts.failures == 0, "{} rows got no variants; their `{ERROR_COLUMN}` says why", counts.failures);
    Ok(())
}

fn digest(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// Identifies this program. Its file's size and time tell apart two builds with the same version number.
fn program_version() -> Result<String> {
    let file = std::env::current_exe().and_then(|path| path.metadata()).context("cannot read lexent's own file")?;
    Ok(format!("{} {} {:?}", env!("CARGO_PKG_VERSION"), file.len(), file.modified().ok()))
}

/// The output for one row of the input.
struct Augmented {
    output: Vec<u8>,
    failed: bool,
}

/// Makes the variants of rows, all with the same resources.
struct Augmenter<'a> {
    backend: Backend,
    variation: &'a Variation,
    resources_version: String,
}

impl<'a> Augmenter<'a> {
    fn new(backend: Backend, variation: &'a Variation) -> Result<Self> {
        let resources_version = probe(&backend, variation)?;
        Ok(Self { backend, variation, resources_version })
    }

    /// A fault of the row is written in its error column. Any other fault is returned and stops the run, so that a
    /// rerun tries the row again.
    fn augment(&self, row: &impl Row) -> Result<Augmented> {
        let variants = match row.request() {
            Ok(Some(request)) => self.paraphrase(request)?,
            Ok(None) => Ok(Vec::new()),
            Err(problem) => Err(Status::invalid_argument(problem)),
        };
        let (variants, error) = match variants {
            Ok(variants) => (variants, String::new()),
            Err(status) => (Vec::new(), format!("{}: {}", code_name(status.code()), status.message())),
        };
        let mut output = Vec::new();
        row.write_original(&error, &mut output);
        for (number, variant) in (1..).zip(&variants) {
            row.write_variant(number, variant, &mut output);
        }
        Ok(Augmented { output, failed: !error.is_empty() })
    }

    /// The inner error is a fault of this request alone, and the outer one is a fault of the run.
    fn paraphrase(&self, request: ParaphraseRequest) -> Result<Result<Vec<Variant>, Status>> {
        let was_formula = is_formula(&request.text);
        match self.backend.call(self.variation.complete(request)) {
            Ok(mut response) => {
                ensure_same_resources(&self.resources_version, &response.resources_version)?;
                // A user's lexicon may hold anything, and must not turn a cell into a formula.
                response.variants.retain(|variant| was_formula || !is_formula(&variant.text));
                Ok(Ok(response.variants))
            }
            Err(status) if status.code() == Code::InvalidArgument => {
                // A swap that removes the language gives this code too, and that is no fault of the row.
                ensure_same_resources(&self.resources_version, &probe(&self.backend, self.variation)?)?;
                Ok(Err(status))
            }
            Err(status) => Err(status.into()),
        }
    }
}

/// Sends a trivial request, and returns the version of the resources. It fails for a wrong flag or a missing resource,
/// which would otherwise fail every row.
fn probe(backend: &Backend, variation: &Variation) -> Result<String, Status> {
    let request = variation.complete(ParaphraseRequest { text: "0".into(), ..Default::default() });
    Ok(backend.call(request)?.resources_version)
}

/// Whether a spreadsheet would run a cell with this text.
fn is_formula(text: &str) -> bool {
    text.trim_start().starts_with(['=', '+', '-', '@'])
}
