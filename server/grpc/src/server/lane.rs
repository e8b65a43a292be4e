//! The threads that compute requests of one size.
//!
//! Each lane keeps its own threads, because an allocator keeps freed memory with the thread that used it. If long texts
//! took turns on all threads, every thread would come to hold a long text's worth of memory.

use std::sync::Arc;
use std::time::Duration;

use tokio::runtime::{self, Runtime};
use tokio::sync::{OwnedSemaphorePermit as Permit, Semaphore};
use tonic::Status;

/// An idle thread stays this long, which is in effect for ever. Its memory would pass to a thread of another lane.
const THREAD_LIFETIME: Duration = Duration::from_secs(365 * 24 * 60 * 60);

pub(super) struct Lane {
    /// Used only for its pool of blocking threads. It is present until the lane is dropped.
    runtime: Option<Runtime>,
    thread_count: u32,
    threads: Arc<Semaphore>,
    /// How many items of all streams may be in the lane at once. This leaves turns to single calls.
    items: Arc<Semaphore>,
}

impl Lane {
    pub fn new(name: &str, threads: usize, items: usize) -> Self {
        let mut builder = runtime::Builder::new_current_thread();
        builder.thread_name(name).max_blocking_threads(threads).thread_keep_alive(THREAD_LIFETIME);
        Self {
            runtime: Some(builder.build().expect("a runtime with no I/O needs nothing of the system")),
            thread_count: threads as u32,
            threads: Arc::new(Semaphore::new(threads)),
            items: Arc::new(Semaphore::new(items)),
        }
    }

    /// Waits for a turn to start an item of a stream.
    pub async fn wait_to_start_item(&self) -> Permit {
        acquire(&self.items, 1).await
    }

    /// Waits for a free thread, in order of arrival.
    pub async fn free_thread(&self) -> Thread<'_> {
        Thread { lane: self, permit: acquire(&self.threads, 1).await }
    }

    pub async fn wait_until_idle(&self) {
        drop(acquire(&self.threads, self.thread_count).await);
    }
}

impl Drop for Lane {
    fn drop(&mut self) {
        // A plain drop waits for the threads, which an async task must not do.
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

/// The right to use one thread of a lane.
pub(super) struct Thread<'a> {
    lane: &'a Lane,
    permit: Permit,
}

impl Thread<'_> {
    /// Runs `work`, which goes on to its end even if this future is dropped.
    pub async fn run<T: Send + 'static>(
        self,
        work: impl FnOnce() -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let Self { lane, permit } = self;
        let task = lane.runtime.as_ref().expect("the lane has not been dropped").spawn_blocking(move || {
            let _permit = permit;
            work()
        });
        task.await.unwrap_or_else(|_| Err(Status::internal("the server failed on this request; please report it")))
    }
}

async fn acquire(semaphore: &Arc<Semaphore>, permits: u32) -> Permit {
    Arc::clone(semaphore).acquire_many_owned(permits).await.expect("the semaphore is never closed")
}
