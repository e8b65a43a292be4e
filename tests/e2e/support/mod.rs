//! Runs the binary as a user would.

pub mod faulty;
pub mod hub;
pub mod model;
pub mod parsers;
mod sandbox;
mod server;

use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::{Arc, Mutex, Once, Weak};
use std::time::{Duration, Instant};

use lexent_grpc::proto::{Edit, Span, SubstituteRequest};
pub use sandbox::{MORPHOLOGY, Sandbox};
pub use server::{Server, pair};
use tonic::{Code, Status};

pub const BINARY: &str = env!("CARGO_BIN_EXE_lexent");

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures").join(name)
}

/// Where `cargo test` leaves the plugins' libraries.
pub fn plugin_dir() -> PathBuf {
    Path::new(BINARY).with_file_name("deps")
}

/// The command, free of the developer's own settings.
fn command(home: &Path) -> Command {
    let mut command = Command::new(BINARY);
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("LEXENT_")) {
        command.env_remove(name);
    }
    command.env("LEXENT_HOME", home).env("LEXENT_PLUGIN_DIRS", plugin_dir());
    command
}

pub fn builtin_home() -> PathBuf {
    static PULL: Once = Once::new();
    let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join("home");
    PULL.call_once(|| drop(command(&home).args(["pull", "--lang", "en,it"]).succeeds()));
    home
}

/// The command, with the built-in resources in place.
pub fn builtin() -> Command {
    command(&builtin_home())
}

/// A server of the built-in resources, shared by the tests that run at one time.
pub fn builtin_server() -> Arc<Server> {
    static SHARED: Mutex<Weak<Server>> = Mutex::new(Weak::new());
    let mut shared = SHARED.lock().unwrap();
    let server = shared.upgrade().unwrap_or_else(|| Arc::new(Server::start(&mut builtin())));
    *shared = Arc::downgrade(&server);
    server
}

/// Applies an edit whose offsets count code points.
pub fn apply(text: &str, edit: &Edit) -> String {
    let (before, after) = (text.chars().take(edit.start as usize), text.chars().skip(edit.end as usize));
    before.chain(edit.replacement.chars()).chain(after).collect()
}

/// A request whose target is in square brackets. Only the last pair counts as marks.
pub fn marked(marked: &str) -> SubstituteRequest {
    let (before, rest) = marked.rsplit_once('[').unwrap();
    let (word, after) = rest.split_once(']').unwrap();
    let start = before.chars().count() as u32;
    let target = Span { start, end: start + word.chars().count() as u32 };
    SubstituteRequest { text: [before, word, after].concat(), target: Some(target), ..Default::default() }
}

#[track_caller]
pub fn assert_mentions(message: &str, expected: &[&str]) {
    for part in expected {
        assert!(message.contains(part), "{part:?} is not in {message:?}");
    }
}

#[track_caller]
pub fn assert_status(outcome: Result<impl Debug, Status>, code: Code, expected: &[&str]) -> Status {
    let status = outcome.unwrap_err();
    assert_eq!(status.code(), code, "{}", status.message());
    assert_mentions(status.message(), expected);
    status
}

/// Waits for something that another process does. The limit only keeps a failing test from hanging.
#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub fn http() -> ureq::Agent {
    ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().into()
}

/// The stretch of a text that a span in code points marks.
pub fn slice(text: &str, span: Option<Span>) -> String {
    let Span { start, end } = span.unwrap();
    text.chars().take(end as usize).skip(start as usize).collect()
}

/// Sentences that have nothing to do with one another.
pub fn filler(sentences: usize) -> String {
    let subjects = ["The baker", "A sailor", "Our neighbour", "The old judge", "Her cousin"];
    let deeds =
        ["painted a fence", "lost an umbrella", "counted the boats", "wrote a letter", "fed the hens", "sang", "ran"];
    (0..sentences).map(|index| format!("{} {} on day {index}. ", subjects[index % 5], deeds[index % 7])).collect()
}

/// The blocks of code in one language that a page of the manual has.
pub fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(fixture("../../docs").join(page)).unwrap();
    text.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.strip_prefix(&format!("{language}\n")))
        .map(str::to_owned)
        .collect()
}

pub trait Run {
    /// Expects success, and gives standard output.
    fn succeeds(&mut self) -> String;

    /// Expects a clean failure, with nothing on standard output and these words in the message.
    fn fails(&mut self, expected: &[&str]);

    /// Expects success, and gives standard error.
    fn reports(&mut self) -> String;

    fn json(&mut self) -> serde_json::Value {
        serde_json::from_str(&self.succeeds()).unwrap()
    }
}

impl Run for Command {
    #[track_caller]
    fn succeeds(&mut self) -> String {
        let Output { status, stdout, stderr } = self.output().unwrap();
        assert!(status.success(), "{self:?}: {}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    #[track_caller]
    fn reports(&mut self) -> String {
        let Output { status, stderr, .. } = self.output().unwrap();
        let report = String::from_utf8(stderr).unwrap();
        assert!(status.success(), "{self:?}: {report}");
        report
    }

    #[track_caller]
    fn fails(&mut self, expected: &[&str]) {
        let Output { status, stdout, stderr } = self.output().unwrap();
        let message = String::from_utf8_lossy(&stderr);
        assert_eq!((status.code(), &*stdout), (Some(1), &[][..]), "{self:?}: {message}");
        assert_mentions(&message, expected);
    }
}
