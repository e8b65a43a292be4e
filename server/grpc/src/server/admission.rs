//! The server's limits: whether there is room for a request, and when it may compute.
//!
//! A full pool refuses a single call at once, so that its caller can turn to another server. An admitted call then
//! waits for a thread. Small and large calls have separate threads, so a small one never queues behind a large one.

use std::sync::Arc;
use std::time::Duration;

use lexent_host::{Config, bulk};
use tonic::Status;

use super::lane::Lane;
use super::pool::{Pool, Share, Size};

/// The default of `queue_work` for each thread: about twenty seconds of a base-size model.
const QUEUE_WORK_PER_THREAD: usize = 50_000;

/// A small request has at most this many bytes and this much work: about a page of text, and a second of a model.
const SMALL_BYTES: usize = 16 << 10;
const SMALL_WORK: usize = 2_000;

/// A long call takes turns with the others at the model, so it counts for at most one part in this many of the queue.
const LONGEST_CALL_FRACTION: usize = 4;

/// Analysing a text takes some 50 times its size in memory, so only [`LONG_INPUTS_AT_ONCE`] requests above this size
/// are computed at once.
const LONG_INPUT_BYTES: usize = 256 << 10;
const LONG_INPUTS_AT_ONCE: usize = 2;

/// How many large messages are decoded at once to estimate their work. Each takes a few times its size meanwhile.
const ESTIMATES_AT_ONCE: usize = 2;

/// Reflection has streams of its own, so that it works on a server whose bulk streams are all in use.
const REFLECTION_STREAMS: usize = 64;

/// A transfer that is going well must not be evicted, even for a small call.
const TRANSFER_PATIENCE: Duration = Duration::from_millis(100);

pub(super) struct Admission {
    /// All open requests: also those whose body has not arrived or whose reply is unread, and those with no key.
    pub requests: Arc<Pool>,
    /// The single calls that have arrived whole, and are waiting or computing.
    pub calls: Arc<Pool>,
    pub streams: Arc<Pool>,
    pub reflection_streams: Arc<Pool>,
    pub work: Arc<Pool>,
    /// The messages in memory: a request from its first byte, and a reply until the peer has read it.
    pub bytes: Arc<Pool>,
    /// Decodes large messages to estimate their work.
    pub estimates: Lane,
    small: Lane,
    large: Lane,
    long_inputs: Lane,
}

/// What a request will take.
#[derive(Clone, Copy)]
pub(super) struct Cost {
    /// Its size after decompression.
    pub bytes: usize,
    pub work: usize,
}

impl Cost {
    pub fn size(self) -> Size {
        if self.work > SMALL_WORK { Size::Large } else { size_of_message(self.bytes) }
    }
}

pub(super) fn size_of_message(bytes: usize) -> Size {
    if bytes > SMALL_BYTES { Size::Large } else { Size::Small }
}

impl Admission {
    pub fn new(config: &Config) -> Self {
        let limits = &config.limits;
        let (calls, streams, stall) = (limits.calls.get(), limits.streams.get(), limits.stall());
        let work = limits.queue_work.map_or(QUEUE_WORK_PER_THREAD * config.threads(), Into::into);
        // There is room for all that can be busy, and for a health watch and one more request on each connection.
        let requests = [calls, streams, REFLECTION_STREAMS, limits.connections.get().saturating_mul(2)];
        let requests = requests.into_iter().fold(0, usize::saturating_add);

        let width = bulk::width();
        Self {
            requests: Pool::new("requests", "the number of open requests", requests, Duration::ZERO),
            calls: Pool::new("queue_calls", "the number of calls", calls, Duration::ZERO),
            streams: Pool::new("streams", "the number of streams", streams, stall),
            reflection_streams: Pool::new(
                "reflection_streams",
                "the number of reflection streams",
                REFLECTION_STREAMS,
                Duration::ZERO,
            ),
            work: Pool::new("queue_work", "the queue's work in tokens", work, Duration::ZERO),
            bytes: Pool::new("queue_bytes", "the queue's size in bytes", limits.queue_bytes.get(), TRANSFER_PATIENCE),
            estimates: Lane::new("estimates", ESTIMATES_AT_ONCE, 0),
            // It takes many small requests to fill a model's batch. A large one fills it alone, and more of those at
            // once would only take the processor from the small ones.
            small: Lane::new("small-calls", 3 * width, width),
            large: Lane::new("large-calls", width / 3, width / 6),
            long_inputs: Lane::new("long-inputs", LONG_INPUTS_AT_ONCE, LONG_INPUTS_AT_ONCE),
        }
    }

    /// Takes a single call's share of the queue's work, or refuses at once.
    pub fn try_take_work(&self, cost: Cost) -> Result<Share, Status> {
        self.work.try_take(cost.work.min(self.work.capacity.div_ceil(LONGEST_CALL_FRACTION)), cost.size())
    }

    /// The lane that computes a request.
    pub fn lane(&self, cost: Cost) -> &Lane {
        match cost.size() {
            Size::Small => &self.small,
            Size::Large if cost.bytes <= LONG_INPUT_BYTES => &self.large,
            Size::Large => &self.long_inputs,
        }
    }

    /// Waits until no request is being computed.
    pub async fn wait_until_idle(&self) {
        for lane in [&self.small, &self.large, &self.long_inputs] {
            lane.wait_until_idle().await;
        }
    }
}
