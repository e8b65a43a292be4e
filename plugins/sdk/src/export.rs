//! The plugin's side of the C boundary.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Once;
use std::{ptr, slice};

use crate::abi::{self, Buffer, Table};
use crate::{Error, Plugin, Result, dispatch};

/// Exports a [`Plugin`] under its entry symbol, which must be `lexent_NAME_plugin`.
#[macro_export]
macro_rules! export {
    ($symbol:ident, $plugin:ty) => {
        /// The entry point that the host looks for.
        // SAFETY: The symbol holds the plugin's name, so no other library defines it.
        #[allow(unsafe_code)]
        #[unsafe(no_mangle)]
        pub extern "C" fn $symbol(_host_abi_version: u32) -> *const $crate::abi::Table {
            static TABLE: $crate::abi::Table = $crate::abi::Table::of::<$plugin>();
            &raw const TABLE
        }
    };
}

impl Table {
    /// The table that serves a plugin. [`export!`] calls this.
    pub const fn of<P: Plugin>() -> Self {
        Self { abi_version: abi::VERSION, open: open::<P>, call: call::<P>, close: close::<P>, free }
    }
}

unsafe extern "C" fn open<P: Plugin>(
    request: *const u8,
    len: usize,
    resource: *mut *mut c_void,
    reply: *mut Buffer,
) -> i32 {
    // SAFETY: The host lends `len` bytes and two writable places until this function returns.
    let (request, resource, reply) = unsafe { (slice::from_raw_parts(request, len), &mut *resource, &mut *reply) };
    answer(reply, || {
        *resource = Box::into_raw(Box::new(dispatch::open::<P>(request)?)).cast();
        Ok(Vec::new())
    })
}

unsafe extern "C" fn call<P: Plugin>(
    resource: *const c_void,
    request: *const u8,
    len: usize,
    reply: *mut Buffer,
) -> i32 {
    // SAFETY: The host lends `len` bytes and a writable reply until this function returns.
    let (request, reply) = unsafe { (slice::from_raw_parts(request, len), &mut *reply) };
    // SAFETY: `resource` is null, or came from `open::<P>` and is not closed. `P` is `Sync`.
    let resource = unsafe { resource.cast::<P>().as_ref() };
    answer(reply, || dispatch::call(resource, request))
}

unsafe extern "C" fn close<P: Plugin>(resource: *mut c_void) {
    // SAFETY: `resource` came from `open::<P>`, and the host closes it once, after its last call.
    let resource = unsafe { Box::from_raw(resource.cast::<P>()) };
    // There is no one to report a panic to, and it must not cross the boundary.
    let _ = catch_unwind(AssertUnwindSafe(|| drop(resource)));
}

unsafe extern "C" fn free(reply: Buffer) {
    // SAFETY: `answer` made the buffer from a boxed slice, and the host frees it once.
    drop(unsafe { Box::from_raw(ptr::slice_from_raw_parts_mut(reply.data, reply.len)) });
}

/// Runs the plugin's code, and turns its result, error or panic into a status and a reply.
fn answer(reply: &mut Buffer, work: impl FnOnce() -> Result<Vec<u8>>) -> i32 {
    static HOOK: Once = Once::new();
    HOOK.call_once(crate::quieten_panics);
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(Error::fault("the plugin panicked")));
    let (status, bytes) = match outcome {
        Ok(bytes) => (abi::OK, bytes),
        Err(error) => (error.status(), error.to_string().into_bytes()),
    };
    *reply = Buffer { len: bytes.len(), data: Box::into_raw(bytes.into_boxed_slice()).cast() };
    status
}
