use anyhow::{Context, Result, anyhow};
use lexent_grpc::Api;
use tokio::net::TcpListener;

use crate::options::{self, ConfigOptions};

#[derive(clap::Args)]
pub struct Args {
    /// The address to listen on [default: 127.0.0.1:50051]
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
    #[command(flatten)]
    config: ConfigOptions,
}

pub fn run(args: &Args) -> Result<()> {
    let config = args.config.load()?;
    let address = args.listen.as_ref().unwrap_or(&config.listen);
    let api = Api(options::engine(&config)?.into_serving()?);

    tokio::runtime::Runtime::new()?.block_on(async {
        let stop = stop_signal()?;
        let listener = TcpListener::bind(address).await;
        let listener =
            listener.with_context(|| format!("cannot listen on {address}; give `--listen` a free HOST:PORT"))?;
        eprintln!("Listening on {}", listener.local_addr()?);
        lexent_grpc::serve(api, listener, stop).await.map_err(|error| anyhow!(error))
    })
}

#[cfg(unix)]
fn stop_signal() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
