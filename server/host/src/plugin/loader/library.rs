//! A plugin's shared library, loaded from a private copy.
//!
//! Writing into a loaded library crashes its process, and `cp` over an installed release does just that. So on Linux a
//! library is first copied into memory. The process of an isolated resource inherits that copy, and so runs the same
//! code after every restart.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::plugin::boundary::Plugin;

/// A copy of a library in memory. It is freed once it is dropped and no child process has it any more.
#[derive(Debug)]
pub(crate) struct PrivateCopy {
    path: PathBuf,
    _file: File,
}

impl PrivateCopy {
    /// Copies a library, where the system allows it. With `inheritable`, the copy has the same path in child processes.
    #[cfg(target_os = "linux")]
    pub fn of(library: &Path, inheritable: bool) -> Option<Self> {
        use std::os::fd::AsRawFd;

        use rustix::fs::{MemfdFlags, memfd_create};

        let flags = if inheritable { MemfdFlags::empty() } else { MemfdFlags::CLOEXEC };
        let mut file = File::from(memfd_create(library.file_name()?, flags).ok()?);
        std::io::copy(&mut File::open(library).ok()?, &mut file).ok()?;
        Some(Self { path: format!("/proc/self/fd/{}", file.as_raw_fd()).into(), _file: file })
    }

    #[cfg(not(target_os = "linux"))]
    pub fn of(_library: &Path, _inheritable: bool) -> Option<Self> {
        None
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Keeps the copy for the life of the process. The system's loader knows a loaded library by its path, so the
    /// number in that path must never be used again.
    pub fn leak(self) -> &'static Path {
        Box::leak(Box::new(self)).path()
    }
}

/// Loads the plugin of a name from the `copy` of its library, or else from the library itself: one that finds other
/// libraries relative to its own path loads only from there.
pub(super) fn load(name: &str, library: &Path, copy: Option<&Path>) -> Result<Plugin, String> {
    let load = |path: &Path| {
        if is_truncated_elf(path) {
            return Err("is truncated".to_owned());
        }
        Plugin::load(path, &format!("lexent_{name}_plugin"))
    };
    copy.and_then(|copy| load(copy).ok()).map_or_else(|| load(library), Ok)
}

/// The system's loader maps a truncated library without complaint, and then dies of SIGBUS. The table of sections
/// comes last in a 64-bit ELF file, and the header says where it starts.
fn is_truncated_elf(path: &Path) -> bool {
    const SECTION_TABLE_FIELD: usize = 0x28;
    let mut header = [0; 64];
    let metadata = File::open(path).and_then(|mut file| file.read_exact(&mut header).and_then(|()| file.metadata()));
    let section_table = u64::from_ne_bytes(std::array::from_fn(|index| header[SECTION_TABLE_FIELD + index]));
    header.starts_with(b"\x7fELF\x02") && metadata.is_ok_and(|metadata| metadata.len() < section_table)
}
