//! Opening a resource whose data is in place.

use std::path::PathBuf;
use std::sync::{Arc, PoisonError, Weak};

use lexent_sdk::proto::OpenRequest;

use super::integrity::WatchedFile;
use super::{Resource, absolute_paths};
use crate::plugin::{Connection, Instance, Provider};
use crate::store::Policy;
use crate::{Error, Result};
use lexent_core::Budget;

/// A file above this size is checked while its plugin loads, which hides most of the check behind a model's tokenizer.
/// A smaller one takes a few hundredths of a second at most, and is checked before the plugin reads any of it.
const CHECKED_WHILE_LOADING: u64 = 128 << 20;

/// Data that a plugin has open. Resources with the same plugin, settings and data share one.
pub(crate) struct OpenData {
    connection: Arc<Connection>,
    file: Option<WatchedFile>,
}

impl Resource {
    /// Opens the resource if its data is in place, and says whether it was. For a pull, damaged data is not in place.
    pub(crate) fn try_open(&self, policy: Policy) -> Result<bool> {
        if self.instance().is_some() {
            return Ok(true);
        }
        let Some(paths) = self.paths()? else { return Ok(false) };
        match self.connect(&paths, policy) {
            Ok(()) if policy.repair => self.shared.store.record_commits(self.recipe()).map(|()| true),
            Ok(()) => Ok(true),
            Err(lexent_sdk::Error::Damaged(problem)) if policy.repair => {
                eprintln!("{problem}");
                Ok(false)
            }
            Err(lexent_sdk::Error::Damaged(problem)) => Err(self.damaged(problem)),
            Err(error) => Err(self.error(error)),
        }
    }

    /// Refuses an open resource whose built file has been damaged since. It costs one `fstat` if the file is unchanged.
    pub(crate) fn require_intact(&self) -> Result<()> {
        let file = self.opened.get().and_then(|(_, data)| data.file.as_ref());
        file.map_or(Ok(()), WatchedFile::verify_if_changed).map_err(|error| self.damaged(error.to_string()))
    }

    /// Has the plugin open some paths, with no check but its own.
    pub(crate) fn open(&self, paths: &[PathBuf], policy: Policy) -> lexent_sdk::Result<Connection> {
        self.provider.open(&OpenRequest {
            settings: self.settings.clone(),
            paths: absolute_paths(paths),
            threads: self.shared.runtime.threads as u32,
            verify: policy.verify,
            lazy: policy.lazy,
        })
    }

    /// Makes the resource ready for requests.
    pub(super) fn connect(&self, paths: &[PathBuf], policy: Policy) -> lexent_sdk::Result<()> {
        let scheduler = &self.shared.runtime.scheduler;
        let (data, scheduler) = match self.provider {
            // A process has a scheduler of its own, so that it holds up no other model if it hangs.
            Provider::Process(_) => (Arc::new(self.open_verified(paths, policy)?), Arc::new(scheduler.another())),
            Provider::Library(_) => (self.share_or_open(paths, policy)?, Arc::clone(scheduler)),
        };
        let instance = Instance {
            connection: Arc::clone(&data.connection),
            resource: self.name.as_str().into(),
            plugin: self.config.plugin.as_str().into(),
            scheduler,
            budget: Budget::default(),
            model_info: Arc::default(),
        };
        self.opened.get_or_init(|| (instance, data));
        Ok(())
    }

    /// Takes the same data from another language or from before a swap if it is open and sound, and otherwise opens it.
    fn share_or_open(&self, paths: &[PathBuf], policy: Policy) -> lexent_sdk::Result<Arc<OpenData>> {
        let connections = || self.shared.runtime.connections.lock().unwrap_or_else(PoisonError::into_inner);
        let key = format!("{:?}", (&self.config.plugin, &self.settings_digest, paths, self.content().ok()));
        let known = connections().get(&key).and_then(Weak::upgrade);
        if let Some(data) = known
            && data.file.as_ref().is_none_or(|file| file.verify_since(self.described_at).is_ok())
        {
            return Ok(data);
        }
        let data = Arc::new(self.open_verified(paths, policy)?);
        let mut connections = connections();
        connections.retain(|_, data| data.strong_count() > 0);
        connections.insert(key, Arc::downgrade(&data));
        Ok(data)
    }

    /// Opens data, and checks every byte of it.
    pub(super) fn open_verified(&self, paths: &[PathBuf], policy: Policy) -> lexent_sdk::Result<OpenData> {
        let file = if let [path] = paths { WatchedFile::open(path) } else { None };
        // A process gets the same request whenever it is restarted, so it must check the file itself.
        let plugin_verifies = file.is_none() || matches!(self.provider, Provider::Process(_));
        let open = || self.open(paths, Policy { verify: plugin_verifies, ..policy });
        let connection = match &file {
            None => open(),
            Some(file) if file.bytes() <= CHECKED_WHILE_LOADING || policy.verify || policy.repair => {
                file.verify_if_changed().and_then(|()| open())
            }
            Some(file) => std::thread::scope(|scope| {
                let check = scope.spawn(|| file.verify_if_changed());
                let connection = open();
                check.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(connection)
            }),
        };
        Ok(OpenData { connection: Arc::new(connection?), file })
    }

    fn damaged(&self, problem: String) -> Error {
        let language = &self.language;
        self.error(format_args!(
            "{problem}; run `lexent pull --lang {language}` to build it again, and reload any server"
        ))
    }
}
