//! The settings of a server: its limits, and who may call it.

use std::fmt;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;

/// A server's limits. Work is the number of tokens that a model reads for a request.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// The size of the largest request.
    pub message_bytes: NonZeroUsize,
    /// The work of the largest request.
    pub request_work: NonZeroUsize,
    /// The work of all requests that are waiting or running. By default, 50,000 for each thread.
    pub queue_work: Option<NonZeroUsize>,
    /// The total size of the requests and replies that are in memory, including those still in transit.
    pub queue_bytes: NonZeroUsize,
    /// The number of single calls that are waiting or running.
    pub calls: NonZeroUsize,
    /// The number of open streams.
    pub streams: NonZeroUsize,
    /// The number of open connections.
    pub connections: NonZeroUsize,
    /// How long a peer may pause in the middle of a request or a TLS handshake.
    pub stall_seconds: NonZeroU32,
    /// The deadline of a call that has none of its own, and of each item of a stream.
    pub deadline_seconds: NonZeroU32,
    /// How long calls in flight get to finish after SIGTERM.
    pub grace_seconds: u32,
}

impl Limits {
    /// `stall_seconds` as a duration.
    pub fn stall(&self) -> Duration {
        Duration::from_secs(self.stall_seconds.get().into())
    }

    /// `grace_seconds` as a duration.
    pub fn grace(&self) -> Duration {
        Duration::from_secs(self.grace_seconds.into())
    }
}

impl Default for Limits {
    fn default() -> Self {
        let size = |size| NonZeroUsize::new(size).expect("it is not zero");
        let seconds = |seconds| NonZeroU32::new(seconds).expect("it is not zero");
        Self {
            message_bytes: size(4 << 20),
            request_work: size(250_000),
            queue_work: None,
            queue_bytes: size(64 << 20),
            calls: size(1024),
            streams: size(64),
            connections: size(2048),
            stall_seconds: seconds(10),
            deadline_seconds: seconds(120),
            grace_seconds: 10,
        }
    }
}

/// Who may call, and how the connection is protected.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Security {
    /// API keys. If there is any, here or in `keys_file`, every call needs one.
    pub keys: Keys,
    /// A file with one key on each line.
    pub keys_file: Option<PathBuf>,
    /// The keys of the admin service, which is closed without any.
    pub admin_keys: Keys,
    /// A file with one admin key on each line.
    pub admin_keys_file: Option<PathBuf>,
    /// The server's certificate chain, in PEM. It turns TLS on.
    pub certificate: Option<PathBuf>,
    /// The certificate's private key, in PEM.
    pub private_key: Option<PathBuf>,
    /// Certificate authorities, in PEM. Every client then needs a certificate that one of them has signed.
    pub client_ca: Option<PathBuf>,
    /// Whether to listen beyond loopback with neither keys nor client certificates.
    pub allow_anonymous: bool,
}

impl Security {
    pub(super) fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let Self { keys_file, admin_keys_file, certificate, private_key, client_ca, .. } = self;
        [keys_file, admin_keys_file, certificate, private_key, client_ca].into_iter().flatten()
    }
}

/// API keys, which are never printed.
#[derive(Clone, Default, Deserialize)]
pub struct Keys(#[serde(deserialize_with = "super::one_or_many")] pub Vec<String>);

impl fmt::Debug for Keys {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} keys", self.0.len())
    }
}

/// Which browsers may use the playground and JSON over HTTP.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Http {
    /// Whether to serve gRPC alone.
    pub disabled: bool,
    /// The host names by which the server may be reached, besides loopback and its own address.
    #[serde(deserialize_with = "super::one_or_many")]
    pub hosts: Vec<String>,
    /// Other origins whose pages may call it.
    #[serde(deserialize_with = "super::one_or_many")]
    pub origins: Vec<String>,
    /// Whether to read a POST as JSON whatever its `Content-Type` says.
    pub any_content_type: bool,
}

/// How much a server logs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Log {
    /// A line for every call.
    #[default]
    Calls,
    /// Only the server's own failures, and changes of its state.
    Events,
}
