//! Models from the Hugging Face hub, kept in its standard cache, which other tools share.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use atomic_write_file::AtomicWriteFile;
use ureq::http::{Response, StatusCode};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::WithoutBody;
use ureq::{Agent, Body, RequestBuilder};

use super::digest;
use super::manifest::{MANIFEST, Model, Pin};
use crate::error::At;
use crate::{Error, Progress, Result};

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";

/// How long a download may stall, unless `HF_HUB_DOWNLOAD_TIMEOUT` says otherwise.
const STALL_SECONDS: u64 = 60;

/// Whether the environment forbids downloads from the hub.
pub(super) fn is_offline() -> bool {
    variable("HF_HUB_OFFLINE").is_some_and(|value| ["1", "on", "yes", "true"].contains(&value.to_lowercase().as_str()))
}

/// One revision of one model.
pub(super) struct Repository<'a> {
    pub name: &'a str,
    revision: &'a str,
    pub pinned: Option<&'static Model>,
    cache: PathBuf,
}

/// What the hub says of a file.
struct Remote {
    commit: String,
    /// The SHA-256 of a large file, or git's name for a small one.
    etag: String,
    bytes: Option<u64>,
}

impl<'a> Repository<'a> {
    pub fn new(name: &'a str, revision: Option<&'a str>) -> Self {
        let pinned = MANIFEST.models.get(name).filter(|model| revision.is_none_or(|revision| revision == model.commit));
        let revision = pinned.map(|model| model.commit.as_str()).or(revision).unwrap_or("main");
        Self { name, revision, pinned, cache: cache().join(format!("models--{}", name.replace('/', "--"))) }
    }

    /// The commit, if it is known without asking the hub.
    pub fn commit(&self) -> Option<String> {
        if is_hex(self.revision, 40) {
            return Some(self.revision.to_owned());
        }
        let commit = fs::read_to_string(self.cache.join("refs").join(self.revision)).ok()?;
        Some(commit.trim().to_owned()).filter(|commit| is_hex(commit, 40))
    }

    /// The folder that has the files, or will have them.
    pub fn snapshot(&self) -> Option<PathBuf> {
        Some(self.cache.join("snapshots").join(self.commit()?))
    }

    pub fn cache(&self) -> &Path {
        &self.cache
    }

    pub fn pin(&self, file: &str) -> Option<&'static Pin> {
        self.pinned?.files.iter().find(|pin| pin.name == file)
    }

    /// Whether the cache has a file. With `verify`, it must also be what the manifest says.
    pub fn has(&self, file: &str, verify: bool) -> bool {
        let path = self.snapshot().map(|snapshot| snapshot.join(file));
        path.is_some_and(|path| {
            self.pin(file).filter(|_| verify).map_or_else(|| path.is_file(), |pin| pin.matches(&path))
        })
    }

    /// Downloads a file. It has no name until it is whole, so an interruption leaves nothing behind.
    pub fn download(&self, file: &str) -> Result<()> {
        let agent = agent();
        let url = |revision: &str| format!("{}/{}/resolve/{revision}/{file}", endpoint(), self.name);
        let remote = self.ask(&agent, url(self.commit().as_deref().unwrap_or(self.revision)), file)?;
        let expected = self.pin(file).map(|pin| &pin.sha256).or(Some(&remote.etag).filter(|etag| is_hex(etag, 64)));

        let blob = self.cache.join("blobs").join(&remote.etag);
        let mut output = create(&blob)?;
        let response = self.send(authorized(agent.get(url(&remote.commit))), file)?;
        let mut progress = Progress::bytes(&format!("Downloading {}/{file}", self.name), remote.bytes);
        let sha256 = digest::of_stream(response.into_body().into_reader(), |chunk| {
            progress.advance(chunk.len() as u64);
            output.write_all(chunk)
        });
        let sha256 = sha256.map_err(|error| {
            self.failure(file, format!("{error}; check the network and the free space, and try again"))
        })?;
        if expected.is_some_and(|expected| *expected != sha256) {
            return Err(self.failure(file, "it does not have the expected SHA-256; try again".into()));
        }
        output.commit().at(&blob)?;

        let link = self.cache.join("snapshots").join(&remote.commit).join(file);
        link_blob(&blob, &link).at(&link)?;
        if self.commit().is_none() {
            let path = self.cache.join("refs").join(self.revision);
            let mut reference = create(&path)?;
            reference.write_all(remote.commit.as_bytes()).and_then(|()| reference.commit()).at(&path)?;
        }
        Ok(())
    }

    /// The hub's own headers are on its redirect to the storage servers, so that one is not followed.
    fn ask(&self, agent: &Agent, mut url: String, file: &str) -> Result<Remote> {
        for _ in 0..5 {
            let request = authorized(agent.head(&url)).config().max_redirects(0).build();
            let response = self.send(request, file)?;
            let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
            if let Some(path) = header("location").filter(|location| location.starts_with('/')) {
                url = format!("{}{path}", endpoint());
                continue;
            }
            // Both become file names.
            let commit = header("x-repo-commit").filter(|commit| is_hex(commit, 40));
            let etag =
                header("x-linked-etag").or(header("etag")).map(|etag| etag.trim_start_matches("W/").trim_matches('"'));
            let (Some(commit), Some(etag)) = (commit, etag.filter(|etag| is_hex(etag, 40) || is_hex(etag, 64))) else {
                break;
            };
            let bytes = header("x-linked-size").or(header("content-length")).and_then(|bytes| bytes.parse().ok());
            return Ok(Remote { commit: commit.to_owned(), etag: etag.to_owned(), bytes });
        }
        Err(self.failure(file, "the server does not answer as a model hub does; check HF_ENDPOINT".into()))
    }

    fn send(&self, request: RequestBuilder<WithoutBody>, file: &str) -> Result<Response<Body>> {
        let response =
            request.call().map_err(|error| self.failure(file, format!("{error}; check the network and try again")))?;
        let remedy = match response.status() {
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => {
                "check the model's name, and set HF_TOKEN if it is private"
            }
            StatusCode::NOT_FOUND => {
                "check the model's name. If it lacks this file, save it to a folder with `save_pretrained`"
            }
            status if status.is_client_error() || status.is_server_error() => "try again later",
            _ => return Ok(response),
        };
        Err(self.failure(file, format!("the hub answered {}; {remedy}", response.status())))
    }

    fn failure(&self, file: &str, problem: String) -> Error {
        Error::Download { what: format!("{file} of {}", self.name), problem }
    }
}

fn create(path: &Path) -> Result<AtomicWriteFile> {
    path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| AtomicWriteFile::open(path)).at(path)
}

fn link_blob(blob: &Path, link: &Path) -> io::Result<()> {
    link.parent().map_or(Ok(()), fs::create_dir_all)?;
    // Another program may be linking it too, so the link gets its name in one step.
    let staged = link.with_added_extension(std::process::id().to_string());
    let _ = fs::remove_file(&staged);
    #[cfg(unix)]
    std::os::unix::fs::symlink(Path::new("../../blobs").join(blob.file_name().unwrap_or_default()), &staged)?;
    #[cfg(not(unix))]
    fs::hard_link(blob, &staged)?;
    fs::rename(staged, link)
}

fn agent() -> Agent {
    let seconds = variable("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|seconds| seconds.parse().ok()).unwrap_or(STALL_SECONDS);
    let stall = Some(Duration::from_secs(seconds));
    // The system's certificates, so that a company's proxy is trusted as it is by other programs.
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
    let config = Agent::config_builder().tls_config(tls.build()).http_status_as_error(false);
    config.timeout_connect(stall).timeout_per_read(stall).build().into()
}

/// `ureq` drops the header when it follows a redirect.
fn authorized(request: RequestBuilder<WithoutBody>) -> RequestBuilder<WithoutBody> {
    match variable("HF_TOKEN") {
        Some(token) => request.header("authorization", format!("Bearer {token}")),
        None => request,
    }
}

fn endpoint() -> String {
    variable("HF_ENDPOINT").as_deref().unwrap_or(DEFAULT_ENDPOINT).trim_end_matches('/').to_owned()
}

/// The folder that `huggingface_hub` would use.
fn cache() -> PathBuf {
    let folder = |name| variable(name).map(PathBuf::from);
    let caches = || folder("XDG_CACHE_HOME").unwrap_or_else(|| env::home_dir().unwrap_or_default().join(".cache"));
    folder("HF_HUB_CACHE")
        .unwrap_or_else(|| folder("HF_HOME").unwrap_or_else(|| caches().join("huggingface")).join("hub"))
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
