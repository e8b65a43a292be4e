//! The data folder: downloaded archives, and the files that plugins build from their sources.
//!
//! A built file is named by the content of its sources, and gets that name only when it is whole.
//! So a changed source is built again, and no server ever sees a mapped file change.

mod digest;
mod download;
mod hub;
mod manifest;
mod package;

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use self::download::Download;
use self::hub::Repository;
use self::manifest::{MANIFEST, Package};
use crate::config::Source;
use crate::error::At;
use crate::{Error, Result};

/// What a plugin is to be given.
#[derive(Clone, Copy)]
pub(crate) struct Recipe<'a> {
    pub sources: &'a [Source],
    /// The kind of file that it builds, or empty if it reads its sources as they are.
    pub format: &'a str,
    /// The files that it reads from a folder or a model.
    pub files: &'a [String],
}

/// Where data that is not in place may come from.
#[derive(Clone, Copy, Default)]
pub(crate) struct Supply<'a> {
    pub network: bool,
    /// A folder of package archives.
    pub archives: Option<&'a Path>,
}

pub(crate) struct Store {
    home: PathBuf,
}

impl Store {
    pub fn new(home: PathBuf) -> Self {
        Self { home }
    }

    /// Where a recipe's built file belongs, if the content of all its sources is known yet.
    pub fn built_path(&self, recipe: Recipe) -> Result<Option<PathBuf>> {
        let mut contents = Vec::new();
        for source in recipe.sources {
            contents.push(match source {
                Source::Package(name) => MANIFEST.package(name)?.file.sha256.clone(),
                Source::Path(path) => digest::of_path(path, recipe.files)?,
                Source::Hub { model, revision } => match Repository::new(model, revision.as_deref()).commit() {
                    Some(commit) => commit,
                    None => return Ok(None),
                },
            });
        }
        let name = format!("{}-{}.lex", recipe.format, &digest::of_parts(contents)[..16]);
        Ok(Some(self.home.join("resources").join(name)))
    }

    /// Waits until no other process is writing here, and clears what an interrupted one left.
    pub fn lock(&self) -> Result<Locked<'_>> {
        let (path, staging) = (self.home.join("lock"), self.home.join("staging"));
        let lock = fs::create_dir_all(&self.home).and_then(|()| File::create(&path)).at(&path)?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            eprintln!("Waiting for another lexent that is writing to {}", self.home.display());
        }
        lock.lock().at(&path)?;
        if staging.exists() {
            fs::remove_dir_all(&staging).at(&staging)?;
        }
        fs::create_dir(&staging).at(&staging)?;
        Ok(Locked { store: self, staging, _lock: lock })
    }

    /// Whether all sources of a recipe are on this machine.
    pub fn has_sources(&self, recipe: Recipe) -> bool {
        self.downloads(&[recipe], None).is_ok_and(|downloads| downloads.is_empty())
    }

    /// Refuses recipes of a language that need a download, where none is allowed.
    pub fn check_supply(&self, language: &str, recipes: &[Recipe], supply: Supply) -> Result<()> {
        if supply.network && !hub::is_offline() {
            return Ok(());
        }
        let mut downloads = self.downloads(recipes, supply.archives)?.into_iter();
        match downloads.find(|download| !supply.network || matches!(download, Download::Model(..))) {
            Some(download) => Err(Error::NotPulled { language: language.to_owned(), missing: download.to_string() }),
            None => Ok(()),
        }
    }

    /// The local paths of a recipe's sources, for a plugin that reads them as they are.
    pub fn unbuilt_paths(&self, recipe: Recipe) -> Result<Vec<PathBuf>> {
        self.paths(recipe, |package| {
            Err(Error::Config(format!("this plugin builds nothing, so it cannot take the package {}", package.name)))
        })
    }

    fn paths(&self, recipe: Recipe, mut unpack: impl FnMut(&Package) -> Result<PathBuf>) -> Result<Vec<PathBuf>> {
        let path = |source: &Source| match source {
            Source::Package(name) => unpack(MANIFEST.package(name)?),
            Source::Path(path) => path.metadata().map(|_| path.clone()).at(path),
            Source::Hub { model, revision } => Repository::new(model, revision.as_deref())
                .snapshot()
                .ok_or_else(|| Error::Config(format!("this plugin names no files, so it cannot take {source}"))),
        };
        recipe.sources.iter().map(path).collect()
    }

    fn downloads<'a>(&self, recipes: &[Recipe<'a>], archives: Option<&Path>) -> Result<Vec<Download<'a>>> {
        let mut downloads = Vec::new();
        for (recipe, source) in
            recipes.iter().flat_map(|recipe| recipe.sources.iter().map(move |source| (recipe, source)))
        {
            match source {
                Source::Path(_) => {}
                Source::Package(name) => {
                    let package = MANIFEST.package(name)?;
                    if self.find_archive(package, archives)?.is_none() {
                        downloads.push(Download::Package(package));
                    }
                }
                Source::Hub { model, revision } => {
                    let repository = Repository::new(model, revision.as_deref());
                    let files: Vec<_> =
                        recipe.files.iter().map(String::as_str).filter(|file| !repository.has(file)).collect();
                    if !files.is_empty() {
                        downloads.push(Download::Model(repository, files));
                    }
                }
            }
        }
        Ok(downloads)
    }

    fn archive(&self, package: &Package) -> PathBuf {
        self.home.join("archives").join(&package.file.name)
    }

    /// The kept archive if it is sound, or else the user's own.
    fn find_archive(&self, package: &Package, archives: Option<&Path>) -> Result<Option<PathBuf>> {
        let kept = self.archive(package);
        if package.file.matches(&kept) {
            return Ok(Some(kept));
        }
        let supplied = archives.map(|folder| folder.join(&package.file.name)).filter(|path| path.exists());
        supplied.map(|path| package.checked(path)).transpose()
    }
}

/// The store, while this process alone may write to it.
pub(crate) struct Locked<'a> {
    store: &'a Store,
    staging: PathBuf,
    _lock: File,
}

impl Locked<'_> {
    /// Downloads what some recipes lack. [`Store::check_supply`] says whether that is allowed.
    pub fn fetch(&self, recipes: &[Recipe], supply: Supply) -> Result<()> {
        let downloads = self.store.downloads(recipes, supply.archives)?;
        download::prepare(&downloads, &self.store.home)?;
        for download in downloads {
            eprintln!("Downloading {download}");
            match download {
                Download::Package(package) => {
                    install(&package.download(&self.scratch()?)?, &self.store.archive(package))?
                }
                Download::Model(repository, files) => files.iter().try_for_each(|file| repository.download(file))?,
            }
        }
        Ok(())
    }

    /// Has `build` convert a recipe's sources, and moves its file into place.
    pub fn build(
        &self,
        recipe: Recipe,
        supply: Supply,
        build: impl FnOnce(&[PathBuf], &Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let sources = self.store.paths(recipe, |package| {
            let kept = self.store.archive(package);
            // The user's archive is kept too, so that a later format can be built without it.
            if let Some(supplied) = self.store.find_archive(package, supply.archives)?.filter(|path| *path != kept) {
                let copy = self.scratch()?.join(&package.file.name);
                fs::copy(&supplied, &copy).at(&supplied)?;
                install(&copy, &kept)?;
            }
            package.unpack(&kept, &self.scratch()?)
        })?;
        let output = self.scratch()?.join("built");
        let path = self.store.built_path(recipe)?;
        build(&sources, &output)?;
        // A file edited meanwhile would otherwise be filed under the wrong content.
        let Some(path) = self.store.built_path(recipe)?.filter(|after| Some(after) == path.as_ref()) else {
            return Err(Error::Config("a source changed while it was read; try again".into()));
        };
        install(&output, &path)?;
        Ok(path)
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
