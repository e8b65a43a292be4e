//! Metrics for Prometheus, and the log. Neither holds anything that a caller wrote, except a trace id.

use std::sync::atomic::AtomicU64;
use std::time::Instant;

use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use lexent_host::Engine;
use prometheus_client::encoding::text;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use tonic::{Code, Status};
use tonic_types::StatusExt;

use super::state::State;
use crate::code_name;

type Labels = Vec<(&'static str, String)>;

pub(super) struct Telemetry {
    calls: Family<Labels, Counter>,
    items: Family<Labels, Counter>,
    seconds: Family<Labels, Histogram>,
    reloads: Family<Labels, Counter>,
}

impl Telemetry {
    pub fn new() -> Self {
        // The buckets run from a millisecond to about a minute.
        let histogram: fn() -> Histogram = || Histogram::new(exponential_buckets(0.001, 2.0, 17));
        let seconds = Family::new_with_constructor(histogram);
        Self { calls: Family::default(), items: Family::default(), seconds, reloads: Family::default() }
    }

    /// Starts the record of a call. `rpc` must be one of the server's own names, since it becomes a label.
    pub fn begin_call<'a>(&'a self, rpc: &'a str, headers: &HeaderMap) -> CallRecord<'a> {
        CallRecord { telemetry: self, rpc, trace_id: trace_id(headers), start: Instant::now(), code: Code::Cancelled }
    }

    pub fn record_item(&self, rpc: &str, code: Code) {
        self.items.get_or_create(&vec![("rpc", rpc.to_owned()), ("code", code_name(code))]).inc();
    }

    /// Logs a plugin's failure. Its message goes only to the caller, since it may quote the caller's text.
    pub fn log_fault(&self, status: &Status) {
        if let Some(info) = status.get_details_error_info()
            && let Some(plugin) = info.metadata.get("plugin")
        {
            tracing::error!(event = "fault", resource = info.metadata.get("resource"), plugin);
        }
    }

    pub fn record_reload(&self, outcome: Result<&Engine, &anyhow::Error>) {
        let label = if outcome.is_ok() { "swapped" } else { "refused" };
        self.reloads.get_or_create(&vec![("outcome", label.to_owned())]).inc();
        match outcome {
            Ok(engine) => {
                let versions =
                    engine.languages().iter().map(|language| format!("{}={}", language.name(), language.version()));
                tracing::info!(event = "swapped", versions = Vec::from_iter(versions).join(" "));
            }
            Err(error) => tracing::error!(event = "swap_refused", reason = format!("{error:#}")),
        }
    }
}

/// The id in a W3C `traceparent` header, if it is well formed.
fn trace_id(headers: &HeaderMap) -> Option<String> {
    let id = headers.get("traceparent")?.to_str().ok()?.split('-').nth(1)?;
    (id.len() == 32 && id.bytes().all(|byte| byte.is_ascii_hexdigit())).then(|| id.to_owned())
}

/// A call in progress. It is recorded when this is dropped, so a call whose caller leaves is recorded as cancelled.
pub(super) struct CallRecord<'a> {
    telemetry: &'a Telemetry,
    rpc: &'a str,
    trace_id: Option<String>,
    start: Instant,
    code: Code,
}

impl CallRecord<'_> {
    /// Records the outcome, and passes it on. A stream is recorded as soon as it has begun.
    pub fn finish<T>(mut self, outcome: Result<T, Status>) -> Result<T, Status> {
        self.code = outcome.as_ref().map_or_else(Status::code, |_| Code::Ok);
        outcome
    }
}

impl Drop for CallRecord<'_> {
    fn drop(&mut self) {
        let (rpc, code, seconds) = (self.rpc, code_name(self.code), self.start.elapsed().as_secs_f64());
        tracing::debug!(event = "call", rpc, code, seconds, trace_id = self.trace_id);
        self.telemetry.seconds.get_or_create(&vec![("rpc", rpc.to_owned())]).observe(seconds);
        self.telemetry.calls.get_or_create(&vec![("rpc", rpc.to_owned()), ("code", code)]).inc();
    }
}

/// The page `/metrics`.
pub(super) fn metrics(state: &State) -> Response {
    let mut registry = Registry::with_prefix("lexent");
    let Telemetry { calls, items, seconds, reloads } = &state.telemetry;
    registry.register("calls", "Calls that have ended, and streams that have begun", calls.clone());
    registry.register("call_seconds", "The time of those calls", seconds.clone());
    registry.register("stream_items", "Items of streams that have ended", items.clone());
    registry.register("reloads", "Tries to swap the configuration", reloads.clone());
    register_pools(&mut registry, state);
    register_languages(&mut registry, &state.current().engine);

    let mut body = String::new();
    text::encode(&mut body, &registry).expect("writing to memory cannot fail");
    ([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], body).into_response()
}

fn register_pools(registry: &mut Registry, State { admission, connections, .. }: &State) {
    let evictions = Family::<Labels, Counter>::default();
    for pool in [
        &admission.calls,
        &admission.work,
        &admission.bytes,
        &admission.streams,
        &admission.requests,
        &connections.main,
    ] {
        registry.register(pool.name, "How much of this limit is in use", ConstGauge::new(pool.used() as i64));
        evictions.get_or_create(&vec![("limit", pool.name.to_owned())]).inc_by(pool.evictions());
    }
    registry.register("evictions", "Idle or stalled peers that were cut off to make room", evictions);
}

fn register_languages(registry: &mut Registry, engine: &Engine) {
    let versions = Family::<Labels, Gauge>::default();
    let seconds = Family::<Labels, Counter<f64, AtomicU64>>::default();
    let restarts = Family::<Labels, Counter>::default();
    for language in engine.languages() {
        versions.get_or_create(&vec![("language", language.name().to_owned()), ("version", language.version())]).set(1);
        for resource in language.resources() {
            let labels = vec![("language", language.name().to_owned()), ("resource", resource.name().to_owned())];
            let (busy_time, restart_count) = resource.usage();
            seconds.get_or_create(&labels).inc_by(busy_time.as_secs_f64());
            restarts.get_or_create(&labels).inc_by(restart_count);
        }
    }
    registry.register("language", "The version of each language's resources", versions);
    registry.register("resource_seconds", "The time that each resource has spent on calls", seconds);
    registry.register("resource_restarts", "Restarts of an isolated resource's process", restarts);
}
