//! A configured resource: described at start, and built and opened once it is needed.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use lexent_core::capability::Capability;
use lexent_sdk::proto::{BuildRequest, BuildResponse, DescribeRequest, DescribeResponse, OpenRequest, request::Kind};

use crate::config::{ResourceConfig, Source};
use crate::error::At;
use crate::plugin::{self, Handle, Instance, Loader, Plugin};
use crate::scheduler::Scheduler;
use crate::store::{self, Locked, Policy, Recipe, Store};
use crate::{Error, Language, Result, documents};

/// What all resources of a process share.
pub(crate) struct Shared {
    pub loader: Loader,
    pub store: Store,
    pub scheduler: Arc<Scheduler>,
    pub threads: usize,
}

/// A plugin with its settings and data.
pub struct Resource {
    language: String,
    name: String,
    config: ResourceConfig,
    plugin: Plugin,
    description: DescribeResponse,
    shared: Arc<Shared>,
    instance: OnceLock<Arc<Instance>>,
    content: OnceLock<String>,
}

impl Resource {
    pub(crate) fn describe(language: &str, name: &str, config: &ResourceConfig, shared: &Arc<Shared>) -> Result<Self> {
        let mut resource = Self {
            language: language.to_owned(),
            name: name.to_owned(),
            config: config.clone(),
            plugin: shared.loader.load(&config.plugin)?,
            description: DescribeResponse::default(),
            shared: Arc::clone(shared),
            instance: OnceLock::new(),
            content: OnceLock::new(),
        };
        let request = Kind::Describe(DescribeRequest { settings: config.settings.clone() });
        resource.description = resource.plugin.call(request).map_err(|error| resource.error(error))?;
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

    /// Whether it can be opened with nothing downloaded or built.
    pub fn is_pulled(&self) -> bool {
        self.instance.get().is_some() || self.paths().is_ok_and(|paths| paths.is_some())
    }

    pub(crate) fn offers(&self, capability: Capability) -> bool {
        self.capabilities().any(|own| own == capability)
    }

    pub(crate) fn offers_any(&self, capabilities: &[Capability]) -> bool {
        self.capabilities().any(|own| capabilities.contains(&own))
    }

    pub(crate) fn instance(&self) -> Option<&Arc<Instance>> {
        self.instance.get()
    }

    pub(crate) fn recipe(&self) -> Recipe<'_> {
        Recipe { sources: &self.config.sources, format: &self.description.format, files: &self.description.files }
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
        match self.open(&paths, policy) {
            Ok(handle) => self.keep(handle),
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
        self.keep(self.open(&paths, Policy { repair: false, ..policy }).map_err(|error| self.error(error))?);
        Ok(())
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
            output: output.to_string_lossy().into_owned(),
            documents: texts(documents.as_slice()).concat(),
        };
        self.plugin.call::<BuildResponse>(Kind::Build(request)).map(drop).map_err(|error| self.error(error))
    }

    /// What the plugin opens, if that is in place.
    fn paths(&self) -> Result<Option<Vec<PathBuf>>> {
        let (store, recipe) = (&self.shared.store, self.recipe());
        let paths = match recipe.format {
            "" => store.has_sources(recipe).then(|| store.unbuilt_paths(recipe)).transpose(),
            _ => store.built_path(recipe).map(|path| path.filter(|path| path.exists()).map(|path| vec![path])),
        };
        paths.map_err(|error| self.error(error))
    }

    fn open(&self, paths: &[PathBuf], policy: Policy) -> lexent_sdk::Result<Handle> {
        let (settings, threads) = (self.config.settings.clone(), self.shared.threads as u32);
        self.plugin.open(&OpenRequest {
            settings,
            paths: texts(paths),
            threads,
            verify: policy.repair,
            lazy: policy.lazy,
        })
    }

    fn keep(&self, handle: Handle) {
        let (resource, plugin) = (self.name.as_str().into(), self.config.plugin.clone());
        let scheduler = Arc::clone(&self.shared.scheduler);
        self.instance.get_or_init(|| Arc::new(Instance { handle, resource, plugin, scheduler }));
    }

    fn error(&self, problem: impl Display) -> Error {
        Error::Resource { language: self.language.clone(), resource: self.name.clone(), problem: problem.to_string() }
    }
}

fn texts(paths: &[PathBuf]) -> Vec<String> {
    paths.iter().map(|path| path.to_string_lossy().into_owned()).collect()
}
