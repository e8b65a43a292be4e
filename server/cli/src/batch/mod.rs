//! `--batch`: reads one request a line, and writes one response a line, in the same order.

pub mod lines;

use std::io::{self, BufRead, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use lexent_grpc::json;
use lexent_host::limits::MAX_TEXT_BYTES;
use lexent_host::{Progress, bulk};
use lexent_sdk::source;
use prost::Name;
use tonic::Status;

use self::lines::{Line, Lines, TooLong};

/// The longest line. It has room for the longest text, even if JSON escapes every byte of it.
const MAX_LINE_BYTES: usize = 8 * MAX_TEXT_BYTES;

/// Answers each line that is not blank. A line that fails gets an error object, and the others are still answered.
pub fn run<Q: Name + Default, A: Name>(path: &Path, answer: impl Fn(Q) -> Result<A, Status> + Sync) -> Result<()> {
    let input: Box<dyn BufRead + Send> =
        if path == Path::new("-") { Box::new(source::decode(io::stdin())) } else { source::open(path)? };
    let mut output = io::stdout().lock();
    // On a terminal, the responses already show the progress.
    let mut progress = (!output.is_terminal()).then(|| Progress::items("Requests answered:", None));
    let (mut requests, mut failures) = (0, 0);

    let respond = |line: Line| -> Result<String, Status> { Ok(json::encode(&answer(parse_request(line)?)?)) };
    bulk::ordered(
        Lines::new(input, MAX_LINE_BYTES),
        |line| line.map(respond),
        |outcome| {
            let response = outcome.with_context(|| format!("cannot read {}", path.display()))?;
            requests += 1;
            failures += u64::from(response.is_err());
            if let Some(progress) = &mut progress {
                progress.advance(1);
            }
            anyhow::Ok(writeln!(output, "{}", response.unwrap_or_else(json::encode_error))?)
        },
    )?;
    ensure!(failures == 0, "{failures} of {requests} requests failed; their lines of the output say why");
    Ok(())
}

fn parse_request<Q: Name + Default>(line: Line) -> Result<Q, Status> {
    let content = line.content.map_err(|TooLong { bytes }| {
        Status::invalid_argument(format!(
            "the line has {bytes} bytes, but the limit is {MAX_LINE_BYTES}; send a shorter text"
        ))
    })?;
    let text = str::from_utf8(&content)
        .map_err(|_| Status::invalid_argument("the line is not UTF-8; save the file as UTF-8"))?;
    json::decode(text)
}
