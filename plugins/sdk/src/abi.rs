//! The C table, field for field as in `include/lexent_plugin.h`, which states its contract.

use std::ffi::c_void;

/// The version of [`Table`] that this crate speaks.
pub const VERSION: u32 = 1;

/// The call succeeded.
pub const OK: i32 = 0;
/// See [`Error::Invalid`](crate::Error::Invalid).
pub const INVALID: i32 = 1;
/// See [`Error::Damaged`](crate::Error::Damaged).
pub const DAMAGED: i32 = 2;
/// See [`Error::Unsupported`](crate::Error::Unsupported).
pub const UNSUPPORTED: i32 = 3;
/// See [`Error::Fault`](crate::Error::Fault).
pub const FAULT: i32 = 4;

/// The one function that a plugin exports. It takes the host's version.
pub type EntryPoint = extern "C" fn(u32) -> *const Table;

/// Bytes that the plugin allocated, and will free.
#[repr(C)]
#[derive(Debug)]
pub struct Buffer {
    /// Null if there is no reply.
    pub data: *mut u8,
    /// The number of bytes.
    pub len: usize,
}

/// The functions of a plugin.
#[repr(C)]
#[derive(Debug)]
pub struct Table {
    /// The version that the rest of the table follows.
    pub abi_version: u32,
    /// Opens a resource.
    pub open: unsafe extern "C" fn(*const u8, usize, *mut *mut c_void, *mut Buffer) -> i32,
    /// Answers a request.
    pub call: unsafe extern "C" fn(*const c_void, *const u8, usize, *mut Buffer) -> i32,
    /// Frees a resource.
    pub close: unsafe extern "C" fn(*mut c_void),
    /// Frees a reply.
    pub free: unsafe extern "C" fn(Buffer),
}
