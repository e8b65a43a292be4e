//! Keeps the index of a long text for a short while, since callers mostly send the claims about one text in a row.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use xxhash_rust::xxh3::Xxh3;

use super::Index;
use crate::{Resources, Result};

/// How long an index is kept after its last use. An index holds the caller's text, so this is short.
const LIFETIME: Duration = Duration::from_secs(60);

/// The most memory that all kept indexes may take. That of 300,000 words of prose takes about half.
const CAPACITY_BYTES: usize = 64 << 20;

/// A cache of indexes that is bounded in bytes and in time. It changes no answer.
pub struct IndexCache {
    lifetime: Duration,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    /// The one that was used longest ago comes first.
    entries: Vec<Entry>,
    /// Whether a thread is waiting to remove the entries that expire. It ends when there are none.
    has_sweeper: bool,
}

struct Entry {
    digest: u128,
    index: Arc<Index>,
    bytes: usize,
    expires: Instant,
}

impl Default for IndexCache {
    fn default() -> Self {
        Self { lifetime: LIFETIME, state: Arc::default() }
    }
}

impl IndexCache {
    /// Gives the index of some texts, which is built unless it is kept.
    pub(crate) fn index(&self, resources: &Resources, texts: &[&str]) -> Result<Arc<Index>> {
        let digest = digest(resources, texts);
        let kept =
            lock(&self.state).entries.iter().find(|entry| entry.digest == digest).map(|entry| Arc::clone(&entry.index));
        // The digest is not cryptographic, so a match alone must not hand one caller another's text.
        let index = match kept.filter(|index| index.is_of(texts)) {
            Some(index) => index,
            None => Arc::new(Index::of_texts(resources, texts)?),
        };
        self.keep(Entry {
            digest,
            bytes: index.heap_bytes(),
            index: Arc::clone(&index),
            expires: Instant::now() + self.lifetime,
        });
        Ok(index)
    }

    fn keep(&self, entry: Entry) {
        if entry.bytes > CAPACITY_BYTES {
            return;
        }
        let mut state = lock(&self.state);
        state.entries.retain(|other| other.digest != entry.digest);
        state.entries.push(entry);
        let mut bytes: usize = state.entries.iter().map(|entry| entry.bytes).sum();
        while bytes > CAPACITY_BYTES {
            bytes -= state.entries.remove(0).bytes;
        }
        if !std::mem::replace(&mut state.has_sweeper, true) {
            let state = Arc::downgrade(&self.state);
            std::thread::spawn(move || {
                while let Some(next_expiry) = sweep(&state) {
                    std::thread::sleep(next_expiry.saturating_duration_since(Instant::now()));
                }
            });
        }
    }
}

/// Removes the entries that have expired, and gives the time when the next one does.
fn sweep(state: &Weak<Mutex<State>>) -> Option<Instant> {
    let state = state.upgrade()?;
    let mut state = lock(&state);
    state.entries.retain(|entry| entry.expires > Instant::now());
    state.has_sweeper = !state.entries.is_empty();
    state.entries.first().map(|entry| entry.expires)
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A digest of the texts, and of the analyzer and lexicons that read them.
fn digest(resources: &Resources, texts: &[&str]) -> u128 {
    let mut hasher = Xxh3::with_seed(resources.cache.id);
    for text in texts {
        hasher.update(&text.len().to_le_bytes());
        hasher.update(text.as_bytes());
    }
    hasher.digest128()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    #[test]
    fn an_index_is_shared_until_it_expires_with_no_further_call() {
        let (resources, texts) = (testing::resources(), ["A dog sleeps."]);
        let lasting = IndexCache::default();
        let [first, second] = [(); 2].map(|()| lasting.index(&resources, &texts).unwrap());
        assert!(Arc::ptr_eq(&first, &second));
        assert!(!Arc::ptr_eq(&first, &lasting.index(&testing::resources(), &texts).unwrap()));

        let brief = IndexCache { lifetime: Duration::from_millis(10), ..IndexCache::default() };
        let index = Arc::downgrade(&brief.index(&resources, &texts).unwrap());
        let is_dropped = (0..6_000).any(|_| {
            std::thread::sleep(Duration::from_millis(10));
            index.strong_count() == 0
        });
        assert!(is_dropped);
    }
}
