use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};

use lexent_grpc::Rpc;
use lexent_grpc::proto::lexent_client::LexentClient;
use lexent_grpc::proto::{EntailRequest, EntailResponse};
use serde_json::Value;
use tokio::runtime::Runtime;
use tonic::client::Grpc;
use tonic::transport::{Channel, Endpoint};
use tonic::{Request, Status};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;
use tonic_prost::ProstCodec;

use super::{Run, eventually};

/// A running `lexent serve`, with a connection to it.
pub struct Server {
    pub process: Child,
    pub address: String,
    pub runtime: Runtime,
    pub channel: Channel,
    log: Arc<Mutex<Vec<String>>>,
}

impl Server {
    pub fn start(command: &mut Command) -> Self {
        Self::start_on(command, "127.0.0.1:0")
    }

    pub fn start_on(command: &mut Command, address: &str) -> Self {
        let mut process = command.args(["serve", "--listen", address]).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(process.stderr.take().unwrap()).lines().map(Result::unwrap);
        let log = Arc::new(Mutex::new(Vec::new()));
        let address = lines.find_map(|line| {
            log.lock().unwrap().push(line.clone());
            line.strip_prefix("Listening on ").map(|address| address.replace("0.0.0.0", "127.0.0.1"))
        });
        let address = address.unwrap_or_else(|| panic!("the server did not start: {log:?}"));
        let (runtime, later) = (Runtime::new().unwrap(), Arc::clone(&log));
        std::thread::spawn(move || lines.for_each(|line| later.lock().unwrap().push(line)));
        Self { channel: channel(&runtime, &address), process, address, runtime, log }
    }

    pub fn client(&self) -> LexentClient<Channel> {
        LexentClient::new(self.channel.clone())
    }

    pub fn call<Q: Rpc>(&self, request: Q) -> Result<Q::Response, Status> {
        self.runtime.block_on(self.send(Request::new(request)))
    }

    /// A call that begins when it is first polled.
    pub fn send<Q: Rpc>(&self, request: Request<Q>) -> impl Future<Output = Result<Q::Response, Status>> + use<Q> {
        let mut client = Grpc::new(self.channel.clone());
        async move {
            client.ready().await.map_err(|error| Status::unavailable(error.to_string()))?;
            let path = format!("/lexent.v1.Lexent/{}", Q::METHOD).parse().unwrap();
            Ok(client.unary(request, path, ProstCodec::default()).await?.into_inner())
        }
    }

    pub fn entail(&self, text: &str, hypothesis: &str) -> Result<EntailResponse, Status> {
        self.call(pair(text, hypothesis))
    }

    pub fn signal(&self, name: &str) {
        Command::new("sh").args(["-c", &format!("kill -{name} {}", self.process.id())]).succeeds();
    }

    pub fn log(&self) -> String {
        self.log.lock().unwrap().join("\n")
    }

    /// The lines of the structured log with one of these events.
    pub fn events(&self, names: &[&str]) -> Vec<Value> {
        let log = self.log.lock().unwrap();
        let lines = log.iter().filter(|line| names.iter().any(|name| line.contains(&format!("\"event\":\"{name}\""))));
        lines.map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Sends SIGHUP, and returns the line of the log that says how the swap went.
    pub fn reload(&self) -> Value {
        let outcomes = || self.events(&["swapped", "swap_refused"]);
        let before = outcomes().len();
        self.signal("HUP");
        eventually(|| outcomes().len() > before);
        outcomes().remove(before)
    }

    /// The address for health checks and metrics: the monitor port if there is one, or else the main port.
    pub fn monitor(&self) -> String {
        self.log()
            .lines()
            .find_map(|line| line.strip_prefix("Health and metrics on "))
            .unwrap_or(&self.address)
            .to_owned()
    }

    pub fn is_healthy(&self, service: &str) -> bool {
        let mut client = HealthClient::new(channel(&self.runtime, &self.monitor()));
        let reply = self.runtime.block_on(client.check(HealthCheckRequest { service: service.into() }));
        reply.unwrap().get_ref().status() == ServingStatus::Serving
    }

    /// The value of a series, by its name with its labels.
    pub fn metric(&self, series: &str) -> Option<f64> {
        let page = super::http()
            .get(format!("http://{}/metrics", self.monitor()))
            .call()
            .unwrap()
            .body_mut()
            .read_to_string()
            .unwrap();
        page.lines().find_map(|line| line.strip_prefix(series)?.trim().parse().ok())
    }

    /// The most memory that it has had resident, in MiB.
    pub fn peak_memory(&self) -> usize {
        let status = self.proc("status");
        let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        kibibytes.trim_end_matches("kB").trim().parse::<usize>().unwrap() / 1024
    }

    /// Reads one of the process's files under `/proc`.
    pub fn proc(&self, name: &str) -> String {
        std::fs::read_to_string(format!("/proc/{}/{name}", self.process.id())).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub fn pair(text: &str, hypothesis: &str) -> EntailRequest {
    EntailRequest { text: text.into(), hypothesis: hypothesis.into(), ..Default::default() }
}

fn channel(runtime: &Runtime, address: &str) -> Channel {
    runtime.block_on(async { Endpoint::new(format!("http://{address}")).unwrap().connect_lazy() })
}
