//! The log of `lexent serve`, which can neither block nor end the server.
//!
//! Lines wait in a bounded backlog for the real standard error, and are dropped if nothing reads it. Standard output
//! and standard error are redirected into the same backlog, so that this also holds for whatever the host, a plugin, a
//! child process or a panic prints.

use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Read, Write};
use std::sync::mpsc;
use std::time::Duration;

use lexent_host::config;
use tracing::Level;
use tracing_appender::non_blocking::{NonBlocking, NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::time::{FormatTime, SystemTime};
use tracing_subscriber::prelude::*;

/// The start of the last plain line. Programs that start a server wait for it, and the log is JSON from there on.
pub const LISTENING: &str = "Listening on ";

/// The most lines that wait for a slow reader.
const BACKLOG_LINES: usize = 10_000;

/// A longer printed line is logged in pieces, which bounds the memory of the backlog.
const MAX_LINE_BYTES: u64 = 2 << 10;

/// Written to the pipe to learn when everything before it has reached the backlog. The pipe itself never ends, since
/// child processes hold it open.
const FLUSH_MARK: &[u8] = b"\0flush the log of lexent\0\n";

/// How long an exit waits for that.
const FLUSH_TIMEOUT: Duration = Duration::from_secs(1);

/// Dropping it writes out the backlog, unless the reader takes more than about a second.
pub struct Log {
    backlog: NonBlocking,
    pipe: PipeWriter,
    flushed: mpsc::Receiver<()>,
    _writer_thread: WorkerGuard,
}

impl Log {
    pub fn start(detail: config::Log) -> io::Result<Self> {
        let (backlog, writer_thread) =
            NonBlockingBuilder::default().buffered_lines_limit(BACKLOG_LINES).finish(real_standard_error()?);
        let level = if detail == config::Log::Calls { Level::DEBUG } else { Level::INFO };
        let json = tracing_subscriber::fmt::layer()
            .json()
            .flatten_event(true)
            .with_target(false)
            .with_current_span(false)
            .with_span_list(false)
            .with_writer(backlog.clone());
        tracing_subscriber::registry().with(json).with(Targets::new().with_target("lexent", level)).init();

        let (printed, pipe) = io::pipe()?;
        let (report_flush, flushed) = mpsc::channel();
        let destination = backlog.clone();
        std::thread::Builder::new()
            .name("printed".into())
            .spawn(move || forward(printed, destination, &report_flush))?;
        Ok(Self { backlog, pipe, flushed, _writer_thread: writer_thread })
    }

    /// Redirects standard output and standard error into the log, for the rest of the process's life.
    pub fn capture_printing(&self) -> io::Result<()> {
        #[cfg(unix)]
        {
            rustix::stdio::dup2_stdout(&self.pipe)?;
            rustix::stdio::dup2_stderr(&self.pipe)?;
        }
        Ok(())
    }

    /// Writes a plain line after everything that has been printed so far.
    pub fn write_line(&mut self, line: &str) {
        self.flush_pipe();
        let _ = self.backlog.write_all(format!("{line}\n").as_bytes());
    }

    fn flush_pipe(&mut self) {
        // The line break ends any unfinished line.
        if self.pipe.write_all(&[b"\n", FLUSH_MARK].concat()).is_ok() {
            let _ = self.flushed.recv_timeout(FLUSH_TIMEOUT);
        }
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        self.flush_pipe();
    }
}

/// Moves printed lines into the backlog: as they are while the server starts, and as JSON events after that.
fn forward(printed: PipeReader, mut backlog: NonBlocking, report_flush: &mpsc::Sender<()>) {
    let (mut printed, mut line) = (BufReader::new(printed), Vec::new());
    let mut is_listening = false;
    while printed.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
        if line == FLUSH_MARK {
            let _ = report_flush.send(());
        } else if !line.trim_ascii().is_empty() {
            if is_listening {
                let _ = backlog.write_all(printed_event(&line).as_bytes());
            } else {
                let _ = backlog.write_all(&line);
                is_listening = line.starts_with(LISTENING.as_bytes());
            }
        }
        line.clear();
    }
}

/// Formats a printed line like the other events.
///
/// It must not go through `tracing`, whose first use on a thread takes the dynamic loader's lock. A library that prints
/// while it is being loaded holds that lock, and would wait for ever once it had filled the pipe.
fn printed_event(line: &[u8]) -> String {
    let mut timestamp = String::new();
    let _ = SystemTime.format_time(&mut Writer::new(&mut timestamp));
    let text = serde_json::Value::from(String::from_utf8_lossy(line).trim_end());
    format!(r#"{{"timestamp":"{timestamp}","level":"WARN","event":"printed","text":{text}}}"#) + "\n"
}

/// A handle to standard error as it is now, which a later redirection does not affect.
#[cfg(unix)]
fn real_standard_error() -> io::Result<std::fs::File> {
    Ok(std::os::fd::AsFd::as_fd(&io::stderr()).try_clone_to_owned()?.into())
}

#[cfg(not(unix))]
fn real_standard_error() -> io::Result<io::Stderr> {
    Ok(io::stderr())
}
