//! The host's side of the C table. `lexent_plugin.h` states the contract that each block relies on.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::path::Path;
use std::ptr::{self, NonNull};
use std::slice;

use lexent_sdk::abi::{self, Buffer, EntryPoint, Table};
use lexent_sdk::{Error, Result};
use libloading::Library;

/// A plugin's table, in a version that this host speaks.
#[derive(Clone, Copy)]
pub(crate) struct Plugin(&'static Table);

impl Plugin {
    /// Loads a library, which is never unloaded, and asks it for its table.
    pub fn load(path: &Path, symbol: &str) -> Result<Self, String> {
        // SAFETY: Loading runs the library's code. Whoever configures a plugin trusts it.
        let library = unsafe { Library::new(path) }.map_err(|error| {
            let cause = std::error::Error::source(&error).map_or_else(|| error.to_string(), ToString::to_string);
            format!("cannot be loaded as a shared library ({cause})")
        })?;
        // A library's threads and thread-local destructors may outlive any owner, so it stays.
        let library: &'static Library = Box::leak(Box::new(library));
        // SAFETY: The header gives the symbol of this name this signature.
        let entry = unsafe { library.get::<EntryPoint>(symbol) };
        Self::enter(*entry.map_err(|_| format!("is no lexent plugin: it does not export `{symbol}`"))?)
    }

    /// Calls a plugin's entry point, and checks the table's version before anything else in it is read.
    pub fn enter(entry: EntryPoint) -> Result<Self, String> {
        let table = entry(abi::VERSION);
        // SAFETY: A table of any version starts with that version, and lives as long as the process.
        match unsafe { table.cast::<u32>().as_ref() } {
            // SAFETY: The version says that the whole of `Table` is there.
            Some(&abi::VERSION) => Ok(Self(unsafe { &*table })),
            Some(version) => Err(format!("needs ABI version {version}, but this lexent offers {}", abi::VERSION)),
            None => Err(format!("does not serve ABI version {}", abi::VERSION)),
        }
    }

    /// Sends a request that needs no resource.
    pub fn call(self, request: &[u8]) -> Result<Vec<u8>> {
        // SAFETY: A null resource is allowed.
        unsafe { self.call_on(ptr::null(), request) }
    }

    pub fn open(self, request: &[u8]) -> Result<Handle> {
        let mut resource = ptr::null_mut();
        // SAFETY: The request and both places to write outlive the call.
        self.exchange(|reply| unsafe { (self.0.open)(request.as_ptr(), request.len(), &mut resource, reply) })?;
        let resource = NonNull::new(resource).ok_or_else(|| Error::fault("it opened no resource"))?;
        Ok(Handle { plugin: self, resource })
    }

    /// # Safety
    ///
    /// `resource` is null, or this plugin opened it and has not closed it.
    unsafe fn call_on(self, resource: *const c_void, request: &[u8]) -> Result<Vec<u8>> {
        // SAFETY: The request and the reply outlive the call, and the caller guarantees that the resource is open.
        self.exchange(|reply| unsafe { (self.0.call)(resource, request.as_ptr(), request.len(), reply) })
    }

    /// Lets `call` fill a reply, copies it, and gives it back to the plugin.
    fn exchange(self, call: impl FnOnce(&mut Buffer) -> i32) -> Result<Vec<u8>> {
        let mut reply = Buffer { data: ptr::null_mut(), len: 0 };
        let status = call(&mut reply);
        // SAFETY: A reply that is not null has `len` bytes, until it is freed.
        let bytes = if reply.data.is_null() { &[] } else { unsafe { slice::from_raw_parts(reply.data, reply.len) } };
        let outcome = match status {
            abi::OK => Ok(bytes.to_vec()),
            _ => Err(Error::from_status(status, String::from_utf8_lossy(bytes).into_owned())),
        };
        if !reply.data.is_null() {
            // SAFETY: The plugin allocated this reply, and nothing borrows from it any more.
            unsafe { (self.0.free)(reply) };
        }
        outcome
    }
}

/// A resource that a plugin holds open.
pub(crate) struct Handle {
    plugin: Plugin,
    resource: NonNull<c_void>,
}

// SAFETY: Any thread may call or close a resource.
unsafe impl Send for Handle {}
// SAFETY: Many threads may call a resource at once.
unsafe impl Sync for Handle {}

impl Handle {
    pub fn call(&self, request: &[u8]) -> Result<Vec<u8>> {
        // SAFETY: The resource is open until `self` is dropped.
        unsafe { self.plugin.call_on(self.resource.as_ptr(), request) }
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        // SAFETY: This runs once, and no call can be in flight, since each borrows `self`.
        unsafe { (self.plugin.0.close)(self.resource.as_ptr()) }
    }
}
