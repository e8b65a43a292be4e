use anyhow::{Context, Result};
use lexent_grpc::proto::{ReloadRequest, ReloadResponse};

use super::print;
use crate::backend::Remote;
use crate::options::BackendOptions;

pub fn run(options: &BackendOptions) -> Result<()> {
    let address =
        options.server.as_deref().context("name the server with `--server`, and give an admin key with `--key`")?;
    let response: ReloadResponse = Remote::connect(address, options)?.call("Admin/Reload", ReloadRequest {})?;
    response.versions.iter().try_for_each(|(language, version)| print(format_args!("{language}: version {version}")))
}
