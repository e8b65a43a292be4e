//! A limited quantity, such as bytes or connections, that callers hold shares of.
//!
//! Two rules keep one caller from locking out the others. Large requests cannot take the last eighth of a pool, so
//! small ones always find room. And when a pool is full, the holder that has waited longest for its peer is evicted.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;
use tonic::Status;

use crate::status::overloaded;

/// One part in this many of a pool is reserved for small requests.
const RESERVED_FRACTION: usize = 8;

/// A large request evicts only a holder that has been idle this long. Otherwise uploads would evict one another.
const LARGE_PATIENCE: Duration = Duration::from_secs(2);

/// How often a task that waits for room looks again for a holder to evict.
const RETRY_INTERVAL: Duration = Duration::from_secs(1);

/// Whether a request may use the reserve of a pool.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Size {
    Small,
    Large,
}

pub(super) struct Pool {
    /// Its name in the log and in metrics.
    pub name: &'static str,
    /// Its name in a refusal.
    description: &'static str,
    pub capacity: usize,
    /// How long a holder must have been idle before it can be evicted.
    patience: Duration,
    ledger: Mutex<Ledger>,
    released: Notify,
}

#[derive(Default)]
struct Ledger {
    holders: HashMap<u64, Holder>,
    next_id: u64,
    used_by_small: usize,
    used_by_large: usize,
    evictions: u64,
}

struct Holder {
    amount: usize,
    size: Size,
    /// Cancelled to evict the holder. A holder without one is never evicted.
    eviction: Option<CancellationToken>,
    /// The number of its [`Busy`] guards. It is idle while there is none.
    busy: usize,
    idle_since: Instant,
}

impl Pool {
    pub fn new(name: &'static str, description: &'static str, capacity: usize, patience: Duration) -> Arc<Self> {
        Arc::new(Self { name, description, capacity, patience, ledger: Mutex::default(), released: Notify::new() })
    }

    /// A share of nothing, which can be resized.
    pub fn empty_share(self: &Arc<Self>) -> Share {
        let mut ledger = self.lock();
        let id = ledger.next_id;
        ledger.next_id += 1;
        let holder = Holder { amount: 0, size: Size::Small, eviction: None, busy: 0, idle_since: Instant::now() };
        ledger.holders.insert(id, holder);
        Share { pool: Arc::clone(self), id }
    }

    /// Takes a share, or refuses at once.
    pub fn try_take(self: &Arc<Self>, amount: usize, size: Size) -> Result<Share, Status> {
        let share = self.empty_share();
        share.try_resize(amount, size)?;
        Ok(share)
    }

    /// Waits for a share in the first half of the pool, which leaves the other half to callers that cannot wait.
    /// It evicts only holders that have been idle for `patience`.
    pub async fn take(self: &Arc<Self>, amount: usize, patience: Duration) -> Share {
        let share = self.empty_share();
        let limit = self.capacity.div_ceil(2);
        self.wait_until(|| share.resize_within(amount, Size::Large, limit, patience).is_ok()).await;
        share
    }

    /// Waits until the excess that [`Share::force_resize`] has caused is gone.
    pub async fn wait_until_within_limit(&self, patience: Duration) {
        let limit = self.limit(Size::Large);
        self.wait_until(|| self.evict_until(&mut self.lock(), patience, |ledger| ledger.used_by_large <= limit)).await;
    }

    pub fn used(&self) -> usize {
        self.lock().used()
    }

    pub fn evictions(&self) -> u64 {
        self.lock().evictions
    }

    /// How far requests of a size may fill the pool.
    fn limit(&self, size: Size) -> usize {
        match size {
            Size::Small => self.capacity,
            Size::Large => (self.capacity - self.capacity.div_ceil(RESERVED_FRACTION)).max(1),
        }
    }

    /// Evicts the idlest holders until `has_room` holds. Returns false if there are too few of them.
    fn evict_until(&self, ledger: &mut Ledger, patience: Duration, has_room: impl Fn(&Ledger) -> bool) -> bool {
        while !has_room(ledger) {
            let Some(id) = ledger.idlest(patience) else { return false };
            // The share is free from now on, though its task takes a moment to notice and end.
            ledger.set(id, 0, Size::Small);
            ledger.evictions += 1;
            if let Some(eviction) = ledger.holder(id).eviction.take() {
                eviction.cancel();
            }
            tracing::warn!(event = "evicted", limit = self.name);
        }
        true
    }

    async fn wait_until(&self, condition: impl Fn() -> bool) {
        loop {
            let released = self.released.notified();
            if condition() {
                return;
            }
            let _ = tokio::time::timeout(RETRY_INTERVAL, released).await;
        }
    }

    fn lock(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Ledger {
    fn used(&self) -> usize {
        self.used_by_small + self.used_by_large
    }

    fn holder(&mut self, id: u64) -> &mut Holder {
        self.holders.get_mut(&id).expect("a holder is listed until its share is dropped")
    }

    /// Changes what a holder has, and returns what it had.
    fn set(&mut self, id: u64, amount: usize, size: Size) -> (usize, Size) {
        let holder = self.holder(id);
        let (old_amount, old_size) = (holder.amount, holder.size);
        (holder.amount, holder.size) = (amount, size);
        *self.used_by(old_size) -= old_amount;
        *self.used_by(size) += amount;
        (old_amount, old_size)
    }

    fn used_by(&mut self, size: Size) -> &mut usize {
        match size {
            Size::Small => &mut self.used_by_small,
            Size::Large => &mut self.used_by_large,
        }
    }

    fn idlest(&self, patience: Duration) -> Option<u64> {
        let is_evictable = |holder: &Holder| holder.amount > 0 && holder.busy == 0 && holder.eviction.is_some();
        let evictable = self.holders.iter().filter(|(_, holder)| is_evictable(holder));
        let (&id, idlest) = evictable.min_by_key(|&(&id, holder)| (holder.idle_since, id))?;
        (idlest.idle_since.elapsed() >= patience).then_some(id)
    }
}

/// A part of a pool, which is given back when this is dropped.
pub(super) struct Share {
    pool: Arc<Pool>,
    id: u64,
}

impl Share {
    /// Changes the amount, or refuses at once. More than the whole pool is granted when the pool is empty.
    pub fn try_resize(&self, amount: usize, size: Size) -> Result<(), Status> {
        let patience = match size {
            Size::Small => self.pool.patience,
            Size::Large => self.pool.patience.max(LARGE_PATIENCE),
        };
        self.resize_within(amount, size, self.pool.limit(size), patience)
    }

    /// Changes the amount even past the pool's capacity, for memory that is already in use.
    pub fn force_resize(&self, amount: usize) {
        self.pool.lock().set(self.id, amount, Size::Large);
        self.pool.released.notify_waiters();
    }

    /// Marks the holder as waiting for its peer from now on. A full pool may then take the share back, and cancels
    /// `eviction` to say so.
    pub fn allow_eviction(&self, eviction: &CancellationToken) {
        let mut ledger = self.pool.lock();
        let holder = ledger.holder(self.id);
        holder.eviction = Some(eviction.clone());
        holder.idle_since = Instant::now();
    }

    pub fn forbid_eviction(&self) {
        self.pool.lock().holder(self.id).eviction = None;
    }

    /// Protects the share from eviction while the server works for its holder.
    pub fn busy(self: &Arc<Self>) -> Busy {
        self.pool.lock().holder(self.id).busy += 1;
        Busy(Arc::clone(self))
    }

    fn resize_within(&self, amount: usize, size: Size, limit: usize, patience: Duration) -> Result<(), Status> {
        let (pool, amount) = (&self.pool, amount.min(limit));
        let used_by_others = |ledger: &Ledger| match size {
            // What large shares hold past their limit does not count against the reserve.
            Size::Small => ledger.used_by_small + ledger.used_by_large.min(pool.limit(Size::Large)),
            Size::Large => ledger.used(),
        };
        let mut ledger = pool.lock();
        let (old_amount, old_size) = ledger.set(self.id, 0, size);
        if pool.evict_until(&mut ledger, patience, |ledger| used_by_others(ledger) + amount <= limit) {
            ledger.set(self.id, amount, size);
            return Ok(());
        }
        let needed = used_by_others(&ledger) + amount;
        ledger.set(self.id, old_amount, old_size);
        Err(overloaded(pool.description, needed, limit))
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        let mut ledger = self.pool.lock();
        ledger.set(self.id, 0, Size::Small);
        ledger.holders.remove(&self.id);
        drop(ledger);
        self.pool.released.notify_waiters();
    }
}

/// See [`Share::busy`].
pub(super) struct Busy(Arc<Share>);

impl Drop for Busy {
    fn drop(&mut self) {
        let mut ledger = self.0.pool.lock();
        let holder = ledger.holder(self.0.id);
        holder.busy -= 1;
        holder.idle_since = Instant::now();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_shares_leave_the_reserve_even_when_they_are_forced() {
        let pool = Pool::new("", "", 80, Duration::ZERO);
        let large = pool.try_take(1000, Size::Large).unwrap();
        assert!(pool.used() == 70 && pool.try_take(1, Size::Large).is_err());
        large.force_resize(500);
        let small = pool.try_take(10, Size::Small).unwrap();
        assert!(small.try_resize(11, Size::Small).is_err() && pool.used() == 510);
        drop((large, small));
        assert_eq!(pool.used(), 0);
    }

    #[test]
    fn the_idlest_holder_is_evicted_and_a_busy_one_never() {
        let pool = Pool::new("", "", 3, Duration::ZERO);
        let holders = [(); 3].map(|()| {
            let (share, eviction) = (Arc::new(pool.try_take(1, Size::Small).unwrap()), CancellationToken::new());
            share.allow_eviction(&eviction);
            (share, eviction)
        });
        let evicted = || holders.each_ref().map(|(_, eviction)| eviction.is_cancelled());
        let _busy = holders[0].0.busy();
        let _fourth = pool.try_take(1, Size::Small).unwrap();
        assert_eq!(evicted(), [false, true, false]);
        let _fifth = pool.try_take(1, Size::Small).unwrap();
        assert!(pool.try_take(1, Size::Small).is_err());
        assert_eq!((evicted(), pool.used()), ([false, true, true], 3));
    }
}
