//! An RPC with its types erased, so that the server's routes, streams and metrics are written once for all of them.

use axum::http::Method;
use tonic::Status;

use crate::message::Message;
use crate::{Api, Rpc};

/// One line of the table in [`rpc`](crate::rpc).
pub(crate) struct Endpoint {
    /// The RPC's name in `lexent.v1.Lexent`.
    pub name: &'static str,
    pub http_method: Method,
    pub http_path: &'static str,
    /// Decodes a request and returns its estimated work, or refuses it as too much.
    pub estimate: fn(&Api, &Message) -> Result<usize, Status>,
    /// Decodes a request, answers it and encodes the reply.
    pub answer: fn(&Api, &Message) -> Result<Vec<u8>, Status>,
}

impl Endpoint {
    pub const fn new<Q: Rpc>(http_method: Method, http_path: &'static str) -> Self {
        Self { name: Q::METHOD, http_method, http_path, estimate: estimate::<Q>, answer: answer::<Q> }
    }
}

fn estimate<Q: Rpc>(api: &Api, message: &Message) -> Result<usize, Status> {
    let request: Q = message.decode()?;
    api.check_work(&request)?;
    Ok(request.work())
}

fn answer<Q: Rpc>(api: &Api, message: &Message) -> Result<Vec<u8>, Status> {
    let response = api.call(&message.decode::<Q>()?)?;
    Ok(message.encode_reply(&response))
}
