//! Writes the output so that a killed run can go on where it was, and no one takes half a file for whole.

use std::fs::{self, File};
use std::io::{BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use atomic_write_file::AtomicWriteFile;
use serde::{Deserialize, Serialize};

const SAVE_INTERVAL: Duration = Duration::from_secs(1);

/// How far a run has come. The partial file is sound up to `bytes`.
#[derive(Default, Serialize, Deserialize)]
struct Checkpoint {
    /// The input and the flags, so that another run's rows are never taken over.
    job: String,
    rows: u64,
    failures: u64,
    bytes: u64,
}

pub(super) struct Journal {
    paths: [PathBuf; 3],
    file: BufWriter<File>,
    checkpoint: Checkpoint,
    saved: Instant,
}

impl Journal {
    /// The output, the partial output, and the checkpoint.
    pub fn paths(output: &Path) -> [PathBuf; 3] {
        [output.to_owned(), output.with_added_extension("partial"), output.with_added_extension("progress")]
    }

    pub fn resume(output: &Path, job: String, preamble: &[u8]) -> Result<Self> {
        let paths @ [_, partial, progress] = &Self::paths(output);
        let mut file = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(partial)
            .with_context(|| format!("cannot write {}", partial.display()))?;
        if file.try_lock().is_err() {
            bail!("another run is writing {}; wait for it, or give another `--output`", output.display());
        }
        let length = file.metadata()?.len();
        let earlier = fs::read(progress).ok().and_then(|json| serde_json::from_slice::<Checkpoint>(&json).ok());
        let checkpoint = match earlier.filter(|earlier| earlier.job == job && earlier.bytes <= length) {
            Some(earlier) => {
                eprintln!("Going on after row {}.", earlier.rows);
                earlier
            }
            None => {
                file.write_all(preamble)?;
                Checkpoint { job, bytes: preamble.len() as u64, ..Checkpoint::default() }
            }
        };
        file.set_len(checkpoint.bytes)?;
        file.seek(SeekFrom::End(0))?;
        let mut journal = Self { paths: paths.clone(), file: BufWriter::new(file), checkpoint, saved: Instant::now() };
        journal.save().map(|()| journal)
    }

    /// The rows of the input that are done.
    pub fn rows(&self) -> u64 {
        self.checkpoint.rows
    }

    /// Adds all that one row of the input gave.
    pub fn record(&mut self, output: &[u8], failed: bool) -> Result<()> {
        self.file.write_all(output).with_context(|| format!("cannot write {}", self.paths[1].display()))?;
        self.checkpoint.rows += 1;
        self.checkpoint.failures += u64::from(failed);
        self.checkpoint.bytes += output.len() as u64;
        if self.saved.elapsed() < SAVE_INTERVAL { Ok(()) } else { self.save() }
    }

    pub fn save(&mut self) -> Result<()> {
        self.file
            .flush()
            .and_then(|()| self.file.get_ref().sync_data())
            .with_context(|| format!("cannot write {}", self.paths[1].display()))?;
        let mut progress = AtomicWriteFile::open(&self.paths[2])?;
        serde_json::to_writer(&mut progress, &self.checkpoint)?;
        self.saved = Instant::now();
        Ok(progress.commit()?)
    }

    /// Gives the output its name, and returns the number of rows and of those that failed.
    pub fn finish(mut self) -> Result<(u64, u64)> {
        self.save()?;
        let [output, partial, progress] = &self.paths;
        fs::rename(partial, output)
            .and_then(|()| fs::remove_file(progress))
            .with_context(|| format!("cannot write {}", output.display()))?;
        Ok((self.checkpoint.rows, self.checkpoint.failures))
    }
}
