//! The file that a plugin builds once and maps when it serves: named sections behind a header.
//!
//! | Bytes | Holds, with numbers in little-endian order |
//! |---|---|
//! | 8 | the magic number, `LEXENT\r\n` |
//! | 16 | the format's name, padded with zeros |
//! | 4 | the format's version |
//! | 4 | the CRC-32 of everything after the header |
//! | 8 | the length of the file |
//! | any | the sections, each starting at a multiple of 64 |
//! | any | their directory, as a protobuf message |
//! | 8 | the offset of the directory |

mod checksum;
mod reader;
mod table;
mod writer;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub use checksum::verify;
pub use reader::{Section, Store};
pub use table::Table;
pub use writer::Writer;

const MAGIC: [u8; 8] = *b"LEXENT\r\n";

/// One cache line, so that SIMD loads from a section never straddle two.
const ALIGNMENT: u64 = 64;

/// The header of a file, if it is a built one. It holds the checksum and the length, and so identifies the content.
pub fn header_of(path: &Path) -> Option<Vec<u8>> {
    let mut header = vec![0; size_of::<Header>()];
    File::open(path).and_then(|mut file| file.read_exact(&mut header)).ok()?;
    header.starts_with(&MAGIC).then_some(header)
}

/// What a plugin keeps in the sections of its files.
#[derive(Debug, Clone, Copy)]
pub struct Format {
    /// At most 16 bytes.
    pub name: &'static str,
    /// Raised when older code could no longer read the sections.
    pub version: u32,
}

impl Format {
    fn padded_name(self) -> [u8; 16] {
        std::array::from_fn(|index| self.name.as_bytes().get(index).copied().unwrap_or(0))
    }
}

impl std::fmt::Display for Format {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}-{}", self.name, self.version)
    }
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Header {
    magic: [u8; 8],
    name: [u8; 16],
    version: [u8; 4],
    checksum: [u8; 4],
    length: [u8; 8],
}

impl Header {
    /// Says what is wrong if a file does not have the length that its header records.
    fn check_length(&self, length: u64) -> Result<(), String> {
        let expected = u64::from_le_bytes(self.length);
        if length != expected {
            return Err(format!("is truncated or padded: it has {length} bytes of {expected}"));
        }
        Ok(())
    }
}

/// Fills a buffer from an offset of a file. Several threads may do so at once.
#[cfg(unix)]
fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset)
}

#[cfg(not(unix))]
fn read_at(mut file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    static POSITION: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _held = POSITION.lock();
    io::Seek::seek(&mut file, io::SeekFrom::Start(offset))?;
    file.read_exact(buffer)
}

#[derive(Clone, prost::Message)]
struct Directory {
    #[prost(btree_map = "string, message", tag = 1)]
    sections: BTreeMap<String, Extent>,
}

#[derive(Clone, Copy, PartialEq, prost::Message)]
struct Extent {
    #[prost(uint64, tag = 1)]
    start: u64,
    #[prost(uint64, tag = 2)]
    end: u64,
}
