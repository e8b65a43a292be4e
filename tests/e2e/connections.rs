//! Idle peers, slow bodies and heavy calls beside small ones. The loads are larger if `LONG_TRIALS` is set.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Command;
use std::time::{Duration, Instant};

use lexent_grpc::proto::lexent_client::LexentClient;
use lexent_grpc::proto::{CheckRequest, ListLanguagesRequest, Passage};
use prost::Message;
use tokio_stream::StreamExt;
use tonic::{Code, Request};

use crate::protocols::{ENTAIL, RawClient, framed, gzip};
use crate::support::{
    Sandbox, Server, assert_mentions, assert_status, builtin, eventually, filler, http, marked, pair,
};
use crate::trials::scale;

const MIB: usize = 1 << 20;

/// The start of an HTTP/2 connection, with an empty frame of settings.
const HTTP2_PREFACE: &[u8] = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\x04\0\0\0\0\0";

/// Connects and sends these bytes, or as many as the server takes before it closes the connection.
fn connect_and_send(server: &Server, bytes: &[u8]) -> TcpStream {
    let mut socket = TcpStream::connect(&server.address).unwrap();
    let _ = socket.write_all(bytes);
    socket
}

/// A POST that declares a body of `declared` bytes, and has only `sent` of them.
fn partial_post(declared: usize, sent: usize) -> Vec<u8> {
    let head = "POST /v1/entail HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json";
    format!("{head}\r\nContent-Length: {declared}\r\n\r\n{}", " ".repeat(sent)).into_bytes()
}

/// Makes small calls over gRPC and HTTP, on new connections.
#[track_caller]
fn assert_small_calls_are_answered(server: &Server) {
    let call = async {
        LexentClient::connect(format!("http://{}", server.address)).await.unwrap().entail(pair("a", "a")).await
    };
    server.runtime.block_on(call).unwrap();
    let post = http().post(format!("http://{}/v1/entail", server.address)).content_type("application/json");
    assert_eq!(post.send(r#"{"text": "a", "hypothesis": "a"}"#).unwrap().status(), 200);
}

/// Wraps a command in a shell that first calls `ulimit` with these arguments.
fn with_ulimit(arguments: &str, command: &Command) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("ulimit {arguments} && exec \"$0\" \"$@\"")]).arg(command.get_program());
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => shell.env(name, value),
            None => shell.env_remove(name),
        };
    }
    shell.current_dir(command.get_current_dir().unwrap());
    shell
}

#[test]
fn idle_connections_make_way_when_files_run_out_and_a_busy_one_does_not() {
    let files = scale(128, 1024);
    for greeting in [&[][..], HTTP2_PREFACE, &partial_post(100, 0)] {
        let sandbox = Sandbox::faulty("");
        let server = Server::start(&mut with_ulimit(&format!("-n {files}"), &sandbox.lexent(&[])));
        let busy = server.runtime.spawn(server.send(Request::new(pair("hold", "a"))));
        sandbox.await_held();
        let _idle: Vec<_> = (0..files + 6).map(|_| connect_and_send(&server, greeting)).collect();
        eventually(|| server.events(&["evicted"]).iter().any(|event| event["limit"] == "connections"));

        sandbox.release();
        server.runtime.block_on(busy).unwrap().unwrap();
        assert_small_calls_are_answered(&server);
    }
}

#[test]
fn the_soft_limit_on_open_files_is_raised() {
    let sandbox = Sandbox::faulty("limits.connections = 200");
    let server = Server::start(&mut with_ulimit("-S -n 64", &sandbox.lexent(&[])));
    let _idle: Vec<_> = (0..100).map(|_| connect_and_send(&server, HTTP2_PREFACE)).collect();
    eventually(|| server.metric("lexent_connections") >= Some(101.0));
}

#[test]
fn a_stalled_body_times_out_and_takes_no_call_meanwhile() {
    let sandbox = Sandbox::faulty("limits = { calls = 1, stall_seconds = 1 }");
    let server = Server::start(&mut sandbox.lexent(&[]));
    let posts: Vec<_> = (0..scale(20, 1024)).map(|_| connect_and_send(&server, &partial_post(100, 0))).collect();
    let client = server.runtime.block_on(RawClient::connect(&server, 1 << 16));
    let message = framed(0, &pair("a", "a").encode_to_vec());
    // These stop before the prefix, inside it, inside the message, and before the end of the call.
    let stalls =
        [(ENTAIL, 0), (ENTAIL, 2), (ENTAIL, 7), (ENTAIL, message.len()), ("/lexent.v1.Lexent/EntailStream", 7)];
    let calls = stalls
        .map(|(path, sent)| server.runtime.block_on(client.start(path, "identity", message[..sent].to_vec(), false)));
    assert_small_calls_are_answered(&server);

    for call in calls {
        assert_status(server.runtime.block_on(call.outcome()), Code::DeadlineExceeded, &["arrived for 1 s"]);
    }
    for mut post in posts {
        let mut response = String::new();
        post.read_to_string(&mut response).unwrap();
        assert_mentions(&response, &["408", "DEADLINE_EXCEEDED"]);
    }
    eventually(|| !server.events(&["stalled"]).is_empty() && server.metric("lexent_queue_bytes") == Some(0.0));
}

#[test]
fn unfinished_bodies_fill_neither_memory_nor_the_room_of_small_calls() {
    let sandbox = Sandbox::faulty("limits = { queue_bytes = 8388608, stall_seconds = 600 }");
    let server = Server::start(&mut sandbox.lexent(&[]));
    assert_small_calls_are_answered(&server);
    let (at_rest, count) = (server.peak_memory(), scale(32, 400));

    let post = partial_post(3 * MIB, 3 * MIB - 1);
    let _posts: Vec<_> = (0..count).map(|_| connect_and_send(&server, &post)).collect();
    let client = server.runtime.block_on(RawClient::connect(&server, 1 << 16));
    let start = |path, length: usize| {
        let mut body = framed(0, &vec![0; length]);
        body.pop();
        server.runtime.block_on(client.start(path, "identity", body, false))
    };
    let _calls: Vec<_> = (0..count).map(|_| start(ENTAIL, 3 * MIB)).collect();
    let _streams: Vec<_> = (0..32).map(|_| start("/lexent.v1.Lexent/EntailStream", 3 * MIB)).collect();
    eventually(|| server.metric("lexent_queue_bytes") >= Some(3.0 * MIB as f64));
    assert_small_calls_are_answered(&server);

    // Small bodies may use the whole queue, and so are evicted by the next small call.
    let _small: Vec<_> = (0..600).map(|_| start(ENTAIL, 16_000)).collect();
    eventually(|| server.entail(&"a ".repeat(8_000), "a").is_ok());
    assert!(server.metric("lexent_queue_bytes") <= Some(8.0 * MIB as f64));
    assert!(server.peak_memory() < at_rest + 64, "{} MiB from {at_rest}", server.peak_memory());
}

#[test]
fn a_refused_upload_is_told_to_try_again() {
    let sandbox = Sandbox::faulty("limits.queue_bytes = 1000000");
    let server = Server::start(&mut sandbox.lexent(&[]));
    let _held = server.runtime.spawn(server.send(Request::new(pair("hold", "a"))));
    sandbox.await_held();
    let post = http().post(format!("http://{}/v1/entail", server.address)).content_type("application/json");
    let response = post.send(" ".repeat(4 * MIB)).unwrap();
    assert!(response.status() == 429 && response.headers().contains_key("retry-after"));
}

#[test]
fn queued_requests_stay_compressed() {
    let sandbox = Sandbox::faulty("limits.queue_work = 100000000");
    let server = Server::start(&mut sandbox.lexent(&[]));
    let (at_rest, count) = (server.peak_memory(), scale(100, 800));
    // An unknown field of 3 MiB follows the known ones.
    let mut message = pair("hold", "a").encode_to_vec();
    prost::encoding::bytes::encode(1000, &vec![0_u8; 3 * MIB], &mut message);
    let body = framed(1, &gzip(&message));
    server.runtime.block_on(async {
        let (client, mut calls) = (RawClient::connect(&server, 1 << 16).await, Vec::new());
        for _ in 0..count {
            calls.push(client.start(ENTAIL, "gzip", body.clone(), true).await);
        }
        eventually(|| server.metric("lexent_queue_calls") == Some(count.into()));
        sandbox.release();
        for call in calls {
            call.outcome().await.unwrap();
        }
    });
    assert!(server.peak_memory() < at_rest + 150, "{} MiB from {at_rest}", server.peak_memory());
}

#[test]
fn unread_replies_count_as_queued_bytes_until_their_connection_makes_way() {
    let sandbox = Sandbox::faulty("limits.queue_bytes = 2000");
    let server = Server::start(&mut sandbox.lexent(&[]));
    let reply_bytes = server.call(ListLanguagesRequest {}).unwrap().encoded_len();
    let _unread = server.runtime.block_on(async {
        let (client, mut responses) = (RawClient::connect(&server, 0).await, Vec::new());
        for _ in 0..2000 / reply_bytes {
            let call = client.start("/lexent.v1.Lexent/ListLanguages", "identity", framed(0, &[]), true).await;
            responses.push(call.response.await.unwrap());
        }
        (client, responses)
    });
    assert!(server.metric("lexent_queue_bytes") > Some((2000 - reply_bytes) as f64));
    eventually(|| {
        server.call(ListLanguagesRequest {}).unwrap();
        server.metric("lexent_queue_bytes") == Some(0.0)
    });
}

#[test]
fn an_idle_stream_makes_way_for_a_new_one() {
    let sandbox = Sandbox::faulty("limits = { streams = 1, stall_seconds = 1 }");
    let server = Server::start(&mut sandbox.lexent(&[]));
    let open = || server.runtime.block_on(server.client().entail_stream(tokio_stream::pending()));
    let mut idle = open().unwrap().into_inner();
    eventually(|| open().is_ok());
    assert_status(server.runtime.block_on(idle.next()).unwrap(), Code::Unavailable, &["idle"]);
}

#[test]
fn requests_without_a_key_cannot_pile_up() {
    let sandbox = Sandbox::faulty("limits = { calls = 1, streams = 1, connections = 8 }");
    let server = Server::start(&mut sandbox.lexent(&[]));
    let _watches = server.runtime.block_on(async {
        let mut watches = Vec::new();
        for _ in 0..3 {
            let client = RawClient::connect(&server, 0).await;
            for _ in 0..40 {
                let call = client.start("/grpc.health.v1.Health/Watch", "identity", framed(0, &[]), true).await;
                watches.push(call.response.await.unwrap());
            }
        }
        watches
    });
    assert!(server.metric("lexent_evictions_total{limit=\"requests\"}") > Some(0.0));
    assert_small_calls_are_answered(&server);
}

/// A `Check` whose estimated work is most of the default queue. Its word "holds" blocks the faulty model.
fn long_check() -> CheckRequest {
    let text: String =
        (0..100).map(|shop| format!("Shop {shop} opened in May and holds bread for the whole town. ")).collect();
    CheckRequest { answer: text.clone(), passages: vec![Passage { id: "1".into(), text }], ..Default::default() }
}

#[test]
fn long_calls_run_side_by_side_and_leave_room_for_small_ones() {
    for limits in ["threads = 2", "limits = { queue_work = 100000000, calls = 110 }", "limits.queue_bytes = 40000"] {
        let sandbox = Sandbox::faulty(limits);
        let server = Server::start(&mut sandbox.lexent(&[]));
        let count = scale(120, 1000) as usize;
        let calls: Vec<_> = (0..count).map(|_| server.runtime.spawn(server.send(Request::new(long_check())))).collect();
        sandbox.await_held();
        let refused = || calls.iter().filter(|call| call.is_finished()).count();
        eventually(|| server.metric("lexent_queue_calls") == Some((count - refused()) as f64));
        assert!((2..count).contains(&(count - refused())), "{limits}: {} were refused", refused());

        // The model is still blocked, so this call shows that there is a thread for it too.
        server.call(ListLanguagesRequest {}).unwrap();
        calls.iter().for_each(|call| call.abort());
        sandbox.release();
        eventually(|| server.metric("lexent_queue_work") == Some(0.0));
    }
}

#[test]
fn english_stays_within_its_memory_and_answers_small_calls_under_a_mixed_load() {
    let server = Server::start(builtin().env("LEXENT_THREADS", "2"));
    let small_call = || {
        let start = Instant::now();
        server.call(marked("He is a [bright] boy.")).unwrap();
        start.elapsed()
    };
    small_call();
    let (idle_time, at_rest) = (small_call(), server.peak_memory());

    let long_text = filler(scale(6_000, 50_000) as usize);
    let post = partial_post(4 * MIB, 4 * MIB - 1);
    let _idle: Vec<_> = (0..scale(100, 2_000)).map(|_| connect_and_send(&server, HTTP2_PREFACE)).collect();
    let _stalled: Vec<_> = (0..scale(4, 8)).map(|_| connect_and_send(&server, &post)).collect();
    let (mut slowest, mut answered) = (Duration::ZERO, 0);
    for round in 0..scale(1, 5) {
        let mut calls = Vec::new();
        for copy in 0..scale(4, 32) {
            let request = Request::new(pair(&format!("{round} {copy}. {long_text}"), "A sailor lost something."));
            calls.push(server.runtime.spawn(server.send(request)));
        }
        while !calls.iter().all(|call| call.is_finished()) {
            slowest = slowest.max(small_call());
        }
        for call in calls {
            match server.runtime.block_on(call).unwrap() {
                Ok(_) => answered += 1,
                Err(status) => assert_eq!(status.code(), Code::ResourceExhausted, "{}", status.message()),
            }
        }
    }
    let peak = server.peak_memory();
    println!("Peak memory: {peak} MiB, from {at_rest}. The slowest small call: {slowest:?}, from {idle_time:?}.");
    assert!(answered >= 2 && peak * MIB < 1_600_000_000);
}
