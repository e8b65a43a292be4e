//! Accepts connections. When there are too many, the one that has been idle longest is closed to make room.

use std::sync::Arc;
use std::time::Duration;

use lexent_host::config::Limits;
use tokio::net::TcpListener;
use tokio_util::task::TaskTracker;

use super::connection;
use super::pool::{Pool, Size};
use super::state::State;

/// The monitor port has connections of its own, so that a crowded server still passes its health checks.
const MONITOR_CONNECTIONS: usize = 64;

/// The open files that are kept for everything but the main port: resources, plugins' pipes and the monitor port.
const RESERVED_FILES: usize = 256;

/// The pause after a failure to accept, which usually means that the system has run out of files or memory.
const RETRY_PAUSE: Duration = Duration::from_millis(100);

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Port {
    /// Serves everything, with TLS and keys if they are configured.
    Main,
    /// Serves only health and metrics, with neither.
    Monitor,
}

pub(super) struct ConnectionPools {
    pub main: Arc<Pool>,
    pub monitor: Arc<Pool>,
}

impl ConnectionPools {
    pub fn new(limits: &Limits) -> Self {
        let wanted = limits.connections.get();
        let files = raise_open_file_limit(wanted.saturating_add(RESERVED_FILES));
        let reserved = RESERVED_FILES.min(files / 2);
        let allowed = wanted.min(files - reserved);
        if allowed < wanted {
            tracing::warn!(event = "few_open_files", open_files = files, connections = allowed);
        }
        let pool = |name, capacity| Pool::new(name, "the number of connections", capacity, Duration::ZERO);
        Self {
            main: pool("connections", allowed),
            monitor: pool("monitor_connections", MONITOR_CONNECTIONS.min(reserved / 2)),
        }
    }
}

/// Serves each connection in a task of `tasks`. It never returns, and dropping it closes the port.
pub(super) async fn accept(listener: TcpListener, port: Port, state: &Arc<State>, tasks: &TaskTracker) {
    let pool = match port {
        Port::Main => &state.connections.main,
        Port::Monitor => &state.connections.monitor,
    };
    loop {
        let socket = match listener.accept().await {
            Ok((socket, _)) => socket,
            Err(error) => {
                tracing::warn!(event = "connection_refused", reason = error.to_string());
                tokio::time::sleep(RETRY_PAUSE).await;
                continue;
            }
        };
        match pool.try_take(1, Size::Small) {
            Ok(share) => drop(tasks.spawn(connection::serve(socket, port, share, Arc::clone(state)))),
            Err(refusal) => tracing::warn!(event = "connection_refused", reason = refusal.message()),
        }
        // An evicted connection needs a turn to close its file, before the next one is opened.
        tokio::task::yield_now().await;
    }
}

/// Raises the soft limit on open files towards `wanted`, and returns the limit that then holds.
#[cfg(unix)]
fn raise_open_file_limit(wanted: usize) -> usize {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    let Rlimit { current: Some(current), maximum } = getrlimit(Resource::Nofile) else { return wanted };
    let raised = maximum.unwrap_or(u64::MAX).min(wanted as u64).max(current);
    let outcome = setrlimit(Resource::Nofile, Rlimit { current: Some(raised), maximum });
    usize::try_from(if outcome.is_ok() { raised } else { current }).unwrap_or(wanted)
}

#[cfg(not(unix))]
fn raise_open_file_limit(wanted: usize) -> usize {
    wanted
}
