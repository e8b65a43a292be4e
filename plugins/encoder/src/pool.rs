//! The library's one compute pool, which all its models share.

use std::sync::OnceLock;

use lexent_sdk::{Error, Result};
use rayon::{ThreadPool, ThreadPoolBuilder};

static POOL: OnceLock<ThreadPool> = OnceLock::new();

/// Starts the pool, unless an earlier model did.
pub(crate) fn start(threads: usize) -> Result<()> {
    if POOL.get().is_none() {
        let builder = ThreadPoolBuilder::new().num_threads(threads).thread_name(|index| format!("encoder-{index}"));
        let pool = builder.build().map_err(Error::fault)?;
        POOL.get_or_init(|| pool);
    }
    Ok(())
}

/// Runs a whole pass inside the pool, so that its threads stay awake from one step to the next.
pub(crate) fn run<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    POOL.get().expect("opening a model starts the pool").install(work)
}
