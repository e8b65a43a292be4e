//! Accepts connections, under TLS where the current configuration has it. So a swap renews certificates too.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;
use tokio_rustls::TlsAcceptor;
use tokio_stream::wrappers::ReceiverStream;
use tokio_util::sync::CancellationToken;
use tonic::transport::server::Connected;

use super::state::State;

const HANDSHAKE: Duration = Duration::from_secs(10);

/// After a failure to accept, which mostly means that there are too many open files.
const PAUSE: Duration = Duration::from_millis(50);

pub(super) trait Connection: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Connection for T {}

impl Connected for Box<dyn Connection> {
    type ConnectInfo = ();

    fn connect_info(&self) {}
}

/// With no `state`, connections are plain and the port never closes. Otherwise it closes as the drain begins,
/// so that a proxy turns to another server at once.
pub(super) fn incoming(
    listener: TcpListener,
    state: Option<Arc<State>>,
) -> ReceiverStream<io::Result<Box<dyn Connection>>> {
    let (accepted, connections) = mpsc::channel(1);
    let closing = state.as_ref().map_or_else(CancellationToken::new, |state| state.draining.clone());
    tokio::spawn(closing.run_until_cancelled_owned(async move {
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                tokio::time::sleep(PAUSE).await;
                continue;
            };
            let (accepted, tls) =
                (accepted.clone(), state.as_ref().and_then(|state| state.current().security.tls.clone()));
            // A slow handshake must not hold up the next caller.
            tokio::spawn(async move { accepted.send(Ok(open(stream, tls).await.ok()?)).await.ok() });
        }
    }));
    connections.into()
}

async fn open(stream: TcpStream, tls: Option<TlsAcceptor>) -> io::Result<Box<dyn Connection>> {
    stream.set_nodelay(true)?;
    Ok(match tls {
        Some(tls) => Box::new(tokio::time::timeout(HANDSHAKE, tls.accept(stream)).await??),
        None => Box::new(stream),
    })
}
