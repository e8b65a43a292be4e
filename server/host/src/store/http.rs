//! The HTTP client that downloads use.

use std::io::{Read, Write};
use std::time::Duration;

use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig};

use super::digest;
use crate::Progress;
use crate::error::without_credentials;

/// How long a download may receive nothing before it fails.
pub(super) const STALL_TIMEOUT: Duration = Duration::from_secs(60);

/// A client that leaves the status of a response to its caller.
pub(super) fn agent(stall_timeout: Duration) -> Agent {
    // It trusts the system's certificates, so that a company's proxy works as it does for other programs.
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build();
    let config = Agent::config_builder().tls_config(tls).http_status_as_error(false);
    config.timeout_connect(Some(stall_timeout)).timeout_per_read(Some(stall_timeout)).build().into()
}

/// Copies the body of a response to a file, and gives its SHA-256, or else what went wrong.
pub(super) fn save(body: impl Read, file: &mut impl Write, progress: &mut Progress) -> Result<String, String> {
    let saved = digest::of_stream(body, |chunk| {
        progress.advance(chunk.len() as u64);
        file.write_all(chunk)
    });
    saved.map_err(|error| format!("{error}; check the network and the free space, and try again"))
}

/// Describes a request that got no response, without quoting any secret in its address or headers.
pub(super) fn describe(error: &ureq::Error) -> String {
    match error {
        ureq::Error::BadUri(_) | ureq::Error::Http(_) => "its address or token is malformed; correct it".to_owned(),
        _ => format!("{}; check the network and try again", without_credentials(&error.to_string())),
    }
}
