//! `lexent doctor`: checks a configuration and all its data.

use anyhow::{Result, ensure};
use lexent_host::conformance::Finding;
use lexent_host::{Engine, Error};

use super::print;
use crate::options::{ConfigOptions, LINKED};

/// Checks the configuration and every resource, and reports each problem that it can reach.
///
/// It downloads nothing, but builds a resource whose sources are on this machine.
pub fn run(options: &ConfigOptions) -> Result<()> {
    let config = options.load()?;
    let mut problems = report(
        "address, keys and certificates",
        lexent_grpc::check_security(&config).err().map(|error| format!("{error:#}")),
    )?;
    let engine = Engine::new(config, &LINKED)?;
    problems += report("configuration, plugins and trained files", None)?;

    for (position, language) in engine.languages().iter().enumerate() {
        // With no configuration file, only the default language has to be pulled.
        let is_optional = position > 0 && options.config.is_none();
        if is_optional && !language.is_pulled() {
            print(format_args!("absent  {0}: `lexent pull --lang {0}` gets it", language.name()))?;
            continue;
        }
        for resource in language.resources() {
            let name = format!("{}: {} (plugin {})", language.name(), resource.name(), resource.plugin());
            match engine.examine(language.name(), resource, &[]) {
                Err(Error::NotPulled { .. }) if is_optional => print(format_args!("absent  {name}"))?,
                Err(error) => problems += report(&name, Some(error.to_string()))?,
                Ok(findings) => problems += report(&name, first_problem(findings))?,
            }
        }
        for missing in language.missing() {
            print(format_args!("missing {}: {}: {}", language.name(), missing.name, missing.remedy))?;
        }
        for (part, gain) in language.gaps() {
            print(format_args!("lacks   {}: {part}, for {gain}", language.name()))?;
        }
    }
    ensure!(problems == 0, "{problems} checks failed; the output says why");
    Ok(())
}

fn first_problem(findings: Vec<Finding>) -> Option<String> {
    findings.into_iter().find_map(|(check, problem)| Some(format!("{check}: {}", problem?)))
}

/// Prints the outcome of one check, and gives 1 if it failed and 0 if not.
pub(super) fn report(name: &str, problem: Option<String>) -> Result<usize> {
    match &problem {
        None => print(format_args!("ok      {name}"))?,
        Some(problem) => print(format_args!("FAILED  {name}: {problem}"))?,
    }
    Ok(problem.is_some().into())
}
