//! The data folder: downloaded archives, and the files that plugins build from their sources.
//!
//! A built file is named by the content of its sources, and gets that name only when it is whole.
//! So a changed source is built again, and no server ever sees a mapped file change.

mod archive;
mod artifact;
pub(crate) mod bundle;
pub(crate) mod digest;
mod download;
mod http;
mod hub;
mod locked;
pub(crate) mod progress;
mod registry;

use std::path::{Path, PathBuf};

use self::artifact::Artifact;
use self::download::Download;
use self::hub::{Repository, Revisions};
pub(crate) use self::locked::Locked;
use crate::config::{DataFile, Packs, Source};
use crate::error::At;
use crate::{Error, Result};

/// All that the store must know to supply one resource.
#[derive(Clone, Copy)]
pub(crate) struct Recipe<'a> {
    pub sources: &'a [Source],
    /// The packs of the resource's language, which pin its downloads and hold its `pack:` files.
    pub packs: &'a Packs,
    /// The kind of file that the plugin builds, or empty if it reads its sources as they are.
    pub format: &'a str,
    /// The files that the plugin reads from a folder or a model.
    pub files: &'a [String],
    /// For a resource that is built from running text, a digest of the analyzer that reads the text.
    pub analyzer: Option<&'a str>,
    pub inspector: &'a dyn Inspect,
}

/// Looks at the first files of a model, so that an unusable one is refused before the rest is downloaded.
pub(crate) trait Inspect {
    fn inspect(&self, folder: &Path) -> Result<()>;
}

/// How a resource is opened, and where data that is not in place may come from.
#[derive(Clone, Copy, Default)]
pub(crate) struct Policy<'a> {
    /// Whether downloads are allowed.
    pub network: bool,
    /// A folder in which to look for a download first.
    pub archives: Option<&'a Path>,
    /// Whether this is a pull, which builds damaged files again and follows the branches of hub models.
    pub repair: bool,
    /// Whether even a large file is checked before its plugin reads any of it, and not while the plugin loads.
    pub verify: bool,
    /// Whether the resource may never be used, so that costly loading should wait for its first call.
    pub lazy: bool,
}

/// The data folder.
pub(crate) struct Store {
    home: PathBuf,
    revisions: Revisions,
}

impl Store {
    pub fn new(home: PathBuf) -> Self {
        // The records go with the built files, since those are all that a deployment has to copy.
        Self { revisions: Revisions::new(home.join("resources").join("revisions")), home }
    }

    /// A short digest of a recipe's sources. It is unknown for a hub model whose commit is not known yet.
    ///
    /// Trained models record it, so the digest of the same sources must never change.
    pub fn content(&self, recipe: Recipe) -> Result<Option<String>> {
        let mut parts = Vec::new();
        for source in recipe.sources {
            let part = match source {
                Source::Package(_) | Source::Url(_) => Artifact::of(source, recipe.packs)?.map(|own| own.content()),
                Source::Hub { .. } => self.repository(source, recipe.packs).and_then(|own| own.commit()),
                Source::Path(path) => Some(digest::of_path(path, recipe.files)?),
                Source::Pack(name) => Some(digest::of_data_file(&recipe.packs.file(name)?, recipe.files)?),
                Source::Corpus(path) => Some(format!("corpus {}", digest::of_path(path, &[])?)),
                Source::Glosses { origin: (sources, settings), .. } => {
                    let lexicon = self.content(Recipe { sources, files: &[], ..recipe })?;
                    lexicon.map(|content| format!("glosses {content} {settings}"))
                }
            };
            let Some(part) = part else { return Ok(None) };
            parts.push(part);
        }
        Ok(Some(digest::of_parts(parts)[..digest::SHORT].to_owned()))
    }

    /// A recipe's built file, if it is in the data folder or came with the program.
    pub fn find(&self, recipe: Recipe, content: &str) -> Option<PathBuf> {
        let name = built_name(recipe, content);
        Some(self.built_path(&name)).filter(|path| path.exists()).or_else(|| bundle::file(&name))
    }

    /// Waits until no other process is writing to the data folder.
    pub fn lock(&self) -> Result<Locked<'_>> {
        Locked::new(self)
    }

    /// Whether all sources of a recipe are on this machine.
    pub fn has_sources(&self, recipe: Recipe) -> bool {
        self.check_supply("", &[recipe], Policy::default()).is_ok()
    }

    /// Refuses the recipes of a language if they need a download that is not allowed. It is quick, as it reads
    /// no download.
    pub fn check_supply(&self, language: &str, recipes: &[Recipe], policy: Policy) -> Result<()> {
        allow(language, &self.downloads(recipes, policy.archives, false)?, policy)
    }

    /// The local paths of a recipe's sources, for a plugin that reads them in place.
    pub fn unbuilt_paths(&self, recipe: Recipe) -> Result<Vec<PathBuf>> {
        self.local_paths(recipe, |source| {
            Err(Error::Config(format!("this plugin builds nothing, so it cannot take {source}; give it a path")))
        })
    }

    /// Moves each hub model of a recipe to the commit that its branch points to now.
    pub fn follow_branches(&self, recipe: Recipe, policy: Policy) {
        let Some(file) = recipe.files.first() else { return };
        self.repositories(recipe).for_each(|repository| repository.follow_branch(file, policy.network));
    }

    /// Records the commits of a recipe's hub models, so that the data folder is complete in itself.
    pub fn record_commits(&self, recipe: Recipe) -> Result<()> {
        self.repositories(recipe).try_for_each(|repository| repository.record_commit())
    }

    /// The paths that a plugin gets for a recipe's sources. `scratch` gives an empty folder for a source that has to be
    /// unpacked or written out first.
    fn local_paths(&self, recipe: Recipe, scratch: impl Fn(&Source) -> Result<PathBuf>) -> Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
        for source in recipe.sources {
            if let Some(artifact) = Artifact::of(source, recipe.packs)? {
                let kept = self.kept_path(&artifact);
                paths.extend(if artifact.is_archive() {
                    artifact.unpack(&kept, &scratch(source)?)?
                } else {
                    vec![kept]
                });
            } else if let Some(repository) = self.repository(source, recipe.packs) {
                let no_files = || Error::Config(format!("this plugin names no files, so it cannot take {source}"));
                paths.push(repository.snapshot().ok_or_else(no_files)?);
            } else if let Source::Path(path) = source {
                path.metadata().at(path)?;
                paths.push(path.clone());
            } else if let Source::Pack(name) = source {
                paths.push(match recipe.packs.file(name)? {
                    DataFile::Disk(path) => path,
                    DataFile::Embedded { path, bytes } => {
                        let copy = scratch(source)?.join(path.file_name().unwrap_or_default());
                        std::fs::write(&copy, bytes).at(&copy)?;
                        copy
                    }
                });
            }
        }
        Ok(paths)
    }

    /// What recipes need that is neither in the store nor in the user's folder of `archives`. Unless it is to `verify`
    /// them, it takes the files that are there for sound.
    fn downloads<'a>(
        &'a self,
        recipes: &[Recipe<'a>],
        archives: Option<&Path>,
        verify: bool,
    ) -> Result<Vec<Download<'a>>> {
        let mut downloads = Vec::new();
        for &recipe in recipes {
            for artifact in artifacts(recipe)? {
                let is_supplied = archives.is_some_and(|folder| folder.join(artifact.file_name()).exists());
                let kept = self.kept_path(&artifact);
                let is_kept = if verify { artifact.matches(&kept) } else { kept.exists() };
                if !is_supplied && !is_kept {
                    downloads.push(Download::Artifact(artifact));
                }
            }
            for repository in self.repositories(recipe) {
                let wanted = recipe.files.iter().map(String::as_str);
                let files: Vec<_> = wanted.filter(|file| !repository.has(file, verify)).collect();
                if !files.is_empty() {
                    downloads.push(Download::Model { repository, files, inspector: recipe.inspector });
                }
            }
        }
        Ok(downloads)
    }

    fn repositories<'a>(&'a self, recipe: Recipe<'a>) -> impl Iterator<Item = Repository<'a>> {
        recipe.sources.iter().filter_map(move |source| self.repository(source, recipe.packs))
    }

    fn repository<'a>(&'a self, source: &'a Source, packs: &'a Packs) -> Option<Repository<'a>> {
        let Source::Hub { model, revision } = source else { return None };
        Some(Repository::new(model, revision.as_deref(), packs, &self.revisions))
    }

    fn built_path(&self, name: &str) -> PathBuf {
        self.home.join("resources").join(name)
    }

    fn kept_path(&self, artifact: &Artifact) -> PathBuf {
        self.home.join("archives").join(artifact.kept_name())
    }
}

fn artifacts(recipe: Recipe<'_>) -> Result<Vec<Artifact<'_>>> {
    recipe.sources.iter().filter_map(|source| Artifact::of(source, recipe.packs).transpose()).collect()
}

/// The name of a built file, which holds all that its bytes depend on.
fn built_name(recipe: Recipe, content: &str) -> String {
    match recipe.analyzer {
        Some(analyzer) => format!("{}-{content}-{}.lex", recipe.format, &analyzer[..digest::SHORT]),
        None => format!("{}-{content}.lex", recipe.format),
    }
}

/// Refuses downloads that the policy or the environment forbids.
fn allow(language: &str, downloads: &[Download], policy: Policy) -> Result<()> {
    let is_forbidden =
        |download: &&Download| !policy.network || matches!(download, Download::Model { .. }) && hub::is_offline();
    match downloads.iter().find(is_forbidden) {
        Some(download) => Err(Error::NotPulled { language: language.to_owned(), missing: download.to_string() }),
        None => Ok(()),
    }
}
