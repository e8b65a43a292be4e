//! The network interface of lexent: wire types, offset units, status codes and the server.
//!
//! [`Api`] answers wire requests in the calling thread, and a [`Server`] puts it on a port.

mod api;
mod endpoint;
pub mod json;
mod message;
mod offsets;
mod rpc;
mod server;
mod status;

/// The messages and service of `lexent.v1`.
#[allow(missing_docs, reason = "tonic does not document all the items that it generates")]
pub mod proto {
    tonic::include_proto!("lexent.v1");

    /// The encoded descriptors of the package, comments included.
    pub const DESCRIPTORS: &[u8] = tonic::include_file_descriptor_set!("descriptors");
}

pub use api::Api;
pub use rpc::Rpc;
pub use server::{Server, check_security};
pub use status::code_name;
