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
    /// A source given here, and not in a file. Their ids count from 1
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

    let files =
        args.sources.iter().map(|path| Ok(Passage { id: path.display().to_string(), text: source::read(path)? }));
    let given = (1..).zip(args.passage).map(|(id, text)| Ok(Passage { id: format!("{id}"), text }));
    let passages = files.chain(given).collect::<Result<Vec<_>>>()?;
    let response = answer(CheckRequest {
        answer: args.answer.unwrap_or_default(),
        passages: passages.clone(),
        ..Default::default()
    })?;
    match args.json.response {
        true => print(json::encode(&response))?,
        false => response.claims.iter().try_for_each(|claim| print_claim(claim, &passages))?,
    }
    let unchecked = response.claims.iter().filter(|claim| claim.error.is_some()).count();
    ensure!(
        unchecked == 0,
        "{unchecked} of {} sentences could not be checked; the output says why",
        response.claims.len()
    );
    Ok(())
}

/// The verdict is named too, for a log and for those who do not see colours.
fn print_claim(claim: &Claim, passages: &[Passage]) -> Result<()> {
    let (name, colour) = match claim.verdict() {
        Verdict::Supported if claim.disputed => ("disputed", AnsiColor::Magenta),
        Verdict::Supported => ("supported", AnsiColor::Green),
        Verdict::Contradicted => ("contradicted", AnsiColor::Red),
        Verdict::Unsupported => ("unsupported", AnsiColor::Yellow),
        Verdict::Unspecified => ("not checked", AnsiColor::BrightBlack),
    };
    let (style, faint) = (colour.on_default(), Style::new().dimmed());
    print(format_args!("{style}{name:12}  {:.2}  {}{style:#}", claim.probability, one_line(&claim.text)))?;
    if !claim.read_as.is_empty() {
        print(format_args!("{faint}{:>18}  {}{faint:#}", "read as", one_line(&claim.read_as)))?;
    }
    for (sign, citations) in [("for", &claim.supporting), ("against", &claim.contradicting)] {
        for citation in citations {
            let source =
                passages.iter().find(|passage| passage.id == citation.passage_id).map_or("", |passage| &passage.text);
            let quoted = excerpt(source, citation.span.unwrap_or_default());
            print(format_args!("{faint}{sign:>18}  [{}] {quoted}{faint:#}", one_line(&citation.passage_id)))?;
        }
    }
    claim.error.as_ref().map_or(Ok(()), |error| print(format_args!("{:20}{}", "", error.message)))
}
