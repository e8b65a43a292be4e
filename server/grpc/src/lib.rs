//! The gRPC face of lexent: wire types, offset units and status codes.
//!
//! [`Api`] answers wire requests in the calling thread, and a [`Server`] puts it on a port.

mod api;
pub mod json;
mod offsets;
mod rpc;
mod server;
mod status;

/// The messages and service of `lexent.v1`.
#[allow(missing_docs, reason = "tonic leaves some of its generated items without")]
pub mod proto {
    tonic::include_proto!("lexent.v1");

    /// The encoded descriptors of the package, comments included.
    pub const DESCRIPTORS: &[u8] = tonic::include_file_descriptor_set!("descriptors");
}

pub use api::Api;
pub use rpc::Rpc;
pub use server::{Server, check_security};
pub use status::code_name;
