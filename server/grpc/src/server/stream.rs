//! A bulk stream: several items at work at once, and their results in order.

use std::sync::Arc;

use lexent_host::bulk;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until, timeout_at};
use tokio_stream::StreamExt;
use tokio_stream::wrappers::ReceiverStream;
use tokio_util::task::AbortOnDropHandle;
use tonic::codegen::BoxStream;
use tonic::{Code, Request, Response, Status, Streaming};

use super::gate::{self, Deadline};
use super::state::State;
use crate::Rpc;
use crate::status::detailed;

/// An item at work, or why the stream ends.
type Pending<R> = Result<AbortOnDropHandle<R>, Status>;

/// `wrap` makes a result of an item's outcome. When the caller leaves, all its items stop.
pub(super) fn serve<Q: Rpc, R: Send + 'static>(
    state: &Arc<State>,
    request: Request<Streaming<Q>>,
    wrap: fn(Result<Q::Response, Status>) -> R,
) -> Result<Response<BoxStream<R>>, Status> {
    let place = state.admission.streams.try_take(1)?;
    let deadline = request.extensions().get::<Deadline>().and_then(|deadline| deadline.0);
    // A caller that takes no results fills this, and its requests are then left unread.
    let (pending, results) = mpsc::channel(2 * bulk::width());
    let reader =
        AbortOnDropHandle::new(tokio::spawn(read(Arc::clone(state), request.into_inner(), deadline, pending, wrap)));
    let results = ReceiverStream::new(results).then(move |pending: Pending<R>| {
        let _held = (&place, &reader);
        async {
            pending
                .map_err(detailed)?
                .await
                .map_err(|_| Status::internal("the server failed on this stream; please report it"))
        }
    });
    Ok(Response::new(Box::pin(results)))
}

async fn read<Q: Rpc, R: Send + 'static>(
    state: Arc<State>,
    mut requests: Streaming<Q>,
    deadline: Option<Instant>,
    pending: mpsc::Sender<Pending<R>>,
    wrap: fn(Result<Q::Response, Status>) -> R,
) {
    while let Ok(slot) = pending.reserve().await {
        let next = tokio::select! {
            biased;
            () = state.draining.cancelled() => Err(Status::unavailable("the server is stopping; send the unanswered requests again")),
            () = sleep_until(deadline.unwrap_or_else(Instant::now)), if deadline.is_some() => Err(gate::too_late()),
            next = requests.message() => next,
        };
        let request = match next {
            Ok(Some(request)) => request,
            Ok(None) => return,
            Err(status) => return slot.send(Err(status)),
        };
        let (place, state) = (state.admission.enter_item(request.encoded_len()).await, Arc::clone(&state));
        slot.send(Ok(AbortOnDropHandle::new(tokio::spawn(async move {
            let outcome =
                timeout_at(deadline.unwrap_or_else(|| gate::default_deadline(&state)), state.run(place, request)).await;
            let outcome = outcome.unwrap_or_else(|_| Err(gate::too_late()));
            state.telemetry.item(Q::METHOD, outcome.as_ref().map_or_else(Status::code, |_| Code::Ok));
            wrap(outcome)
        }))));
    }
}
