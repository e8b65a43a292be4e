//! A single file that is downloaded and pinned by its checksum: the source `package:` or `url:`.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{archive, digest, http, registry};
use crate::config::pack::builtin_package;
use crate::config::pack::manifest::{InnerPath, Package, Sha256};
use crate::config::{Packs, Source, Url};
use crate::error::At;
use crate::{Error, Progress, Result};

/// A file to download, with all that the configuration and the packs say of it.
pub(super) struct Artifact<'a> {
    origin: Origin<'a>,
    sha256: &'a Sha256,
    /// The files and folders of an archive that the plugin gets.
    paths: &'a [InnerPath],
    pub bytes: Option<u64>,
    pub licence: Option<&'a str>,
}

enum Origin<'a> {
    Registry(&'a Package),
    Web(&'a Url),
}

impl<'a> Artifact<'a> {
    /// The artifact that a source stands for, if it is of such a kind.
    pub fn of(source: &'a Source, packs: &'a Packs) -> Result<Option<Self>> {
        match source {
            Source::Package(part) => Ok(Some(Self::of_package(packs.package(&part.name)?, &part.paths))),
            Source::Url(url) => Self::of_url(url, packs).map(Some),
            _ => Ok(None),
        }
    }

    fn of_package(package: &'a Package, paths: &'a [InnerPath]) -> Self {
        Self {
            origin: Origin::Registry(package),
            sha256: &package.file.sha256,
            paths: if paths.is_empty() { &package.paths } else { paths },
            bytes: Some(package.file.bytes),
            licence: Some(&package.licence),
        }
    }

    fn of_url(url: &'a Url, packs: &'a Packs) -> Result<Self> {
        // A pack's entry describes one content, so it does not apply where the source asks for another.
        let entry = packs.url(&url.address).filter(|entry| url.sha256.as_ref().is_none_or(|own| *own == entry.sha256));
        let sha256 = url.sha256.as_ref().or(entry.map(|entry| &entry.sha256)).ok_or_else(|| {
            Error::Config(format!(
                "url:{url} has no checksum; add #sha256=CHECKSUM to it, or list it in the pack's `urls`"
            ))
        })?;
        let paths = match entry {
            Some(entry) if url.paths.is_empty() => &entry.paths,
            _ => &url.paths,
        };
        if !paths.is_empty() && !archive::is_archive(Path::new(url.file_name())) {
            return Err(Error::Config(format!("url:{url} is no zip or tar archive, so it has no paths; remove them")));
        }
        Ok(Self {
            origin: Origin::Web(url),
            sha256,
            paths,
            bytes: entry.map(|entry| entry.bytes),
            licence: entry.map(|entry| entry.licence.as_str()),
        })
    }

    /// The name under which it is published.
    pub fn file_name(&self) -> &'a str {
        match self.origin {
            Origin::Registry(package) => &package.file.name.0,
            Origin::Web(url) => url.file_name(),
        }
    }

    /// The name under which the store keeps it. Two URLs may end in the same name, so theirs includes the checksum.
    pub fn kept_name(&self) -> String {
        match self.origin {
            Origin::Registry(_) => self.file_name().to_owned(),
            Origin::Web(_) => format!("{}-{}", &self.sha256.0[..digest::SHORT], self.file_name()),
        }
    }

    /// What identifies the data that the plugin gets from it.
    pub fn content(&self) -> String {
        let sha256 = &self.sha256.0;
        match self.origin {
            // Trained models record this for a built-in package, so it must stay the bare checksum.
            Origin::Registry(_) if builtin_package(self.sha256).is_some_and(|own| own.paths == self.paths) => {
                sha256.clone()
            }
            _ => {
                let paths = itertools::join(self.paths.iter().map(|path| path.0.display()), "\t");
                format!("{sha256} {} {paths}", self.file_name())
            }
        }
    }

    pub fn is_archive(&self) -> bool {
        archive::is_archive(Path::new(self.file_name()))
    }

    /// Whether a file has the pinned checksum.
    pub fn matches(&self, path: &Path) -> bool {
        digest::matches(path, self.sha256)
    }

    /// Refuses a file that does not have the pinned checksum.
    pub fn check(&self, path: &Path) -> Result<()> {
        let found = digest::of_file(path)?;
        if found != self.sha256.0 {
            let (name, expected) = (self.file_name(), &self.sha256.0);
            return Err(self.failure(format!("{name} has the SHA-256 {found}, but {expected} is pinned; get it again")));
        }
        Ok(())
    }

    /// Refuses a download that would fail for want of a client.
    pub fn require_client(&self) -> Result<()> {
        match self.origin {
            Origin::Registry(package) => registry::command(package).map(drop),
            Origin::Web(_) => Ok(()),
        }
    }

    /// Downloads it into an empty folder, checks it, and gives its path.
    pub fn download(&self, folder: &Path) -> Result<PathBuf> {
        let path = folder.join(self.file_name());
        match self.origin {
            Origin::Registry(package) => registry::download(package, folder)?,
            Origin::Web(url) => self.download_url(url, &path)?,
        }
        self.check(&path)?;
        Ok(path)
    }

    fn download_url(&self, url: &Url, path: &Path) -> Result<()> {
        let request = http::agent(http::STALL_TIMEOUT).get(&url.address);
        let response = request.call().map_err(|error| self.failure(http::describe(&error)))?;
        if !response.status().is_success() {
            return Err(self.failure(format!("the server answered {}; check the address", response.status())));
        }
        let body = response.into_body();
        let mut progress = Progress::bytes(&format!("Downloading {}", self.file_name()), body.content_length());
        // One byte past the pinned size is enough to fail the check, so a wrong file cannot fill the disk.
        let body = body.into_reader().take(self.bytes.map_or(u64::MAX, |bytes| bytes.saturating_add(1)));
        let mut file = File::create(path).at(path)?;
        let copied = http::save(body, &mut file, &mut progress);
        copied.map_err(|problem| self.failure(problem))?;
        file.sync_all().at(path)
    }

    /// Unpacks the downloaded archive `file` into an empty folder, and gives the paths that the plugin gets.
    pub fn unpack(&self, file: &Path, folder: &Path) -> Result<Vec<PathBuf>> {
        archive::extract(file, folder).at(file)?;
        if let Origin::Registry(Package { unpack: Some(inner), .. }) = self.origin {
            let inner = folder.join(&inner.0);
            archive::extract(&inner, folder).and_then(|()| fs::remove_file(&inner)).at(&inner)?;
        }
        if self.paths.is_empty() {
            return Ok(vec![only_entry(folder)?.unwrap_or_else(|| folder.to_owned())]);
        }
        if let Some(absent) = self.paths.iter().find(|path| !folder.join(&path.0).exists()) {
            return Err(Error::Config(format!("{self} has no {}; correct its paths", absent.0.display())));
        }
        Ok(self.paths.iter().map(|path| folder.join(&path.0)).collect())
    }

    fn failure(&self, problem: String) -> Error {
        Error::Download { what: self.to_string(), problem }
    }
}

impl fmt::Display for Artifact<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.origin {
            Origin::Registry(package) => write!(f, "{} {}", package.name.0, package.version.0),
            Origin::Web(url) => url.fmt(f),
        }
    }
}

/// The one file or folder that a folder holds, if it holds exactly one. Most archives wrap their contents so.
fn only_entry(folder: &Path) -> Result<Option<PathBuf>> {
    let entries = folder.read_dir().and_then(Iterator::collect::<io::Result<Vec<_>>>).at(folder)?;
    Ok(if let [entry] = &entries[..] { Some(entry.path()) } else { None })
}
