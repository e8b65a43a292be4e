//! Where a command's requests go: to an engine in this process, or to a server.

use std::time::Duration;

use anyhow::{Result, anyhow};
use lexent_grpc::Api;
use lexent_grpc::proto::lexent_client::LexentClient;
use lexent_grpc::proto::{
    EntailRequest, EntailResponse, ListLanguagesRequest, ListLanguagesResponse, SubstituteRequest, SubstituteResponse,
};
use tokio::runtime::{self, Runtime};
use tonic::transport::{Channel, Endpoint};
use tonic::{Response, Status};

use crate::options::BackendOptions;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

pub enum Backend {
    Local(Api),
    Remote(Runtime, Box<LexentClient<Channel>>),
}

impl Backend {
    pub fn new(options: &BackendOptions) -> Result<Self> {
        let Some(address) = &options.server else { return Ok(Self::Local(Api(options.config.engine()?))) };
        let uri = if address.contains("://") { address.clone() } else { format!("http://{address}") };
        let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
        let connect = async { Endpoint::new(uri)?.connect_timeout(CONNECT_TIMEOUT).connect().await };
        let channel = runtime.block_on(connect).map_err(|error| {
            let error = anyhow!(error);
            anyhow!("cannot reach {address}: {}; start `lexent serve` there, or check HOST:PORT", error.root_cause())
        })?;
        Ok(Self::Remote(runtime, LexentClient::new(channel).into()))
    }

    pub fn substitute(&mut self, request: SubstituteRequest) -> Result<SubstituteResponse, Status> {
        match self {
            Self::Local(api) => api.substitute(&request),
            Self::Remote(runtime, client) => runtime.block_on(client.substitute(request)).map(Response::into_inner),
        }
    }

    pub fn entail(&mut self, request: EntailRequest) -> Result<EntailResponse, Status> {
        match self {
            Self::Local(api) => api.entail(&request),
            Self::Remote(runtime, client) => runtime.block_on(client.entail(request)).map(Response::into_inner),
        }
    }

    pub fn list_languages(&mut self) -> Result<ListLanguagesResponse, Status> {
        let request = ListLanguagesRequest {};
        match self {
            Self::Local(api) => api.list_languages(&request),
            Self::Remote(runtime, client) => runtime.block_on(client.list_languages(request)).map(Response::into_inner),
        }
    }
}
