//! The bodies of requests and replies, which count towards `queue_bytes` for as long as they are in memory.

use std::time::Duration;

use axum::body::Body;
use bytes::Bytes;
use http_body_util::BodyExt;
use tokio_util::sync::CancellationToken;
use tonic::Status;

use super::pool::Share;
use crate::message::Message;
use crate::status::stalled;

/// A whole request, with its share of `queue_bytes`. Its reply takes the share over.
pub(super) struct Received {
    pub message: Message,
    pub share: Share,
}

/// Reads a request's body, and gives up on a peer that stops sending it.
pub(super) struct BodyReader {
    body: Body,
    /// What is left of the last chunk.
    unread: Bytes,
    stall: Duration,
}

impl BodyReader {
    pub fn new(body: Body, stall: Duration) -> Self {
        Self { body, unread: Bytes::new(), stall }
    }

    /// Waits without a time limit for more of the body. Returns false at its end.
    pub async fn wait_for_more(&mut self) -> Result<bool, Status> {
        while self.unread.is_empty() {
            let Some(frame) = self.body.frame().await else { return Ok(false) };
            let frame = frame.map_err(|_| Status::cancelled("the request broke off; send it again"))?;
            self.unread = frame.into_data().unwrap_or_default();
        }
        Ok(true)
    }

    /// Returns the next bytes, at most `most` of them, or none at the end of the body.
    pub async fn chunk(&mut self, most: usize) -> Result<Option<Bytes>, Status> {
        let Ok(has_more) = tokio::time::timeout(self.stall, self.wait_for_more()).await else {
            tracing::warn!(event = "stalled", seconds = self.stall.as_secs());
            return Err(stalled(self.stall));
        };
        Ok(has_more?.then(|| self.unread.split_to(most.min(self.unread.len()))))
    }

    pub async fn read_exact(&mut self, length: usize) -> Result<Vec<u8>, Status> {
        let mut bytes = Vec::with_capacity(length);
        while bytes.len() < length {
            let chunk = self.chunk(length - bytes.len()).await?;
            bytes
                .extend_from_slice(&chunk.ok_or_else(|| Status::internal("the request ends before its message does"))?);
        }
        Ok(bytes)
    }
}

/// Runs `read`, which fills `share` from the peer. A full queue may take the share back meanwhile, which ends the read.
pub(super) async fn read_evictably<T>(
    share: &Share,
    read: impl Future<Output = Result<T, Status>>,
) -> Result<T, Status> {
    let eviction = CancellationToken::new();
    share.allow_eviction(&eviction);
    let outcome = eviction.run_until_cancelled(read).await;
    share.forbid_eviction();
    match outcome {
        Some(outcome) if !eviction.is_cancelled() => outcome,
        _ => Err(Status::resource_exhausted("the request was slow to arrive, and the queue is full; send it again")),
    }
}

/// Refuses a message that is larger than `limits.message_bytes`.
pub(super) fn check_message_size(size: usize, limit: usize) -> Result<(), Status> {
    if size > limit {
        return Err(Status::out_of_range(format!("the message has {size} bytes, but the limit is {limit}; send less")));
    }
    Ok(())
}

/// Keeps `guard` alive until the connection has written `bytes`, or has dropped them.
pub(super) fn hold_until_sent(bytes: impl Into<Bytes>, guard: impl Send + 'static) -> Bytes {
    struct Guarded<G> {
        bytes: Bytes,
        _guard: G,
    }
    impl<G> AsRef<[u8]> for Guarded<G> {
        fn as_ref(&self) -> &[u8] {
            &self.bytes
        }
    }
    Bytes::from_owner(Guarded { bytes: bytes.into(), _guard: guard })
}
