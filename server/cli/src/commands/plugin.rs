//! `lexent plugin`: checks a plugin, or serves one for an isolated resource.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use lexent_host::config::{LanguageConfig, ResourceConfig, Source};
use lexent_host::{Config, Engine};

use super::doctor::report;
use crate::options::{KeyAndValue, LINKED};

#[derive(clap::Subcommand)]
pub enum Task {
    /// Put a plugin through the conformance suite
    Check(CheckArgs),
    /// Serve a plugin on standard input and output, for an isolated resource
    #[command(hide = true)]
    Host { name: String, library: Option<PathBuf>, copy: Option<PathBuf> },
}

#[derive(clap::Args)]
pub struct CheckArgs {
    /// The plugin's name, or the path of its library
    #[arg(required_unless_present = "command", conflicts_with = "command")]
    plugin: Option<PathBuf>,
    /// Data to open it with, written as in the configuration
    #[arg(long, value_parser = Source::parse)]
    source: Vec<Source>,
    /// A setting to open it with
    #[arg(long, value_name = "KEY=VALUE", value_parser = KeyAndValue)]
    setting: Vec<(String, String)>,
    /// A word in its data, for the suite to ask about as well as its own words
    #[arg(long)]
    word: Vec<String>,
    /// For a plugin that is a program: the command that starts it, after --
    #[arg(last = true)]
    command: Vec<String>,
}

pub fn run(task: Task) -> Result<()> {
    match task {
        Task::Check(args) => check(args),
        Task::Host { name, library, copy } => {
            Ok(lexent_host::host_plugin(&name, library.as_deref(), copy.as_deref(), &LINKED, own_output()?)?)
        }
    }
}

/// Runs the conformance suite. A library is tried in a process of its own first, so that a crash can be reported.
fn check(CheckArgs { plugin, source, setting, word, command }: CheckArgs) -> Result<()> {
    let (home, path) = (tempfile::tempdir()?, plugin.unwrap_or_else(|| "command".into()));
    let mut config = Config { home: home.path().to_owned(), default_language: None, ..Config::load(None, &[])? };
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let plugin = match stem.trim_start_matches("lib").strip_prefix("lexent_") {
        Some(name) => {
            config.plugin_dirs = vec![path.with_file_name(".")];
            name.to_owned()
        }
        None => path.display().to_string(),
    };
    let resource = ResourceConfig {
        plugin,
        sources: source,
        settings: setting.into_iter().collect(),
        command,
        ..Default::default()
    };

    let isolations: &[bool] = if resource.command.is_empty() { &[true, false] } else { &[true] };
    for &isolated in isolations {
        let resources = [(resource.plugin.clone(), ResourceConfig { isolated, ..resource.clone() })].into();
        config.languages = [("any".to_owned(), LanguageConfig { resources, ..Default::default() })].into();
        let engine = Engine::new(config.clone(), &LINKED)?;
        engine.pull("", None)?;
        let place = if isolated { "in its own process" } else { "in this process" };
        let mut problems = 0;
        for (check, problem) in engine.examine("", &engine.language("")?.resources()[0], &word)? {
            problems += report(&format!("{place}, {check}"), problem)?;
        }
        ensure!(problems == 0, "{problems} checks failed; the output says why");
    }
    Ok(())
}

/// Takes standard output for the frames, and sends whatever the plugin prints to standard error.
#[cfg(unix)]
fn own_output() -> Result<impl Write> {
    let output = std::os::fd::AsFd::as_fd(&std::io::stdout()).try_clone_to_owned()?;
    rustix::stdio::dup2_stdout(std::io::stderr())?;
    Ok(std::fs::File::from(output))
}

#[cfg(not(unix))]
fn own_output() -> Result<impl Write> {
    Ok(std::io::stdout())
}
