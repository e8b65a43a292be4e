//! Writing to the data folder. One process does it at a time, and stages each file until it is whole.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use super::download::{self, Download};
use super::{Policy, Recipe, Store, allow, artifacts, built_name};
use crate::error::At;
use crate::{Error, Result};

/// The store, while this process alone may write to it.
pub(crate) struct Locked<'a> {
    store: &'a Store,
    staging: PathBuf,
    _lock: File,
}

impl<'a> Locked<'a> {
    /// Waits for the lock, and then clears what an interrupted process left.
    pub(super) fn new(store: &'a Store) -> Result<Self> {
        let (path, staging) = (store.home.join("lock"), store.home.join("staging"));
        let lock = fs::create_dir_all(&store.home).and_then(|()| File::create(&path)).at(&path)?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            eprintln!("Waiting for another lexent that is writing to {}", store.home.display());
        }
        lock.lock().at(&path)?;
        if staging.exists() {
            fs::remove_dir_all(&staging).at(&staging)?;
        }
        fs::create_dir(&staging).at(&staging)?;
        Ok(Self { store, staging, _lock: lock })
    }

    /// Gets what the recipes of a language lack: from the user's folder of archives, or else by download.
    pub fn fetch(&self, language: &str, recipes: &[Recipe], policy: Policy) -> Result<()> {
        if let Some(folder) = policy.archives {
            recipes.iter().try_for_each(|&recipe| self.import(recipe, folder))?;
        }
        let downloads = self.store.downloads(recipes, None, true)?;
        allow(language, &downloads, policy)?;
        download::prepare(&downloads, &self.store.home)?;
        downloads.iter().try_for_each(|download| self.download(download))
    }

    /// Has `build` convert a recipe's sources into a file, and moves that file into place.
    pub fn build(&self, recipe: Recipe, build: impl FnOnce(&[PathBuf], &Path) -> Result<()>) -> Result<PathBuf> {
        let sources = self.store.local_paths(recipe, |_| self.scratch())?;
        let output = self.scratch()?.join("built");
        let content = self.store.content(recipe)?;
        build(&sources, &output)?;
        // A source that was edited meanwhile would be filed under the wrong content.
        let Some(content) = self.store.content(recipe)?.filter(|after| Some(after) == content.as_ref()) else {
            return Err(Error::Config("a source changed while it was read; try again".into()));
        };
        let path = self.store.built_path(&built_name(recipe, &content));
        install(&output, &path)?;
        Ok(path)
    }

    /// Copies in those of a recipe's archives that a folder has, so that a later build does not need the folder.
    fn import(&self, recipe: Recipe, folder: &Path) -> Result<()> {
        for artifact in artifacts(recipe)? {
            let (supplied, kept) = (folder.join(artifact.file_name()), self.store.kept_path(&artifact));
            if supplied.exists() && !artifact.matches(&kept) {
                let copy = self.scratch()?.join("copy");
                fs::copy(&supplied, &copy).at(&supplied)?;
                artifact.check(&copy)?;
                install(&copy, &kept)?;
            }
        }
        Ok(())
    }

    fn download(&self, download: &Download) -> Result<()> {
        match download {
            Download::Artifact(artifact) => {
                // Several sources may take their paths from one archive.
                let kept = self.store.kept_path(artifact);
                if !artifact.matches(&kept) {
                    eprintln!("Downloading {download}");
                    install(&artifact.download(&self.scratch()?)?, &kept)?;
                }
            }
            Download::Model { repository, files, inspector } => {
                eprintln!("Downloading {download}");
                for file in files {
                    if let Some(folder) = repository.snapshot().filter(|folder| folder.is_dir()) {
                        inspector.inspect(&folder)?;
                    }
                    repository.download(file)?;
                }
            }
        }
        Ok(())
    }

    /// A new empty folder, which lasts as long as the lock.
    fn scratch(&self) -> Result<PathBuf> {
        tempfile::tempdir_in(&self.staging).map(tempfile::TempDir::keep).at(&self.staging)
    }
}

impl Drop for Locked<'_> {
    fn drop(&mut self) {
        // The next writer clears what this one cannot.
        let _ = fs::remove_dir_all(&self.staging);
    }
}

/// Makes a staged file read-only, and gives it its name in one step.
fn install(staged: &Path, path: &Path) -> Result<()> {
    let mut permissions = staged.metadata().at(staged)?.permissions();
    permissions.set_readonly(true);
    fs::set_permissions(staged, permissions).at(staged)?;
    path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::rename(staged, path)).at(path)
}
