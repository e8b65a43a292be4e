//! `lexent check`: checks each sentence of an answer against its sources.

use std::fmt;
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result, ensure};
use lexent_grpc::json;
use lexent_grpc::proto::{CheckRequest, Claim, Passage, Verdict};
use lexent_host::limits::MAX_ANSWER_BYTES;
use lexent_sdk::source;

use super::{excerpt, one_line, print};
use crate::backend::Backend;
use crate::batch;
use crate::options::{BackendOptions, JsonOptions, RouteOptions};

#[derive(clap::Args)]
pub struct Args {
    /// The answer to check, or - to read it from standard input
    #[arg(required_unless_present = "batch", conflicts_with = "batch")]
    answer: Option<String>,
    /// Text files to check it against. Each is a passage, with its path as its id
    #[arg(value_name = "FILE")]
    sources: Vec<PathBuf>,
    /// The text of a source that is in no file. Such sources get the ids 1, 2 and so on
    #[arg(long, value_name = "TEXT", conflicts_with = "batch")]
    passage: Vec<String>,
    /// What the user asked. It helps to read the answer, and is never evidence
    #[arg(long, value_name = "TEXT", conflicts_with = "batch")]
    question: Option<String>,
    /// Exit with status 3 if the answer, or any answer of a batch, is not supported
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    json: JsonOptions,
    #[command(flatten)]
    route: RouteOptions,
    #[command(flatten)]
    backend: BackendOptions,
}

/// The error of `--strict`: the number of answers that are not supported.
#[derive(Debug)]
pub struct NotSupported(usize);

impl NotSupported {
    /// The exit status. A failure has 1, and a wrong command line has 2.
    pub const STATUS: u8 = 3;
}

impl fmt::Display for NotSupported {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            1 => write!(f, "1 answer is not supported"),
            count => write!(f, "{count} answers are not supported"),
        }
    }
}

pub fn run(args: Args) -> Result<()> {
    let backend = Backend::new(&args.backend)?;
    let not_supported = AtomicUsize::new(0);
    let check = |mut request: CheckRequest| {
        args.route.fill(&mut request.language, &mut request.method, &mut request.resources);
        backend.call(request).inspect(|response| {
            not_supported.fetch_add(usize::from(!response.supported), Ordering::Relaxed);
        })
    };
    let enforce_strict = || {
        let count = not_supported.load(Ordering::Relaxed);
        ensure!(!args.strict || count == 0, NotSupported(count));
        Ok(())
    };
    if let Some(path) = &args.json.batch {
        batch::run(path, check)?;
        return enforce_strict();
    }

    let request = CheckRequest {
        passages: read_passages(&args.sources, &args.passage)?,
        answer: read_answer(args.answer.unwrap_or_default())?,
        question: args.question.unwrap_or_default(),
        ..Default::default()
    };
    let response = check(request.clone())?;
    if args.json.response {
        print(json::encode(&response))?;
    } else {
        for line in response.claims.iter().flat_map(|claim| describe(claim, &request)) {
            print(line)?;
        }
    }
    enforce_strict()?;
    let total = response.claims.len();
    let unchecked = response.claims.iter().filter(|claim| claim.error.is_some()).count();
    ensure!(unchecked == 0, "{unchecked} of {total} sentences could not be checked; the output says why");
    Ok(())
}

/// The argument itself, or standard input for `-`.
fn read_answer(argument: String) -> Result<String> {
    if argument != "-" {
        return Ok(argument);
    }
    let mut bytes = Vec::new();
    let mut input = source::decode(io::stdin()).take(MAX_ANSWER_BYTES as u64 + 1);
    input.read_to_end(&mut bytes).context("cannot read the answer from standard input")?;
    ensure!(
        bytes.len() <= MAX_ANSWER_BYTES,
        "the answer on standard input is longer than the limit of {MAX_ANSWER_BYTES} bytes; send a shorter one"
    );
    String::from_utf8(bytes).ok().context("the answer on standard input is not UTF-8; convert it to UTF-8")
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

/// The lines of a claim and its evidence. Words say all that colours do, since a log has no colours.
fn describe(claim: &Claim, CheckRequest { answer, passages, .. }: &CheckRequest) -> Vec<String> {
    let (text, faint) = (one_line(&claim.text), Style::new().dimmed());
    let (verdict, colour) = match claim.verdict() {
        Verdict::NoClaim => return vec![format!("{faint}{:18}  {text}{faint:#}", "no claim")],
        Verdict::Supported if claim.disputed => ("disputed", AnsiColor::Magenta),
        Verdict::Supported => ("supported", AnsiColor::Green),
        Verdict::Contradicted => ("contradicted", AnsiColor::Red),
        Verdict::Unsupported => ("unsupported", AnsiColor::Yellow),
        Verdict::Unspecified => ("not checked", AnsiColor::BrightBlack),
    };
    let style = colour.on_default();
    let mut lines = vec![format!("{style}{verdict:12}  {:.2}  {text}{style:#}", claim.probability)];
    let mut detail = |style: Style, label: &str, text: &str| lines.push(format!("{style}{label:>18}  {text}{style:#}"));

    if !claim.read_as.is_empty() {
        detail(faint, "read as", &one_line(&claim.read_as));
    }
    // Where the whole sentence is wrong, the verdict has said so.
    for span in claim.unsupported_spans.iter().filter(|span| Some(**span) != claim.span) {
        detail(style.bold(), "wrong words", &excerpt(answer, *span));
    }
    for cited in claim.cited.iter().filter(|cited| !cited.supports) {
        let marker = excerpt(answer, cited.span.unwrap_or_default());
        let problem = match one_line(&cited.passage_id).as_str() {
            "" => "there is no such passage".to_owned(),
            id => format!("passage {id} does not support this"),
        };
        detail(AnsiColor::Red.on_default(), "wrong citation", &format!("{marker}: {problem}"));
    }
    for (label, citations) in [("for", &claim.supporting), ("against", &claim.contradicting)] {
        for citation in citations {
            let passage = passages.iter().find(|passage| passage.id == citation.passage_id);
            let quotation = excerpt(passage.map_or("", |passage| &passage.text), citation.span.unwrap_or_default());
            detail(faint, label, &format!("[{}] {quotation}", one_line(&citation.passage_id)));
        }
    }
    if let Some(error) = &claim.error {
        detail(Style::new(), "", &error.message);
    }
    lines
}

#[cfg(test)]
mod tests {
    use lexent_grpc::proto::{CitedPassage, Span};

    use super::*;

    #[test]
    fn wrong_words_and_wrong_citations_can_be_read_without_colour() {
        let answer = "Sì. It opened in 1899 [1][2][7].";
        let cited = |start, id: &str, supports| CitedPassage {
            span: Some(Span { start, end: start + 3 }),
            passage_id: id.into(),
            supports,
        };
        let claim = Claim {
            span: Some(Span { start: 4, end: 32 }),
            text: "It opened in 1899 [1][2][7].".into(),
            verdict: Verdict::Unsupported.into(),
            unsupported_spans: vec![Span { start: 17, end: 21 }],
            cited: vec![cited(22, "blog", true), cited(25, "guide", false), cited(28, "", false)],
            ..Default::default()
        };
        let lines = describe(&claim, &CheckRequest { answer: answer.into(), ..Default::default() });
        let expected = [
            "unsupported   0.00  It opened in 1899 [1][2][7].",
            "       wrong words  1899",
            "    wrong citation  [2]: passage guide does not support this",
            "    wrong citation  [7]: there is no such passage",
        ];
        assert_eq!(Vec::from_iter(lines.iter().map(|line| anstream::adapter::strip_str(line).to_string())), expected);
    }
}
