//! Requests that cost much for their size. Times are only checked if `LONG_TRIALS` is set, as `tests/trials` does.

mod search;
mod texts;

use std::time::{Duration, Instant};

use lexent_grpc::Rpc;
use lexent_grpc::proto::*;
use lexent_host::limits::MAX_TEXT_BYTES;
use rustix::process::{Pid, Resource, Rlimit, prlimit};
use tonic::{Code, Request};

use self::texts::{Recipe, word};
use crate::support::{Sandbox, Server, assert_mentions, assert_status, builtin, builtin_server, eventually, filler};
use crate::support::{marked, pair};
use crate::trials::scale;

/// The promised bound on a server's memory in English: 1.6 GB.
const MAX_MEMORY_MIB: usize = 1_525;

/// The promised bound on the processor time after a deadline: a second on each of two cores.
const MAX_STOPPING_TIME: Duration = Duration::from_secs(2);

/// A server that allocates more than this aborts, so that a fault cannot take the machine down.
const MEMORY_CAP_BYTES: u64 = 3 << 30;

/// The unit of the times in `/proc`.
const CLOCK_TICK: Duration = Duration::from_millis(10);

fn is_long_trial() -> bool {
    scale(0, 1) == 1
}

/// A server of the built-in resources that no other test uses, with some settings.
fn capped_server(settings: &[(&str, usize)]) -> Server {
    let mut command = builtin();
    command.env("LEXENT_THREADS", "2").envs(settings.iter().map(|(name, value)| (name, value.to_string())));
    let server = Server::start(&mut command);
    let cap = Rlimit { current: Some(MEMORY_CAP_BYTES), maximum: Some(MEMORY_CAP_BYTES) };
    prlimit(Some(Pid::from_child(&server.process)), Resource::Data, cap).unwrap();
    server
}

/// A server that refuses a request once it has counted so many tokens of work.
fn server_with_budget(tokens: usize) -> Server {
    capped_server(&[("LEXENT_LIMITS__REQUEST_WORK", tokens)])
}

fn with_deadline<Q>(message: Q, deadline: Duration) -> Request<Q> {
    let mut request = Request::new(message);
    request.set_timeout(deadline);
    request
}

fn processor_time(server: &Server) -> Duration {
    let stat = server.proc("stat");
    // The user and system times are the 12th and 13th fields after the program's name.
    let times = stat.rsplit_once(") ").unwrap().1.split(' ').skip(11).take(2);
    CLOCK_TICK * times.map(|ticks| ticks.parse::<u32>().unwrap()).sum::<u32>()
}

/// Waits until the server has no work, and gives the processor time that it spent meanwhile.
fn stopping_time(server: &Server) -> Duration {
    let before = processor_time(server);
    eventually(|| {
        // Asking for the metrics takes processor time too.
        let is_idle = server.metric("lexent_queue_work ") == Some(0.0);
        std::thread::sleep(if is_idle { Duration::ZERO } else { Duration::from_millis(50) });
        is_idle
    });
    processor_time(server) - before
}

/// The memory that the server has allocated and not given back, in MiB. Mapped files do not count.
fn heap_memory(server: &Server) -> usize {
    let status = server.proc("status");
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
    kibibytes.trim_end_matches("kB").trim().parse::<usize>().unwrap() / 1024
}

#[track_caller]
fn assert_memory_is_bounded(server: &Server) {
    assert!(server.peak_memory() < MAX_MEMORY_MIB, "the server took {} MiB", server.peak_memory());
}

#[test]
fn many_claims_on_a_long_source_take_little_memory_and_stop_at_the_deadline() {
    let (server, sentence) = (capped_server(&[]), "The dog saw a cat in the big red house. ");
    let passages = vec![Passage { text: sentence.repeat(50_000), ..Default::default() }];
    let request = CheckRequest { answer: sentence.repeat(250), passages, ..Default::default() };
    let deadline = Duration::from_secs(scale(2, 10).into());
    if let Err(status) = server.runtime.block_on(server.send(with_deadline(request, deadline))) {
        assert!([Code::DeadlineExceeded, Code::Cancelled].contains(&status.code()), "{status:?}");
    }
    let stopping = stopping_time(&server);
    assert!(!is_long_trial() || stopping < MAX_STOPPING_TIME, "{stopping:?}");
    assert_memory_is_bounded(&server);
}

#[test]
fn a_list_of_negations_costs_a_few_times_its_estimate() {
    let list = |noun: &str| format!("There is {}.", vec![format!("no {noun}"); 80].join(", "));
    let request = pair(&list("dog"), &list("poodle"));
    // The estimate does not see negations. The model reads each scope twice more, with its neighbours.
    let server = server_with_budget(5 * request.work());
    server.call(request.clone()).unwrap();

    if is_long_trial() {
        let time_small_call = || {
            let start = Instant::now();
            server.call(marked("We sat on the [sofa] all evening.")).unwrap();
            start.elapsed()
        };
        let median = || {
            let mut times = [(); 9].map(|()| time_small_call());
            times.sort();
            times[4]
        };
        let idle = median();
        let _heavy = [(); 8].map(|()| server.runtime.spawn(server.send(Request::new(request.clone()))));
        let busy = median();
        assert!(busy < 20 * idle, "{busy:?} against {idle:?}");
    }
}

#[test]
fn ordinary_requests_cost_about_their_estimate() {
    fn check(request: impl Rpc) {
        let outcome = server_with_budget(3 * request.work()).call(request.clone());
        assert!(outcome.is_ok(), "{:?}", outcome.err());
    }
    let text = "The tired children walked slowly to the small shop, and bought fresh bread for a quick meal.";
    check(marked("We sat on the [sofa] all evening."));
    check(SuggestRequest { text: text.into(), ..Default::default() });
    check(ExpandRequest { query: "cheap red car rental".into(), ..Default::default() });
    check(ParaphraseRequest { text: text.into(), swap_rate: 1.0, count: 2, ..Default::default() });
    check(pair(&filler(500), "A sailor lost something."));
    let passages = vec![Passage { text: filler(200), ..Default::default() }];
    check(CheckRequest {
        answer: "The baker sang. A sailor ran. A cousin ran.".into(),
        passages,
        ..Default::default()
    });
}

#[test]
fn the_estimate_of_a_paraphrase_grows_with_its_swap_rate() {
    let work = |swap_rate| ParaphraseRequest { text: filler(20), count: 5, swap_rate, ..Default::default() }.work();
    assert!(work(0.05) < work(0.0) && work(0.0) == work(0.2) && 3 * work(0.2) < 2 * work(1.0));
}

#[test]
fn the_estimate_of_a_check_counts_short_sentences() {
    let passages = vec![Passage { text: filler(200), ..Default::default() }];
    let work =
        |part: &str| CheckRequest { answer: part.repeat(10), passages: passages.clone(), ..Default::default() }.work();
    assert!(work("Ann ran. ") > 5 * work("Ann ran, "));
}

#[test]
fn a_word_is_looked_for_in_the_longest_run_of_marks() {
    // Looking back from every match would take hours here.
    let server = Server::start(&mut Sandbox::new().lexent(&[]));
    let text = format!("a{}", "\u{102b}".repeat(scale(100_000, 690_000) as usize));
    let outcome = server.call(SubstituteRequest { text, target_word: "\u{102b}".into(), ..Default::default() });
    assert_status(outcome, Code::InvalidArgument, &["is not in the text"]);
}

#[test]
fn skip_bigrams_take_linear_memory() {
    let text = Vec::from_iter((0..4_000).map(|number| word(number)[..3].to_owned())).join(" ");
    let request = EntailRequest { method: "svm".into(), explain: true, ..pair(&text, &text) };
    let server = capped_server(&[]);
    server.call(EntailRequest { method: "svm".into(), ..pair("A dog sleeps.", "A dog rests.") }).unwrap();
    let memory_before = server.peak_memory();
    let reply = server.call(request).unwrap();
    assert!(reply.features.iter().any(|feature| feature.name == "rouge_s" && feature.value > 0.0));
    assert!(server.peak_memory() < memory_before + 200, "{memory_before} MiB, then {}", server.peak_memory());
}

#[test]
fn long_texts_do_not_stay_in_memory() {
    let server = capped_server(&[]);
    let entail = |text: &str| server.call(EntailRequest { method: "svm".into(), ..pair(text, "A dog sleeps.") });
    entail(&filler(100)).unwrap();
    let memory_before = heap_memory(&server);
    for number in 0..scale(3, 9) {
        entail(&Recipe::new([&format!("{number} "), "§ ", "", ""]).text(MAX_TEXT_BYTES, "")).unwrap();
    }
    // The cache of indexes may keep 64 MiB for a minute.
    assert!(heap_memory(&server) < memory_before + 128, "{memory_before} MiB, then {}", heap_memory(&server));
}

#[test]
fn a_classifier_sees_negation_unless_the_exact_method_of_the_paper_is_asked_for() {
    let server = builtin_server();
    for method in ["svm", "kstar"] {
        let judge = |text: &str, feature_set: FeatureSet| {
            let (method, feature_set) = (method.into(), feature_set.into());
            server.call(EntailRequest { method, feature_set, ..pair(text, "The shop is open.") }).unwrap()
        };
        assert!(judge("The shop is open.", FeatureSet::Unspecified).entailed);
        assert!(!judge("The shop is not open.", FeatureSet::Unspecified).entailed);
        let exact = judge("The shop is not open.", FeatureSet::All);
        assert!(exact.entailed);
        assert_mentions(&exact.reason, &["cannot see negation"]);
    }
}
