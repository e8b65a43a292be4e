//! Keeps a damaged built file from being served.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Instant, SystemTime};

use lexent_sdk::{Result, store};

/// A built file that a plugin has open, with the outcome of its last check against its checksum.
///
/// Plugins go on reading the file while they serve, so one check at the start is not enough. The file is held open here
/// too, which keeps the checks on the bytes that the plugin sees even after a pull has put another file under its name.
pub(super) struct WatchedFile {
    path: PathBuf,
    file: File,
    last_check: Mutex<Option<Check>>,
}

struct Check {
    started: Instant,
    stamp: Option<Stamp>,
    outcome: Result<()>,
}

/// A file's length and time of change, of which any write changes one.
type Stamp = (u64, SystemTime);

impl WatchedFile {
    /// Opens a file, if it is in the SDK's format. Only its own plugin can check any other.
    pub fn open(path: &Path) -> Option<Self> {
        store::header_of(path)?;
        Some(Self { path: path.to_owned(), file: File::open(path).ok()?, last_check: Mutex::default() })
    }

    pub fn bytes(&self) -> u64 {
        self.stamp().map_or(0, |(bytes, _)| bytes)
    }

    /// Checks every byte, unless that has been done since the file was last written to.
    pub fn verify_if_changed(&self) -> Result<()> {
        self.verify_unless(|_| true)
    }

    /// Checks every byte, unless that has been done since both `time` and the file's last change. A failing disk
    /// damages a file without writing to it.
    pub fn verify_since(&self, time: Instant) -> Result<()> {
        self.verify_unless(|check| check.started >= time)
    }

    fn verify_unless(&self, is_recent: impl Fn(&Check) -> bool) -> Result<()> {
        let stamp = self.stamp();
        let mut last_check = self.last_check();
        if let Some(check) = last_check.as_ref().filter(|check| check.stamp == stamp) {
            if is_recent(check) {
                return check.outcome.clone();
            }
            // Nothing has changed as far as anyone knows, so requests need not wait for this check.
            drop(last_check);
            let check = self.check(stamp);
            return self.last_check().insert(check).outcome.clone();
        }
        last_check.insert(self.check(stamp)).outcome.clone()
    }

    fn check(&self, stamp: Option<Stamp>) -> Check {
        Check { started: Instant::now(), stamp, outcome: store::verify(&self.file, &self.path) }
    }

    fn stamp(&self) -> Option<Stamp> {
        let metadata = self.file.metadata().ok()?;
        Some((metadata.len(), metadata.modified().ok()?))
    }

    fn last_check(&self) -> MutexGuard<'_, Option<Check>> {
        self.last_check.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
