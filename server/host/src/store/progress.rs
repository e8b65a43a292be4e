//! Progress on standard error: a bar in a terminal, and a line now and then in a log.

use std::io::{IsTerminal, stderr};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

/// The time between two lines of progress, where standard error is no terminal.
const LOG_INTERVAL: Duration = Duration::from_secs(5);

/// The progress of one long job.
pub struct Progress {
    bar: ProgressBar,
    last_line: Instant,
}

impl Progress {
    /// Starts a job of `total` items, or of an unknown number.
    pub fn items(label: &str, total: Option<u64>) -> Self {
        let template = if total.is_some() { "{msg} {wide_bar} {pos}/{len}, {eta} left" } else { "{msg} {pos}" };
        Self::new(label, total, template)
    }

    /// Starts a download of `total` bytes, or of an unknown size.
    pub fn bytes(label: &str, total: Option<u64>) -> Self {
        Self::new(label, total, "{msg} {wide_bar} {bytes}/{total_bytes}, {eta} left")
    }

    fn new(label: &str, total: Option<u64>, template: &str) -> Self {
        let style = ProgressStyle::with_template(template).expect("the template is well-formed");
        let bar = total.map_or_else(ProgressBar::no_length, ProgressBar::new);
        Self { bar: bar.with_style(style).with_message(label.to_owned()), last_line: Instant::now() }
    }

    /// Counts work as done.
    pub fn advance(&mut self, amount: u64) {
        self.bar.inc(amount);
        if self.last_line.elapsed() >= LOG_INTERVAL && !stderr().is_terminal() {
            self.last_line = Instant::now();
            match self.bar.length() {
                Some(total) => eprintln!("{} {}%", self.bar.message(), 100 * self.bar.position() / total.max(1)),
                None => eprintln!("{} {}", self.bar.message(), self.bar.position()),
            }
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
