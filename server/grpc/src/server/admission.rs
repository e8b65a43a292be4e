//! Whether there is room for a call. A full queue refuses at once, so that a caller can turn elsewhere.

use std::sync::Arc;

use lexent_host::{Config, bulk};
use tokio::sync::{OwnedSemaphorePermit as Permit, Semaphore};
use tonic::Status;

use crate::status::overloaded;

/// About twenty seconds of a base-size model.
const QUEUE_WORK_A_THREAD: usize = 50_000;

/// Most of these threads wait for a model. There are enough that long requests cannot take them all.
const THREADS_A_WIDTH: usize = 4;

pub(super) struct Admission {
    pub calls: Pool,
    pub streams: Pool,
    pub work: Pool,
    pub bytes: Pool,
    /// The items of all streams together. They wait here, and so leave the queue to single calls.
    items: Pool,
    threads: Pool,
}

/// A request's share of the queue.
pub(super) struct Place(#[expect(dead_code, reason = "it is held to be dropped")] [Permit; 2]);

impl Admission {
    pub fn new(config: &Config) -> Self {
        let limits = &config.limits;
        Self {
            calls: Pool::new("the number of calls", limits.calls.get()),
            streams: Pool::new("the number of streams", limits.streams.get()),
            work: Pool::new(
                "the queue's work in tokens",
                limits.queue_work.map_or(QUEUE_WORK_A_THREAD * config.threads(), Into::into),
            ),
            bytes: Pool::new("the queue's size in bytes", limits.queue_bytes.get()),
            items: Pool::new("", bulk::width()),
            threads: Pool::new("", THREADS_A_WIDTH * bulk::width()),
        }
    }

    /// A long request takes turns with the others, and so counts for at most half the queue.
    pub fn try_enter(&self, work: usize, bytes: usize) -> Result<Place, Status> {
        Ok(Place([self.work.try_take(work.min(self.work.size.div_ceil(2)))?, self.bytes.try_take(bytes)?]))
    }

    /// Waits for room for an item of a stream.
    pub async fn enter_item(&self, bytes: usize) -> Place {
        Place([self.items.take(1).await, self.bytes.take(bytes).await])
    }

    pub async fn thread(&self) -> Permit {
        self.threads.take(1).await
    }
}

/// So much of something. A demand for more than all is met when nothing else is.
pub(super) struct Pool {
    what: &'static str,
    size: usize,
    free: Arc<Semaphore>,
}

impl Pool {
    fn new(what: &'static str, size: usize) -> Self {
        let size = size.min(u32::MAX as usize).min(Semaphore::MAX_PERMITS);
        Self { what, size, free: Arc::new(Semaphore::new(size)) }
    }

    pub fn used(&self) -> usize {
        self.size - self.free.available_permits()
    }

    pub fn try_take(&self, amount: usize) -> Result<Permit, Status> {
        let permit = Arc::clone(&self.free).try_acquire_many_owned(amount.min(self.size) as u32);
        permit.map_err(|_| overloaded(self.what, (self.used() + amount).max(self.size + 1), self.size))
    }

    async fn take(&self, amount: usize) -> Permit {
        Arc::clone(&self.free)
            .acquire_many_owned(amount.min(self.size) as u32)
            .await
            .expect("the semaphore is never closed")
    }
}
