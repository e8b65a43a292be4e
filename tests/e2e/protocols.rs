//! What the specifications of gRPC ask of a server: health, compression and reflection.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use lexent_grpc::proto::entail_result::Outcome;
use lexent_grpc::proto::{CheckRequest, EntailRequest, Passage};
use prost::Message;
use tokio_stream::StreamExt;
use tonic::client::Grpc;
use tonic::codec::CompressionEncoding;
use tonic::codegen::http;
use tonic::{Code, Request, Status};
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;
use tonic_health::pb::{HealthCheckRequest, HealthCheckResponse};
use tonic_prost::ProstCodec;
use tonic_reflection::pb::v1::server_reflection_request::MessageRequest;
use tonic_reflection::pb::v1::server_reflection_response::MessageResponse;
use tonic_reflection::pb::v1::{ExtensionRequest, ServerReflectionRequest, ServerReflectionResponse};

use crate::support::{Sandbox, Server, assert_mentions, assert_status, pair};

pub const ENTAIL: &str = "/lexent.v1.Lexent/Entail";

/// A plain HTTP/2 client, which can send what a gRPC library would not.
#[derive(Clone)]
pub struct RawClient(h2::client::SendRequest<tonic::codegen::Bytes>);

impl RawClient {
    /// With a `window` of 0, the server can send it no body.
    pub async fn connect(server: &Server, window: u32) -> Self {
        let socket = tokio::net::TcpStream::connect(&server.address).await.unwrap();
        let (client, connection) = h2::client::Builder::new()
            .initial_window_size(window)
            .initial_connection_window_size(1 << 24)
            .handshake(socket)
            .await
            .unwrap();
        tokio::spawn(connection);
        Self(client)
    }

    /// Starts a call, and sends this much of its body.
    pub async fn start(&self, path: &str, encoding: &str, body: Vec<u8>, is_whole: bool) -> RawCall {
        let request = http::Request::post(format!("http://localhost{path}"))
            .header("content-type", "application/grpc")
            .header("grpc-encoding", encoding);
        let mut client = self.0.clone().ready().await.unwrap();
        let (response, mut sender) = client.send_request(request.body(()).unwrap(), false).unwrap();
        // The server may have refused the call already.
        let _ = sender.send_data(body.into(), is_whole);
        RawCall { response, _sender: sender }
    }
}

pub struct RawCall {
    pub response: h2::client::ResponseFuture,
    _sender: h2::SendStream<tonic::codegen::Bytes>,
}

impl RawCall {
    /// The call's status, with the response's headers as its metadata if it was refused.
    pub async fn outcome(self) -> Result<(), Status> {
        let (head, mut body) = self.response.await.unwrap().into_parts();
        while body.data().await.is_some_and(|data| data.is_ok()) {}
        let status = match Status::from_header_map(&head.headers) {
            Some(status) => status,
            None => Status::from_header_map(&body.trailers().await.unwrap().unwrap()).unwrap(),
        };
        if status.code() == Code::Ok { Ok(()) } else { Err(status) }
    }
}

/// A message with gRPC's prefix.
pub fn framed(compressed_flag: u8, message: &[u8]) -> Vec<u8> {
    [&[compressed_flag][..], &(message.len() as u32).to_be_bytes(), message].concat()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_health_watch_follows_a_language_from_unknown_to_serving_and_back() {
    let sandbox = Sandbox::faulty("");
    let mut server = Server::start(&mut sandbox.lexent(&[]));
    assert!(["", "lexent.v1.Lexent", "en"].iter().all(|name| server.is_healthy(name)));
    server.runtime.block_on(async {
        let mut client = HealthClient::new(server.channel.clone());
        let named = |name: &str| HealthCheckRequest { service: name.into() };
        let is = |status: ServingStatus| Some(HealthCheckResponse { status: status.into() });
        assert_status(client.check(named("de")).await, Code::NotFound, &[]);
        let mut german = client.watch(named("de")).await.unwrap().into_inner();
        let mut whole = client.watch(named("")).await.unwrap().into_inner();
        assert_eq!(german.message().await.unwrap(), is(ServingStatus::ServiceUnknown));

        let added = "languages.de.resources.judge.plugin = 'faulty'";
        sandbox.edit("lexent.toml", |config| config + added);
        server.reload();
        assert_eq!(german.message().await.unwrap(), is(ServingStatus::Serving));
        sandbox.edit("lexent.toml", |config| config.replace(added, ""));
        server.reload();
        assert_eq!(german.message().await.unwrap(), is(ServingStatus::ServiceUnknown));

        server.signal("TERM");
        assert_eq!(whole.message().await.unwrap(), is(ServingStatus::Serving));
        assert_eq!(whole.message().await.unwrap(), is(ServingStatus::NotServing), "the swaps sent it nothing");
        assert_status(whole.message().await, Code::Unavailable, &["stopping"]);
    });
    assert!(server.process.wait().unwrap().success());
}

#[test]
fn gzip_is_accepted_up_to_the_size_limit_after_decompression() {
    let sandbox = Sandbox::faulty("limits.message_bytes = 100000");
    let server = Server::start(&mut sandbox.lexent(&[]));
    let of_size = |size: usize| pair(&format!("a{}", " ".repeat(size - 8)), "a");
    assert_eq!(of_size(100_000).encoded_len(), 100_000);
    let expected = server.call(of_size(100_000)).unwrap();
    server.runtime.block_on(async {
        let mut client = server.client().send_compressed(CompressionEncoding::Gzip);
        assert_eq!(client.entail(of_size(100_000)).await.unwrap().into_inner(), expected);
        assert_status(client.entail(of_size(100_001)).await, Code::OutOfRange, &["100001", "100000"]);

        let items = tokio_stream::iter([100_000, 100_001].map(of_size));
        let mut results = client.entail_stream(items).await.unwrap().into_inner();
        assert_eq!(results.next().await.unwrap().unwrap().outcome, Some(Outcome::Response(expected)));
        assert_status(results.next().await.unwrap(), Code::OutOfRange, &["100001"]);

        let mut health = HealthClient::new(server.channel.clone()).send_compressed(CompressionEncoding::Gzip);
        health.check(HealthCheckRequest::default()).await.unwrap();
    });
}

#[test]
fn a_malformed_call_gets_the_specified_code_and_the_accepted_encodings() {
    let sandbox = Sandbox::faulty("");
    let server = Server::start(&mut sandbox.lexent(&[]));
    let message = pair("a", "a").encode_to_vec();
    let plain = framed(0, &message);
    let mut understated = gzip(&pair(&"a".repeat(5 << 20), "a").encode_to_vec());
    *understated.last_chunk_mut().unwrap() = 100_u32.to_le_bytes();
    let cases = [
        (ENTAIL, "zstd", framed(1, &message), Code::Unimplemented, "zstd"),
        ("/lexent.v1.Lexent/EntailStream", "deflate", framed(1, &message), Code::Unimplemented, "deflate"),
        ("/grpc.health.v1.Health/Check", "snappy", framed(1, &[]), Code::Unimplemented, "snappy"),
        ("/lexent.v1.Lexent/FindPathStream", "identity", plain.clone(), Code::Unimplemented, "no such RPC"),
        ("/v1/entail", "identity", plain.clone(), Code::Unimplemented, "no such RPC"),
        (ENTAIL, "identity", framed(1, &gzip(&message)), Code::Internal, "compressed flag"),
        (ENTAIL, "gzip", framed(2, &message), Code::Internal, "compressed flag"),
        (ENTAIL, "gzip", framed(1, &message), Code::Internal, "gzip"),
        (ENTAIL, "gzip", framed(1, &understated), Code::Internal, "gzip"),
        (ENTAIL, "identity", plain[..7].to_vec(), Code::Internal, "ends before"),
        (ENTAIL, "identity", plain.repeat(2), Code::Internal, "one message"),
        (ENTAIL, "identity", framed(0, &[0xff; 3]), Code::Internal, "not a EntailRequest"),
        (ENTAIL, "identity", framed(0, &[]), Code::InvalidArgument, "empty"),
    ];
    server.runtime.block_on(async {
        let client = RawClient::connect(&server, 1 << 16).await;
        for (path, encoding, body, code, expected) in cases {
            let status =
                assert_status(client.start(path, encoding, body, true).await.outcome().await, code, &[expected]);
            assert_eq!(status.metadata().get("grpc-accept-encoding").unwrap(), "gzip,identity");
        }
        // A call that declares gzip may still leave a message uncompressed.
        client.start(ENTAIL, "gzip", plain, true).await.outcome().await.unwrap();
    });
}

#[test]
fn a_request_of_countless_empty_values_is_refused_before_it_is_decoded() {
    let sandbox = Sandbox::faulty("");
    let server = Server::start(&mut sandbox.lexent(&[]));
    let request = CheckRequest { passages: vec![Passage::default(); 50_000], ..Default::default() };
    assert_status(server.call(request), Code::InvalidArgument, &["lists", "50000"]);
    let request = EntailRequest { resources: vec![String::new(); 50_000], ..Default::default() };
    let post = crate::support::http().post(format!("http://{}/v1/entail", server.address));
    let mut response = post.content_type("application/json").send(lexent_grpc::json::encode(&request)).unwrap();
    assert_mentions(&response.body_mut().read_to_string().unwrap(), &["INVALID_ARGUMENT", "lists"]);
}

/// Asks questions on one reflection stream. The messages of both versions are the same.
fn reflect<const N: usize>(server: &Server, version: &str, questions: [MessageRequest; N]) -> [MessageResponse; N] {
    let requests =
        questions.map(|question| ServerReflectionRequest { host: "h".into(), message_request: Some(question) });
    let responses: Vec<ServerReflectionResponse> = server.runtime.block_on(async {
        let mut client = Grpc::new(server.channel.clone());
        client.ready().await.unwrap();
        let path = format!("/grpc.reflection.{version}.ServerReflection/ServerReflectionInfo").parse().unwrap();
        let responses =
            client.streaming(Request::new(tokio_stream::iter(requests.clone())), path, ProstCodec::default());
        responses.await.unwrap().into_inner().map(Result::unwrap).collect().await
    });
    std::array::from_fn(|index| {
        assert_eq!(responses[index].original_request.as_ref(), Some(&requests[index]));
        responses[index].message_response.clone().unwrap()
    })
}

#[test]
fn reflection_reports_a_failed_look_up_inside_the_stream() {
    let sandbox = Sandbox::faulty("");
    let server = Server::start(&mut sandbox.lexent(&[]));
    let symbol = |name: &str| MessageRequest::FileContainingSymbol(name.into());
    for version in ["v1", "v1alpha"] {
        let extension = ExtensionRequest { containing_type: "lexent.v1.Span".into(), extension_number: 9 };
        let questions = [
            symbol("no.Such"),
            symbol("lexent.v1.Lexent.Nothing"),
            MessageRequest::FileByFilename("no.proto".into()),
            MessageRequest::FileContainingExtension(extension),
            MessageRequest::AllExtensionNumbersOfType("no.Such".into()),
            MessageRequest::ListServices(String::new()),
        ];
        let [failures @ .., list] = reflect(&server, version, questions);
        for failure in failures {
            assert!(
                matches!(failure, MessageResponse::ErrorResponse(error) if error.error_code == Code::NotFound as i32)
            );
        }
        let services = ["lexent.v1.Lexent", "grpc.health.v1.Health", "grpc.reflection.v1alpha.ServerReflection"];
        assert_mentions(&format!("{list:?}"), &services);

        // A tool such as grpcurl needs these to print the details of an error.
        for found in reflect(&server, version, ["google.rpc.ErrorInfo", "google.rpc.RetryInfo"].map(symbol)) {
            assert!(matches!(found, MessageResponse::FileDescriptorResponse(_)), "{found:?}");
        }

        let names = ["Lexent", "Lexent.Entail", "Span", "Span.start", "Label", "LABEL_NEUTRAL", "EntailResult.outcome"];
        for found in reflect(&server, version, names.map(|name| symbol(&format!("lexent.v1.{name}")))) {
            let MessageResponse::FileDescriptorResponse(files) = found else { panic!("{found:?}") };
            let file = String::from_utf8_lossy(&files.file_descriptor_proto[0]);
            assert!(
                file.contains("SubstituteRequest") && file.contains("best first"),
                "it has the API and its comments"
            );
        }
    }
}
