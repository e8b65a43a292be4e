use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use lexent_grpc::proto::lexent_client::LexentClient;
use lexent_grpc::proto::{
    EntailRequest, EntailResponse, ExpandRequest, ExpandResponse, ParaphraseRequest, ParaphraseResponse,
    SubstituteRequest, SubstituteResponse,
};
use tokio::runtime::Runtime;
use tonic::transport::{Channel, Endpoint};
use tonic::{Response, Status};

/// A running `lexent serve`, with a connection to it.
pub struct Server {
    pub process: Child,
    pub address: String,
    pub runtime: Runtime,
    pub channel: Channel,
}

impl Server {
    pub fn start(command: &mut Command) -> Self {
        let mut process = command.args(["serve", "--listen", "127.0.0.1:0"]).stderr(Stdio::piped()).spawn().unwrap();
        let mut log = BufReader::new(process.stderr.take().unwrap()).lines().map(Result::unwrap);
        let address = log.find_map(|line| {
            eprintln!("{line}");
            line.strip_prefix("Listening on ").map(str::to_owned)
        });
        std::thread::spawn(move || log.for_each(drop));
        let (address, runtime) = (address.expect("the server did not start"), Runtime::new().unwrap());
        let channel = runtime.block_on(Endpoint::new(format!("http://{address}")).unwrap().connect()).unwrap();
        Self { process, address, runtime, channel }
    }

    pub fn client(&self) -> LexentClient<Channel> {
        LexentClient::new(self.channel.clone())
    }

    pub fn substitute(&self, request: SubstituteRequest) -> Result<SubstituteResponse, Status> {
        self.runtime.block_on(self.client().substitute(request)).map(Response::into_inner)
    }

    pub fn expand(&self, request: ExpandRequest) -> Result<ExpandResponse, Status> {
        self.runtime.block_on(self.client().expand(request)).map(Response::into_inner)
    }

    pub fn paraphrase(&self, request: ParaphraseRequest) -> Result<ParaphraseResponse, Status> {
        self.runtime.block_on(self.client().paraphrase(request)).map(Response::into_inner)
    }

    pub fn judge(&self, request: EntailRequest) -> Result<EntailResponse, Status> {
        self.runtime.block_on(self.client().entail(request)).map(Response::into_inner)
    }

    pub fn entail(&self, text: &str, hypothesis: &str) -> Result<EntailResponse, Status> {
        self.judge(EntailRequest { text: text.into(), hypothesis: hypothesis.into(), ..Default::default() })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
