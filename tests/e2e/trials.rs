//! Trials of endurance. They are short unless `LONG_TRIALS` is set, as `tests/trials` does.

use std::collections::HashMap;
use std::fs;
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread::{scope, sleep};
use std::time::{Duration, Instant};

use lexent_grpc::proto::SubstituteRequest;
use tonic::Code;

use crate::support::{Run, Sandbox, Server, builtin, eventually, filler, fixture, marked};

const CLIENTS: u32 = 64;

pub fn scale(short: u32, long: u32) -> u32 {
    if std::env::var_os("LONG_TRIALS").is_some() { long } else { short }
}

#[test]
fn an_overloaded_server_that_keeps_swapping_gives_only_right_replies_and_refusals() {
    let sandbox = Sandbox::new();
    let config = "log = 'events'\nlimits.queue_work = 1500\n[languages.en]\npreset = 'en'
        resources.glossary = { plugin = 'thesaurus', source = 'glossary.txt' }";
    let glossary =
        |turn: u32| sandbox.write("glossary.txt", ["sofa, couch, squishy", "sofa, lounger"][turn as usize % 2]);
    glossary(0);
    let server = Server::start(builtin().env("LEXENT_CONFIG", sandbox.write("lexent.toml", config)));
    let ask = |client: u32| match client % 2 {
        0 => server
            .call(marked("We sat on the [sofa] all evening."))
            .map(|reply| (reply.resources_version.clone(), format!("{reply:?}"))),
        _ => server
            .entail(&filler(2), "A sailor lost something.")
            .map(|reply| (reply.resources_version.clone(), format!("{reply:?}"))),
    };

    let mut right = HashMap::new();
    for turn in [1, 2] {
        right.extend([0, 1].map(|kind| ask(kind).map(|(version, reply)| ((version, kind), reply)).unwrap()));
        glossary(turn);
        server.reload();
    }
    let start = Instant::now();
    scope(|scope| (0..16).for_each(|client| drop(scope.spawn(move || ask(client)))));
    let pause = start.elapsed() / 16 * CLIENTS / 2;

    let (over, answered, refusals, mut memory) =
        (AtomicBool::new(false), AtomicUsize::new(0), Mutex::new(Vec::new()), Vec::new());
    let call = |client: u32| {
        let start = Instant::now();
        match ask(client) {
            Ok((version, reply)) => {
                assert_eq!(reply, right[&(version, client % 2)]);
                answered.fetch_add(1, Relaxed);
            }
            Err(status) if status.code() == Code::ResourceExhausted => refusals.lock().unwrap().push(start.elapsed()),
            Err(status) => panic!("{status:?}"),
        }
        sleep(pause.saturating_sub(start.elapsed()));
    };
    scope(|scope| {
        for client in 0..CLIENTS {
            let (over, call) = (&over, &call);
            scope.spawn(move || (0..).take_while(|_| !over.load(Relaxed)).for_each(|_: u64| call(client)));
        }
        for turn in 1..=scale(4, 120) {
            sleep(Duration::from_secs(scale(1, 10).into()));
            glossary(turn);
            server.signal("HUP");
            let status = server.proc("status");
            memory.extend(
                status
                    .lines()
                    .find_map(|line| line.strip_prefix("VmRSS:")?.trim_end_matches("kB").trim().parse::<u32>().ok()),
            );
        }
        over.store(true, Relaxed);
    });

    let mut refusals = refusals.into_inner().unwrap();
    refusals.sort();
    assert!(
        right.len() == 4
            && answered.load(Relaxed) > 0
            && !refusals.is_empty()
            && server.events(&["swap_refused"]).is_empty()
    );
    let (count, quarters) =
        (refusals.len(), memory.chunks(memory.len() / 4).map(|quarter| quarter.iter().max().unwrap() / 1024));
    println!(
        "{answered:?} answered, {count} refused, in {:?} at the median and {:?} at p99",
        refusals[count / 2],
        refusals[count * 99 / 100]
    );
    println!("The most resident MiB in each quarter: {:?}", Vec::from_iter(quarters));
}

#[test]
fn an_isolated_plugin_that_is_killed_again_and_again_fails_no_other_resource() {
    let sandbox = Sandbox::new();
    sandbox.edit("lexent.toml", |config| config.replace("source = \"pair\",", "source = \"pair\", isolated = true,"));
    let server = Server::start(&mut sandbox.lexent(&[]));
    let others = || server.call(SubstituteRequest { limit: 3, ..marked("a [big] lamp") }).unwrap();
    let (expected, judged, over) = (others(), server.entail("a", "a").unwrap(), AtomicBool::new(false));
    let child = || {
        let threads = fs::read_dir(format!("/proc/{}/task", server.process.id())).unwrap();
        String::from_iter(threads.filter_map(|thread| fs::read_to_string(thread.ok()?.path().join("children")).ok()))
    };
    scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                while !over.load(Relaxed) {
                    assert_eq!(others(), expected);
                    assert!(
                        server
                            .entail("a", "a")
                            .map_or_else(|status| status.message().contains("`pair_model`"), |reply| reply == judged)
                    );
                }
            });
        }
        for kills in 1..=scale(5, 100) {
            eventually(|| {
                Command::new("sh")
                    .args(["-c", &format!("kill -KILL {}", child())])
                    .stderr(Stdio::null())
                    .status()
                    .unwrap()
                    .success()
            });
            let restarts = || server.metric("lexent_resource_restarts_total{language=\"en\",resource=\"pair_model\"}");
            eventually(|| restarts() >= Some(kills.into()) && server.entail("a", "a").is_ok());
        }
        over.store(true, Relaxed);
    });
}

#[test]
fn a_pull_a_build_or_a_training_that_is_killed_leaves_the_earlier_file_whole() {
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(1));
    sandbox.write("corpus.txt", filler(3_000).replace(". ", ".\n"));
    let pairs = fixture("../../packs/en/training/pairs.tsv");
    let jobs: [(&[&str], &str); 3] = [
        (&["pull"], "home/resources"),
        (&["build", "ngram", "corpus.txt", "--output", "built/ngrams.lex"], "built"),
        (&["train", "entailment", pairs.to_str().unwrap(), "--output", "trained/model.json"], "trained"),
    ];
    for (arguments, folder) in jobs {
        fs::create_dir_all(sandbox.path(folder)).unwrap();
        let start = Instant::now();
        sandbox.lexent(arguments).succeeds();
        let (time, outputs) = (start.elapsed(), sandbox.files(folder));
        let read = || Vec::from_iter(outputs.iter().map(|path| fs::read(path).ok()));
        let whole = read();
        for _ in 0..scale(5, 100) {
            // A pull only has work to do where a file is missing.
            let removed = random.choice(0..outputs.len()).filter(|_| arguments == ["pull"]);
            removed.inspect(|&place| fs::remove_file(&outputs[place]).unwrap());
            let mut process = sandbox.lexent(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            sleep(time.mul_f64(random.f64()));
            process.kill().and_then(|()| process.wait()).unwrap();
            assert!(
                read()
                    .iter()
                    .zip(&whole)
                    .enumerate()
                    .all(|(place, (now, whole))| now == whole || now.is_none() && removed == Some(place))
            );
            sandbox.lexent(arguments).succeeds();
            assert!(read() == whole, "{arguments:?}");
        }
    }
}
