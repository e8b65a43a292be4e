//! Where a command's requests go: to an engine in this process, or to a server.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, anyhow};
use lexent_grpc::{Api, Rpc};
use lexent_sdk::source;
use tokio::runtime::{self, Runtime};
use tonic::client::Grpc;
use tonic::metadata::AsciiMetadataValue;
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Endpoint, Identity};
use tonic::{Code, Request, Status};
use tonic_prost::ProstCodec;

use crate::options::BackendOptions;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// The pauses before each further try of a call that a busy or restarting server has turned away.
const PAUSES_MS: [u64; 7] = [100, 200, 400, 800, 1_600, 3_200, 6_400];

pub enum Backend {
    Local(Api),
    Remote(Remote),
}

impl Backend {
    pub fn new(options: &BackendOptions) -> Result<Self> {
        Ok(match &options.server {
            Some(address) => Self::Remote(Remote::connect(address, options)?),
            None => Self::Local(Api::new(options.config.engine()?)),
        })
    }

    pub fn call<Q: Rpc>(&self, request: Q) -> Result<Q::Response, Status> {
        match self {
            Self::Local(api) => api.call(&request),
            Self::Remote(remote) => remote.call(&format!("Lexent/{}", Q::METHOD), request),
        }
    }
}

pub struct Remote {
    runtime: Runtime,
    channel: Channel,
    authorization: Option<AsciiMetadataValue>,
}

impl Remote {
    pub fn connect(address: &str, options: &BackendOptions) -> Result<Self> {
        let has_tls = options.ca.is_some() || options.certificate.is_some();
        let uri = if address.contains("://") {
            address.to_owned()
        } else {
            format!("{}://{address}", if has_tls { "https" } else { "http" })
        };
        anyhow::ensure!(
            !has_tls || uri.starts_with("https"),
            "{address} has no TLS, so the certificates would go unused; write https://"
        );
        let mut endpoint =
            Endpoint::from_shared(uri.clone()).map_err(|_| anyhow!("`{address}` is no address; write HOST:PORT"))?;
        if uri.starts_with("https") {
            endpoint = endpoint.tls_config(tls(options)?)?;
        }
        let runtime = runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let channel = runtime.block_on(endpoint.connect_timeout(CONNECT_TIMEOUT).connect()).map_err(|error| {
            let error = anyhow!(error);
            anyhow!("cannot reach {address}: {}; start `lexent serve` there, or check HOST:PORT", error.root_cause())
        })?;
        let authorization = options.key.as_ref().map(|key| format!("Bearer {}", key.trim()).parse());
        let authorization =
            authorization.transpose().map_err(|_| anyhow!("the key has a character that cannot be sent; check it"))?;
        Ok(Self { runtime, channel, authorization })
    }

    /// `method` is a service of `lexent.v1` and one of its RPCs.
    pub fn call<Q: prost::Message + Clone + 'static, A: prost::Message + Default + 'static>(
        &self,
        method: &str,
        request: Q,
    ) -> Result<A, Status> {
        let attempt = async || {
            let (mut client, mut request) = (Grpc::new(self.channel.clone()), Request::new(request.clone()));
            self.authorization
                .iter()
                .for_each(|value| drop(request.metadata_mut().insert("authorization", value.clone())));
            client.ready().await.map_err(|error| Status::unavailable(error.to_string()))?;
            let path = format!("/lexent.v1.{method}").parse().expect("the names make a path");
            Ok::<_, Status>(client.unary(request, path, ProstCodec::default()).await?.into_inner())
        };
        for pause in PAUSES_MS {
            match self.runtime.block_on(attempt()) {
                Err(status) if [Code::ResourceExhausted, Code::Unavailable].contains(&status.code()) => {
                    std::thread::sleep(Duration::from_millis(pause))
                }
                outcome => return outcome,
            }
        }
        self.runtime.block_on(attempt())
    }
}

fn tls(options: &BackendOptions) -> Result<ClientTlsConfig> {
    let pem = |path: &Path| source::read(path);
    let config = match &options.ca {
        Some(path) => ClientTlsConfig::new().ca_certificate(Certificate::from_pem(pem(path)?)),
        None => ClientTlsConfig::new().with_native_roots(),
    };
    Ok(match options.certificate.as_ref().zip(options.private_key.as_ref()) {
        Some((certificate, key)) => config.identity(Identity::from_pem(pem(certificate)?, pem(key)?)),
        None => config,
    })
}
