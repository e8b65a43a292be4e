//! Puts the API on a port.
//!
//! A request passes these modules in order:
//!
//! 1. `listener` and `connection` accept its connection, and `gate` tells gRPC from HTTP.
//! 2. `grpc` or `http` finds its endpoint, checks its `caller` against `security`, and reads its `body`.
//! 3. `job` queues it within the limits of `admission`, and has the current engine of `state` answer it in a `lane`.

mod admission;
mod body;
mod caller;
mod connection;
mod gate;
mod grpc;
mod http;
mod job;
mod lane;
mod listener;
mod pool;
mod security;
mod state;
mod telemetry;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use lexent_host::{Config, Engine};
use tokio::net::TcpListener;
use tokio_util::task::TaskTracker;

use self::listener::Port;
pub use self::security::check_security;
use self::state::State;

/// How long work that outlasts the grace period gets to stop, once its connection has been closed.
const STOP_TIMEOUT: Duration = Duration::from_millis(500);

/// A server with its ports open. Its clones control the same server.
#[derive(Clone)]
pub struct Server {
    state: Arc<State>,
    monitor_address: Option<SocketAddr>,
}

impl Server {
    /// Opens the ports, and returns the future that serves them. `configure` reads the configuration again.
    pub async fn bind(
        engine: Engine,
        configure: impl Fn() -> lexent_host::Result<Config> + Send + Sync + 'static,
    ) -> Result<(Self, impl Future<Output = ()>)> {
        let main = listen(&engine.config().listen, "--listen").await?;
        let monitor = match &engine.config().monitor_listen {
            Some(address) => Some(listen(address, "monitor_listen").await?),
            None => None,
        };
        let monitor_address = monitor.as_ref().map(TcpListener::local_addr).transpose()?;
        let state = Arc::new(State::new(engine, main.local_addr()?, Box::new(configure))?);
        Ok((Self { state: Arc::clone(&state), monitor_address }, serve(state, main, monitor)))
    }

    /// The main address, and the one for health checks and metrics if there is one.
    pub fn addresses(&self) -> (SocketAddr, Option<SocketAddr>) {
        (self.state.address, self.monitor_address)
    }

    /// The address of the playground, if it is served.
    pub fn playground(&self) -> Option<String> {
        let current = self.state.current();
        let scheme = if current.security.tls.is_some() { "https" } else { "http" };
        (!current.engine.config().http.disabled).then(|| format!("{scheme}://{}/", self.state.address))
    }

    /// Reads the configuration again, and swaps it in if it is valid. The log says how that went.
    pub async fn reload(&self) {
        let _ = self.state.reload().await;
    }

    /// Stops taking calls, and lets those in flight finish within the grace period.
    pub fn drain(&self) {
        self.state.draining.cancel();
    }
}

async fn listen(address: &str, setting: &str) -> Result<TcpListener> {
    let listener = TcpListener::bind(address).await;
    listener.with_context(|| format!("cannot listen on {address}; give `{setting}` a free HOST:PORT"))
}

async fn serve(state: Arc<State>, main: TcpListener, monitor: Option<TcpListener>) {
    state.health.update(&state).await;
    let main = async {
        let connections = TaskTracker::new();
        // The port closes as the drain begins, so that a proxy turns to another server at once.
        state.draining.run_until_cancelled(listener::accept(main, Port::Main, &state, &connections)).await;
        tracing::info!(event = "draining", grace_seconds = state.limits.grace_seconds);
        connections.close();
        let _ = tokio::time::timeout(state.limits.grace(), connections.wait()).await;
        let _ = tokio::time::timeout(STOP_TIMEOUT, state.admission.wait_until_idle()).await;
    };
    let monitor = async {
        match monitor {
            Some(monitor) => listener::accept(monitor, Port::Monitor, &state, &TaskTracker::new()).await,
            None => std::future::pending().await,
        }
    };
    // Only the first of these ever ends.
    tokio::select! {
        () = main => {}
        () = monitor => {}
        () = state.health.keep_current(&state) => {}
    }
}
