//! Where a plugin's code runs: in this process, or in one of its own. Both take the same messages.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use lexent_sdk::proto::request::Kind;
use lexent_sdk::proto::{OpenRequest, Request};
use lexent_sdk::{Error, Result};
use prost::Message;

use super::boundary::{Handle, Plugin};
use super::process::{Launch, Operation};
use super::supervisor::Supervisor;

/// The code that serves a resource.
pub(crate) enum Provider {
    Library(Plugin),
    Process(Launch),
}

impl Provider {
    /// Sends a request that needs no resource.
    pub fn call<R: Message + Default>(&self, request: Kind) -> Result<R> {
        let is_build = matches!(request, Kind::Build(_));
        decode(match self {
            Self::Library(plugin) => plugin.call(&encode(request)),
            Self::Process(launch) => {
                let timeout = if is_build { Duration::MAX } else { launch.start_timeout() };
                launch.start()?.exchange(Operation::Call, encode(request), timeout)?
            }
        })
    }

    pub fn open(&self, request: &OpenRequest) -> Result<Connection> {
        let transport = match self {
            Self::Library(plugin) => Transport::Library(plugin.open(&request.encode_to_vec())?),
            Self::Process(launch) => {
                Transport::Process(Box::new(Supervisor::start(launch.clone(), request.encode_to_vec())?))
            }
        };
        Ok(Connection { transport, nanoseconds: AtomicU64::new(0) })
    }
}

/// A resource that a plugin holds open.
pub(crate) struct Connection {
    transport: Transport,
    /// The total time of its calls.
    nanoseconds: AtomicU64,
}

/// What a connection sends its requests to.
enum Transport {
    Library(Handle),
    Process(Box<Supervisor>),
}

impl Connection {
    pub fn call<R: Message + Default>(&self, request: Kind) -> Result<R> {
        decode(self.exchange(encode(request)))
    }

    /// Sends an encoded request, and gives the encoded reply.
    pub fn exchange(&self, request: Vec<u8>) -> Result<Vec<u8>> {
        let start = Instant::now();
        let reply = match &self.transport {
            Transport::Library(handle) => handle.call(&request),
            Transport::Process(supervisor) => supervisor.call(request),
        };
        self.nanoseconds.fetch_add(start.elapsed().as_nanos() as u64, Ordering::Relaxed);
        reply
    }

    pub fn supervisor(&self) -> Option<&Supervisor> {
        match &self.transport {
            Transport::Library(_) => None,
            Transport::Process(supervisor) => Some(supervisor),
        }
    }

    /// The time of all calls so far.
    pub fn busy(&self) -> Duration {
        Duration::from_nanos(self.nanoseconds.load(Ordering::Relaxed))
    }
}

fn encode(request: Kind) -> Vec<u8> {
    Request { kind: Some(request) }.encode_to_vec()
}

fn decode<R: Message + Default>(reply: Result<Vec<u8>>) -> Result<R> {
    R::decode(&*reply?).map_err(|error| Error::Fault(format!("its reply is malformed: {error}")))
}
