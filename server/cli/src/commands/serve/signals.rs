//! The signals that control a server, as streams.

use std::io::Result;

#[cfg(unix)]
use tokio::signal::unix::{SignalKind, signal};
use tokio_stream::Stream;
#[cfg(unix)]
use tokio_stream::{StreamExt, wrappers::SignalStream};

/// Requests to read the configuration again.
#[cfg(unix)]
pub fn reloads() -> Result<impl Stream<Item = ()>> {
    signal(SignalKind::hangup()).map(SignalStream::new)
}

/// Requests to stop.
#[cfg(unix)]
pub fn stops() -> Result<impl Stream<Item = ()>> {
    let interrupts = SignalStream::new(signal(SignalKind::interrupt())?);
    Ok(interrupts.merge(SignalStream::new(signal(SignalKind::terminate())?)))
}

#[cfg(windows)]
pub fn reloads() -> Result<impl Stream<Item = ()>> {
    Ok(tokio_stream::empty())
}

#[cfg(windows)]
pub fn stops() -> Result<impl Stream<Item = ()>> {
    tokio::signal::windows::ctrl_c().map(tokio_stream::wrappers::CtrlCStream::new)
}
