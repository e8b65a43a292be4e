//! Where a command's requests go: to an engine in this process, or to a server.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use lexent_grpc::{Api, Rpc};
use lexent_sdk::source;
use prost::Message;
use tokio::runtime::{self, Runtime};
use tonic::client::Grpc;
use tonic::metadata::AsciiMetadataValue;
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Endpoint, Identity};
use tonic::{Code, Request, Status};
use tonic_prost::ProstCodec;

use crate::options::BackendOptions;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// The pause before each retry of a call that found the server busy or down. Together they outlast a restart.
const RETRY_PAUSES_MS: [u64; 7] = [100, 200, 400, 800, 1_600, 3_200, 6_400];

/// What answers a command's requests.
pub enum Backend {
    Local(Api),
    Remote(Remote),
}

impl Backend {
    /// Connects to the server that `--server` names, or else starts an engine in this process.
    pub fn new(options: &BackendOptions) -> Result<Self> {
        Ok(match &options.server {
            Some(address) => Self::Remote(Remote::connect(address, options)?),
            None => Self::Local(Api::new(options.config.engine()?)),
        })
    }

    /// Like [`new`](Self::new). An engine in this process gets these files or folders as its corpus, if there are any.
    pub fn with_corpus(options: &BackendOptions, corpus: &[PathBuf]) -> Result<Self> {
        if options.server.is_some() || corpus.is_empty() {
            return Self::new(options);
        }
        Ok(Self::Local(Api::new(options.config.engine_with_corpus(corpus)?)))
    }

    pub fn call<Q: Rpc>(&self, request: Q) -> Result<Q::Response, Status> {
        match self {
            Self::Local(api) => api.call(&request),
            Self::Remote(remote) => remote.call(&format!("Lexent/{}", Q::METHOD), request),
        }
    }
}

/// Stops a command that builds one output from many replies, if a reply's `resources_version` is not the first one's.
pub fn ensure_same_resources(first: &str, current: &str) -> Result<()> {
    ensure!(
        first == current,
        "the resources changed during the run, from version {first} to {current}, and one output must not mix them; \
         run the command again"
    );
    Ok(())
}

/// A blocking connection to a server.
pub struct Remote {
    runtime: Runtime,
    channel: Channel,
    authorization: Option<AsciiMetadataValue>,
}

impl Remote {
    pub fn connect(address: &str, options: &BackendOptions) -> Result<Self> {
        let endpoint = endpoint(address, options)?;
        let runtime = runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let channel = runtime.block_on(endpoint.connect()).map_err(|error| {
            let error = anyhow!(error);
            anyhow!("cannot reach {address}: {}; start `lexent serve` there, or check HOST:PORT", error.root_cause())
        })?;
        let authorization = options.key.as_deref().map(bearer_token).transpose()?;
        Ok(Self { runtime, channel, authorization })
    }

    /// Makes a call, and retries it while the server is busy or down. `method` is a service of `lexent.v1` and one of
    /// its RPCs, such as `Admin/Reload`.
    pub fn call<Q, A>(&self, method: &str, request: Q) -> Result<A, Status>
    where
        Q: Message + Clone + 'static,
        A: Message + Default + 'static,
    {
        for pause in RETRY_PAUSES_MS {
            match self.runtime.block_on(self.call_once(method, request.clone())) {
                Err(status) if matches!(status.code(), Code::ResourceExhausted | Code::Unavailable) => {
                    std::thread::sleep(Duration::from_millis(pause));
                }
                outcome => return outcome,
            }
        }
        self.runtime.block_on(self.call_once(method, request))
    }

    async fn call_once<Q, A>(&self, method: &str, request: Q) -> Result<A, Status>
    where
        Q: Message + 'static,
        A: Message + Default + 'static,
    {
        let mut request = Request::new(request);
        if let Some(token) = &self.authorization {
            request.metadata_mut().insert("authorization", token.clone());
        }
        let mut client = Grpc::new(self.channel.clone());
        client.ready().await.map_err(|error| Status::unavailable(error.to_string()))?;
        let path = format!("/lexent.v1.{method}").parse().expect("the names make a path");
        Ok(client.unary(request, path, ProstCodec::default()).await?.into_inner())
    }
}

/// An address with no scheme uses TLS if any certificate is given.
fn endpoint(address: &str, options: &BackendOptions) -> Result<Endpoint> {
    let has_certificates = options.ca.is_some() || options.certificate.is_some();
    let scheme = if has_certificates { "https" } else { "http" };
    let uri = if address.contains("://") { address.to_owned() } else { format!("{scheme}://{address}") };
    let uses_tls = uri.starts_with("https");
    ensure!(uses_tls || !has_certificates, "{address} has no TLS, so the certificates would go unused; write https://");

    let endpoint = Endpoint::from_shared(uri).map_err(|_| anyhow!("`{address}` is no address; write HOST:PORT"))?;
    let endpoint = endpoint.connect_timeout(CONNECT_TIMEOUT);
    Ok(if uses_tls { endpoint.tls_config(tls_config(options)?)? } else { endpoint })
}

fn tls_config(options: &BackendOptions) -> Result<ClientTlsConfig> {
    let mut config = match &options.ca {
        Some(path) => ClientTlsConfig::new().ca_certificate(Certificate::from_pem(source::read(path)?)),
        None => ClientTlsConfig::new().with_native_roots(),
    };
    if let (Some(certificate), Some(key)) = (&options.certificate, &options.private_key) {
        config = config.identity(Identity::from_pem(source::read(certificate)?, source::read(key)?));
    }
    Ok(config)
}

fn bearer_token(key: &str) -> Result<AsciiMetadataValue> {
    let token = format!("Bearer {}", key.trim());
    token.parse().map_err(|_| anyhow!("the key has a character that cannot be sent; check it"))
}
