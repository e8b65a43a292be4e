//! The environment variables of `huggingface_hub`, read as its `constants.py` and `utils/_auth.py` read them.

use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs};

use crate::store::http;

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";

/// Whether downloads from the hub are forbidden.
pub(in crate::store) fn is_offline() -> bool {
    is_true(first_of(&["HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"]))
}

pub(super) fn endpoint() -> String {
    variable("HF_ENDPOINT").as_deref().unwrap_or(DEFAULT_ENDPOINT).trim_end_matches('/').to_owned()
}

/// The folder of all cached models.
pub(super) fn cache() -> PathBuf {
    first_of(&["HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"]).map_or_else(|| home().join("hub"), |path| expand(&path))
}

/// The user's access token: that of the environment, or else the one that `hf auth login` saved.
pub(super) fn token() -> Option<String> {
    if is_true(variable("HF_HUB_DISABLE_IMPLICIT_TOKEN")) {
        return None;
    }
    let clean = |token: String| Some(token.replace(['\r', '\n'], "").trim().to_owned()).filter(|own| !own.is_empty());
    first_of(&["HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"]).and_then(clean).or_else(|| {
        let path = variable("HF_TOKEN_PATH").map_or_else(|| home().join("token"), |path| expand(&path));
        fs::read_to_string(path).ok().and_then(clean)
    })
}

/// How long a download may receive nothing before it fails.
pub(super) fn stall_timeout() -> Duration {
    let seconds = variable("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|seconds| seconds.parse().ok());
    seconds.filter(|&seconds| seconds > 0).map_or(http::STALL_TIMEOUT, Duration::from_secs)
}

fn home() -> PathBuf {
    match variable("HF_HOME") {
        Some(path) => expand(&path),
        None => expand(variable("XDG_CACHE_HOME").as_deref().unwrap_or("~/.cache")).join("huggingface"),
    }
}

/// Expands `~` and `$NAME`, which no shell has done for a path from a service's or a container's definition.
fn expand(path: &str) -> PathBuf {
    let home = || Some(env::home_dir()?.to_string_lossy().into_owned());
    shellexpand::full_with_context_no_errors(path, home, |name| env::var(name).ok()).as_ref().into()
}

fn is_true(value: Option<String>) -> bool {
    value.is_some_and(|value| ["1", "on", "yes", "true"].contains(&value.to_lowercase().as_str()))
}

fn first_of(names: &[&str]) -> Option<String> {
    names.iter().find_map(|name| variable(name))
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}
