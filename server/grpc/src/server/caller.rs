//! The sender of one request: its connection, its key and its deadline.

use std::sync::Arc;
use std::time::Duration;

use axum::http::HeaderMap;
use bytes::Bytes;
use tokio::time::{Instant, timeout_at};
use tonic::Status;

use super::body::hold_until_sent;
use super::connection::Connection;
use super::pool::{Busy, Share};
use super::security::KeyDigest;
use super::state::{Current, State};

#[derive(Clone)]
pub(super) struct Caller {
    pub state: Arc<State>,
    pub connection: Arc<Connection>,
    /// The request's place among the open requests.
    pub place: Arc<Share>,
    /// The deadline that the caller has set, if any.
    pub own_deadline: Option<Instant>,
    key: Option<KeyDigest>,
}

impl Caller {
    pub fn new(state: Arc<State>, connection: Arc<Connection>, place: Arc<Share>, headers: &HeaderMap) -> Self {
        let own_deadline = grpc_timeout(headers).and_then(|timeout| Instant::now().checked_add(timeout));
        Self { state, connection, place, own_deadline, key: KeyDigest::from_headers(headers) }
    }

    /// Checks the caller's certificate and key against the current configuration.
    pub fn authenticate(&self) -> Result<(), Status> {
        self.authenticate_with(&self.state.current())
    }

    pub fn authenticate_admin(&self) -> Result<(), Status> {
        self.authenticate()?;
        self.state.current().security.check_admin_key(self.key)
    }

    /// Waits until a swap revokes the caller's certificate or key, and returns the refusal.
    pub async fn revoked(&self) -> Status {
        self.state.wait_for_refusal(|current| self.authenticate_with(current)).await
    }

    /// The deadline of a call, or of a stream's item, that starts now.
    pub fn deadline(&self) -> Instant {
        let default = Duration::from_secs(self.state.limits.deadline_seconds.get().into());
        self.own_deadline.unwrap_or_else(|| Instant::now() + default)
    }

    /// Protects the request and its connection from eviction while the server works for them.
    pub fn busy(&self) -> [Busy; 2] {
        [self.place.busy(), self.connection.share.busy()]
    }

    /// Prepares a reply for sending. It keeps its share of `queue_bytes` until the peer has read it. If the queue is
    /// full before then, the connection may be closed, which is the only way to get the memory back.
    pub fn outgoing(&self, reply: Vec<u8>, share: Share) -> Bytes {
        share.allow_eviction(&self.connection.close);
        hold_until_sent(reply, share)
    }

    fn authenticate_with(&self, current: &Current) -> Result<(), Status> {
        self.connection.check_trust(&current.security)?;
        current.security.check_key(self.key)
    }
}

/// Runs `work`, and drops it at the deadline.
pub(super) async fn before<T>(deadline: Instant, work: impl Future<Output = Result<T, Status>>) -> Result<T, Status> {
    timeout_at(deadline, work).await.unwrap_or_else(|_| {
        Err(Status::deadline_exceeded(
            "the deadline has passed; send less at once, or give the call a longer deadline of its own",
        ))
    })
}

/// Reads the header `grpc-timeout`, which has up to eight digits and a unit.
fn grpc_timeout(headers: &HeaderMap) -> Option<Duration> {
    let value = headers.get("grpc-timeout")?.to_str().ok()?;
    let (digits, unit) = value.split_at_checked(value.len().checked_sub(1)?)?;
    let unit = match unit {
        "H" => Duration::from_secs(3600),
        "M" => Duration::from_secs(60),
        "S" => Duration::from_secs(1),
        "m" => Duration::from_millis(1),
        "u" => Duration::from_micros(1),
        "n" => Duration::from_nanos(1),
        _ => return None,
    };
    unit.checked_mul(digits.parse().ok()?)
}
