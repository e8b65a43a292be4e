//! The settings of a server: its limits, and who may call it.

use std::fmt;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

use serde::Deserialize;

/// What a server takes on. Work counts a model's tokens, as they are estimated from a request's size.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// The size of the largest request.
    pub message_bytes: NonZeroUsize,
    /// The work of the largest request.
    pub request_work: NonZeroUsize,
    /// The work of all requests that are waiting or running. By default, 50,000 for each thread.
    pub queue_work: Option<NonZeroUsize>,
    /// Their size.
    pub queue_bytes: NonZeroUsize,
    /// Their number.
    pub calls: NonZeroUsize,
    /// The number of open streams.
    pub streams: NonZeroUsize,
    /// The deadline of a call that has none of its own, and of each item of a stream.
    pub deadline_seconds: NonZeroU32,
    /// How long calls in flight get to finish after SIGTERM.
    pub grace_seconds: u32,
}

impl Default for Limits {
    fn default() -> Self {
        let size = |size| NonZeroUsize::new(size).expect("it is not zero");
        Self {
            message_bytes: size(4 << 20),
            request_work: size(250_000),
            queue_work: None,
            queue_bytes: size(256 << 20),
            calls: size(1024),
            streams: size(64),
            deadline_seconds: NonZeroU32::new(120).expect("it is not zero"),
            grace_seconds: 10,
        }
    }
}

/// Who may call, and how the connection is protected.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Security {
    /// With any of these or of `keys_file`, every call needs one.
    pub keys: Keys,
    /// A file with one key on each line.
    pub keys_file: Option<PathBuf>,
    /// The keys of the admin service, which is closed without any.
    pub admin_keys: Keys,
    /// A file of those.
    pub admin_keys_file: Option<PathBuf>,
    /// The server's certificate chain, in PEM. It turns TLS on.
    pub certificate: Option<PathBuf>,
    /// Its key, in PEM.
    pub private_key: Option<PathBuf>,
    /// With this, every client needs a certificate that one of these authorities has signed.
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
    /// The names by which the server may be reached, beside those of loopback and its own address.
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
