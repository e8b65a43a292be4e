//! Batching across requests, and streams.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use lexent_grpc::proto::EntailRequest;
use lexent_grpc::proto::entail_result::Outcome;
use lexent_grpc::proto::lexent_client::LexentClient;
use tokio_stream::StreamExt;
use tonic::Code;

use crate::support::{Run, Sandbox, Server, assert_status, builtin, builtin_server, eventually, filler, pair};

#[test]
fn a_stream_answers_in_order_as_single_calls_do_and_goes_on_after_an_error() {
    let server = builtin_server();
    let requests = Vec::from_iter((0..30).map(|count| pair(&filler(count % 4), "A sailor lost something.")));
    let results = server.runtime.block_on(async {
        let results = server.client().entail_stream(tokio_stream::iter(requests.clone())).await.unwrap().into_inner();
        results.map(|result| result.unwrap().outcome.unwrap()).collect::<Vec<_>>().await
    });
    let alone = requests[..4].iter().map(|request| {
        server.call(request.clone()).map_or_else(|status| Outcome::Error(status.into()), Outcome::Response)
    });
    let alone = Vec::from_iter(alone);
    assert!(matches!(&alone[..2], [Outcome::Error(error), Outcome::Response(_)] if error.code == "INVALID_ARGUMENT"));
    assert_eq!(results, Vec::from_iter(alone.into_iter().cycle().take(30)));
}

#[test]
fn a_reply_is_the_same_alone_in_any_batch_and_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    let lines = |line: fn(usize) -> String| String::from_iter((1..9).map(line));
    let pairs =
        lines(|count| format!("{{\"text\": \"{}\", \"hypothesis\": \"It is the baker.\"}}\n", filler(count % 3 + 1)));
    let targets = lines(|count| {
        format!("{{\"text\": \"A big lamp. {}\", \"target\": {{\"start\": 2, \"end\": 5}}}}\n", filler(count % 3))
    });
    for (command, file) in
        [("entail", sandbox.write("pairs", pairs)), ("substitute", sandbox.write("targets", targets))]
    {
        let run = |mut lexent: std::process::Command, settings: [&str; 2]| {
            lexent.args([command, "--set", settings[0], "--set", settings[1], "--batch"]).arg(&file).succeeds()
        };
        let portable = || {
            let mut lexent = sandbox.lexent(&[]);
            lexent.envs(
                ["MASKED", "PAIR"]
                    .map(|head| (format!("LEXENT_LANGUAGES__EN__RESOURCES__{head}_MODEL__SETTINGS__KERNEL"), "f32")),
            );
            lexent
        };
        // A budget of one token also shows that an input larger than the budget is answered.
        let (alone, together) = (["threads=1", "batch_tokens=1"], ["threads=5", "batch_tokens=4000"]);
        assert_eq!(run(builtin(), alone), run(builtin(), together));
        assert_eq!(run(portable(), alone), run(portable(), together));
    }
}

#[test]
fn a_stream_is_read_no_further_than_it_is_answered() {
    let sandbox = Sandbox::faulty("limits.streams = 1");
    let server = Server::start(&mut sandbox.lexent(&[]));
    let sent = Arc::new(AtomicUsize::new(0));
    let count = Arc::clone(&sent);
    let endless = tokio_stream::iter(std::iter::repeat_with(move || {
        count.fetch_add(1, Ordering::Relaxed);
        EntailRequest { method: "neural".into(), ..pair(&format!("hold{}", " ".repeat(100_000)), "a") }
    }));
    // The caller has a connection of its own, which ends with its runtime.
    let caller = tokio::runtime::Runtime::new().unwrap();
    let mut client = caller.block_on(LexentClient::connect(format!("http://{}", server.address))).unwrap();
    let _results = caller.block_on(client.entail_stream(endless)).unwrap();
    sandbox.await_held();
    std::thread::sleep(Duration::from_millis(500));
    assert!(sent.load(Ordering::Relaxed) < 2 * lexent_host::bulk::width() + 100, "{sent:?}");

    let another = server.runtime.block_on(server.client().entail_stream(tokio_stream::empty()));
    assert_status(another, Code::ResourceExhausted, &["streams", "limit is 1"]);
    drop(caller);
    sandbox.release();
    eventually(|| server.metric("lexent_streams") == Some(0.0) && server.metric("lexent_queue_bytes") == Some(0.0));
}
