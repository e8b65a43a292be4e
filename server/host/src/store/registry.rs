//! Fetches an npm or PyPI package.
//!
//! The registry's own client does the work, so that the user's mirror and proxy settings apply. None of the package's
//! code runs.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::config::pack::manifest::{Client, Package};
use crate::error::{At, without_credentials};
use crate::{Error, Result};

/// By default, npm waits a quarter of an hour for a download that has stalled.
const NPM_TIMEOUT_MILLISECONDS: &str = "120000";

/// The command that downloads a package into its working folder. It fails if the client is not installed.
pub(super) fn command(package: &Package) -> Result<Command> {
    let (name, version) = (&package.name.0, &package.version.0);
    let (programs, arguments): (&[_], _) = match package.client {
        Client::Npm => (&["npm"], format!("pack --ignore-scripts {name}@{version}")),
        Client::Pip => (&["pip", "pip3"], format!("download --no-deps --only-binary :all: {name}=={version}")),
    };
    let Some(program) = programs.iter().find_map(|program| which::which(program).ok()) else {
        let client = programs[0];
        let remedy = format!("run `{client} {arguments}` elsewhere and give that folder to `lexent pull --from`");
        return Err(failure(package, format!("`{client}` is not installed; install it, or {remedy}")));
    };
    let mut command = Command::new(program);
    command.args(arguments.split(' '));
    if ["npm_config_fetch_timeout", "NPM_CONFIG_FETCH_TIMEOUT"].iter().all(|name| std::env::var_os(name).is_none()) {
        command.env("npm_config_fetch_timeout", NPM_TIMEOUT_MILLISECONDS);
    }
    Ok(command)
}

/// Downloads a package's archive into a folder.
pub(super) fn download(package: &Package, folder: &Path) -> Result<()> {
    let output = command(package)?.current_dir(folder).stdin(Stdio::null()).output().at(folder)?;
    if !output.status.success() {
        let report = without_credentials(String::from_utf8_lossy(&output.stderr).trim_end());
        return Err(failure(package, format!("check the network and try again. The client said:\n{report}")));
    }
    Ok(())
}

fn failure(package: &Package, problem: String) -> Error {
    Error::Download { what: format!("{} {}", package.name.0, package.version.0), problem }
}
