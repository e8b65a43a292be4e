//! A seeded search for the requests that cost most. `SEARCH_SEED` and `SEARCH_CASES` vary it.
//!
//! It tries each task, and then each recipe of `texts`. The long trial goes on with random pairs of the two, in turn
//! with mutants of the costliest cases.
//! Each request is as large as the limits allow, soon meets its deadline or is cancelled, and has a small call beside it.

use std::cmp::Reverse;
use std::pin::Pin;
use std::time::{Duration, Instant};

use fastrand::Rng;
use lexent_grpc::Rpc;
use lexent_grpc::proto::*;
use lexent_host::limits::*;
use tokio::time::timeout;
use tonic::{Code, Request, Status};

use super::texts::Recipe;
use super::{
    MAX_STOPPING_TIME, assert_memory_is_bounded, capped_server, is_long_trial, processor_time, stopping_time,
    with_deadline,
};
use crate::support::{Server, marked};
use crate::trials::scale;

/// How many of the costliest cases are kept for mutation.
const PARENTS: usize = 8;

/// A small call may wait for one batch of the model in each of its passes, and a batch may be one whole window.
const MAX_SMALL_CALL_TIME: Duration = Duration::from_secs(3);

/// A sentence with a target, for the texts that need one.
const SENTENCE: &str = " a bright lamp ";

/// An RPC with a method or level.
#[derive(Debug, Clone, Copy)]
enum Task {
    Substitute(&'static str),
    RankCandidates,
    Suggest,
    Expand { no_model: bool },
    Paraphrase(Level),
    Entail(&'static str, FeatureSet),
    EntailWord,
    Check(&'static str),
    FindPath,
}

const TASKS: [Task; 17] = [
    Task::Substitute("lexicon"),
    Task::Substitute("fused"),
    Task::RankCandidates,
    Task::Suggest,
    Task::Expand { no_model: true },
    Task::Expand { no_model: false },
    Task::Paraphrase(Level::NoModel),
    Task::Paraphrase(Level::OnePass),
    Task::Paraphrase(Level::Checked),
    Task::Entail("fused", FeatureSet::Unspecified),
    Task::Entail("neural", FeatureSet::Unspecified),
    Task::Entail("svm", FeatureSet::Unspecified),
    Task::Entail("kstar", FeatureSet::All),
    Task::EntailWord,
    Task::Check("fused"),
    Task::Check("svm"),
    Task::FindPath,
];

/// A task that reads all of the longest text, and then needs no model.
const READS_ALL: Task = Task::Entail("svm", FeatureSet::Unspecified);

#[derive(Debug, Clone)]
struct Case {
    task: Task,
    recipe: Recipe,
    /// The hypothesis or answer, the candidates and the spans take this share of their limit, as a divisor.
    divisor: usize,
    /// When the caller gives up.
    patience: Duration,
    /// Whether it then cancels the call. Otherwise it has set a deadline.
    cancels: bool,
}

type Call = Pin<Box<dyn Future<Output = Result<(), Status>> + Send>>;

impl Case {
    fn random(task: Task, recipe: Recipe, random: &mut Rng) -> Self {
        let patience = Duration::from_millis(random.u64(100..scale(300, 3_000).into()));
        Self { task, recipe, divisor: random.choice([1, 1, 8, 64]).unwrap(), patience, cancels: random.bool() }
    }

    fn mutated(&self, random: &mut Rng) -> Self {
        match random.u8(..4) {
            0 => Self::random(random.choice(TASKS).unwrap(), self.recipe.clone(), random),
            _ => Self::random(self.task, self.recipe.mutated(random), random),
        }
    }

    fn call(&self, server: &Server) -> Call {
        let text = |bytes| self.recipe.text(bytes, SENTENCE);
        let target_word = "bright".to_owned();
        match self.task {
            Task::Substitute(method) => {
                let (text, limit) = (text(MAX_TEXT_BYTES), MAX_SUBSTITUTES as u32);
                let method = method.into();
                self.send(server, SubstituteRequest { text, target_word, method, limit, explain: true, ..default() })
            }
            Task::RankCandidates => {
                let candidate = |number| self.recipe.text(200, &super::texts::word(number));
                let candidates = (0..MAX_SUBSTITUTES / self.divisor).map(candidate).collect();
                let (text, limit) = (text(MAX_QUERY_BYTES), MAX_SUBSTITUTES as u32);
                self.send(server, SubstituteRequest { text, target_word, candidates, limit, ..default() })
            }
            Task::Suggest => {
                let (text, limit) = (text(MAX_PARAPHRASE_BYTES), MAX_VARIANTS as u32);
                self.send(server, SuggestRequest { text, limit, group_by_sense: true, ..default() })
            }
            Task::Expand { no_model } => {
                let (query, limit) = (text(MAX_QUERY_BYTES), MAX_VARIANTS as u32);
                self.send(
                    server,
                    ExpandRequest { query, limit, no_model, hypernyms: true, hyponyms: true, ..default() },
                )
            }
            Task::Paraphrase(level) => {
                let text = text(MAX_PARAPHRASE_BYTES);
                let end = text.chars().count() as u32;
                let spans = vec![LabelledSpan { end, editable: true, ..default() }; MAX_SUBSTITUTES / self.divisor];
                let count = if level == Level::Checked { 1 } else { MAX_VARIANTS as u32 };
                let level = level.into();
                self.send(server, ParaphraseRequest { text, spans, count, level, swap_rate: 0.5, ..default() })
            }
            Task::Entail(method, feature_set) => {
                let (text, hypothesis) = (text(MAX_TEXT_BYTES), text(MAX_HYPOTHESIS_BYTES / self.divisor));
                let (method, feature_set) = (method.into(), feature_set.into());
                self.send(server, EntailRequest { text, hypothesis, method, feature_set, explain: true, ..default() })
            }
            Task::EntailWord => {
                let (text, word) = (text(MAX_TEXT_BYTES), text(200 / self.divisor));
                self.send(server, EntailWordRequest { text, target_word, word, ..default() })
            }
            Task::Check(method) => {
                // Either one long source, or many short ones.
                let count = if self.divisor == 8 { MAX_PASSAGES } else { 1 };
                let passages = vec![Passage { text: text(MAX_TEXT_BYTES / count), ..default() }; count];
                let answer = text(MAX_ANSWER_BYTES / 4 / self.divisor);
                self.send(server, CheckRequest { answer, passages, method: method.into(), ..default() })
            }
            Task::FindPath => {
                let relations = vec!["hypernym".into(); MAX_SUBSTITUTES / self.divisor];
                self.send(server, FindPathRequest { from: text(200), to: "run".into(), relations, ..default() })
            }
        }
    }

    fn send<Q: Rpc + Send + Sync>(&self, server: &Server, request: Q) -> Call {
        let Self { patience, cancels, .. } = *self;
        let call = server.send(if cancels { Request::new(request) } else { with_deadline(request, patience) });
        Box::pin(async move {
            let outcome = if cancels { timeout(patience, call).await } else { Ok(call.await) };
            outcome.map_or(Ok(()), |reply| reply.map(drop))
        })
    }
}

fn default<T: Default>() -> T {
    T::default()
}

/// What a case took.
#[derive(Debug, Clone, Copy)]
struct Cost {
    /// The server's processor time from the end of the call until it was idle.
    stopping: Duration,
    /// How long a small call beside it took.
    small_call: Duration,
    /// By how many MiB it raised the server's peak memory.
    memory: usize,
    /// The server's processor time in all.
    total: Duration,
}

impl Cost {
    /// Orders the cases. A second of stopping time counts as much as 1,000 MiB, or as ten seconds of other work.
    fn score(self) -> usize {
        self.stopping.as_millis() as usize + self.memory + self.total.as_millis() as usize / 10
    }
}

fn run(server: &Server, case: &Case) -> Cost {
    let (memory_before, time_before) = (server.peak_memory(), processor_time(server));
    let call = server.runtime.spawn(case.call(server));
    let start = Instant::now();
    let small = server.call(SubstituteRequest { one_pass: true, ..marked("a [big] lamp") });
    let small_call = start.elapsed();
    assert!(small.is_ok(), "{small:?} beside {case:?}");

    if let Err(status) = server.runtime.block_on(call).unwrap() {
        // The client's own timer may be the first to see the deadline, and it reports a cancellation.
        let expected = [Code::InvalidArgument, Code::DeadlineExceeded, Code::Cancelled];
        assert!(expected.contains(&status.code()), "{status:?} for {case:?}");
    }
    let stopping = stopping_time(server);
    assert!(!server.log().contains("panicked"), "{} for {case:?}", server.log());
    let memory = server.peak_memory().saturating_sub(memory_before);
    Cost { stopping, small_call, memory, total: processor_time(server) - time_before }
}

fn setting(name: &str) -> Option<usize> {
    std::env::var(name).ok().map(|value| value.parse().unwrap())
}

#[test]
fn no_request_that_a_search_finds_exhausts_the_server() {
    let mut random = Rng::with_seed(setting("SEARCH_SEED").unwrap_or(1) as u64);
    let mut recipes = Recipe::all();
    random.shuffle(&mut recipes);
    let cases = setting("SEARCH_CASES").unwrap_or(TASKS.len() + recipes.len() + scale(0, 900) as usize);
    let server = capped_server(&[]);

    let mut costliest = Vec::<(Cost, Case)>::new();
    let (mut slowest_stop, mut slowest_small_call) = (Duration::ZERO, Duration::ZERO);
    for number in 0..cases {
        let recipe = recipes[number % recipes.len()].clone();
        let case = if number < TASKS.len() {
            Case::random(TASKS[number], recipe, &mut random)
        } else if number < TASKS.len() + recipes.len() {
            Case::random(READS_ALL, recipe, &mut random)
        } else if number % 2 == 0 {
            Case::random(random.choice(TASKS).unwrap(), recipe, &mut random)
        } else {
            random.choice(&costliest).unwrap().1.mutated(&mut random)
        };
        println!("{case:?}");
        let cost = run(&server, &case);
        println!("    {cost:?}");
        assert_memory_is_bounded(&server);
        slowest_stop = slowest_stop.max(cost.stopping);
        slowest_small_call = slowest_small_call.max(cost.small_call);
        costliest.push((cost, case));
        costliest.sort_by_key(|(cost, _)| Reverse(cost.score()));
        costliest.truncate(PARENTS);
    }

    println!(
        "Peak: {} MiB. Slowest stop: {slowest_stop:?}. Slowest small call: {slowest_small_call:?}.",
        server.peak_memory()
    );
    if is_long_trial() {
        assert!(slowest_stop < MAX_STOPPING_TIME && slowest_small_call < MAX_SMALL_CALL_TIME, "{costliest:#?}");
    }
}
