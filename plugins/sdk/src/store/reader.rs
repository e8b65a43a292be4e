//! Reads a built file through a memory map.

use std::fmt::Display;
use std::fs::File;
use std::marker::PhantomData;
use std::ops::{Deref, Range};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytemuck::Pod;
use memmap2::Mmap;
use prost::Message;

use super::{Directory, Format, Header, MAGIC, read_at};
use crate::{Error, Result};

struct Mapping {
    path: PathBuf,
    file: File,
    bytes: Mmap,
}

impl Mapping {
    fn open(path: &Path) -> Result<Self> {
        let unreadable = |error| Error::Damaged(format!("{} cannot be read: {error}", path.display()));
        let file = File::open(path).map_err(unreadable)?;
        // SAFETY: Built files are the host's own read-only copies. It replaces one by renaming
        // another over it, which leaves the mapped bytes as they are. So does a writer that adds sections.
        #[allow(unsafe_code)]
        let bytes = unsafe { Mmap::map(&file) }.map_err(unreadable)?;
        Ok(Self { path: path.to_owned(), file, bytes })
    }

    fn damaged(&self, problem: impl Display) -> Error {
        Error::Damaged(format!("{} {problem}", self.path.display()))
    }
}

/// A built file, mapped into memory.
pub struct Store {
    mapping: Arc<Mapping>,
    directory: Directory,
}

impl Store {
    /// Maps a file, and checks its header and length without reading its sections.
    pub fn open(path: &Path, format: Format) -> Result<Self> {
        let mapping = Mapping::open(path)?;

        let header = mapping.bytes.get(..size_of::<Header>()).map(bytemuck::pod_read_unaligned::<Header>);
        let header = header.ok_or_else(|| mapping.damaged("is truncated inside its header"))?;
        if header.magic != MAGIC || header.name != format.padded_name() {
            return Err(mapping.damaged(format_args!("is not a built {} file", format.name)));
        }
        let version = u32::from_le_bytes(header.version);
        if version != format.version {
            let expected = format.version;
            return Err(mapping.damaged(format_args!("has format version {version}, but this plugin reads {expected}")));
        }
        header.check_length(mapping.bytes.len() as u64).map_err(|problem| mapping.damaged(problem))?;
        let directory = directory(&mapping.bytes).ok_or_else(|| mapping.damaged("has a damaged directory"))?;
        Ok(Self { mapping: Arc::new(mapping), directory })
    }

    /// Maps a file that is still being written, and so has neither header nor directory.
    pub(super) fn unfinished(path: &Path, directory: Directory) -> Result<Self> {
        Ok(Self { mapping: Arc::new(Mapping::open(path)?), directory })
    }

    /// Reads the whole file, and compares it with its checksum.
    pub fn verify(&self) -> Result<()> {
        super::verify(&self.mapping.file, &self.mapping.path)
    }

    /// Whether there is a section of this name.
    pub fn has(&self, name: &str) -> bool {
        self.directory.sections.contains_key(name)
    }

    /// A section, as a slice of plain values.
    pub fn section<T: Pod>(&self, name: &str) -> Result<Section<T>> {
        let range = self.directory.sections.get(name).map(|extent| extent.start as usize..extent.end as usize);
        let sound = |range: &Range<usize>| {
            self.mapping.bytes.get(range.clone()).is_some_and(|bytes| bytemuck::try_cast_slice::<_, T>(bytes).is_ok())
        };
        let range = range.filter(sound).ok_or_else(|| self.damaged(format_args!("lacks its section `{name}`")))?;
        Ok(Section { mapping: Arc::clone(&self.mapping), range, values: PhantomData })
    }

    /// The error for a file that is not as it was written. `problem` follows the file's name.
    pub fn damaged(&self, problem: impl Display) -> Error {
        self.mapping.damaged(problem)
    }
}

fn directory(bytes: &[u8]) -> Option<Directory> {
    let (rest, start) = bytes.split_last_chunk()?;
    Directory::decode(rest.get(usize::try_from(u64::from_le_bytes(*start)).ok()?..)?).ok()
}

/// A section of a [`Store`]. It keeps the file mapped.
pub struct Section<T> {
    mapping: Arc<Mapping>,
    range: Range<usize>,
    values: PhantomData<T>,
}

impl<T> Section<T> {
    /// The error for a section that is not as it was written.
    pub fn damaged(&self) -> Error {
        self.mapping.damaged("has damaged contents")
    }

    /// Takes its pages out of the process's resident memory, until they are next read.
    pub fn release(&self) {
        // SAFETY: The map is of a file that never changes, so a page comes back as it was. A failure only leaves it.
        #[cfg(unix)]
        #[allow(unsafe_code)]
        let _ = unsafe {
            let Range { start, end } = self.range;
            self.mapping.bytes.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, start, end - start)
        };
    }
}

impl<T: Pod> Section<T> {
    /// Copies some values out without mapping their pages. The system maps megabytes around each byte
    /// that is touched, so a large table that is read here and there would soon be resident as a whole.
    pub fn read(&self, values: Range<usize>) -> Result<Vec<T>> {
        let mut copy = vec![T::zeroed(); self.get(values.clone()).ok_or_else(|| self.damaged())?.len()];
        let offset = self.range.start + values.start * size_of::<T>();
        let read = read_at(&self.mapping.file, bytemuck::cast_slice_mut(&mut copy), offset as u64);
        read.map_err(|error| self.mapping.damaged(format_args!("cannot be read: {error}")))?;
        Ok(copy)
    }
}

impl<T: Pod> Deref for Section<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.mapping.bytes[self.range.clone()])
    }
}

impl AsRef<[u8]> for Section<u8> {
    fn as_ref(&self) -> &[u8] {
        self
    }
}
