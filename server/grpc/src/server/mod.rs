//! Puts the API on a port.
//!
//! A call passes the `gate` (who may call, and for how long), then `admission` (whether there is room), and is
//! answered by the engine that is current at that moment.

mod admission;
mod gate;
mod health;
mod http;
mod listener;
mod security;
mod service;
mod state;
mod stream;
mod telemetry;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::routing::get;
use axum::{Router, middleware};
use lexent_host::{Config, Engine};
use tokio::net::TcpListener;
use tonic::service::Routes;
use tonic::transport;

pub use self::security::check_security;
use self::service::Service;
use self::state::State;
use crate::proto;
use crate::proto::admin_server::AdminServer;
use crate::proto::lexent_server::LexentServer;

/// How often a silent peer is asked whether it is still there.
const KEEPALIVE: Duration = Duration::from_secs(60);

/// A server with its ports open. Its clones control the same server.
#[derive(Clone)]
pub struct Server(Arc<State>);

impl Server {
    /// Opens the ports, and gives the future that serves them. `configure` reads the configuration again.
    pub async fn bind(
        engine: Engine,
        configure: impl Fn() -> lexent_host::Result<Config> + Send + Sync + 'static,
    ) -> Result<(Self, impl Future<Output = Result<()>>)> {
        let bind = async |address: &String, remedy| {
            TcpListener::bind(address)
                .await
                .with_context(|| format!("cannot listen on {address}; give `{remedy}` a free HOST:PORT"))
        };
        let main = bind(&engine.config().listen, "--listen").await?;
        let monitor = match &engine.config().monitor_listen {
            Some(address) => Some(bind(address, "monitor_listen").await?),
            None => None,
        };
        let addresses = (main.local_addr()?, monitor.as_ref().map(TcpListener::local_addr).transpose()?);
        let state = Arc::new(State::new(engine, addresses, Box::new(configure))?);
        Ok((Self(Arc::clone(&state)), serve(state, main, monitor)))
    }

    /// The main address, and that for health checks and metrics if there is one.
    pub fn addresses(&self) -> (SocketAddr, Option<SocketAddr>) {
        self.0.addresses
    }

    /// The address of the playground, if it is served.
    pub fn playground(&self) -> Option<String> {
        let current = self.0.current();
        let scheme = if current.security.tls.is_some() { "https" } else { "http" };
        (!current.engine.config().http.disabled).then(|| format!("{scheme}://{}/", self.0.addresses.0))
    }

    /// Reads the configuration again, and swaps it in if it is sound. The log says how that went.
    pub async fn reload(&self) {
        let _ = self.0.reload().await;
    }

    /// Takes no more calls, and lets those in flight finish within the grace period.
    pub fn drain(&self) {
        self.0.draining.cancel();
    }
}

async fn serve(state: Arc<State>, main: TcpListener, monitor: Option<TcpListener>) -> Result<()> {
    let (reporter, health) = tonic_health::server::health_reporter();
    let mut watch = health::Watch::new(Arc::clone(&state), reporter);
    watch.update().await;
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(proto::DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let metrics = Router::new().route("/metrics", get(telemetry::metrics)).with_state(Arc::clone(&state));
    let lexent =
        LexentServer::new(Service(Arc::clone(&state))).max_decoding_message_size(state.limits.message_bytes.get());
    let grpc = Routes::new(lexent)
        .add_service(AdminServer::new(Service(Arc::clone(&state))))
        .add_service(health.clone())
        .add_service(reflection().build_v1()?)
        .add_service(reflection().build_v1alpha()?);
    let routes = grpc.into_axum_router().merge(http::routes(&state)).merge(metrics.clone());
    let routes = routes.layer(middleware::from_fn_with_state(Arc::clone(&state), gate::pass));

    let builder = || transport::Server::builder().accept_http1(true).http2_keepalive_interval(Some(KEEPALIVE));
    let incoming = listener::incoming(main, Some(Arc::clone(&state)));
    let main = builder().add_routes(routes.into()).serve_with_incoming_shutdown(incoming, state.draining.cancelled());
    // It goes on through the drain, to say so.
    let monitor = async {
        let Some(listener) = monitor else { return std::future::pending().await };
        let routes = Routes::new(health).into_axum_router().merge(metrics);
        builder().add_routes(routes.into()).serve_with_incoming(listener::incoming(listener, None)).await
    };
    // A stalled connection would hold the server for ever.
    let grace = async {
        state.draining.cancelled().await;
        tracing::info!(event = "draining", grace_seconds = state.limits.grace_seconds);
        tokio::time::sleep(Duration::from_secs(state.limits.grace_seconds.into())).await;
    };
    tokio::select! {
        outcome = main => Ok(outcome?),
        outcome = monitor => Ok(outcome?),
        () = watch.run() => Ok(()),
        () = grace => Ok(()),
    }
}
