//! The entries of `pack.toml` that pin each download by its checksum, and give its size and licence.

use std::path::{Component, Path, PathBuf};

use serde::Deserialize;

/// Data that is published as an npm or PyPI package: an entry of `packages`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Package {
    pub client: Client,
    pub name: Name,
    pub version: Name,
    pub file: PinnedFile,
    /// An archive inside the package, which is unpacked as well.
    pub unpack: Option<InnerPath>,
    /// The files and folders inside the package that the plugin gets, unless the source names others.
    #[serde(default)]
    pub paths: Vec<InnerPath>,
    pub licence: String,
}

/// The program that fetches a package.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Client {
    Npm,
    Pip,
}

/// A model on the hub: an entry of `models`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct HubModel {
    pub commit: Commit,
    pub licence: String,
    pub files: Vec<PinnedFile>,
}

/// A file or an archive on the web: an entry of `urls`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct WebFile {
    pub sha256: Sha256,
    pub bytes: u64,
    pub licence: String,
    /// For an archive, the files and folders inside it that the plugin gets.
    #[serde(default)]
    pub paths: Vec<InnerPath>,
}

/// A file whose content is known before it is downloaded.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PinnedFile {
    pub name: Name,
    pub bytes: u64,
    pub sha256: Sha256,
}

/// A name that is safe to use as a file name, and as an argument of a package client.
///
/// An npm scope (`@scope/name`) is allowed. Anything that a client would take for an option, a path or a URL is not.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Name(pub String);

impl TryFrom<String> for Name {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let is_valid = match text.strip_prefix('@') {
            Some(scoped) => scoped.splitn(2, '/').all(is_plain_name),
            None => is_plain_name(&text),
        };
        if is_valid { Ok(Self(text)) } else { Err("expected a name of letters, digits and `-_.+`") }
    }
}

/// A SHA-256 checksum, in lower-case hexadecimal.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Sha256(pub String);

impl TryFrom<String> for Sha256 {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if is_hex(&text, 64) {
            Ok(Self(text.to_lowercase()))
        } else {
            Err("expected a SHA-256 of 64 hexadecimal digits")
        }
    }
}

/// The full hash of a git commit.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Commit(pub String);

impl TryFrom<String> for Commit {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if is_hex(&text, 40) {
            Ok(Self(text.to_lowercase()))
        } else {
            Err("expected a commit of 40 hexadecimal digits")
        }
    }
}

/// A relative path that stays inside an unpacked archive.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct InnerPath(pub PathBuf);

impl TryFrom<String> for InnerPath {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let stays_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if Path::new(&text).components().all(stays_inside) {
            Ok(Self(text.into()))
        } else {
            Err("expected a relative path inside the archive, with no `..`")
        }
    }
}

/// Whether a name can be one segment of a path or a URL as it is.
pub(crate) fn is_plain_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.+".contains(c))
}

/// Whether a text is exactly `length` hexadecimal digits.
pub(crate) fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
