//! Keeps `grpc.health.v1` current. The server has the names "" and "lexent.v1.Lexent", and each language its own.
//!
//! Load plays no part: a busy server that failed its checks would be restarted, and leave the others busier.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use tonic_health::ServingStatus;
use tonic_health::server::HealthReporter;

use super::state::State;
use crate::proto::lexent_server::SERVICE_NAME;

const INTERVAL: Duration = Duration::from_millis(500);

pub(super) struct Watch {
    state: Arc<State>,
    reporter: HealthReporter,
    /// Whether each language was serving when last seen.
    languages: BTreeMap<String, bool>,
}

impl Watch {
    pub fn new(state: Arc<State>, reporter: HealthReporter) -> Self {
        Self { state, reporter, languages: BTreeMap::new() }
    }

    /// It never returns.
    pub async fn run(mut self) {
        let state = Arc::clone(&self.state);
        let watch = async {
            loop {
                let _ = tokio::time::timeout(INTERVAL, state.swapped.notified()).await;
                self.update().await;
            }
        };
        state.draining.run_until_cancelled(watch).await;
        for name in self.languages.keys().map(String::as_str).chain(["", SERVICE_NAME]) {
            self.reporter.set_service_status(name, ServingStatus::NotServing).await;
        }
        std::future::pending().await
    }

    pub async fn update(&mut self) {
        let engine = Arc::clone(&self.state.current().engine);
        let look = move || {
            engine.languages().iter().map(|language| (language.name().to_owned(), language.is_healthy())).collect()
        };
        let Ok::<BTreeMap<_, _>, _>(languages) = tokio::task::spawn_blocking(look).await else { return };
        if self.languages.is_empty() {
            self.reporter.set_service_status(SERVICE_NAME, ServingStatus::Serving).await;
        }
        for gone in self.languages.keys().filter(|name| !languages.contains_key(*name)) {
            self.reporter.clear_service_status(gone).await;
        }
        for (language, &serving) in languages.iter().filter(|(name, now)| self.languages.get(*name) != Some(now)) {
            tracing::info!(event = "health", language, serving);
            self.reporter
                .set_service_status(language, if serving { ServingStatus::Serving } else { ServingStatus::NotServing })
                .await;
        }
        self.languages = languages;
    }
}
