//! `--batch`: one request a line in, and one response a line out, in order.

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use lexent_grpc::json;
use lexent_host::limits::MAX_TEXT_BYTES;
use lexent_host::{Progress, bulk};
use lexent_sdk::source;
use prost::Name;
use tonic::Status;

/// Room for the longest text, even if JSON escapes every byte of it.
const MAX_LINE_BYTES: usize = 8 * MAX_TEXT_BYTES;

/// Answers each line that is not blank. One that fails gives an error object, and the rest go on.
pub fn run<Q: Name + Default, A: Name>(path: &Path, answer: impl Fn(Q) -> Result<A, Status> + Sync) -> Result<()> {
    let mut input: Box<dyn BufRead + Send> =
        if path == Path::new("-") { Box::new(source::decode(io::stdin())) } else { source::open(path)? };
    let mut output = io::stdout().lock();
    // On a terminal, the responses are their own progress.
    let mut progress = (!output.is_terminal()).then(|| Progress::items("Requests answered:", None));
    let (mut requests, mut failures) = (0, 0);

    let lines = std::iter::from_fn(|| next_line(&mut input).transpose());
    let lines = lines.filter(|line| !matches!(line, Ok(Ok(line)) if line.trim().is_empty()));
    let respond = |line: Result<String, Status>| {
        line.and_then(|line| json::decode(&line)).and_then(&answer).map(|response| json::encode(&response))
    };
    bulk::ordered(
        lines,
        |line| line.map(respond),
        |outcome| {
            let outcome = outcome.with_context(|| format!("cannot read {}", path.display()))?;
            requests += 1;
            failures += u64::from(outcome.is_err());
            let line = outcome.unwrap_or_else(json::encode_error);
            progress.iter_mut().for_each(|progress| progress.advance(1));
            anyhow::Ok(writeln!(output, "{line}")?)
        },
    )?;
    ensure!(failures == 0, "{failures} of {requests} requests failed; their lines of the output say why");
    Ok(())
}

fn next_line(input: &mut impl BufRead) -> io::Result<Option<Result<String, Status>>> {
    let mut line = Vec::new();
    input.take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut line)?;
    if line.is_empty() {
        return Ok(None);
    }
    if line.len() == MAX_LINE_BYTES && !line.ends_with(b"\n") {
        let bytes = MAX_LINE_BYTES + input.skip_until(b'\n')?;
        let problem = format!("the line has {bytes} bytes, but the limit is {MAX_LINE_BYTES}; send a shorter text");
        return Ok(Some(Err(Status::invalid_argument(problem))));
    }
    Ok(Some(
        String::from_utf8(line).map_err(|_| Status::invalid_argument("the line is not UTF-8; save the file as UTF-8")),
    ))
}
