//! Where a command's requests go: to an engine in this process, or to a server.

use std::time::Duration;

use anyhow::{Result, anyhow};
use lexent_grpc::Api;
use lexent_grpc::proto;
use lexent_grpc::proto::lexent_client::LexentClient;
use tokio::runtime::{self, Runtime};
use tonic::transport::{Channel, Endpoint};
use tonic::{Response, Status};

use crate::options::BackendOptions;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

pub enum Backend {
    Local(Api),
    Remote(Runtime, Box<LexentClient<Channel>>),
}

/// Defines the method that makes one RPC on either backend.
macro_rules! rpc {
    ($name:ident, $request:ident, $response:ident) => {
        pub fn $name(&self, request: proto::$request) -> Result<proto::$response, Status> {
            match self {
                Self::Local(api) => api.$name(&request),
                Self::Remote(runtime, client) => {
                    runtime.block_on(client.clone().$name(request)).map(Response::into_inner)
                }
            }
        }
    };
}

impl Backend {
    pub fn new(options: &BackendOptions) -> Result<Self> {
        let Some(address) = &options.server else { return Ok(Self::Local(Api(options.config.engine()?))) };
        let uri = if address.contains("://") { address.clone() } else { format!("http://{address}") };
        let runtime = runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let connect = async { Endpoint::new(uri)?.connect_timeout(CONNECT_TIMEOUT).connect().await };
        let channel = runtime.block_on(connect).map_err(|error| {
            let error = anyhow!(error);
            anyhow!("cannot reach {address}: {}; start `lexent serve` there, or check HOST:PORT", error.root_cause())
        })?;
        Ok(Self::Remote(runtime, LexentClient::new(channel).into()))
    }

    rpc!(substitute, SubstituteRequest, SubstituteResponse);
    rpc!(expand, ExpandRequest, ExpandResponse);
    rpc!(paraphrase, ParaphraseRequest, ParaphraseResponse);
    rpc!(entail, EntailRequest, EntailResponse);
    rpc!(entail_word, EntailWordRequest, EntailWordResponse);
    rpc!(check, CheckRequest, CheckResponse);
    rpc!(find_path, FindPathRequest, FindPathResponse);
    rpc!(list_languages, ListLanguagesRequest, ListLanguagesResponse);
}
