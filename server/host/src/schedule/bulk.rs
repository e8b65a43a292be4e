//! Bulk work: many requests at once, so that their model inputs meet in one batch, and answers in order.

use std::sync::{Mutex, mpsc};
use std::thread;

/// How many requests are in progress at once: enough to fill one batch while another is computed.
pub fn width() -> usize {
    (4 * thread::available_parallelism().map_or(1, usize::from)).clamp(24, 256)
}

/// Does `work` on several items at a time, and hands each outcome to `take` in the items' order. It reads only
/// a bounded way ahead, and an outcome never waits for a later item to arrive.
pub fn ordered<T: Send, U: Send, E>(
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> U + Sync,
    mut take: impl FnMut(U) -> Result<(), E>,
) -> Result<(), E> {
    let (queue, outcomes) = mpsc::sync_channel(2 * width());
    let source = Mutex::new(Some((items, queue)));
    let next = || {
        let mut source = source.lock().ok()?;
        let (items, queue) = source.as_mut()?;
        let (sender, receiver) = mpsc::sync_channel(1);
        let item = items.next().filter(|_| queue.send(receiver).is_ok());
        if item.is_none() {
            *source = None;
        }
        item.zip(Some(sender))
    };
    thread::scope(|scope| {
        for _ in 0..width() {
            // A send fails only once `take` has, and then nobody wants the outcome.
            scope.spawn(|| std::iter::from_fn(next).for_each(|(item, sender)| drop(sender.send(work(item)))));
        }
        // A worker that panics sends nothing, and the scope passes its panic on.
        outcomes.into_iter().map_while(|outcome| outcome.recv().ok()).try_for_each(&mut take)
    })
}
