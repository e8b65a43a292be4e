//! What every call passes before its body is read: who may make it, whether there is room, and for how long.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{self, Request};
use axum::http::{HeaderMap, Version, header};
use axum::middleware::Next;
use axum::response::Response;
use tokio::time::{Instant, timeout_at};
use tonic::{Code, Status};

use super::http;
use super::state::State;
use super::telemetry::Call;
use crate::status::detailed;

/// The deadline that a caller has set.
#[derive(Clone, Copy)]
pub(super) struct Deadline(pub Option<Instant>);

pub(super) async fn pass(extract::State(state): extract::State<Arc<State>>, request: Request, next: Next) -> Response {
    // No page can make a browser send this type to another origin unasked.
    let content_type = request.headers().get(header::CONTENT_TYPE).map_or(&[][..], |value| value.as_bytes());
    if request.version() != Version::HTTP_2 || !content_type.starts_with(b"application/grpc") {
        return http::pass(&state, request, next).await;
    }
    if request.uri().path().starts_with("/grpc.health.") {
        return next.run(request).await;
    }
    let outcome = admit(&state, request, next).await;
    outcome.unwrap_or_else(|status| detailed(status).into_http())
}

/// Runs a call that needs a key, and records how it ended. A stream counts as ended once it has begun.
pub(super) async fn admit(state: &State, mut request: Request, next: Next) -> Result<Response, Status> {
    let mut call = Call::begin(&state.telemetry, request.uri().path(), request.headers());
    let outcome = async {
        match request.uri().path().starts_with("/lexent.v1.Admin/") {
            true => state.current().security.admit_admin(request.headers())?,
            false => state.current().security.admit(request.headers())?,
        }
        let _place = state.admission.calls.try_take(1)?;
        // The transport's own timer would end the call as CANCELLED, so this one is a little ahead of it.
        let own = timeout(request.headers())
            .and_then(|timeout| Instant::now().checked_add(timeout.saturating_sub(Duration::from_millis(3))));
        request.extensions_mut().insert(Deadline(own));
        let response = timeout_at(own.unwrap_or_else(|| default_deadline(state)), next.run(request))
            .await
            .map_err(|_| too_late())?;
        match response.extensions().get::<Status>().cloned().or_else(|| Status::from_header_map(response.headers())) {
            Some(status) if status.code() != Code::Ok => Err(status),
            _ => Ok(response),
        }
    };
    let outcome = outcome.await;
    call.code = outcome.as_ref().map_or_else(Status::code, |_| Code::Ok);
    outcome
}

pub(super) fn default_deadline(state: &State) -> Instant {
    Instant::now() + Duration::from_secs(state.limits.deadline_seconds.get().into())
}

pub(super) fn too_late() -> Status {
    Status::deadline_exceeded(
        "the deadline has passed; send less at once, or give the call a longer deadline of its own",
    )
}

/// gRPC's header has up to eight digits and a unit.
fn timeout(headers: &HeaderMap) -> Option<Duration> {
    let value = headers.get("grpc-timeout")?.to_str().ok()?;
    let (digits, unit) = value.split_at_checked(value.len().checked_sub(1)?)?;
    let nanoseconds = match unit {
        "H" => 3_600_000_000_000,
        "M" => 60_000_000_000,
        "S" => 1_000_000_000,
        "m" => 1_000_000,
        "u" => 1_000,
        "n" => 1,
        _ => return None,
    };
    Duration::from_nanos(nanoseconds).checked_mul(digits.parse().ok()?)
}
