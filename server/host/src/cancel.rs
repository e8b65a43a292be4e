use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Tells a request to stop. It does so before its next call to a resource, or while it waits for a model.
#[derive(Debug, Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Stops every request that has this or a clone of it.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub(crate) fn check(&self) -> lexent_core::Result<()> {
        if self.0.load(Ordering::Relaxed) { Err(lexent_core::Error::Cancelled) } else { Ok(()) }
    }
}
