//! Writes the output so that a killed run can be resumed, and an incomplete file is never taken for a complete one.
//!
//! Rows go to `OUTPUT.partial`, which is renamed when it is complete. `OUTPUT.progress` records how far it is valid.

use std::fs::{self, File};
use std::io::{BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use atomic_write_file::AtomicWriteFile;
use serde::{Deserialize, Serialize};

/// The most work that a kill can cost. Each save waits for the disk.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);

/// Everything that the output depends on. A run resumes only an earlier run of the same job.
#[derive(Serialize, Deserialize)]
pub(super) struct Job {
    /// The digest of the input.
    pub input: String,
    /// The flags, and the format that the input was read in.
    pub settings: String,
    /// The `resources_version` of the replies.
    pub resources: String,
    /// The version and build of this program.
    pub program: String,
}

impl Job {
    /// Names the first part in which another job differs.
    fn difference(&self, other: &Self) -> Option<&'static str> {
        let parts = [
            ("other input", self.input == other.input),
            ("other settings", self.settings == other.settings),
            ("other resources", self.resources == other.resources),
            ("another version of lexent", self.program == other.program),
        ];
        parts.into_iter().find(|(_, is_same)| !is_same).map(|(name, _)| name)
    }
}

/// How far a run has come.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Counts {
    /// The rows of the input that are done.
    pub rows: u64,
    /// How many of those have an error.
    pub failures: u64,
    /// The length of the partial output up to the end of those rows.
    bytes: u64,
}

/// The content of `OUTPUT.progress`.
#[derive(Serialize, Deserialize)]
struct Checkpoint {
    job: Job,
    counts: Counts,
}

/// The files that a run writes.
pub(super) struct Paths {
    pub output: PathBuf,
    pub partial: PathBuf,
    pub progress: PathBuf,
}

impl Paths {
    pub fn new(output: &Path) -> Result<Self> {
        // The final rename would replace a pipe, a device or a link itself, and not write through it.
        ensure!(!output.exists() || output.is_file(), "{} is not a file; give `--output` a file", output.display());
        let output = if output.is_symlink() { output.canonicalize().unwrap_or(output.into()) } else { output.into() };
        Ok(Self {
            partial: output.with_added_extension("partial"),
            progress: output.with_added_extension("progress"),
            output,
        })
    }

    pub fn folder(&self) -> &Path {
        self.output.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }
}

pub(super) struct Journal {
    paths: Paths,
    partial: BufWriter<File>,
    checkpoint: Checkpoint,
    last_save: Instant,
}

impl Journal {
    /// Resumes an unfinished run of this job, or else starts a new output with `preamble`.
    pub fn open(paths: Paths, job: Job, preamble: &[u8]) -> Result<Self> {
        let mut partial = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(&paths.partial)
            .with_context(|| cannot_write(&paths.partial))?;
        if partial.try_lock().is_err() {
            bail!("another run is writing {}; wait for it, or give another `--output`", paths.output.display());
        }
        let counts = resumable_counts(&paths.progress, &job, partial.metadata()?.len()).unwrap_or_default();
        partial.set_len(counts.bytes)?;
        partial.seek(SeekFrom::End(0))?;

        let checkpoint = Checkpoint { job, counts };
        let mut journal = Self { paths, partial: BufWriter::new(partial), checkpoint, last_save: Instant::now() };
        // Another job's checkpoint is replaced before any byte is written, so that it never describes this job's rows.
        journal.save()?;
        if counts.bytes == 0 {
            journal.append(preamble)?;
        }
        Ok(journal)
    }

    pub fn rows_done(&self) -> u64 {
        self.checkpoint.counts.rows
    }

    /// Adds the output of one row of the input.
    pub fn record(&mut self, output: &[u8], failed: bool) -> Result<()> {
        self.append(output)?;
        self.checkpoint.counts.rows += 1;
        self.checkpoint.counts.failures += u64::from(failed);
        if self.last_save.elapsed() >= SAVE_INTERVAL {
            self.save()?;
        }
        Ok(())
    }

    fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.partial.write_all(bytes).with_context(|| cannot_write(&self.paths.partial))?;
        self.checkpoint.counts.bytes += bytes.len() as u64;
        Ok(())
    }

    /// Puts the rows on the disk, and then the checkpoint that counts them.
    pub fn save(&mut self) -> Result<()> {
        let synced = self.partial.flush().and_then(|()| self.partial.get_ref().sync_data());
        synced.with_context(|| cannot_write(&self.paths.partial))?;
        let mut progress = AtomicWriteFile::open(&self.paths.progress)?;
        progress.write_all(&serde_json::to_vec(&self.checkpoint)?)?;
        progress.commit()?;
        self.last_save = Instant::now();
        Ok(())
    }

    /// Renames the partial output, now that it is complete.
    pub fn finish(mut self) -> Result<Counts> {
        self.save()?;
        let Paths { output, partial, progress } = &self.paths;
        fs::rename(partial, output).and_then(|()| fs::remove_file(progress)).with_context(|| cannot_write(output))?;
        Ok(self.checkpoint.counts)
    }
}

/// The counts of an unfinished run, if this job can resume it. It tells the user whether it can.
fn resumable_counts(progress: &Path, job: &Job, partial_bytes: u64) -> Option<Counts> {
    let obstacle = match serde_json::from_slice::<Checkpoint>(&fs::read(progress).ok()?) {
        Err(_) => "another version of lexent",
        Ok(earlier) => match job.difference(&earlier.job) {
            Some(difference) => difference,
            None if earlier.counts.bytes > partial_bytes => "rows that are no longer in its partial output",
            None => {
                eprintln!("Going on after row {}.", earlier.counts.rows);
                return Some(earlier.counts);
            }
        },
    };
    eprintln!("Starting over, because the unfinished run had {obstacle}.");
    None
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
