//! Gives the compute pool to one model call at a time.
//!
//! A call already uses every core, so two at once would only take turns in the cache, and hold the
//! memory of both.

use std::sync::{Mutex, PoisonError};

#[derive(Default)]
pub(crate) struct Scheduler(Mutex<()>);

impl Scheduler {
    pub fn run<T>(&self, call: impl FnOnce() -> T) -> T {
        let _turn = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        call()
    }
}
