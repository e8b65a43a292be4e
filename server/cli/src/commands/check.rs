//! `lexent check`: checks each sentence of an answer against its sources.

use std::path::PathBuf;

use anstyle::{AnsiColor, Style};
use anyhow::{Result, ensure};
use lexent_grpc::json;
use lexent_grpc::proto::{CheckRequest, Claim, Passage, Verdict};
use lexent_sdk::source;

use super::{excerpt, one_line, print};
use crate::backend::Backend;
use crate::batch;
use crate::options::{BackendOptions, JsonOptions, RouteOptions};

#[derive(clap::Args)]
pub struct Args {
    /// The sentences to check
    #[arg(required_unless_present = "batch", conflicts_with = "batch")]
    answer: Option<String>,
    /// Text files to check them against. Each is a passage, with its path as its id
    #[arg(value_name = "FILE", required_unless_present_any = ["batch", "passage"])]
    sources: Vec<PathBuf>,
    /// The text of a source that is in no file. Such sources get the ids 1, 2 and so on
    #[arg(long, value_name = "TEXT", conflicts_with = "batch")]
    passage: Vec<String>,
    #[command(flatten)]
    json: JsonOptions,
    #[command(flatten)]
    route: RouteOptions,
    #[command(flatten)]
    backend: BackendOptions,
}

pub fn run(args: Args) -> Result<()> {
    let backend = Backend::new(&args.backend)?;
    let answer = |mut request: CheckRequest| {
        args.route.fill(&mut request.language, &mut request.method, &mut request.resources);
        backend.call(request)
    };
    if let Some(path) = &args.json.batch {
        return batch::run(path, answer);
    }

    let passages = read_passages(&args.sources, &args.passage)?;
    let response = answer(CheckRequest {
        answer: args.answer.unwrap_or_default(),
        passages: passages.clone(),
        ..Default::default()
    })?;
    if args.json.response {
        print(json::encode(&response))?;
    } else {
        for claim in &response.claims {
            print_claim(claim, &passages)?;
        }
    }
    let total = response.claims.len();
    let unchecked = response.claims.iter().filter(|claim| claim.error.is_some()).count();
    ensure!(unchecked == 0, "{unchecked} of {total} sentences could not be checked; the output says why");
    Ok(())
}

/// Makes a passage of each file, with its path as the id, and of each text, with its position from 1 as the id.
fn read_passages(files: &[PathBuf], texts: &[String]) -> Result<Vec<Passage>> {
    let mut passages = Vec::new();
    for path in files {
        passages.push(Passage { id: path.display().to_string(), text: source::read(path)? });
    }
    for (position, text) in (1_usize..).zip(texts) {
        passages.push(Passage { id: position.to_string(), text: text.clone() });
    }
    Ok(passages)
}

/// Prints a claim with its evidence. The verdict is shown by name as well as by colour, which a log does not have.
fn print_claim(claim: &Claim, passages: &[Passage]) -> Result<()> {
    let (verdict, colour) = match claim.verdict() {
        Verdict::Supported if claim.disputed => ("disputed", AnsiColor::Magenta),
        Verdict::Supported => ("supported", AnsiColor::Green),
        Verdict::Contradicted => ("contradicted", AnsiColor::Red),
        Verdict::Unsupported => ("unsupported", AnsiColor::Yellow),
        Verdict::Unspecified => ("not checked", AnsiColor::BrightBlack),
    };
    let style = colour.on_default();
    print(format_args!("{style}{verdict:12}  {:.2}  {}{style:#}", claim.probability, one_line(&claim.text)))?;
    if !claim.read_as.is_empty() {
        print_detail("read as", &one_line(&claim.read_as))?;
    }
    for (label, citations) in [("for", &claim.supporting), ("against", &claim.contradicting)] {
        for citation in citations {
            let passage = passages.iter().find(|passage| passage.id == citation.passage_id);
            let quotation = excerpt(passage.map_or("", |passage| &passage.text), citation.span.unwrap_or_default());
            print_detail(label, &format!("[{}] {quotation}", one_line(&citation.passage_id)))?;
        }
    }
    if let Some(error) = &claim.error {
        print(format_args!("{:20}{}", "", error.message))?;
    }
    Ok(())
}

/// Prints a faint line under a claim, with its text in line with the claim's.
fn print_detail(label: &str, text: &str) -> Result<()> {
    let faint = Style::new().dimmed();
    print(format_args!("{faint}{label:>18}  {text}{faint:#}"))
}
