//! Finds a plugin by its name.

use std::collections::BTreeMap;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use lexent_sdk::abi::EntryPoint;

use super::boundary::Plugin;
use super::process::{self, Launch};
use super::provider::Provider;
use crate::config::ResourceConfig;
use crate::error::At;
use crate::{Config, Error, Result};

/// How long an isolated resource may take over a call, unless it is told otherwise.
const TIMEOUT_SECONDS: u32 = 10;

/// A plugin that is linked into the program, by name and entry point. It serves only where there is
/// no library of that name.
pub type Linked = (&'static str, EntryPoint);

/// A library's file, size and time of change. None for a linked plugin.
type Stamp = Option<(PathBuf, u64, Option<SystemTime>)>;

/// What this process has loaded under each name. It cannot be unloaded, so it cannot be replaced.
static LOADED: Mutex<BTreeMap<String, (Stamp, Plugin)>> = Mutex::new(BTreeMap::new());

pub(crate) struct Loader {
    folders: Vec<PathBuf>,
    pub linked: &'static [Linked],
    /// Where a `command` runs.
    working_folder: PathBuf,
}

/// Serves a plugin to the process that started this one, which has an isolated resource. The program must run
/// this for the arguments `plugin host NAME [FILE]`.
pub fn host_plugin(name: &str, library: Option<&Path>, linked: &[Linked], output: impl Write) -> Result<()> {
    process::serve(load(name, library, linked)?, io::stdin().lock(), output).at(Path::new("standard output"))
}

impl Loader {
    pub fn new(config: &Config, linked: &'static [Linked]) -> Result<Self> {
        // An absolute path keeps the system's loader from searching elsewhere.
        let mut folders =
            config.plugin_dirs.iter().map(|folder| folder.canonicalize().at(folder)).collect::<Result<Vec<_>>>()?;
        folders.extend(crate::store::bundle::folder());
        Ok(Self { folders, linked, working_folder: config.folder.join(".") })
    }

    pub fn provider(&self, config: &ResourceConfig) -> Result<Provider> {
        let timeout = Duration::from_secs(config.timeout_seconds.map_or(TIMEOUT_SECONDS, Into::into).into());
        let launch = |program, arguments, folder| Provider::Process(Launch { program, arguments, folder, timeout });
        if let [program, arguments @ ..] = &config.command[..] {
            return Ok(launch(program.into(), arguments.iter().map(Into::into).collect(), self.working_folder.clone()));
        }
        let (name, library) = (&config.plugin, self.find(&config.plugin)?);
        if config.isolated {
            // On Linux, this is the running program even after an upgrade has replaced its file.
            let program = Some(PathBuf::from("/proc/self/exe"))
                .filter(|path| path.exists())
                .map_or_else(std::env::current_exe, Ok);
            let arguments = ["plugin", "host", name].map(Into::into).into_iter().chain(library.map(Into::into));
            return Ok(launch(program.at(Path::new("lexent"))?.into(), arguments.collect(), ".".into()));
        }

        let stamp =
            |path: &PathBuf| path.metadata().map(|file| (path.clone(), file.len(), file.modified().ok())).at(path);
        let (stamp, mut loaded) =
            (library.as_ref().map(stamp).transpose()?, LOADED.lock().unwrap_or_else(PoisonError::into_inner));
        let plugin = match loaded.get(name) {
            Some((earlier, plugin)) if *earlier == stamp => *plugin,
            Some(_) => {
                let problem = "has changed since it was loaded; restart the server to use it".into();
                return Err(Error::Library { path: library.unwrap_or_else(|| file_name(name).into()), problem });
            }
            None => load(name, library.as_deref(), self.linked)?,
        };
        loaded.insert(name.clone(), (stamp, plugin));
        Ok(Provider::Library(plugin))
    }

    /// The library of a name, or none if only the linked plugin has it.
    fn find(&self, name: &str) -> Result<Option<PathBuf>> {
        if !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
            let remedy = "give the NAME of liblexent_NAME, and put its folder in `plugin_dirs`";
            return Err(Error::Config(format!("`{name}` is no plugin name; {remedy}")));
        }
        let file = file_name(name);
        let found = self.folders.iter().map(|folder| folder.join(&file)).find(|path| path.exists());
        if found.is_none() && self.linked.iter().all(|(linked, _)| *linked != name) {
            let folders: Vec<_> = self.folders.iter().map(|folder| folder.display().to_string()).collect();
            let names: Vec<_> = self.linked.iter().map(|(name, _)| *name).collect();
            return Err(Error::Config(format!(
                "there is no plugin `{name}`: {file} is not in {}; add its folder to `plugin_dirs`, or use one of: {}",
                folders.join(" or "),
                names.join(", "),
            )));
        }
        Ok(found)
    }
}

fn file_name(name: &str) -> String {
    format!("{DLL_PREFIX}lexent_{name}{DLL_SUFFIX}")
}

fn load(name: &str, library: Option<&Path>, linked: &[Linked]) -> Result<Plugin> {
    let loaded = match (library, linked.iter().find(|(linked, _)| *linked == name)) {
        (Some(path), _) if is_truncated_elf(path) => Err("is truncated".to_owned()),
        (Some(path), _) => {
            let load = |path: &Path| Plugin::load(path, &format!("lexent_{name}_plugin"));
            // A library that finds others relative to itself only loads from its own folder.
            private_copy(path).and_then(|copy| load(&copy).ok()).map_or_else(|| load(path), Ok)
        }
        (None, Some(&(_, entry))) => Plugin::enter(entry),
        (None, None) => Err("is missing".to_owned()),
    };
    loaded.map_err(|problem| Error::Library {
        path: library.map_or_else(|| file_name(name).into(), Path::to_owned),
        problem: format!("{problem}; rebuild the plugin for this lexent, or remove the file"),
    })
}

/// Writing into a loaded library crashes its process, and `cp` does just that. So a user's library is loaded from
/// a copy in memory. Those beside the program are only ever replaced with it.
#[cfg(target_os = "linux")]
fn private_copy(path: &Path) -> Option<PathBuf> {
    use std::os::fd::IntoRawFd;

    use rustix::fs::{MemfdFlags, memfd_create};

    if path.parent() == crate::store::bundle::folder().as_deref() {
        return None;
    }
    let mut copy = File::from(memfd_create(path.file_name()?, MemfdFlags::CLOEXEC).ok()?);
    io::copy(&mut File::open(path).ok()?, &mut copy).ok()?;
    // The system's loader knows a library by its path, so this number must never be used again.
    Some(format!("/proc/self/fd/{}", copy.into_raw_fd()).into())
}

#[cfg(not(target_os = "linux"))]
fn private_copy(_: &Path) -> Option<PathBuf> {
    None
}

/// The system's loader maps such a file without complaint, and then dies of SIGBUS. The table of
/// sections comes last in a 64-bit ELF file, and the header says where.
fn is_truncated_elf(path: &Path) -> bool {
    let mut header = [0; 64];
    let length = File::open(path).and_then(|mut file| file.read_exact(&mut header).and_then(|()| file.metadata()));
    let sections = u64::from_ne_bytes(std::array::from_fn(|index| header[0x28 + index]));
    header.starts_with(b"\x7fELF\x02") && length.is_ok_and(|metadata| metadata.len() < sections)
}
