//! The service `grpc.health.v1.Health`. The server has the names "" and "lexent.v1.Lexent", and each language its own.
//!
//! Load plays no part: a busy server that failed its checks would be restarted, and leave the others busier.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{mpsc, watch};
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Request, Response, Status};
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::{HealthCheckRequest, HealthCheckResponse, health_server};

use crate::proto::lexent_server::SERVICE_NAME;
use crate::server::state::State;

/// How often the languages are looked at, since an isolated resource can fail at any time.
const INTERVAL: Duration = Duration::from_millis(500);

/// The server's health, which its clones share.
#[derive(Clone, Default)]
pub(in crate::server) struct Health(watch::Sender<Snapshot>);

#[derive(Clone, Default)]
struct Snapshot {
    /// Whether each language can answer.
    languages: BTreeMap<String, bool>,
    is_draining: bool,
}

impl Snapshot {
    fn status(&self, name: &str) -> ServingStatus {
        let is_ready = if ["", SERVICE_NAME].contains(&name) { Some(&true) } else { self.languages.get(name) };
        match is_ready {
            None => ServingStatus::ServiceUnknown,
            Some(true) if !self.is_draining => ServingStatus::Serving,
            Some(_) => ServingStatus::NotServing,
        }
    }
}

impl Health {
    /// Follows the languages, swaps and the drain. It never returns.
    pub async fn keep_current(&self, state: &State) {
        let mut swaps = state.swaps();
        let follow = async {
            loop {
                let _ = tokio::time::timeout(INTERVAL, swaps.changed()).await;
                self.update(state).await;
            }
        };
        state.draining.run_until_cancelled(follow).await;
        self.0.send_modify(|snapshot| snapshot.is_draining = true);
        std::future::pending().await
    }

    pub async fn update(&self, state: &State) {
        let engine = Arc::clone(&state.current().engine);
        let look = move || -> BTreeMap<String, bool> {
            engine.languages().iter().map(|language| (language.name().to_owned(), language.is_healthy())).collect()
        };
        let Ok(languages) = tokio::task::spawn_blocking(look).await else { return };
        self.0.send_if_modified(|snapshot| {
            for (language, &serving) in &languages {
                if snapshot.languages.get(language) != Some(&serving) {
                    tracing::info!(event = "health", language, serving);
                }
            }
            let has_changed = snapshot.languages != languages;
            snapshot.languages = languages;
            has_changed
        });
    }
}

pub(super) struct HealthService(pub Health);

#[tonic::async_trait]
impl health_server::Health for HealthService {
    async fn check(&self, request: Request<HealthCheckRequest>) -> Result<Response<HealthCheckResponse>, Status> {
        let Self(Health(snapshots)) = self;
        match snapshots.borrow().status(&request.get_ref().service) {
            ServingStatus::ServiceUnknown => {
                Err(Status::not_found("the server has no such service; name a language, or leave the name empty"))
            }
            status => Ok(Response::new(HealthCheckResponse { status: status.into() })),
        }
    }

    type WatchStream = ReceiverStream<Result<HealthCheckResponse, Status>>;

    /// Sends the status now and whenever it changes, for an unknown name too. It ends once it has reported the drain,
    /// so that a watcher does not keep a stopping server waiting.
    async fn watch(&self, request: Request<HealthCheckRequest>) -> Result<Response<Self::WatchStream>, Status> {
        let Self(Health(snapshots)) = self;
        let (name, mut snapshots) = (request.into_inner().service, snapshots.subscribe());
        let (output, responses) = mpsc::channel(1);
        let report = async move {
            let mut last_sent = None;
            loop {
                let snapshot = snapshots.borrow_and_update().clone();
                let status = snapshot.status(&name);
                if last_sent.replace(status) != Some(status) {
                    let _ = output.send(Ok(HealthCheckResponse { status: status.into() })).await;
                }
                if snapshot.is_draining {
                    let _ = output.send(Err(Status::unavailable("the server is stopping"))).await;
                    return;
                }
                tokio::select! {
                    Ok(()) = snapshots.changed() => {}
                    () = output.closed() => return,
                }
            }
        };
        tokio::spawn(report);
        Ok(Response::new(ReceiverStream::new(responses)))
    }
}
