//! Reads the files that users supply, as they really save them.
//!
//! Text may have a byte order mark and any kind of line end, and may be gzipped. Every reader limits the memory
//! that a file can take, and every [`Error`] names the file.

mod error;
mod file;
mod flaws;
mod lines;
pub mod table;
pub mod xml;

pub use error::{Error, Result};
pub use file::{Unpacked, decode, extension, files, open, read_bytes, unpack_limit};
pub use flaws::{Flaws, Problem, RESTORE, for_each_entry};
pub use lines::{for_each_line, read, read_line, read_whole};
