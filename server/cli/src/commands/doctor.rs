use anyhow::{Result, ensure};
use lexent_host::conformance::Finding;
use lexent_host::{Engine, Error};

use super::print;
use crate::options::{ConfigOptions, LINKED};

/// It changes nothing but to build what has local sources, and reports every problem that it can reach.
pub fn run(options: &ConfigOptions) -> Result<()> {
    let config = options.load()?;
    let mut problems = report(
        "address, keys and certificates",
        lexent_grpc::check_security(&config).err().map(|error| format!("{error:#}")),
    )?;
    let is_builtin = options.config.is_none();
    let engine = Engine::new(config, &LINKED)?;
    problems += report("configuration, plugins and trained files", None)?;

    for (place, language) in engine.languages().iter().enumerate() {
        for resource in language.resources() {
            let name = format!("{}: {} (plugin {})", language.name(), resource.name(), resource.plugin());
            problems += match engine.examine(language.name(), resource, &[]) {
                // A built-in language that nobody has asked for.
                Err(Error::NotPulled { .. }) if place > 0 && is_builtin => {
                    print(format_args!("absent  {name}")).map(|()| 0)?
                }
                Err(error) => report(&name, Some(error.to_string()))?,
                Ok(findings) => report(
                    &name,
                    findings.into_iter().find_map(|(duty, problem): Finding| Some(format!("{duty}: {}", problem?))),
                )?,
            };
        }
    }
    ensure!(problems == 0, "{problems} checks failed; the output says why");
    Ok(())
}

/// Gives the number of problems.
pub(super) fn report(name: &str, problem: Option<String>) -> Result<usize> {
    match &problem {
        None => print(format_args!("ok      {name}"))?,
        Some(problem) => print(format_args!("FAILED  {name}: {problem}"))?,
    }
    Ok(problem.is_some().into())
}
