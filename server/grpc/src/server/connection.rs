//! One connection: its TLS handshake, its HTTP/1 or HTTP/2 session, and the ways in which the server ends it.

use std::convert::Infallible;
use std::pin::pin;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;

use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use hyper_util::server::conn::auto;
use lexent_host::config::Limits;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::rustls::pki_types::CertificateDer;
use tokio_util::sync::CancellationToken;
use tonic::Status;

use super::gate;
use super::listener::Port;
use super::pool::Share;
use super::security::Security;
use super::state::State;

/// How often a silent HTTP/2 peer is asked whether it is still there.
const KEEPALIVE: Duration = Duration::from_secs(60);

/// How much a peer may send on one HTTP/2 stream before the server reads it. Only bulk streams are ever left unread.
/// It is small, since every unread frame takes some 250 bytes besides its data, and an item may be a frame of its own.
const STREAM_WINDOW: u32 = 64 << 10;

/// The largest window that HTTP/2 allows.
const MAX_WINDOW: u32 = (1 << 31) - 1;

/// The read buffer of an HTTP/1 connection, which also limits a request's headers.
const HTTP1_BUFFER: usize = 32 << 10;

/// The HTTP/2 streams that a connection may have beyond `limits.calls` and `limits.streams`. With these, a call past a
/// limit reaches the server and is refused, where it would otherwise wait in the client.
const SPARE_STREAMS: u32 = 64;

/// What the requests of one connection share.
pub(super) struct Connection {
    pub port: Port,
    /// Its place among the port's connections.
    pub share: Arc<Share>,
    /// Cancelling this closes the connection at once.
    pub close: CancellationToken,
    /// The certificates that the peer showed, or none if the connection has no TLS.
    certificates: Option<Vec<CertificateDer<'static>>>,
    /// The last settings that accepted them, so that they are verified once for each swap and not for each call.
    trusted_by: Mutex<Weak<Security>>,
}

impl Connection {
    /// Refuses a connection that could not be opened under these settings, as after `client_ca` has been replaced.
    pub fn check_trust(&self, security: &Arc<Security>) -> Result<(), Status> {
        let mut trusted_by = self.trusted_by.lock().unwrap_or_else(PoisonError::into_inner);
        if trusted_by.as_ptr() != Arc::as_ptr(security) {
            security.check_connection(self.certificates.as_deref())?;
            *trusted_by = Arc::downgrade(security);
        }
        Ok(())
    }
}

/// Serves a connection until it ends or is evicted. It uses the current certificates, so a swap renews them.
pub(super) async fn serve(socket: TcpStream, port: Port, share: Share, state: Arc<State>) {
    let close = CancellationToken::new();
    share.allow_eviction(&close);
    let security = Arc::clone(&state.current().security);
    let mut connection = Connection {
        port,
        share: Arc::new(share),
        close: close.clone(),
        certificates: None,
        trusted_by: Mutex::new(Arc::downgrade(&security)),
    };
    let session = async {
        let _ = socket.set_nodelay(true);
        let Some(tls) = security.tls.as_ref().filter(|_| port == Port::Main) else {
            return serve_http(socket, Arc::new(connection), &state).await;
        };
        if let Ok(Ok(socket)) = timeout(state.limits.stall(), tls.acceptor.accept(socket)).await {
            connection.certificates = Some(socket.get_ref().1.peer_certificates().unwrap_or_default().to_vec());
            serve_http(Box::new(socket), Arc::new(connection), &state).await;
        }
    };
    close.run_until_cancelled(session).await;
}

async fn serve_http(
    socket: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    connection: Arc<Connection>,
    state: &Arc<State>,
) {
    let service = service_fn(|request: hyper::Request<_>| {
        let response = gate::handle(Arc::clone(state), Arc::clone(&connection), request.map(axum::body::Body::new));
        async { Ok::<_, Infallible>(response.await) }
    });
    let builder = http_settings(&state.limits);
    let mut session = pin!(builder.serve_connection(TokioIo::new(socket), service));

    // The monitor port stays open through the drain, to report it.
    let is_main = connection.port == Port::Main;
    tokio::select! {
        _ = &mut session => return,
        () = state.draining.cancelled(), if is_main => {}
        _ = state.wait_for_refusal(|current| connection.check_trust(&current.security)), if is_main => {}
    }
    session.as_mut().graceful_shutdown();
    let _ = timeout(state.limits.grace(), session).await;
}

fn http_settings(limits: &Limits) -> auto::Builder<TokioExecutor> {
    let to_u32 = |count: usize| u32::try_from(count).unwrap_or(u32::MAX);
    let streams = to_u32(limits.streams.get()).saturating_add(SPARE_STREAMS);
    let mut builder = auto::Builder::new(TokioExecutor::new());
    // With `writev`, a reply is sent from its own memory, which is counted, and not from a copy.
    builder.http1().timer(TokioTimer::new()).max_buf_size(HTTP1_BUFFER).writev(true);
    builder
        .http2()
        .timer(TokioTimer::new())
        .keep_alive_interval(KEEPALIVE)
        .max_concurrent_streams(to_u32(limits.calls.get()).saturating_add(streams))
        .initial_stream_window_size(STREAM_WINDOW)
        // Bulk streams that are left unread must not use up the window of the other calls on their connection.
        .initial_connection_window_size(STREAM_WINDOW.saturating_mul(streams).min(MAX_WINDOW))
        // Refusing a call resets its stream. Many refusals are no reason to end the connection's other calls.
        .max_local_error_reset_streams(None);
    builder
}
