//! Limits, overload, deadlines and shutdown, with a model that blocks for as long as a test needs.

use std::net::TcpStream;
use std::time::Duration;

use lexent_grpc::Rpc;
use lexent_grpc::proto::*;
use tokio_stream::StreamExt;
use tonic::{Code, Request};
use tonic_types::StatusExt;

use crate::support::{Sandbox, Server, assert_mentions, assert_status, eventually, filler, marked, pair};

#[test]
fn a_full_queue_refuses_and_health_does_not_mind() {
    for (limit, what) in [("queue_work = 2", "work"), ("queue_bytes = 20", "bytes"), ("calls = 2", "calls")] {
        let sandbox = Sandbox::faulty(&format!("monitor_listen = '127.0.0.1:0'\nlimits.{limit}"));
        let server = Server::start(&mut sandbox.lexent(&[]));
        let held = [(); 2].map(|()| server.runtime.spawn(server.send(Request::new(pair("hold", "a")))));
        eventually(|| server.metric("lexent_queue_calls") == Some(2.0));

        let status = assert_status(server.entail("a", "a"), Code::ResourceExhausted, &[what, "the limit is"]);
        assert!(status.get_details_retry_info().is_some() && server.is_healthy("") && server.is_healthy("en"));
        sandbox.release();
        held.into_iter().for_each(|call| drop(server.runtime.block_on(call).unwrap().unwrap()));
        assert!(server.entail("a", "a").is_ok());
    }
}

#[test]
fn a_refusal_gives_the_limit_and_the_size_in_its_details() {
    let sandbox = Sandbox::new();
    let server = Server::start(sandbox.lexent(&[]).env("LEXENT_LIMITS__REQUEST_WORK", "5000"));
    let status = server.call(SubstituteRequest { limit: 1001, ..marked("[big]") }).unwrap_err();
    let info = status.get_details_error_info().unwrap();
    assert_eq!([&*info.reason, &info.metadata["limit"], &info.metadata["received"]], ["PAST_LIMIT", "1000", "1001"]);
    assert_eq!(server.entail("", "a").unwrap_err().get_details_error_info().unwrap().reason, "INVALID_ARGUMENT");

    let request = ParaphraseRequest { text: filler(100), ..Default::default() };
    assert_status(server.call(request), Code::InvalidArgument, &["estimated work", "limit is 5000"]);
    let spans = vec![LabelledSpan { label: "x".repeat(64), ..Default::default() }; 1000];
    let request =
        ParaphraseRequest { text: filler(400), count: 50, level: Level::NoModel.into(), spans, ..Default::default() };
    assert_status(server.call(request), Code::InvalidArgument, &["reply", "fewer variants"]);
    assert!(server.entail(&filler(15_000), "It is a lamp.").is_ok(), "100,000 words are legal");
}

#[test]
fn a_raised_message_limit_holds_on_every_rpc() {
    let sandbox = Sandbox::faulty("limits.message_bytes = 8388608");
    let server = Server::start(&mut sandbox.lexent(&[]));
    macro_rules! check {
        ($($request:ident $($stream:ident)?),+) => {$(
            let of_size = |mebibytes: usize| $request { language: "x".repeat(mebibytes << 20), ..Default::default() };
            assert_status(server.call(of_size(5)), Code::InvalidArgument, &[]);
            assert_status(server.call(of_size(9)), Code::OutOfRange, &["8388608"]);
            $(server.runtime.block_on(async {
                let mut results = server.client().$stream(tokio_stream::iter([5, 9].map(of_size))).await.unwrap().into_inner();
                assert_mentions(&format!("{:?}", results.next().await), &["INVALID_ARGUMENT"]);
                assert_status(results.next().await.expect($request::METHOD), Code::OutOfRange, &["8388608"]);
            });)?
        )+};
    }
    check!(
        SubstituteRequest substitute_stream, ExpandRequest expand_stream, ParaphraseRequest paraphrase_stream,
        EntailRequest entail_stream, EntailWordRequest entail_word_stream, CheckRequest check_stream, FindPathRequest
    );
}

#[test]
fn deadlines_and_cancellation_stop_queued_and_running_work() {
    let sandbox = Sandbox::faulty("limits.deadline_seconds = 2");
    let server = Server::start(&mut sandbox.lexent(&[]));
    let passages = vec![Passage { id: "a".into(), text: "It is.".into() }];
    let running = CheckRequest { answer: "They hold. ".repeat(20), passages, ..Default::default() };
    let running = server.runtime.spawn(server.send(Request::new(running)));
    sandbox.await_held();

    let abandoned = server.runtime.spawn(server.send(Request::new(pair("hold", "a"))));
    eventually(|| server.metric("lexent_queue_calls") == Some(2.0));
    abandoned.abort();
    let mut hurried = Request::new(pair("hold", "a"));
    hurried.set_timeout(Duration::from_millis(200));
    // The client's own timer may be the first to fire.
    assert!(
        [Code::DeadlineExceeded, Code::Cancelled]
            .contains(&server.runtime.block_on(server.send(hurried)).unwrap_err().code())
    );
    assert_status(server.runtime.block_on(running).unwrap(), Code::DeadlineExceeded, &["deadline"]);

    sandbox.release();
    eventually(|| server.metric("lexent_queue_work") == Some(0.0));
    assert_eq!(sandbox.held(), 1, "no other input reached the model");
}

#[test]
fn sigterm_lets_a_call_finish_and_ends_despite_a_silent_connection() {
    let sandbox = Sandbox::faulty("limits.grace_seconds = 3\nmonitor_listen = '127.0.0.1:0'");
    let mut server = Server::start(&mut sandbox.lexent(&[]));
    let _silent = TcpStream::connect(&server.address).unwrap();
    let open = tokio_stream::once(pair("hold", "a")).chain(tokio_stream::pending());
    let mut stream = server.runtime.block_on(server.client().entail_stream(open)).unwrap().into_inner();
    let in_flight = server.runtime.spawn(server.send(Request::new(pair("hold", "a"))));
    sandbox.await_held();
    eventually(|| server.metric("lexent_queue_bytes") == Some(18.0));

    server.signal("TERM");
    eventually(|| !server.is_healthy(""));
    sandbox.release();
    server.runtime.block_on(async {
        assert!(in_flight.await.unwrap().is_ok() && stream.next().await.unwrap().is_ok());
        assert_status(stream.next().await.unwrap(), Code::Unavailable, &["unanswered"]);
    });
    assert!(server.process.wait().unwrap().success());
}

#[test]
fn the_log_and_the_metrics_have_the_trace_id_and_no_text() {
    let sandbox = Sandbox::faulty("");
    let server = Server::start(&mut sandbox.lexent(&[]));
    let (mut traced, id) = (Request::new(pair("confidential", "nan")), "4bf92f3577b34da6a3ce929d0e0e4736");
    traced.metadata_mut().insert("traceparent", format!("00-{id}-00f067aa0ba902b7-01").parse().unwrap());
    server.runtime.block_on(server.send(traced)).unwrap_err();
    server.call(EntailRequest { language: "confidential".into(), ..pair("a", "a") }).unwrap_err();
    server.entail("confidential", "a").unwrap();

    eventually(|| server.events(&["call"]).len() == 3);
    let call = &server.events(&["call"])[0];
    assert_eq!([&call["rpc"], &call["code"], &call["trace_id"]], ["Entail", "INTERNAL", id]);
    assert!(!server.log().contains("confidential"));
    for code in ["OK", "INTERNAL", "INVALID_ARGUMENT"] {
        assert_eq!(server.metric(&format!("lexent_calls_total{{rpc=\"Entail\",code=\"{code}\"}}")), Some(1.0));
    }
}
