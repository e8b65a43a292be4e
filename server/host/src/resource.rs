//! A configured resource: described at start, and built and opened once it is needed.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use lexent_core::capability::Capability;
use lexent_sdk::proto::{BuildRequest, BuildResponse, DescribeRequest, DescribeResponse, OpenRequest, request::Kind};

use crate::config::ResourceConfig;
use crate::plugin::{self, Handle, Instance, Loader, Plugin};
use crate::scheduler::Scheduler;
use crate::store::{Locked, Recipe, Store, Supply};
use crate::{Error, Result};

/// What all resources of a process share.
pub(crate) struct Shared {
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
}

impl Resource {
    pub(crate) fn describe(
        language: &str,
        name: &str,
        config: &ResourceConfig,
        loader: &Loader,
        shared: &Arc<Shared>,
    ) -> Result<Self> {
        let mut resource = Self {
            language: language.to_owned(),
            name: name.to_owned(),
            config: config.clone(),
            plugin: loader.load(&config.plugin)?,
            description: DescribeResponse::default(),
            shared: Arc::clone(shared),
            instance: OnceLock::new(),
        };
        let request = Kind::Describe(DescribeRequest { settings: config.settings.clone() });
        resource.description = resource.plugin.call(request).map_err(|error| resource.error(error))?;
        if resource.capabilities().next().is_none() {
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
        self.description.capabilities().filter_map(plugin::capability)
    }

    /// Whether it can be opened with nothing downloaded or built.
    pub fn is_pulled(&self) -> bool {
        self.instance.get().is_some() || self.paths().is_ok_and(|paths| paths.is_some())
    }

    pub(crate) fn offers(&self, capability: Capability) -> bool {
        self.capabilities().any(|own| own == capability)
    }

    pub(crate) fn instance(&self) -> Option<&Arc<Instance>> {
        self.instance.get()
    }

    pub(crate) fn recipe(&self) -> Recipe<'_> {
        Recipe { sources: &self.config.sources, format: &self.description.format, files: &self.description.files }
    }

    /// Opens the resource if its data is in place, and says whether it was. With `repair`, every byte
    /// is checked, and damaged data counts as absent.
    pub(crate) fn try_open(&self, repair: bool) -> Result<bool> {
        if self.instance.get().is_some() {
            return Ok(true);
        }
        let Some(paths) = self.paths()? else { return Ok(false) };
        match self.open(&paths, repair) {
            Ok(handle) => self.keep(handle),
            Err(lexent_sdk::Error::Damaged(problem)) if repair => {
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
    pub(crate) fn build(&self, store: &Locked, supply: Supply) -> Result<()> {
        let paths = if self.description.format.is_empty() {
            self.shared.store.unbuilt_paths(self.recipe())?
        } else {
            eprintln!("Building `{}` of language `{}`", self.name, self.language);
            vec![store.build(self.recipe(), supply, |sources, output| self.convert(sources, output))?]
        };
        self.keep(self.open(&paths, false).map_err(|error| self.error(error))?);
        Ok(())
    }

    fn convert(&self, sources: &[PathBuf], output: &Path) -> Result<()> {
        let settings = self.config.settings.clone();
        let request = BuildRequest { settings, sources: texts(sources), output: output.to_string_lossy().into_owned() };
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

    fn open(&self, paths: &[PathBuf], verify: bool) -> lexent_sdk::Result<Handle> {
        let (settings, threads) = (self.config.settings.clone(), self.shared.threads as u32);
        self.plugin.open(&OpenRequest { settings, paths: texts(paths), threads, verify })
    }

    fn keep(&self, handle: Handle) {
        let (resource, plugin) = (self.name.clone(), self.config.plugin.clone());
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
