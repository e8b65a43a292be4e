//! A configured resource: described at start, and built and opened once it is needed.

pub mod conformance;
mod documents;

use std::collections::HashMap;
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};
use std::time::Duration;

use lexent_core::capability::Capability;
use lexent_sdk::proto::request::Kind;
use lexent_sdk::proto::{BuildRequest, DescribeRequest, DescribeResponse, InspectRequest, OpenRequest};

use crate::config::{ResourceConfig, Source};
use crate::error::At;
use crate::plugin::{self, Connection, Instance, Loader, Provider};
use crate::schedule::scheduler::Scheduler;
use crate::store::{self, Inspect, Locked, Policy, Recipe, Store};
use crate::{Cancel, Error, Language, Result};

/// What all resources of a configuration share.
pub(crate) struct Shared {
    pub loader: Loader,
    pub store: Store,
    pub lasting: Arc<Lasting>,
}

/// What outlasts a change of the configuration.
pub(crate) struct Lasting {
    pub scheduler: Arc<Scheduler>,
    pub threads: usize,
    /// By plugin, settings and data. A swap keeps what has not changed, and languages share what they have in common.
    pub connections: Mutex<HashMap<String, Weak<Connection>>>,
}

/// A plugin with its settings and data.
pub struct Resource {
    language: String,
    name: String,
    pub(crate) config: ResourceConfig,
    pub(crate) provider: Provider,
    description: DescribeResponse,
    shared: Arc<Shared>,
    instance: OnceLock<Instance>,
    content: OnceLock<String>,
}

impl Resource {
    pub(crate) fn describe(language: &str, name: &str, config: &ResourceConfig, shared: &Arc<Shared>) -> Result<Self> {
        let mut resource = Self {
            language: language.to_owned(),
            name: name.to_owned(),
            config: config.clone(),
            provider: shared.loader.provider(config)?,
            description: DescribeResponse::default(),
            shared: Arc::clone(shared),
            instance: OnceLock::new(),
            content: OnceLock::new(),
        };
        let request = Kind::Describe(DescribeRequest { settings: config.settings.clone() });
        resource.description = resource.provider.call(request).map_err(|error| resource.error(error))?;
        let offered: Vec<_> = resource.offered().map(|capability| capability.to_string()).collect();
        if let Some(unknown) = config.without.iter().find(|name| !offered.contains(name)) {
            return Err(resource.error(format_args!("`without` names `{unknown}`; use any of: {}", offered.join(", "))));
        }
        if !resource.description.format.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)) {
            return Err(
                resource.error("its settings give a format that is no file name; use letters, digits and hyphens")
            );
        }
        if offered.is_empty() {
            return Err(resource.error("its plugin offers nothing that this lexent can use; upgrade lexent"));
        }
        Ok(resource)
    }

    /// Its name in the configuration.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name of the plugin that serves it.
    pub fn plugin(&self) -> &str {
        &self.config.plugin
    }

    /// What it can answer.
    pub fn capabilities(&self) -> impl Iterator<Item = Capability> {
        self.offered().filter(|capability| !self.config.without.contains(&capability.to_string()))
    }

    fn offered(&self) -> impl Iterator<Item = Capability> {
        self.description.capabilities().filter_map(plugin::capability)
    }

    /// Whether only a request that names it uses it.
    pub fn is_on_request(&self) -> bool {
        self.config.on_request
    }

    /// Whether it can be opened with nothing downloaded or built.
    pub fn is_pulled(&self) -> bool {
        self.instance.get().is_some() || self.paths().is_ok_and(|paths| paths.is_some())
    }

    /// Whether it could answer now. An isolated one that has failed is restarted if that is due.
    pub fn is_healthy(&self) -> bool {
        let supervisor = self.instance().and_then(|instance| instance.connection.supervisor());
        supervisor
            .inspect(|supervisor| supervisor.tend())
            .map_or_else(|| self.is_pulled(), |supervisor| supervisor.is_up())
    }

    /// The time of its calls so far, and how often its process was restarted.
    pub fn usage(&self) -> (Duration, u64) {
        let usage = |Instance { connection, .. }: &Instance| {
            (connection.busy(), connection.supervisor().map_or(0, |own| own.restarts()))
        };
        self.instance().map(usage).unwrap_or_default()
    }

    /// All that its answers depend on.
    pub(crate) fn identity(&self) -> String {
        let ResourceConfig { plugin, settings, without, command, on_request, .. } = &self.config;
        format!(
            "{:?}",
            (&self.name, plugin, command, settings, without, on_request, &self.description.format, self.content().ok())
        )
    }

    pub(crate) fn offers(&self, capability: Capability) -> bool {
        self.capabilities().any(|own| own == capability)
    }

    pub(crate) fn offers_any(&self, capabilities: &[Capability]) -> bool {
        self.capabilities().any(|own| capabilities.contains(&own))
    }

    pub(crate) fn instance(&self) -> Option<&Instance> {
        self.instance.get()
    }

    pub(crate) fn recipe(&self) -> Recipe<'_> {
        Recipe {
            sources: &self.config.sources,
            format: &self.description.format,
            files: &self.description.files,
            inspector: self,
        }
    }

    /// A short name for the content of its sources.
    pub(crate) fn content(&self) -> Result<&str> {
        if self.content.get().is_none() {
            let content =
                store::content(&self.config.sources, &self.description.files).map_err(|error| self.error(error))?;
            // That of a model that is not pulled yet may be known later.
            content.into_iter().for_each(|content| drop(self.content.set(content)));
        }
        Ok(self.content.get().map_or("", String::as_str))
    }

    /// Whether building it takes the language's analyzer and lexicons.
    pub(crate) fn reads_text(&self) -> bool {
        self.config.sources.iter().any(Source::is_text)
    }

    /// Opens the resource if its data is in place, and says whether it was.
    pub(crate) fn try_open(&self, policy: Policy) -> Result<bool> {
        if self.instance.get().is_some() {
            return Ok(true);
        }
        let Some(paths) = self.paths()? else { return Ok(false) };
        match self.connect(&paths, policy) {
            Ok(()) => {}
            Err(lexent_sdk::Error::Damaged(problem)) if policy.repair => {
                eprintln!("{problem}");
                return Ok(false);
            }
            Err(lexent_sdk::Error::Damaged(problem)) => {
                return Err(
                    self.error(format_args!("{problem}; run `lexent pull --lang {}` to build it again", self.language))
                );
            }
            Err(error) => return Err(self.error(error)),
        }
        Ok(true)
    }

    /// Builds the resource from sources that are on this machine, and opens it.
    pub(crate) fn build(&self, language: &Language, store: &Locked, policy: Policy) -> Result<()> {
        let paths = if self.description.format.is_empty() {
            self.shared.store.unbuilt_paths(self.recipe())?
        } else {
            eprintln!("Building `{}` of language `{}`", self.name, self.language);
            vec![store.build(self.recipe(), policy, |sources, output| self.convert(language, sources, output))?]
        };
        self.connect(&paths, Policy { repair: false, ..policy }).map_err(|error| self.error(error))
    }

    /// Builds the resource's file outside the store. An earlier file stays until the new one is whole.
    pub(crate) fn export(&self, language: &Language, output: &Path) -> Result<()> {
        let sources = self.shared.store.unbuilt_paths(self.recipe())?;
        let staging = output.with_added_extension("partial");
        // What an interrupted build left is of no use.
        let _ = fs::remove_dir_all(&staging);
        fs::create_dir(&staging).at(&staging)?;
        let built = staging.join("built");
        let outcome = self.convert(language, &sources, &built).and_then(|()| fs::rename(&built, output).at(output));
        outcome.and(fs::remove_dir_all(&staging).at(&staging))
    }

    /// Writes the built file, and anything else that this takes beside it.
    fn convert(&self, language: &Language, sources: &[PathBuf], output: &Path) -> Result<()> {
        // A file from `lexent build` is copied, so that the user may overwrite theirs.
        if let [built] = sources
            && lexent_sdk::store::header_of(built).is_some()
        {
            let checked = self.open(sources, Policy { repair: true, lazy: true, ..Policy::default() });
            checked.map_err(|error| self.error(format_args!("{error}; write it again with `lexent build`")))?;
            return fs::copy(built, output).map(drop).at(output);
        }
        let documents = self.reads_text().then(|| output.with_file_name("documents"));
        if let Some(path) = &documents {
            documents::write(language, &self.config.sources, self.description.terms(), path)
                .map_err(|error| self.error(error))?;
        }
        let request = BuildRequest {
            settings: self.config.settings.clone(),
            sources: texts(sources),
            output: texts(&[output.to_owned()]).concat(),
            documents: texts(documents.as_slice()).concat(),
        };
        self.provider.call(Kind::Build(request)).map_err(|error| self.error(error))
    }

    /// What the plugin opens, if that is in place.
    pub(crate) fn paths(&self) -> Result<Option<Vec<PathBuf>>> {
        let (store, recipe) = (&self.shared.store, self.recipe());
        if recipe.format.is_empty() {
            return store
                .has_sources(recipe)
                .then(|| store.unbuilt_paths(recipe))
                .transpose()
                .map_err(|error| self.error(error));
        }
        Ok(store.find(recipe.format, self.content()?).map(|path| vec![path]))
    }

    pub(crate) fn open(&self, paths: &[PathBuf], policy: Policy) -> lexent_sdk::Result<Connection> {
        let (settings, threads) = (self.config.settings.clone(), self.shared.lasting.threads as u32);
        let verify = policy.repair || policy.verify;
        self.provider.open(&OpenRequest { settings, paths: texts(paths), threads, verify, lazy: policy.lazy })
    }

    /// Opens the resource, or takes a connection to the same data that is open already.
    fn connect(&self, paths: &[PathBuf], policy: Policy) -> lexent_sdk::Result<()> {
        let lasting = &self.shared.lasting;
        let connections = || lasting.connections.lock().unwrap_or_else(PoisonError::into_inner);
        let (connection, scheduler) = match self.provider {
            // It has a scheduler of its own, so that it holds up no other model if it hangs.
            Provider::Process(_) => (Arc::new(self.open(paths, policy)?), Arc::new(lasting.scheduler.another())),
            Provider::Library(_) => {
                let key = format!("{:?}", (&self.config.plugin, &self.config.settings, paths, self.content().ok()));
                let known = connections().get(&key).and_then(Weak::upgrade);
                let connection = known.map_or_else(|| self.open(paths, policy).map(Arc::new), Ok)?;
                connections().retain(|_, connection| connection.strong_count() > 0);
                connections().insert(key, Arc::downgrade(&connection));
                (connection, Arc::clone(&lasting.scheduler))
            }
        };
        let (resource, plugin) = (self.name.as_str().into(), self.config.plugin.as_str().into());
        self.instance.get_or_init(|| Instance {
            connection,
            resource,
            plugin,
            scheduler,
            cancel: Cancel::default(),
            model_info: Arc::default(),
        });
        Ok(())
    }

    fn error(&self, problem: impl Display) -> Error {
        Error::Resource { language: self.language.clone(), resource: self.name.clone(), problem: problem.to_string() }
    }
}

impl Inspect for Resource {
    fn inspect(&self, folder: &Path) -> Result<()> {
        let request =
            InspectRequest { settings: self.config.settings.clone(), folder: folder.to_string_lossy().into_owned() };
        match self.provider.call(Kind::Inspect(request)) {
            Ok(()) | Err(lexent_sdk::Error::Unsupported(_)) => Ok(()),
            Err(error) => Err(self.error(error)),
        }
    }
}

/// A plugin's process may have another working folder.
fn texts(paths: &[PathBuf]) -> Vec<String> {
    paths.iter().map(|path| std::path::absolute(path).as_ref().unwrap_or(path).to_string_lossy().into_owned()).collect()
}
