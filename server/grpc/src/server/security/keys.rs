//! API keys. Only their digests are compared, so the time of a look-up says nothing about a key.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, ensure};
use axum::http::{HeaderMap, header};
use lexent_host::config;
use sha2::{Digest, Sha256};

/// The SHA-256 of a key. It has no `Debug`, since a short key could be guessed from it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::server) struct KeyDigest([u8; 32]);

impl KeyDigest {
    fn of(key: &str) -> Self {
        Self(Sha256::digest(key).into())
    }

    /// The digest of the key in the header `authorization: Bearer KEY`.
    pub fn from_headers(headers: &HeaderMap) -> Option<Self> {
        let (scheme, key) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
        scheme.eq_ignore_ascii_case("bearer").then(|| Self::of(key.trim()))
    }
}

pub(super) struct Keys(HashSet<KeyDigest>);

impl Keys {
    /// Joins the keys that the configuration lists with those of a file.
    pub fn read(listed: &config::Keys, file: Option<&Path>) -> Result<Self> {
        let mut keys: Vec<String> = listed.0.iter().map(|key| key.trim().to_owned()).collect();
        if let Some(path) = file {
            let text = lexent_sdk::source::read(path)?;
            let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
            keys.extend(lines.map(str::to_owned));
            // An empty file must not open the server to everyone.
            ensure!(keys.len() > listed.0.len(), "{} has no key; write one on each line", path.display());
        }
        let fits_in_header = |key: &String| !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_graphic());
        ensure!(
            keys.iter().all(fits_in_header),
            "a key is empty, or has a space or a character outside ASCII; use letters, digits and punctuation"
        );
        Ok(Self(keys.iter().map(|key| KeyDigest::of(key)).collect()))
    }

    pub fn contains(&self, key: Option<KeyDigest>) -> bool {
        key.is_some_and(|key| self.0.contains(&key))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_disjoint(&self, other: &Self) -> bool {
        self.0.is_disjoint(&other.0)
    }
}
