//! The files of the playground, which are compiled into the server.

use axum::http::header;
use axum::response::{IntoResponse, Response};

pub(super) struct File {
    path: &'static str,
    content_type: &'static str,
    text: &'static str,
}

macro_rules! embed {
    ($path:literal, $content_type:expr, $name:literal) => {
        File { path: $path, content_type: $content_type, text: include_str!(concat!("../../../playground/", $name)) }
    };
}

const SCRIPT: &str = "text/javascript; charset=utf-8";

static FILES: &[File] = &[
    embed!("/", "text/html; charset=utf-8", "index.html"),
    embed!("/style.css", "text/css; charset=utf-8", "style.css"),
    embed!("/api.js", SCRIPT, "api.js"),
    embed!("/entail.js", SCRIPT, "entail.js"),
    embed!("/main.js", SCRIPT, "main.js"),
    embed!("/path.js", SCRIPT, "path.js"),
    embed!("/substitute.js", SCRIPT, "substitute.js"),
    embed!("/view.js", SCRIPT, "view.js"),
    embed!("/icon.svg", "image/svg+xml", "icon.svg"),
];

pub(super) fn find(path: &str) -> Option<&'static File> {
    FILES.iter().find(|file| file.path == path)
}

impl File {
    pub fn response(&self) -> Response {
        ([(header::CONTENT_TYPE, self.content_type)], self.text).into_response()
    }
}
