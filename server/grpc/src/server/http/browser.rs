//! Guards against web pages. Any page that a user opens can make their browser call a local port.

use std::net::{IpAddr, SocketAddr};

use axum::extract::Request;
use axum::http::header::{self, HeaderName};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue};
use lexent_host::config::Http;
use tonic::Status;

/// The headers of every response.
const SECURITY_HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; frame-ancestors 'none'; form-action 'none'; base-uri 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
    (header::VARY, "origin"),
];

/// The answer to a CORS preflight request.
pub(super) const PREFLIGHT_HEADERS: [(HeaderName, &str); 3] = [
    (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST"),
    (header::ACCESS_CONTROL_ALLOW_HEADERS, "authorization, content-type, traceparent"),
    (header::ACCESS_CONTROL_MAX_AGE, "600"),
];

/// The request's `Origin`, if `http.origins` lists it.
pub(super) fn listed_origin(config: &Http, headers: &HeaderMap) -> Option<HeaderValue> {
    let origin = headers.get(header::ORIGIN)?;
    is_listed(&config.origins, origin.to_str().unwrap_or_default()).then(|| origin.clone())
}

pub(super) fn add_headers(headers: &mut HeaderMap, listed_origin: Option<HeaderValue>) {
    headers.extend(SECURITY_HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    headers.extend(listed_origin.map(|origin| (header::ACCESS_CONTROL_ALLOW_ORIGIN, origin)));
}

pub(super) fn check_host_and_origin(config: &Http, address: SocketAddr, request: &Request) -> Result<(), Status> {
    let headers = request.headers();
    let authority: Option<Authority> =
        request.uri().authority().cloned().or_else(|| text(headers, header::HOST)?.parse().ok());
    let (authority, host) = authority.as_ref().map_or(("", ""), |authority| (authority.as_str(), authority.host()));

    // An unknown name may belong to a page's author, who has pointed it at this address (DNS rebinding).
    let ip = host.trim_matches(['[', ']']).parse::<IpAddr>();
    let is_own_host =
        host.eq_ignore_ascii_case("localhost") || ip.is_ok_and(|ip| ip.is_loopback() || ip == address.ip());
    if !is_own_host && !is_listed(&config.hosts, host) && !is_listed(&config.hosts, authority) {
        return Err(Status::permission_denied("the server does not go by this `Host`; add the name to `http.hosts`"));
    }

    let Some(origin) = text(headers, header::ORIGIN) else { return Ok(()) };
    let is_own_origin = origin.split_once("://").is_some_and(|(_, rest)| rest.eq_ignore_ascii_case(authority));
    if !is_own_origin && !is_listed(&config.origins, origin) {
        return Err(Status::permission_denied(
            "pages of this origin may not call the server; add it to `http.origins`",
        ));
    }
    Ok(())
}

/// A page can post a form or plain text to any origin, but must ask before it posts JSON.
pub(super) fn check_content_type(config: &Http, headers: &HeaderMap) -> Result<(), Status> {
    let media_type = text(headers, header::CONTENT_TYPE).and_then(|value| value.split(';').next()).unwrap_or_default();
    if config.any_content_type || media_type.trim().eq_ignore_ascii_case("application/json") {
        return Ok(());
    }
    Err(Status::invalid_argument("the body is not marked as JSON; send the header `Content-Type: application/json`"))
}

/// A header's value. One that is not ASCII reads as empty, and so matches nothing.
fn text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

fn is_listed(list: &[String], name: &str) -> bool {
    list.iter().any(|entry| entry == "*" || entry.trim_end_matches('/').eq_ignore_ascii_case(name))
}
