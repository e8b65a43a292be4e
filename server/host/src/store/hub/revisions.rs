//! Which commit of a branch or tag lexent uses.
//!
//! A built model is named by its commit. The data folder records that commit itself, so that a copy of the folder
//! works without the hub's cache, and so that another program that updates the cache changes no answer of ours.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::client::escape;
use super::{read_commit, write_commit};
use crate::Result;

pub(in crate::store) struct Revisions {
    /// It has one file for each revision of a model, which holds the commit.
    folder: PathBuf,
    /// Commits that a pull has learnt from the hub, by the path of their record. They are written only once they are
    /// built, so a pull that fails leaves the earlier commit in use.
    pending: Mutex<HashMap<PathBuf, String>>,
}

impl Revisions {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, pending: Mutex::default() }
    }

    pub(super) fn commit(&self, model: &str, revision: &str) -> Option<String> {
        let path = self.path(model, revision);
        self.pending().get(&path).cloned().or_else(|| read_commit(&path))
    }

    /// Uses another commit from now on, in this process alone.
    pub(super) fn move_to(&self, model: &str, revision: &str, commit: String) {
        self.pending().insert(self.path(model, revision), commit);
    }

    /// Records a commit for later processes.
    pub(super) fn record(&self, model: &str, revision: &str, commit: &str) -> Result<()> {
        write_commit(&self.path(model, revision), commit)
    }

    fn path(&self, model: &str, revision: &str) -> PathBuf {
        self.folder.join(format!("{}@{}", escape(model), escape(revision)))
    }

    fn pending(&self) -> MutexGuard<'_, HashMap<PathBuf, String>> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
