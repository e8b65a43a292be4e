//! What the calls of a server share, and the swap of its engine.

use std::net::SocketAddr;
use std::sync::{Arc, PoisonError, RwLock};

use anyhow::Result;
use lexent_host::config::Limits;
use lexent_host::{Cancel, Config, Engine};
use tokio::sync::{Mutex, Notify};
use tokio_util::sync::CancellationToken;
use tonic::Status;

use super::admission::{Admission, Place};
use super::security::Security;
use super::telemetry::Telemetry;
use crate::{Api, Rpc};

type Configure = Box<dyn Fn() -> lexent_host::Result<Config> + Send + Sync>;

pub(super) struct State {
    current: RwLock<Arc<Current>>,
    /// Locked through a whole reload, so that two cannot overtake each other.
    configure: Arc<Mutex<Configure>>,
    pub addresses: (SocketAddr, Option<SocketAddr>),
    pub limits: Limits,
    pub admission: Admission,
    pub telemetry: Telemetry,
    pub swapped: Notify,
    pub draining: CancellationToken,
}

/// All that a swap replaces. A call keeps the one that it began with, which is freed after the last such call.
pub(super) struct Current {
    pub engine: Arc<Engine>,
    pub security: Security,
}

impl Current {
    fn new(engine: Engine, address: SocketAddr) -> Result<Arc<Self>> {
        Ok(Arc::new(Self { security: Security::new(&engine.config().security, &[address])?, engine: Arc::new(engine) }))
    }
}

impl State {
    pub fn new(engine: Engine, addresses: (SocketAddr, Option<SocketAddr>), configure: Configure) -> Result<Self> {
        Ok(Self {
            limits: engine.config().limits.clone(),
            admission: Admission::new(engine.config()),
            current: RwLock::new(Current::new(engine, addresses.0)?),
            configure: Arc::new(Mutex::new(configure)),
            addresses,
            telemetry: Telemetry::new(),
            swapped: Notify::new(),
            draining: CancellationToken::new(),
        })
    }

    pub fn current(&self) -> Arc<Current> {
        Arc::clone(&self.current.read().unwrap_or_else(PoisonError::into_inner))
    }

    /// Answers a single call, or refuses it at once if there is no room.
    pub async fn answer<Q: Rpc>(&self, request: Q) -> Result<Q::Response, Status> {
        self.api().check_work(&request)?;
        self.run(self.admission.try_enter(request.work(), request.encoded_len())?, request).await
    }

    /// Does the work off the async threads. Dropping the future stops it, whether it is waiting or running.
    pub async fn run<Q: Rpc>(&self, place: Place, request: Q) -> Result<Q::Response, Status> {
        struct CancelOnDrop(Cancel);
        impl Drop for CancelOnDrop {
            fn drop(&mut self) {
                self.0.cancel();
            }
        }
        let (thread, api) = (self.admission.thread().await, self.api());
        let _cancel = CancelOnDrop(api.cancel.clone());
        let task = tokio::task::spawn_blocking(move || {
            let _held = (place, thread);
            api.call(&request)
        });
        let outcome =
            task.await.unwrap_or_else(|_| Err(Status::internal("the server failed on this request; please report it")));
        outcome.inspect_err(|status| self.telemetry.fault(status))
    }

    /// It goes on to the end even if whoever asked for it has left.
    pub async fn reload(self: &Arc<Self>) -> Result<Arc<Current>> {
        let (state, configure) = (Arc::clone(self), Arc::clone(&self.configure).lock_owned().await);
        let swap = move || {
            let successor = || Current::new(state.current().engine.successor(configure()?)?, state.addresses.0);
            let outcome = successor();
            state.telemetry.reload(outcome.as_ref().map(|next| &*next.engine));
            let next = outcome?;
            let earlier = std::mem::replace(
                &mut *state.current.write().unwrap_or_else(PoisonError::into_inner),
                Arc::clone(&next),
            );
            drop(earlier);
            state.swapped.notify_one();
            Ok(next)
        };
        tokio::task::spawn_blocking(swap).await?
    }

    fn api(&self) -> Api {
        Api::new(Arc::clone(&self.current().engine))
    }
}
