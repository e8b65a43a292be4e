use std::time::Duration;

use anyhow::Result;
use lexent_grpc::Server;
use lexent_host::Engine;
use lexent_host::config::Log;
use tokio_stream::StreamExt;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::options::{ConfigOptions, LINKED};

/// Work that outlasts the grace period has been told to stop, and gets this long to do so.
const LAST_CALLS: Duration = Duration::from_millis(500);

/// The most lines that wait for a slow reader of the log. Further ones are dropped, so that it holds up no call.
const LOG_BACKLOG: usize = 10_000;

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

pub fn run(Args { listen, attached, mut config }: Args) -> Result<()> {
    config.set.extend(listen.map(|address| ("listen".to_owned(), address)));
    let loaded = config.load()?;
    lexent_grpc::check_security(&loaded)?;
    let runtime = tokio::runtime::Runtime::new()?;
    // An early SIGHUP would otherwise end the process.
    let mut hangups = runtime.block_on(async { signals::hangups() })?;

    let level = if loaded.log == Log::Calls { Level::DEBUG } else { Level::INFO };
    let (writer, _flushed) = tracing_appender::non_blocking::NonBlockingBuilder::default()
        .buffered_lines_limit(LOG_BACKLOG)
        .finish(std::io::stderr());
    let log = tracing_subscriber::fmt::layer()
        .json()
        .flatten_event(true)
        .with_target(false)
        .with_current_span(false)
        .with_span_list(false);
    tracing_subscriber::registry()
        .with(log.with_writer(writer))
        .with(Targets::new().with_target("lexent", level))
        .init();
    lexent_sdk::quieten_panics();

    let engine = Engine::new(loaded, &LINKED)?.into_serving()?;
    for language in engine.languages().iter().filter(|language| !language.is_healthy()) {
        eprintln!("Not serving `{0}` until `lexent pull --lang {0}` has run", language.name());
    }
    let outcome = runtime.block_on(async {
        let mut stops = signals::stops()?;
        let (server, serving) = Server::bind(engine, move || config.load()).await?;
        let (address, monitor) = server.addresses();
        monitor.inspect(|address| eprintln!("Health and metrics on {address}"));
        server.playground().inspect(|address| eprintln!("Playground at {address}"));
        eprintln!("Listening on {address}");

        let (reloading, draining) = (server.clone(), server.clone());
        tokio::spawn(async move {
            while hangups.next().await.is_some() {
                reloading.reload().await;
            }
        });
        tokio::spawn(async move { stops.next().await.inspect(|()| draining.drain()) });
        if attached {
            std::thread::spawn(move || {
                std::io::copy(&mut std::io::stdin(), &mut std::io::sink()).inspect(|_| server.drain())
            });
        }
        serving.await
    });
    runtime.shutdown_timeout(LAST_CALLS);
    outcome
}

#[cfg(unix)]
mod signals {
    use std::io::Result;

    use tokio::signal::unix::{SignalKind, signal};
    use tokio_stream::wrappers::SignalStream;
    use tokio_stream::{Stream, StreamExt};

    pub fn hangups() -> Result<impl Stream<Item = ()>> {
        signal(SignalKind::hangup()).map(SignalStream::new)
    }

    pub fn stops() -> Result<impl Stream<Item = ()>> {
        Ok(SignalStream::new(signal(SignalKind::interrupt())?)
            .merge(SignalStream::new(signal(SignalKind::terminate())?)))
    }
}

#[cfg(windows)]
mod signals {
    use std::io::Result;

    use tokio_stream::Stream;

    pub fn hangups() -> Result<impl Stream<Item = ()>> {
        Ok(tokio_stream::empty())
    }

    pub fn stops() -> Result<impl Stream<Item = ()>> {
        tokio::signal::windows::ctrl_c().map(tokio_stream::wrappers::CtrlCStream::new)
    }
}
