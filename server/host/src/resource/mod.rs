//! A configured resource. Its plugin describes it at the start, and it is built and opened once it is needed.

mod build;
pub mod conformance;
mod documents;
mod integrity;
mod open;

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};
use std::time::{Duration, Instant};

use lexent_core::capability::Capability;
use lexent_sdk::proto::request::Kind;
use lexent_sdk::proto::{DescribeRequest, DescribeResponse};

use self::open::OpenData;
use crate::config::{Packs, ResourceConfig};
use crate::plugin::{self, Instance, Loader, Provider};
use crate::schedule::scheduler::Scheduler;
use crate::store::{Policy, Recipe, Store, digest};
use crate::{Error, Result};

/// What all resources of one configuration share.
pub(crate) struct Shared {
    pub loader: Loader,
    pub store: Store,
    pub runtime: Arc<Runtime>,
}

/// The state of the process that stays when a swap replaces the configuration.
pub(crate) struct Runtime {
    pub scheduler: Arc<Scheduler>,
    pub threads: usize,
    /// The open data, by plugin, settings and content. With it, a swap keeps what has not changed, and languages share
    /// what they have in common.
    pub connections: Mutex<HashMap<String, Weak<OpenData>>>,
}

/// A plugin with its settings and data.
pub struct Resource {
    language: String,
    name: String,
    pub(crate) config: ResourceConfig,
    packs: Packs,
    /// The settings as the plugin gets them, with the text of each `pack:` file in place of its name.
    settings: BTreeMap<String, String>,
    settings_digest: String,
    pub(crate) provider: Provider,
    description: DescribeResponse,
    described_at: Instant,
    /// For a resource that is built from running text, a digest of the language's analyzer.
    analyzer: Option<String>,
    shared: Arc<Shared>,
    opened: OnceLock<(Instance, Arc<OpenData>)>,
    /// A cache of [`Self::content`], which reads every local source.
    content: Mutex<String>,
}

impl Resource {
    /// Loads the plugin, and has it check the settings and say what it offers. No data is read.
    pub(crate) fn describe(
        language: &str,
        name: &str,
        config: &ResourceConfig,
        packs: &Packs,
        shared: &Arc<Shared>,
    ) -> Result<Self> {
        let error =
            |problem: String| Error::Resource { language: language.to_owned(), resource: name.to_owned(), problem };
        let provider = shared.loader.provider(config)?;
        let settings = config.plugin_settings(packs).map_err(|problem| error(problem.to_string()))?;
        let description = provider.call(Kind::Describe(DescribeRequest { settings: settings.clone() }));
        let resource = Self {
            language: language.to_owned(),
            name: name.to_owned(),
            config: config.clone(),
            packs: packs.clone(),
            settings_digest: digest::of_parts([format!("{settings:?}")]),
            settings,
            provider,
            description: description.map_err(|problem| error(problem.to_string()))?,
            described_at: Instant::now(),
            analyzer: None,
            shared: Arc::clone(shared),
            opened: OnceLock::new(),
            content: Mutex::default(),
        };
        resource.check_description().map_err(error)?;
        Ok(resource)
    }

    fn check_description(&self) -> Result<(), String> {
        let offered: Vec<_> = self.offered().map(|capability| capability.to_string()).collect();
        if let Some(unknown) = self.config.without.iter().find(|name| !offered.contains(name)) {
            return Err(format!("`without` names `{unknown}`; use any of: {}", offered.join(", ")));
        }
        if !self.description.format.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)) {
            return Err("its settings give a format that is no file name; use letters, digits and hyphens".into());
        }
        if offered.is_empty() {
            return Err("its plugin offers nothing that this lexent can use; upgrade lexent".into());
        }
        Ok(())
    }

    /// Its name in the configuration.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name of the plugin that serves it.
    pub fn plugin(&self) -> &str {
        &self.config.plugin
    }

    /// What it is used for: all that its plugin offers, less those in `without`.
    pub fn capabilities(&self) -> impl Iterator<Item = Capability> {
        self.offered().filter(|capability| !self.config.without.contains(&capability.to_string()))
    }

    fn offered(&self) -> impl Iterator<Item = Capability> {
        self.description.capabilities().filter_map(plugin::capability)
    }

    /// Whether it serves only those requests that name it.
    pub fn is_on_request(&self) -> bool {
        self.config.on_request
    }

    /// Whether it can be opened with nothing downloaded or built.
    pub fn is_pulled(&self) -> bool {
        self.instance().is_some() || self.paths().is_ok_and(|paths| paths.is_some())
    }

    /// Whether it can be opened with nothing downloaded, though it may have to be built.
    pub(crate) fn is_supplied(&self) -> bool {
        self.is_pulled() || self.shared.store.has_sources(self.recipe())
    }

    /// Whether it could answer now. If its process has failed and a restart is due, this restarts it.
    pub fn is_healthy(&self) -> bool {
        let Some(instance) = self.instance() else { return self.is_pulled() };
        let is_up = instance.connection.supervisor().is_none_or(|supervisor| {
            supervisor.restart_if_due();
            supervisor.is_up()
        });
        is_up && self.require_intact().is_ok()
    }

    /// The total time of its calls so far, and how often its process was restarted.
    pub fn usage(&self) -> (Duration, u64) {
        let Some(Instance { connection, .. }) = self.instance() else { return Default::default() };
        (connection.busy(), connection.supervisor().map_or(0, |supervisor| supervisor.restarts()))
    }

    /// A text that changes whenever the resource's part in an answer may change.
    pub(crate) fn identity(&self) -> String {
        format!("{:?}", (&self.name, &self.config.without, self.config.on_request, self.data_identity()))
    }

    /// A text that changes whenever the plugin's replies may change.
    fn data_identity(&self) -> String {
        let ResourceConfig { plugin, command, .. } = &self.config;
        format!("{:?}", (plugin, command, &self.settings_digest, &self.description.format, self.content().ok()))
    }

    /// Tells each resource that is built from running text which of `resources` analyses that text, so that another
    /// grammar or inflection table has it built again.
    pub(crate) fn link_to_analyzer(resources: &mut [Self]) {
        if !resources.iter().any(Self::reads_text) {
            return;
        }
        let analyzer = resources.iter().find(|own| own.offers(Capability::Analyzer) && !own.is_on_request());
        let digest = digest::of_parts(analyzer.map(Self::data_identity));
        for resource in resources.iter_mut().filter(|resource| resource.reads_text()) {
            resource.analyzer = Some(digest.clone());
        }
    }

    pub(crate) fn offers(&self, capability: Capability) -> bool {
        self.capabilities().any(|own| own == capability)
    }

    pub(crate) fn offers_any(&self, capabilities: &[Capability]) -> bool {
        self.capabilities().any(|own| capabilities.contains(&own))
    }

    /// The handle for calls, once the resource is open.
    pub(crate) fn instance(&self) -> Option<&Instance> {
        self.opened.get().map(|(instance, _)| instance)
    }

    pub(crate) fn recipe(&self) -> Recipe<'_> {
        Recipe {
            sources: &self.config.sources,
            packs: &self.packs,
            format: &self.description.format,
            files: &self.description.files,
            analyzer: self.analyzer.as_deref(),
            inspector: self,
        }
    }

    /// A short digest of its sources. It is empty for a hub model whose commit is not known yet.
    pub(crate) fn content(&self) -> Result<String> {
        let mut content = self.cached_content();
        if content.is_empty() {
            *content = self.shared.store.content(self.recipe()).map_err(|error| self.error(error))?.unwrap_or_default();
        }
        Ok(content.clone())
    }

    /// Moves its hub models to the commits that their branches point to now. The resource must not be open yet.
    pub(crate) fn follow_branches(&self, policy: Policy) {
        self.shared.store.follow_branches(self.recipe(), policy);
        self.cached_content().clear();
    }

    /// Whether building it takes the language's analyzer and lexicons.
    pub(crate) fn reads_text(&self) -> bool {
        self.config.reads_text()
    }

    /// The files that the plugin opens, if they are in place: the built file, or else the sources themselves.
    pub(crate) fn paths(&self) -> Result<Option<Vec<PathBuf>>> {
        let (store, recipe) = (&self.shared.store, self.recipe());
        if !recipe.format.is_empty() {
            return Ok(store.find(recipe, &self.content()?).map(|path| vec![path]));
        }
        if !store.has_sources(recipe) {
            return Ok(None);
        }
        store.unbuilt_paths(recipe).map(Some).map_err(|error| self.error(error))
    }

    fn cached_content(&self) -> MutexGuard<'_, String> {
        self.content.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn error(&self, problem: impl Display) -> Error {
        Error::Resource { language: self.language.clone(), resource: self.name.clone(), problem: problem.to_string() }
    }
}

/// A path as a plugin gets it. It is absolute, since the plugin's process may have another working folder.
fn absolute_path(path: &Path) -> String {
    std::path::absolute(path).as_deref().unwrap_or(path).to_string_lossy().into_owned()
}

fn absolute_paths(paths: &[PathBuf]) -> Vec<String> {
    paths.iter().map(|path| absolute_path(path)).collect()
}
