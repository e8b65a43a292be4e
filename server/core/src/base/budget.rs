//! The work that one request may do, and the flag that stops it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use super::{Error, Result};

/// A base-size model takes about a third of a millisecond for a token, and a loop about 10 ns for a step.
const STEPS_PER_TOKEN: u64 = 30_000;

/// An analyzer or a lexicon takes about as long for 3,000 bytes of requests and replies as a model does for a token.
const STEPS_PER_BYTE: u64 = 10;

/// An amount of work. All kinds are converted to one unit, by how long each takes.
#[derive(Debug, Clone, Copy)]
pub enum Work {
    /// Tokens that a model reads.
    Tokens(usize),
    /// Bytes that a resource other than a model receives or sends.
    Bytes(usize),
    /// Rounds of a loop whose body takes constant time.
    Steps(usize),
}

impl Work {
    fn steps(self) -> u64 {
        match self {
            Self::Tokens(tokens) => (tokens as u64).saturating_mul(STEPS_PER_TOKEN),
            Self::Bytes(bytes) => bytes as u64 * STEPS_PER_BYTE,
            Self::Steps(steps) => steps as u64,
        }
    }
}

/// Counts the work that a request does, and stops the request when it is cancelled or has done too much.
///
/// Every call to a resource charges it, and so does every loop whose length depends on the request. A server cancels
/// it when the caller leaves or the deadline passes. Clones share their state. The default has no limit.
#[derive(Debug, Clone, Default)]
pub struct Budget {
    cancelled: Arc<AtomicBool>,
    spent_steps: Arc<AtomicU64>,
    limit_tokens: Option<usize>,
}

impl Budget {
    /// A new budget of so many tokens' work, which is cancelled whenever this one is.
    pub fn limited_to(&self, tokens: usize) -> Self {
        Self { cancelled: Arc::clone(&self.cancelled), spent_steps: Arc::default(), limit_tokens: Some(tokens) }
    }

    /// Stops the request at its next charge or check.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Fails if the request is cancelled.
    pub fn check(&self) -> Result<()> {
        if self.cancelled.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Counts work. Fails if the request is cancelled, or if the work takes it past its limit.
    pub fn charge(&self, work: Work) -> Result<()> {
        let spent_before = self.spent_steps.fetch_add(work.steps(), Ordering::Relaxed);
        self.allow(spent_before + work.steps())
    }

    /// Fails if there is no room for work that is still to come, and counts nothing.
    /// A task calls it once it knows its size, so that an excess is refused before a model has run.
    pub fn require(&self, work: Work) -> Result<()> {
        self.allow(self.spent_steps.load(Ordering::Relaxed).saturating_add(work.steps()))
    }

    fn allow(&self, steps: u64) -> Result<()> {
        self.check()?;
        let tokens = steps.div_ceil(STEPS_PER_TOKEN) as usize;
        match self.limit_tokens {
            Some(limit) if tokens > limit => Err(Error::TooMuchWork { tokens, limit }),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_of_every_kind_adds_up_to_the_limit() {
        let budget = Budget::default().limited_to(10);
        assert_eq!(budget.charge(Work::Tokens(8)), Ok(()));
        assert_eq!(budget.require(Work::Tokens(3)), Err(Error::TooMuchWork { tokens: 11, limit: 10 }));
        assert_eq!(budget.clone().charge(Work::Bytes(6_000)), Ok(()));
        assert_eq!(budget.charge(Work::Steps(1)), Err(Error::TooMuchWork { tokens: 11, limit: 10 }));
    }

    #[test]
    fn cancelling_a_budget_stops_those_made_from_it() {
        let connection = Budget::default();
        let call = connection.limited_to(10);
        connection.cancel();
        assert_eq!(call.charge(Work::Steps(0)), Err(Error::Cancelled));
    }
}
