//! The data folder: downloaded archives, and the files that plugins build from their sources.
//!
//! A built file is named by the content of its sources, and gets that name only when it is whole.
//! So a changed source is built again, and no server ever sees a mapped file change.

pub(crate) mod bundle;
pub(crate) mod digest;
mod download;
mod hub;
mod manifest;
mod package;
pub(crate) mod progress;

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
    pub inspector: &'a dyn Inspect,
}

/// Refuses a model by its first files, before the others are downloaded.
pub(crate) trait Inspect {
    fn inspect(&self, folder: &Path) -> Result<()>;
}

/// How a resource is to be opened, and where data that is not in place may come from.
#[derive(Clone, Copy, Default)]
pub(crate) struct Policy<'a> {
    pub network: bool,
    /// A folder of package archives.
    pub archives: Option<&'a Path>,
    /// Whether to check every byte of data that is in place, and build it again if it is damaged.
    pub repair: bool,
    /// Whether to check every byte, and refuse what is damaged.
    pub verify: bool,
    /// Whether the resource may never be used.
    pub lazy: bool,
}

pub(crate) struct Store {
    home: PathBuf,
}

impl Store {
    pub fn new(home: PathBuf) -> Self {
        Self { home }
    }

    /// Where a recipe's built file belongs, if the content of all its sources is known yet.
    fn built_path(&self, recipe: Recipe) -> Result<Option<PathBuf>> {
        Ok(content(recipe.sources, recipe.files)?.map(|content| self.path_of(&built_name(recipe.format, &content))))
    }

    /// A built file, if it is in place here or came with the program.
    pub fn find(&self, format: &str, content: &str) -> Option<PathBuf> {
        let name = built_name(format, content);
        Some(self.path_of(&name)).filter(|path| path.exists()).or_else(|| bundle::file(&name))
    }

    fn path_of(&self, name: &str) -> PathBuf {
        self.home.join("resources").join(name)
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
        self.check_supply("", &[recipe], Policy::default()).is_ok()
    }

    /// Refuses the recipes of a language if they need a download that is not allowed. It reads no model.
    pub fn check_supply(&self, language: &str, recipes: &[Recipe], policy: Policy) -> Result<()> {
        allow(language, &self.downloads(recipes, policy.archives, false)?, policy)
    }

    /// The local paths of a recipe's sources, without any package unpacked.
    pub fn unbuilt_paths(&self, recipe: Recipe) -> Result<Vec<PathBuf>> {
        self.paths(recipe, |package| {
            Err(Error::Config(format!("this plugin builds nothing, so it cannot take the package {}", package.name)))
        })
    }

    fn paths(&self, recipe: Recipe, mut unpack: impl FnMut(&Package) -> Result<Vec<PathBuf>>) -> Result<Vec<PathBuf>> {
        let paths = |source: &Source| match source {
            Source::Package(name) => unpack(MANIFEST.package(name)?),
            Source::Path(path) => path.metadata().map(|_| vec![path.clone()]).at(path),
            Source::Hub { model, revision } => {
                (Repository::new(model, revision.as_deref()).snapshot().map(|path| vec![path]))
                    .ok_or_else(|| Error::Config(format!("this plugin names no files, so it cannot take {source}")))
            }
            Source::Corpus(_) | Source::Glosses { .. } => Ok(Vec::new()),
        };
        Ok(recipe.sources.iter().map(paths).collect::<Result<Vec<_>>>()?.concat())
    }

    fn downloads<'a>(
        &self,
        recipes: &[Recipe<'a>],
        archives: Option<&Path>,
        verify: bool,
    ) -> Result<Vec<Download<'a>>> {
        let mut downloads = Vec::new();
        for (recipe, source) in
            recipes.iter().flat_map(|recipe| recipe.sources.iter().map(move |source| (recipe, source)))
        {
            match source {
                Source::Path(_) | Source::Corpus(_) | Source::Glosses { .. } => {}
                Source::Package(name) => {
                    let package = MANIFEST.package(name)?;
                    if self.find_archive(package, archives)?.is_none() {
                        downloads.push(Download::Package(package));
                    }
                }
                Source::Hub { model, revision } => {
                    let repository = Repository::new(model, revision.as_deref());
                    let files: Vec<_> =
                        recipe.files.iter().map(String::as_str).filter(|file| !repository.has(file, verify)).collect();
                    if !files.is_empty() {
                        downloads.push(Download::Model(repository, files, recipe.inspector));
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

fn built_name(format: &str, content: &str) -> String {
    format!("{format}-{content}.lex")
}

/// A short name for the content of some sources, if that is known yet. A plugin reads `files` of a folder.
pub(crate) fn content(sources: &[Source], files: &[String]) -> Result<Option<String>> {
    let of_source = |source: &Source| {
        Ok(match source {
            Source::Package(name) => Some(MANIFEST.package(name)?.file.sha256.clone()),
            Source::Path(path) => Some(digest::of_path(path, files)?),
            Source::Hub { model, revision } => Repository::new(model, revision.as_deref()).commit(),
            Source::Corpus(path) => Some(format!("corpus {}", digest::of_path(path, &[])?)),
            Source::Glosses { origin: (sources, settings), .. } => {
                content(sources, &[])?.map(|content| format!("glosses {content} {settings}"))
            }
        })
    };
    let parts = sources.iter().map(of_source).collect::<Result<Option<Vec<_>>>>()?;
    Ok(parts.map(|parts| digest::of_parts(parts)[..16].to_owned()))
}

fn allow(language: &str, downloads: &[Download], policy: Policy) -> Result<()> {
    let is_forbidden =
        |download: &&Download| !policy.network || matches!(download, Download::Model(..)) && hub::is_offline();
    match downloads.iter().find(is_forbidden) {
        Some(download) => Err(Error::NotPulled { language: language.to_owned(), missing: download.to_string() }),
        None => Ok(()),
    }
}

/// The store, while this process alone may write to it.
pub(crate) struct Locked<'a> {
    store: &'a Store,
    staging: PathBuf,
    _lock: File,
}

impl Locked<'_> {
    /// Downloads what the recipes of a language lack.
    pub fn fetch(&self, language: &str, recipes: &[Recipe], policy: Policy) -> Result<()> {
        let downloads = self.store.downloads(recipes, policy.archives, true)?;
        allow(language, &downloads, policy)?;
        download::prepare(&downloads, &self.store.home)?;
        for download in downloads {
            eprintln!("Downloading {download}");
            match download {
                Download::Package(package) => {
                    install(&package.download(&self.scratch()?)?, &self.store.archive(package))?
                }
                Download::Model(repository, files, inspector) => {
                    for file in files {
                        repository
                            .snapshot()
                            .filter(|folder| folder.is_dir())
                            .map_or(Ok(()), |folder| inspector.inspect(&folder))?;
                        repository.download(file)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Has `build` convert a recipe's sources, and moves its file into place.
    pub fn build(
        &self,
        recipe: Recipe,
        policy: Policy,
        build: impl FnOnce(&[PathBuf], &Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let sources = self.store.paths(recipe, |package| {
            let kept = self.store.archive(package);
            // The user's archive is kept too, so that a later format can be built without it.
            if let Some(supplied) = self.store.find_archive(package, policy.archives)?.filter(|path| *path != kept) {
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
