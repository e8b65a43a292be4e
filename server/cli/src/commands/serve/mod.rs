//! `lexent serve`: opens the resources, and serves them until it is told to stop.

mod log;
mod signals;

use std::io::{self, IsTerminal};
use std::time::Duration;

use anyhow::Result;
use lexent_grpc::Server;
use lexent_host::{Config, Engine};
use tokio_stream::{Stream, StreamExt};

use self::log::{LISTENING, Log};
use crate::options::{ConfigOptions, LINKED};

/// How long an exit waits for a swap that is in progress.
const STOP_TIMEOUT: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
pub struct Args {
    /// The address to listen on [default: 127.0.0.1:50051]
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
    /// Stop when standard input closes, so that a server never outlives the program that started it
    #[arg(long)]
    attached: bool,
    #[command(flatten)]
    config: ConfigOptions,
}

pub fn run(Args { listen, attached, config: mut options }: Args) -> Result<()> {
    options.set.extend(listen.map(|address| ("listen".to_owned(), address)));
    let config = options.load()?;
    lexent_grpc::check_security(&config)?;

    let mut log = Log::start(config.log)?;
    lexent_sdk::quieten_panics();
    if let Err(error) = start(config, options, attached, &log) {
        // Standard error now leads into the log, so an error that `main` printed would be lost at the exit.
        log.write_line(&format!("error: {error:#}"));
        drop(log);
        std::process::exit(1);
    }
    Ok(())
}

fn start(config: Config, options: ConfigOptions, attached: bool, log: &Log) -> Result<()> {
    let runtime = tokio::runtime::Runtime::new()?;
    // SIGHUP would end the process if it came while the resources are opened.
    let reloads = runtime.block_on(async { signals::reloads() })?;

    // A terminal is left alone until the resources are open, so that it can show the progress bars of a download.
    if !io::stderr().is_terminal() {
        log.capture_printing()?;
    }
    let engine = Engine::new(config, &LINKED)?.into_serving()?;
    log.capture_printing()?;
    for language in engine.languages().iter().filter(|language| !language.is_healthy()) {
        eprintln!("Not serving `{0}` until `lexent pull --lang {0}` has run", language.name());
    }

    let outcome = runtime.block_on(serve(engine, options, attached, reloads));
    runtime.shutdown_timeout(STOP_TIMEOUT);
    outcome
}

async fn serve(
    engine: Engine,
    options: ConfigOptions,
    attached: bool,
    mut reloads: impl Stream<Item = ()> + Send + Unpin + 'static,
) -> Result<()> {
    let mut stops = signals::stops()?;
    let (server, serving) = Server::bind(engine, move || options.load()).await?;
    announce(&server);

    let reloading = server.clone();
    tokio::spawn(async move {
        while reloads.next().await.is_some() {
            reloading.reload().await;
        }
    });
    let stopping = server.clone();
    tokio::spawn(async move {
        if stops.next().await.is_some() {
            stopping.drain();
        }
    });
    if attached {
        std::thread::spawn(move || {
            if io::copy(&mut io::stdin(), &mut io::sink()).is_ok() {
                server.drain();
            }
        });
    }
    serving.await;
    Ok(())
}

fn announce(server: &Server) {
    let (address, monitor_address) = server.addresses();
    if let Some(address) = monitor_address {
        eprintln!("Health and metrics on {address}");
    }
    if let Some(url) = server.playground() {
        eprintln!("Playground at {url}");
    }
    eprintln!("{LISTENING}{address}");
}
