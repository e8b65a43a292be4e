//! Sums counts by sorting them on disk, so that they may be larger than memory.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::Path;

use itertools::Itertools;
use lexent_sdk::store::Writer;
use lexent_sdk::{Error, Result};

use crate::{Record, hash};

/// How many records are added or merged between two lines of progress.
const REPORT_EVERY: u64 = 20_000_000;

const RECORDS_PER_WRITE: usize = 1 << 16;

/// Collects counts in sorted runs, each as large as the memory allows, and merges the runs at the end.
pub(crate) struct Counter<'a> {
    folder: &'a Path,
    /// How many records fit in the memory.
    capacity: usize,
    /// The records that are not yet in a run.
    pending: Vec<Record>,
    /// Sorted temporary files, each with its number of records.
    runs: Vec<(File, u64)>,
    added: u64,
}

impl<'a> Counter<'a> {
    /// Keeps its runs beside the output, since the system's temporary folder is often in memory.
    pub fn beside(output: &'a Path, memory: usize) -> Self {
        let (folder, capacity) = (output.parent().unwrap_or(output), memory / size_of::<Record>());
        Self { folder, capacity, pending: Vec::new(), runs: Vec::new(), added: 0 }
    }

    pub fn add(&mut self, ngram: &str, count: u64) -> Result<(), String> {
        self.pending.push(Record { hash: hash(ngram), count });
        self.added += 1;
        if self.added.is_multiple_of(REPORT_EVERY) {
            eprintln!("Counted {} million n-grams", self.added / 1_000_000);
        }
        if self.pending.len() < self.capacity { Ok(()) } else { self.spill().map_err(cannot_sort) }
    }

    /// Sorts the pending records and writes them to disk as a run.
    fn spill(&mut self) -> io::Result<()> {
        self.pending.sort_unstable_by_key(|record| record.hash);
        self.pending.dedup_by(|next, kept| kept.absorb(next));
        let mut file = tempfile::tempfile_in(self.folder)?;
        file.write_all(bytemuck::cast_slice(&self.pending)).and_then(|()| file.rewind())?;
        self.runs.push((file, self.pending.len() as u64));
        self.pending.clear();
        Ok(())
    }

    /// Merges the runs into a section of the built file, with one record for each n-gram.
    pub fn write(mut self, writer: &mut Writer, section: &str) -> Result<()> {
        let failed = |error| Error::Invalid(cannot_sort(error));
        self.spill().map_err(failed)?;
        let total: u64 = self.runs.iter().map(|(_, records)| records).sum();
        let runs = self.runs.into_iter().map(|(file, records)| {
            let mut file = BufReader::with_capacity(1 << 16, file);
            (0..records).map(move |_| {
                let mut record = Record { hash: 0, count: 0 };
                file.read_exact(bytemuck::bytes_of_mut(&mut record)).map(|()| record)
            })
        });
        // An error sorts first, and so ends the merge at once.
        let order = |record: &io::Result<Record>| record.as_ref().ok().map(|record| record.hash);
        let merged = runs.kmerge_by(|a, b| order(a) < order(b)).zip(1u64..).map(|(record, merged)| {
            if merged.is_multiple_of(REPORT_EVERY) {
                eprintln!("Merging {}%", 100 * merged / total);
            }
            record
        });
        let summed = merged.coalesce(|mut kept, next| match (&mut kept, &next) {
            (Ok(record), Ok(next)) if record.hash == next.hash => {
                record.absorb(next);
                Ok(kept)
            }
            _ => Err((kept, next)),
        });
        let parts = summed.chunks(RECORDS_PER_WRITE);
        writer.section_in_parts(
            section,
            parts.into_iter().map(|part| part.collect::<io::Result<Vec<_>>>().map_err(failed)),
        )
    }
}

impl Record {
    /// Adds the count of a record of the same n-gram, and says whether it was one.
    fn absorb(&mut self, other: &Self) -> bool {
        if self.hash == other.hash {
            self.count = self.count.saturating_add(other.count);
        }
        self.hash == other.hash
    }
}

fn cannot_sort(error: io::Error) -> String {
    format!(
        "cannot sort on disk: {error}; check the free space, or raise `sort_mebibytes` so that fewer files are open"
    )
}
