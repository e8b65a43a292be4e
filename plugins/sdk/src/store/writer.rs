//! Writes a built file.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use prost::Message;

use super::{ALIGNMENT, Directory, Extent, Format, Header, MAGIC, Store};
use crate::{Error, Result};

/// Writes a [`Store`](super::Store), section by section.
pub struct Writer {
    path: PathBuf,
    file: File,
    format: Format,
    length: u64,
    checksum: crc32fast::Hasher,
    directory: Directory,
}

impl Writer {
    /// Starts a file. It has no valid header until [`finish`](Self::finish).
    pub fn create(path: &Path, format: Format) -> Result<Self> {
        let mut file = File::create(path).map_err(|error| cannot_write(path, error))?;
        file.write_all(&[0; size_of::<Header>()]).map_err(|error| cannot_write(path, error))?;
        Ok(Self {
            path: path.to_owned(),
            file,
            format,
            length: size_of::<Header>() as u64,
            checksum: crc32fast::Hasher::new(),
            directory: Directory::default(),
        })
    }

    /// Adds a section of plain values.
    pub fn section<T: bytemuck::Pod>(&mut self, name: &str, values: &[T]) -> Result<()> {
        self.section_in_parts(name, [Ok(values)])
    }

    /// Adds a section that may be larger than memory, as its parts come.
    pub fn section_in_parts<T: bytemuck::Pod>(
        &mut self,
        name: &str,
        parts: impl IntoIterator<Item = Result<impl AsRef<[T]>>>,
    ) -> Result<()> {
        let start = self.length.next_multiple_of(ALIGNMENT);
        self.append(&vec![0; (start - self.length) as usize])?;
        for part in parts {
            self.append(bytemuck::cast_slice(part?.as_ref()))?;
        }
        self.directory.sections.insert(name.to_owned(), Extent { start, end: self.length });
        Ok(())
    }

    /// The sections so far, for a plugin that computes further ones from them. Drop it before [`finish`](Self::finish).
    pub fn written(&self) -> Result<Store> {
        Store::unfinished(&self.path, self.directory.clone())
    }

    /// Writes the directory and the header, and waits until the disk has them.
    pub fn finish(mut self) -> Result<()> {
        let directory_start = self.length;
        self.append(&self.directory.encode_to_vec())?;
        self.append(&directory_start.to_le_bytes())?;
        let header = Header {
            magic: MAGIC,
            name: self.format.padded_name(),
            version: self.format.version.to_le_bytes(),
            checksum: self.checksum.finalize().to_le_bytes(),
            length: self.length.to_le_bytes(),
        };
        self.file
            .rewind()
            .and_then(|()| self.file.write_all(bytemuck::bytes_of(&header)))
            .and_then(|()| self.file.sync_all())
            .map_err(|error| cannot_write(&self.path, error))
    }

    fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.checksum.update(bytes);
        self.length += bytes.len() as u64;
        self.file.write_all(bytes).map_err(|error| cannot_write(&self.path, error))
    }
}

fn cannot_write(path: &Path, error: io::Error) -> Error {
    Error::in_file(path, format_args!("cannot write: {error}; check the folder's space and permissions"))
}
