//! Finds a plugin by its name, and loads it or prepares its process.

mod library;

use std::collections::BTreeMap;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use lexent_sdk::abi::EntryPoint;

pub(super) use self::library::PrivateCopy;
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

/// A library's path, size and time of change, which tell whether it has been replaced. A linked plugin has none.
type Stamp = Option<(PathBuf, u64, Option<SystemTime>)>;

/// The plugins that this process has loaded, by name. A library cannot be unloaded, so it cannot be replaced.
static LOADED: Mutex<BTreeMap<String, (Stamp, Plugin)>> = Mutex::new(BTreeMap::new());

/// The plugins that one configuration can use.
pub(crate) struct Loader {
    /// The folders to search, in order.
    folders: Vec<PathBuf>,
    pub linked: &'static [Linked],
    /// Where a `command` runs.
    working_folder: PathBuf,
}

/// Serves a plugin on standard input and `output`, for an isolated resource of the parent process.
///
/// The program must call this for the arguments `plugin host NAME [LIBRARY [COPY]]`.
pub fn host_plugin(
    name: &str,
    library: Option<&Path>,
    copy: Option<&Path>,
    linked: &[Linked],
    output: impl Write,
) -> Result<()> {
    process::serve(load(name, library, copy, linked)?, io::stdin().lock(), output).at(Path::new("standard output"))
}

impl Loader {
    pub fn new(config: &Config, linked: &'static [Linked]) -> Result<Self> {
        // An absolute path keeps the system's loader from searching elsewhere.
        let mut folders =
            config.plugin_dirs.iter().map(|folder| folder.canonicalize().at(folder)).collect::<Result<Vec<_>>>()?;
        folders.extend(crate::store::bundle::folder());
        Ok(Self { folders, linked, working_folder: config.folder.join(".") })
    }

    /// Finds the code that serves a resource.
    pub fn provider(&self, config: &ResourceConfig) -> Result<Provider> {
        let timeout = Duration::from_secs(config.timeout_seconds.map_or(TIMEOUT_SECONDS, Into::into).into());
        if let [program, arguments @ ..] = &config.command[..] {
            return Ok(Provider::Process(Launch {
                program: program.into(),
                arguments: arguments.iter().map(Into::into).collect(),
                folder: self.working_folder.clone(),
                timeout,
                _library: None,
            }));
        }
        let library = self.find(&config.plugin)?;
        if config.isolated {
            isolate(&config.plugin, library.as_deref(), timeout).map(Provider::Process)
        } else {
            self.load_once(&config.plugin, library.as_deref()).map(Provider::Library)
        }
    }

    /// Loads a plugin into this process, unless it is there already.
    fn load_once(&self, name: &str, library: Option<&Path>) -> Result<Plugin> {
        let stamp = library.map(stamp_of).transpose()?.flatten();
        let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        match loaded.get(name) {
            Some((earlier, plugin)) if *earlier == stamp => Ok(*plugin),
            Some(_) => {
                Err(library_error(name, library, "has changed since it was loaded; restart the server to use it"))
            }
            None => {
                let copy = library.and_then(|path| PrivateCopy::of(path, false)).map(PrivateCopy::leak);
                let plugin = load(name, library, copy, self.linked)?;
                loaded.insert(name.to_owned(), (stamp, plugin));
                Ok(plugin)
            }
        }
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

fn stamp_of(library: &Path) -> Result<Stamp> {
    let metadata = library.metadata().at(library)?;
    Ok(Some((library.to_owned(), metadata.len(), metadata.modified().ok())))
}

/// Prepares the process of an isolated resource, which is this program with `plugin host`.
fn isolate(name: &str, library: Option<&Path>, timeout: Duration) -> Result<Launch> {
    // On Linux, this is the running program even after an upgrade has replaced its file.
    let running = Path::new("/proc/self/exe");
    let program =
        if running.exists() { running.to_owned() } else { std::env::current_exe().at(Path::new("lexent"))? };
    let copy = library.and_then(|path| PrivateCopy::of(path, true));
    let mut arguments = Vec::from(["plugin", "host", name].map(Into::into));
    arguments.extend(library.map(Into::into));
    arguments.extend(copy.as_ref().map(|copy| copy.path().into()));
    Ok(Launch { program: program.into(), arguments, folder: ".".into(), timeout, _library: copy.map(Arc::new) })
}

fn load(name: &str, library: Option<&Path>, copy: Option<&Path>, linked: &[Linked]) -> Result<Plugin> {
    let loaded = match (library, linked.iter().find(|(linked, _)| *linked == name)) {
        (Some(path), _) => library::load(name, path, copy),
        (None, Some(&(_, entry))) => Plugin::enter(entry),
        (None, None) => Err("is missing".to_owned()),
    };
    loaded.map_err(|problem| {
        library_error(name, library, &format!("{problem}; rebuild the plugin for this lexent, or remove the file"))
    })
}

fn library_error(name: &str, library: Option<&Path>, problem: &str) -> Error {
    Error::Library { path: library.map_or_else(|| file_name(name).into(), Path::to_owned), problem: problem.to_owned() }
}
