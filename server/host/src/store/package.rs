//! Data that comes as an npm or PyPI package.
//!
//! The ecosystem's own client fetches it, so that the user's mirror and proxy settings apply. None
//! of the package's code runs.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use flate2::read::GzDecoder;

use super::manifest::{Client, Package};
use crate::error::At;
use crate::{Error, Result};

impl Package {
    /// The command that downloads the package into its working folder.
    pub fn command(&self) -> Result<Command> {
        let Self { name, version, .. } = self;
        let (programs, arguments): (&[_], _) = match self.client {
            Client::Npm => (&["npm"], format!("pack --ignore-scripts {name}@{version}")),
            Client::Pip => (&["pip", "pip3"], format!("download --no-deps --only-binary :all: {name}=={version}")),
        };
        let program = programs.iter().find_map(|program| which::which(program).ok()).ok_or_else(|| {
            self.failure(format!(
                "`{0}` is not installed; install it, or run `{0} {arguments}` elsewhere and give that folder to \
                 `lexent pull --from`",
                programs[0],
            ))
        })?;
        let mut command = Command::new(program);
        command.args(arguments.split(' '));
        // By itself, npm waits a quarter of an hour for a download that has stalled.
        if ["npm_config_fetch_timeout", "NPM_CONFIG_FETCH_TIMEOUT"].iter().all(|name| std::env::var_os(name).is_none())
        {
            command.env("npm_config_fetch_timeout", "120000");
        }
        Ok(command)
    }

    /// Downloads the archive into an empty folder, and checks it.
    pub fn download(&self, folder: &Path) -> Result<PathBuf> {
        let output = self.command()?.current_dir(folder).stdin(Stdio::null()).output().at(folder)?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(self.failure(format!("check the network and try again. The client said:\n{}", said.trim_end())));
        }
        self.checked(folder.join(&self.file.name))
    }

    pub fn checked(&self, archive: PathBuf) -> Result<PathBuf> {
        if !self.file.matches(&archive) {
            let problem = format!("{} does not have the expected SHA-256; get it again", archive.display());
            return Err(self.failure(problem));
        }
        Ok(archive)
    }

    /// Unpacks the archive into an empty folder, and gives the paths that a plugin gets.
    pub fn unpack(&self, archive: &Path, folder: &Path) -> Result<Vec<PathBuf>> {
        extract(archive, folder).at(archive)?;
        if let Some(inner) = self.unpack.as_ref().map(|inner| folder.join(inner)) {
            extract(&inner, folder).and_then(|()| fs::remove_file(&inner)).at(&inner)?;
        }
        Ok(self.paths.iter().map(|path| folder.join(path)).collect())
    }

    fn failure(&self, problem: String) -> Error {
        Error::Download { what: format!("{} {}", self.name, self.version), problem }
    }
}

/// Both libraries keep every entry inside the folder.
fn extract(archive: &Path, folder: &Path) -> io::Result<()> {
    let file = File::open(archive)?;
    if archive.extension().is_some_and(|extension| extension == "whl") {
        return Ok(zip::ZipArchive::new(file)?.extract(folder)?);
    }
    tar::Archive::new(GzDecoder::new(file)).unpack(folder)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn no_entry_leaves_the_folder() {
        let outer = tempfile::tempdir().unwrap();
        let [folder, tgz, whl] = ["folder", "a.tgz", "a.whl"].map(|name| outer.path().join(name));
        fs::create_dir(&folder).unwrap();

        let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(File::create(&tgz).unwrap(), Default::default()));
        let entries = [("kept", ""), ("../escaped", ""), ("up", ".."), ("up/escaped", "")];
        for (name, link) in entries {
            let mut header = tar::Header::new_gnu();
            header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
            header.as_old_mut().linkname[..link.len()].copy_from_slice(link.as_bytes());
            header.set_entry_type(if link.is_empty() { tar::EntryType::Regular } else { tar::EntryType::Symlink });
            header.set_size(0);
            header.set_cksum();
            tar.append(&header, io::empty()).unwrap();
        }
        tar.into_inner().unwrap().finish().unwrap();
        let mut zip = zip::ZipWriter::new(File::create(&whl).unwrap());
        zip.start_file("../escaped", zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(b"x").unwrap();
        zip.finish().unwrap();

        assert!(extract(&tgz, &folder).is_err() && extract(&whl, &folder).is_err());
        assert!(folder.join("kept").exists() && !outer.path().join("escaped").exists());
    }
}
