//! Checks a whole built file against the checksum in its header.

use std::fs::File;
use std::io;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::Path;

use bytemuck::Zeroable;
use crc32fast::Hasher;

use super::{Header, read_at};
use crate::{Error, Result};

/// How much is read at once. It fits in a core's L2 cache, where the checksum then finds it.
const BUFFER_BYTES: u64 = 256 << 10;

/// A part of a file that is smaller than this is not worth a thread.
const MIN_PART_BYTES: u64 = 32 << 20;

/// Reads every byte of a built file, and compares it with the length and checksum in its header.
///
/// A large file is read on all cores. It is not mapped, so the check adds nothing to the resident memory of the
/// process.
/// `path` is only for the error.
pub fn verify(file: &File, path: &Path) -> Result<()> {
    let damaged = |problem: String| Error::Damaged(format!("{} {problem}", path.display()));
    let unreadable = |error: io::Error| damaged(format!("cannot be read: {error}"));

    let body = size_of::<Header>() as u64..file.metadata().map_err(unreadable)?.len();
    if body.end < body.start {
        return Err(damaged("is truncated inside its header".into()));
    }
    let mut header = Header::zeroed();
    read_at(file, bytemuck::bytes_of_mut(&mut header), 0).map_err(unreadable)?;
    header.check_length(body.end).map_err(damaged)?;
    if hash_in_parallel(file, body).map_err(unreadable)?.finalize().to_le_bytes() != header.checksum {
        return Err(damaged("does not match its checksum".into()));
    }
    Ok(())
}

fn hash_in_parallel(file: &File, range: Range<u64>) -> io::Result<Hasher> {
    let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get) as u64;
    let part_bytes = (range.end - range.start).div_ceil(cores).max(MIN_PART_BYTES);
    let mut parts = chunks(range, part_bytes);
    let first = parts.next().unwrap_or_default();
    std::thread::scope(|scope| {
        let others: Vec<_> = parts.map(|part| scope.spawn(move || hash(file, part))).collect();
        let mut whole = hash(file, first)?;
        for thread in others {
            whole.combine(&thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        }
        Ok(whole)
    })
}

fn hash(file: &File, range: Range<u64>) -> io::Result<Hasher> {
    let (mut hasher, mut buffer) = (Hasher::new(), vec![0; BUFFER_BYTES as usize]);
    for chunk in chunks(range, BUFFER_BYTES) {
        let buffer = &mut buffer[..(chunk.end - chunk.start) as usize];
        read_at(file, buffer, chunk.start)?;
        hasher.update(buffer);
    }
    Ok(hasher)
}

/// Divides a range into consecutive ones of a size. The last may be shorter.
fn chunks(range: Range<u64>, size: u64) -> impl Iterator<Item = Range<u64>> {
    range.clone().step_by(size as usize).map(move |start| start..range.end.min(start + size))
}
