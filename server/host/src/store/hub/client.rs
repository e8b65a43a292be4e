//! The hub's HTTP API.

use std::io::Read;

use ureq::http::{Response, StatusCode};
use ureq::typestate::WithoutBody;
use ureq::{Agent, Body, RequestBuilder};

use super::environment;
use crate::config::pack::manifest::is_hex;
use crate::store::http;
use crate::{Error, Result};

/// The most redirects within the hub that are followed. A renamed model takes one.
const MAX_REDIRECTS: usize = 5;

/// One file of one model, at any revision.
pub(super) struct RemoteFile<'a> {
    agent: Agent,
    model: &'a str,
    file: &'a str,
}

/// What the hub says of a file.
pub(super) struct Metadata {
    pub commit: String,
    /// The SHA-256 of a large file, or git's hash of a small one.
    pub etag: String,
    pub bytes: Option<u64>,
}

impl<'a> RemoteFile<'a> {
    pub fn new(model: &'a str, file: &'a str) -> Self {
        Self { agent: http::agent(environment::stall_timeout()), model, file }
    }

    /// Asks about the file at a revision.
    ///
    /// The answer is in the headers of the hub's redirect to its storage servers, so that redirect is not followed.
    pub fn metadata(&self, revision: &str) -> Result<Metadata> {
        let mut url = self.url(revision);
        for _ in 0..MAX_REDIRECTS {
            let response = self.send(self.agent.head(&url).config().max_redirects(0).build())?;
            let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
            if let Some(path) = header("location").filter(|location| location.starts_with('/')) {
                url = format!("{}{path}", environment::endpoint());
                continue;
            }
            // The commit and the etag become file names, so only hashes are accepted.
            let commit = header("x-repo-commit").filter(|commit| is_hex(commit, 40));
            let etag = header("x-linked-etag").or(header("etag"));
            let etag = etag.map(|etag| etag.trim_start_matches("W/").trim_matches('"'));
            let (Some(commit), Some(etag)) = (commit, etag.filter(|etag| is_hex(etag, 40) || is_hex(etag, 64))) else {
                break;
            };
            let bytes = header("x-linked-size").or(header("content-length")).and_then(|bytes| bytes.parse().ok());
            return Ok(Metadata { commit: commit.to_owned(), etag: etag.to_owned(), bytes });
        }
        Err(self.failure("the server does not answer as a model hub does; check HF_ENDPOINT".into()))
    }

    /// Starts to download the file at a commit.
    pub fn open(&self, commit: &str) -> Result<impl Read + use<>> {
        Ok(self.send(self.agent.get(self.url(commit)))?.into_body().into_reader())
    }

    pub fn failure(&self, problem: String) -> Error {
        Error::Download { what: format!("{} of {}", self.file, self.model), problem }
    }

    fn url(&self, revision: &str) -> String {
        format!("{}/{}/resolve/{}/{}", environment::endpoint(), self.model, escape(revision), self.file)
    }

    fn send(&self, mut request: RequestBuilder<WithoutBody>) -> Result<Response<Body>> {
        // `ureq` drops this header when it follows a redirect, so the storage servers never see the token.
        if let Some(token) = environment::token() {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let response = request.call().map_err(|error| self.failure(http::describe(&error)))?;
        let remedy = match response.status() {
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => {
                "check the model's name, and set HF_TOKEN if it is private"
            }
            StatusCode::NOT_FOUND => {
                "check the model's name and revision. If it lacks this file, save it to a folder with `save_pretrained`"
            }
            status if status.is_client_error() || status.is_server_error() => "try again later",
            _ => return Ok(response),
        };
        Err(self.failure(format!("the hub answered {}; {remedy}", response.status())))
    }
}

/// Percent-encodes a model's name or revision as one segment of a path. `Source::parse` allows no other special
/// characters.
pub(super) fn escape(name: &str) -> String {
    name.replace('/', "%2F").replace('+', "%2B")
}
