//! Finds a plugin by its name.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use lexent_sdk::abi::EntryPoint;

use super::Plugin;
use crate::error::At;
use crate::{Error, Result};

/// A plugin that is linked into the program, by name and entry point. It serves only where there is
/// no library of that name.
pub type Linked = (&'static str, EntryPoint);

pub(crate) struct Loader {
    folders: Vec<PathBuf>,
    linked: &'static [Linked],
}

impl Loader {
    pub fn new(plugin_dirs: &[PathBuf], linked: &'static [Linked]) -> Result<Self> {
        // An absolute path keeps the system's loader from searching elsewhere.
        let mut folders =
            plugin_dirs.iter().map(|folder| folder.canonicalize().at(folder)).collect::<Result<Vec<_>>>()?;
        folders.extend(std::env::current_exe().ok().as_deref().and_then(Path::parent).map(Path::to_owned));
        Ok(Self { folders, linked })
    }

    pub fn load(&self, name: &str) -> Result<Plugin> {
        if !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
            let remedy = "give the NAME of liblexent_NAME, and put its folder in `plugin_dirs`";
            return Err(Error::Config(format!("`{name}` is no plugin name; {remedy}")));
        }
        let file = format!("{DLL_PREFIX}lexent_{name}{DLL_SUFFIX}");
        if let Some(path) = self.folders.iter().map(|folder| folder.join(&file)).find(|path| path.exists()) {
            let loaded = match is_truncated_elf(&path) {
                true => Err("is truncated".to_owned()),
                false => Plugin::load(&path, &format!("lexent_{name}_plugin")),
            };
            let remedy = "rebuild the plugin for this lexent, or remove the file";
            return loaded.map_err(|problem| Error::Library { path, problem: format!("{problem}; {remedy}") });
        }
        let Some(&(_, entry)) = self.linked.iter().find(|(linked, _)| *linked == name) else {
            let folders: Vec<_> = self.folders.iter().map(|folder| folder.display().to_string()).collect();
            let names: Vec<_> = self.linked.iter().map(|(name, _)| *name).collect();
            return Err(Error::Config(format!(
                "there is no plugin `{name}`: {file} is not in {}; add its folder to `plugin_dirs`, or use one of: {}",
                folders.join(" or "),
                names.join(", "),
            )));
        };
        Plugin::enter(entry).map_err(|problem| Error::Library { path: file.into(), problem })
    }
}

/// The system's loader maps such a file without complaint, and then dies of SIGBUS. The table of
/// sections comes last in a 64-bit ELF file, and the header says where.
fn is_truncated_elf(path: &Path) -> bool {
    let mut header = [0; 64];
    let length = File::open(path).and_then(|mut file| file.read_exact(&mut header).and_then(|()| file.metadata()));
    let sections = u64::from_ne_bytes(std::array::from_fn(|index| header[0x28 + index]));
    header.starts_with(b"\x7fELF\x02") && length.is_ok_and(|metadata| metadata.len() < sections)
}
