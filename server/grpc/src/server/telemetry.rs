//! Metrics for Prometheus, and the log. Neither holds anything that a caller wrote, but for a trace id.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use axum::extract;
use axum::http::{HeaderMap, header};
use axum::response::IntoResponse;
use lexent_host::Engine;
use prometheus_client::encoding::text;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use tonic::{Code, Status};
use tonic_types::StatusExt;

use super::http;
use super::state::State;
use crate::code_name;
use crate::rpc::METHODS;

type Labels = Vec<(&'static str, String)>;

pub(super) struct Telemetry {
    calls: Family<Labels, Counter>,
    items: Family<Labels, Counter>,
    seconds: Family<Labels, Histogram>,
    reloads: Family<Labels, Counter>,
}

impl Telemetry {
    pub fn new() -> Self {
        let seconds =
            Family::new_with_constructor((|| Histogram::new(exponential_buckets(0.001, 2.0, 17))) as fn() -> _);
        Self { calls: Family::default(), items: Family::default(), seconds, reloads: Family::default() }
    }

    pub fn item(&self, rpc: &str, code: Code) {
        self.items.get_or_create(&vec![("rpc", rpc.to_owned()), ("code", code_name(code))]).inc();
    }

    /// A plugin's own message goes only to the caller, since it may quote the caller's text.
    pub fn fault(&self, status: &Status) {
        if let Some(info) = status.get_details_error_info().filter(|info| info.metadata.contains_key("plugin")) {
            tracing::error!(
                event = "fault",
                resource = info.metadata.get("resource"),
                plugin = info.metadata.get("plugin")
            );
        }
    }

    pub fn reload(&self, outcome: Result<&Engine, &anyhow::Error>) {
        self.reloads
            .get_or_create(&vec![("outcome", if outcome.is_ok() { "swapped" } else { "refused" }.to_owned())])
            .inc();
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

/// A call, which is recorded when this is dropped. So one whose caller leaves is recorded too.
pub(super) struct Call<'a> {
    telemetry: &'a Telemetry,
    rpc: String,
    trace_id: Option<String>,
    start: Instant,
    pub code: Code,
}

impl<'a> Call<'a> {
    pub fn begin(telemetry: &'a Telemetry, path: &str, headers: &HeaderMap) -> Self {
        // Only known names are kept, so that a caller cannot make labels or log lines of its own.
        let last = path.rsplit('/').next().unwrap_or_default();
        let is_known =
            METHODS.contains(&last.strip_suffix("Stream").unwrap_or(last)) || ["Reload", "metrics"].contains(&last);
        let over_http = http::PATHS.iter().find(|(_, own)| *own == path).map(|(rpc, _)| *rpc);
        let rpc = over_http.unwrap_or(if is_known { last } else { "other" }).to_owned();

        let parent = headers.get("traceparent").and_then(|parent| parent.to_str().ok()?.split('-').nth(1));
        let trace_id =
            parent.filter(|id| id.len() == 32 && id.bytes().all(|byte| byte.is_ascii_hexdigit())).map(str::to_owned);
        Self { telemetry, rpc, trace_id, start: Instant::now(), code: Code::Cancelled }
    }
}

impl Drop for Call<'_> {
    fn drop(&mut self) {
        let (rpc, code, seconds) = (&self.rpc, code_name(self.code), self.start.elapsed().as_secs_f64());
        tracing::debug!(event = "call", rpc, code, seconds, trace_id = self.trace_id);
        self.telemetry.seconds.get_or_create(&vec![("rpc", rpc.clone())]).observe(seconds);
        self.telemetry.calls.get_or_create(&vec![("rpc", rpc.clone()), ("code", code)]).inc();
    }
}

pub(super) async fn metrics(extract::State(state): extract::State<Arc<State>>) -> impl IntoResponse {
    let (mut registry, Telemetry { calls, items, seconds, reloads }) =
        (Registry::with_prefix("lexent"), &state.telemetry);
    registry.register("calls", "Calls that have ended, and streams that have begun", calls.clone());
    registry.register("call_seconds", "The time of those calls", seconds.clone());
    registry.register("stream_items", "Items of streams that have ended", items.clone());
    registry.register("reloads", "Tries to swap the configuration", reloads.clone());
    let pools = &state.admission;
    for (name, pool) in [
        ("queue_calls", &pools.calls),
        ("queue_work", &pools.work),
        ("queue_bytes", &pools.bytes),
        ("streams", &pools.streams),
    ] {
        registry.register(name, "How much of the limit of this name is in use", ConstGauge::new(pool.used() as i64));
    }

    let (versions, busy, restarts) = (
        Family::<Labels, Gauge>::default(),
        Family::<Labels, Counter<f64, AtomicU64>>::default(),
        Family::<Labels, Counter>::default(),
    );
    for language in state.current().engine.languages() {
        versions.get_or_create(&vec![("language", language.name().to_owned()), ("version", language.version())]).set(1);
        for resource in language.resources() {
            let labels = vec![("language", language.name().to_owned()), ("resource", resource.name().to_owned())];
            let (time, count) = resource.usage();
            busy.get_or_create(&labels).inc_by(time.as_secs_f64());
            restarts.get_or_create(&labels).inner().store(count, Ordering::Relaxed);
        }
    }
    registry.register("language", "The version of each language's resources", versions);
    registry.register("resource_seconds", "The time that each resource has spent on calls", busy);
    registry.register("resource_restarts", "Restarts of an isolated resource's process", restarts);

    let mut body = String::new();
    text::encode(&mut body, &registry).expect("writing to memory cannot fail");
    ([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], body)
}
