//! Serves the API on a port, with standard health checks and reflection.

use std::error::Error;
use std::sync::Arc;
use std::thread::available_parallelism;
use std::time::Duration;

use tokio::net::TcpListener;
use tokio::sync::{Notify, Semaphore};
use tonic::transport::Server;
use tonic::transport::server::TcpIncoming;
use tonic::{Request, Response, Status};
use tonic_health::ServingStatus;

use crate::Api;
use crate::proto;
use crate::proto::lexent_server::{Lexent, LexentServer};

/// How long calls in flight get to finish. A stalled connection would hold the server for ever.
const GRACE: Duration = Duration::from_secs(10);

/// Serves until `shutdown` completes, and then lets the calls in flight finish.
pub async fn serve(
    api: Api,
    listener: TcpListener,
    shutdown: impl Future<Output = ()>,
) -> Result<(), Box<dyn Error + Send + Sync>> {
    let (health, health_service) = tonic_health::server::health_reporter();
    health.set_serving::<LexentServer<Service>>().await;
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(proto::DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    // While one request is in the model, others prepare theirs.
    let workers = 2 * available_parallelism().map_or(1, Into::into);
    let service = Service { api: Arc::new(api), workers: Arc::new(Semaphore::new(workers)) };

    let draining = Notify::new();
    let shutdown = async {
        shutdown.await;
        health.set_service_status("", ServingStatus::NotServing).await;
        health.set_not_serving::<LexentServer<Service>>().await;
        draining.notify_one();
    };
    let server = Server::builder()
        .add_service(LexentServer::new(service))
        .add_service(health_service)
        .add_service(reflection().build_v1()?)
        .add_service(reflection().build_v1alpha()?)
        .serve_with_incoming_shutdown(TcpIncoming::from(listener).with_nodelay(Some(true)), shutdown);
    let deadline = async {
        draining.notified().await;
        tokio::time::sleep(GRACE).await;
    };
    tokio::select! {
        outcome = server => Ok(outcome?),
        () = deadline => Ok(()),
    }
}

struct Service {
    api: Arc<Api>,
    workers: Arc<Semaphore>,
}

impl Service {
    /// Runs a call off the async threads. One whose caller leaves while it waits is never started.
    async fn answer<Q: Send + 'static, A: Send + 'static>(
        &self,
        request: Request<Q>,
        call: fn(&Api, &Q) -> Result<A, Status>,
    ) -> Result<Response<A>, Status> {
        let worker = Arc::clone(&self.workers).acquire_owned().await.expect("the semaphore is never closed");
        let api = Arc::clone(&self.api);
        let task = tokio::task::spawn_blocking(move || {
            let _worker = worker;
            call(&api, request.get_ref())
        });
        task.await
            .map_err(|_| Status::internal("the server failed on this request; please report it"))?
            .map(Response::new)
    }
}

/// Implements each RPC by the method of [`Api`] that has its name.
macro_rules! service {
    ($($name:ident($request:ident) -> $response:ident;)+) => {
        #[tonic::async_trait]
        impl Lexent for Service {
            $(async fn $name(&self, request: Request<proto::$request>) -> Result<Response<proto::$response>, Status> {
                self.answer(request, Api::$name).await
            })+
        }
    };
}

service! {
    substitute(SubstituteRequest) -> SubstituteResponse;
    expand(ExpandRequest) -> ExpandResponse;
    paraphrase(ParaphraseRequest) -> ParaphraseResponse;
    entail(EntailRequest) -> EntailResponse;
    entail_word(EntailWordRequest) -> EntailWordResponse;
    check(CheckRequest) -> CheckResponse;
    find_path(FindPathRequest) -> FindPathResponse;
    list_languages(ListLanguagesRequest) -> ListLanguagesResponse;
}
