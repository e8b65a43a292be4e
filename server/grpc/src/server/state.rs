//! What all calls of a server share, and the swap of its configuration.

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::Result;
use lexent_host::config::Limits;
use lexent_host::{Config, Engine};
use tokio::sync::{Mutex, watch};
use tokio_util::sync::CancellationToken;
use tonic::Status;

use super::admission::Admission;
use super::grpc::Health;
use super::listener::ConnectionPools;
use super::security::Security;
use super::telemetry::Telemetry;
use crate::Api;

/// Reads the configuration again.
type Configure = Box<dyn Fn() -> lexent_host::Result<Config> + Send + Sync>;

pub(super) struct State {
    current: watch::Sender<Arc<Current>>,
    /// Locked for the whole of a reload, so that two reloads cannot overtake each other.
    configure: Arc<Mutex<Configure>>,
    /// The address of the main port.
    pub address: SocketAddr,
    pub limits: Limits,
    pub admission: Admission,
    pub connections: ConnectionPools,
    pub health: Health,
    pub telemetry: Telemetry,
    /// Cancelled when the server begins to stop.
    pub draining: CancellationToken,
}

/// Everything that a swap replaces. A call keeps the engine that it began with, which is freed after the last such call.
pub(super) struct Current {
    pub engine: Arc<Engine>,
    pub security: Arc<Security>,
}

impl State {
    pub fn new(engine: Engine, address: SocketAddr, configure: Configure) -> Result<Self> {
        let config = engine.config();
        let security = Arc::new(Security::new(&config.security, &[address])?);
        Ok(Self {
            configure: Arc::new(Mutex::new(configure)),
            address,
            limits: config.limits.clone(),
            admission: Admission::new(config),
            connections: ConnectionPools::new(&config.limits),
            health: Health::default(),
            telemetry: Telemetry::new(),
            draining: CancellationToken::new(),
            current: watch::Sender::new(Arc::new(Current { engine: Arc::new(engine), security })),
        })
    }

    pub fn current(&self) -> Arc<Current> {
        Arc::clone(&self.current.borrow())
    }

    /// The API of the current engine.
    pub fn api(&self) -> Api {
        Api::new(Arc::clone(&self.current().engine))
    }

    /// A receiver that is told of each later swap.
    pub fn swaps(&self) -> watch::Receiver<Arc<Current>> {
        self.current.subscribe()
    }

    /// Runs `check` now and after each swap, until it refuses. Returns that refusal.
    pub async fn wait_for_refusal(&self, check: impl Fn(&Current) -> Result<(), Status>) -> Status {
        let mut swaps = self.swaps();
        loop {
            if let Err(refusal) = check(&self.current()) {
                return refusal;
            }
            swaps.changed().await.expect("the state has the sender");
        }
    }

    /// Reads the configuration again, and swaps it in if it is valid. The swap goes on even if this future is dropped.
    pub async fn reload(self: &Arc<Self>) -> Result<Arc<Current>> {
        let state = Arc::clone(self);
        let configure = Arc::clone(&self.configure).lock_owned().await;
        let swap = move || {
            let outcome = state.successor(&configure);
            if let Ok(next) = &outcome {
                state.current.send_replace(Arc::clone(next));
            }
            state.telemetry.record_reload(outcome.as_ref().map(|next| &*next.engine));
            outcome
        };
        tokio::task::spawn_blocking(swap).await?
    }

    fn successor(&self, configure: &Configure) -> Result<Arc<Current>> {
        let (current, config) = (self.current(), configure()?);
        let security = Security::new(&config.security, &[self.address])?;
        current.security.check_successor(&security)?;
        Ok(Arc::new(Current { engine: Arc::new(current.engine.successor(config)?), security: Arc::new(security) }))
    }
}
