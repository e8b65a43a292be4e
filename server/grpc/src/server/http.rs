//! JSON over HTTP, and the playground. A browser can be made to call from any page, so these have guards of
//! their own.

use std::sync::Arc;

use axum::Router;
use axum::body::to_bytes;
use axum::extract::{self, Request};
use axum::http::header::{self, HeaderName};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use lexent_host::config::Http;
use tonic::{Code, Status};

use super::gate;
use super::state::State;
use crate::proto::*;
use crate::{Rpc, json};

const SCRIPT: &str = "text/javascript; charset=utf-8";

/// The path, the type and the text of each file of the page.
const FILES: [(&str, &str, &str); 9] = [
    ("/", "text/html; charset=utf-8", include_str!("../../playground/index.html")),
    ("/style.css", "text/css; charset=utf-8", include_str!("../../playground/style.css")),
    ("/api.js", SCRIPT, include_str!("../../playground/api.js")),
    ("/entail.js", SCRIPT, include_str!("../../playground/entail.js")),
    ("/main.js", SCRIPT, include_str!("../../playground/main.js")),
    ("/path.js", SCRIPT, include_str!("../../playground/path.js")),
    ("/substitute.js", SCRIPT, include_str!("../../playground/substitute.js")),
    ("/view.js", SCRIPT, include_str!("../../playground/view.js")),
    ("/icon.svg", "image/svg+xml", include_str!("../../playground/icon.svg")),
];

const SAFEGUARDS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; frame-ancestors 'none'; form-action 'none'; base-uri 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
    (header::VARY, "origin"),
];

const PREFLIGHT: [(HeaderName, &str); 3] = [
    (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST"),
    (header::ACCESS_CONTROL_ALLOW_HEADERS, "authorization, content-type, traceparent"),
    (header::ACCESS_CONTROL_MAX_AGE, "600"),
];

/// Each RPC's name, and its path.
pub(super) const PATHS: [(&str, &str); 8] = [
    (SubstituteRequest::METHOD, "/v1/substitute"),
    (ExpandRequest::METHOD, "/v1/expand"),
    (ParaphraseRequest::METHOD, "/v1/paraphrase"),
    (EntailRequest::METHOD, "/v1/entail"),
    (EntailWordRequest::METHOD, "/v1/entail-word"),
    (CheckRequest::METHOD, "/v1/check"),
    (FindPathRequest::METHOD, "/v1/path"),
    (ListLanguagesRequest::METHOD, "/v1/languages"),
];

pub(super) fn routes(state: &Arc<State>) -> Router {
    let handlers = [
        post(answer::<SubstituteRequest>),
        post(answer::<ExpandRequest>),
        post(answer::<ParaphraseRequest>),
        post(answer::<EntailRequest>),
        post(answer::<EntailWordRequest>),
        post(answer::<CheckRequest>),
        post(answer::<FindPathRequest>),
        get(answer::<ListLanguagesRequest>),
    ];
    let calls =
        PATHS.iter().zip(handlers).fold(Router::new(), |router, ((_, path), handler)| router.route(path, handler));
    let files = FILES
        .iter()
        .fold(calls, |router, &(path, kind, text)| router.route(path, get(([(header::CONTENT_TYPE, kind)], text))));
    files.with_state(Arc::clone(state))
}

/// The gate for all that is not gRPC.
pub(super) async fn pass(state: &State, request: Request, next: Next) -> Response {
    let config = state.current().engine.config().http.clone();
    let origin = request
        .headers()
        .get(header::ORIGIN)
        .filter(|origin| lists(&config.origins, origin.to_str().unwrap_or_default()))
        .cloned();
    let path = request.uri().path();
    let mut response = match guard(state, &config, &request, origin.is_some()) {
        Err((code, status)) => refusal(code, status),
        Ok(()) if request.method() == Method::OPTIONS => (StatusCode::NO_CONTENT, PREFLIGHT).into_response(),
        // The page has no secret, and is where one enters a key.
        Ok(()) if FILES.iter().any(|(own, ..)| *own == path) => next.run(request).await,
        Ok(()) => {
            gate::admit(state, request, next).await.unwrap_or_else(|status| refusal(http_code(status.code()), status))
        }
    };
    let headers = response.headers_mut();
    headers.extend(SAFEGUARDS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    headers.extend(origin.map(|origin| (header::ACCESS_CONTROL_ALLOW_ORIGIN, origin)));
    response
}

fn guard(state: &State, config: &Http, request: &Request, has_listed_origin: bool) -> Result<(), (StatusCode, Status)> {
    let text = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    let forbidden = |message| Err((StatusCode::FORBIDDEN, Status::permission_denied(message)));

    // Another name may be an attacker's, which was pointed at this address.
    let authority = request.uri().authority().cloned().or_else(|| text(header::HOST)?.parse::<Authority>().ok());
    let (authority, host) = authority.as_ref().map_or(("", ""), |own| (own.as_str(), own.host()));
    let address = host.trim_matches(['[', ']']).parse::<std::net::IpAddr>();
    let is_own = host.eq_ignore_ascii_case("localhost")
        || address.is_ok_and(|ip| ip.is_loopback() || ip == state.addresses.0.ip());
    if !is_own && !lists(&config.hosts, host) && !lists(&config.hosts, authority) {
        return forbidden("the server does not go by this `Host`; add the name to `http.hosts`");
    }
    let is_same = |origin: &str| origin.split_once("://").is_some_and(|(_, own)| own.eq_ignore_ascii_case(authority));
    if !has_listed_origin && !text(header::ORIGIN).is_none_or(is_same) {
        return forbidden("pages of this origin may not call the server; add it to `http.origins`");
    }

    let path = request.uri().path();
    let is_served = PATHS.iter().any(|(_, own)| *own == path) || FILES.iter().any(|(own, ..)| *own == path);
    if path != "/metrics" && (config.disabled || !is_served) {
        let paths = if config.disabled { "gRPC".to_owned() } else { PATHS.map(|(_, path)| path).join(", ") };
        return Err((StatusCode::NOT_FOUND, Status::not_found(format!("nothing is served at this path; use {paths}"))));
    }
    let kind = text(header::CONTENT_TYPE).and_then(|kind| kind.split(';').next()).unwrap_or_default();
    if request.method() == Method::POST
        && !config.any_content_type
        && !kind.trim().eq_ignore_ascii_case("application/json")
    {
        let status = Status::invalid_argument(
            "the body is not marked as JSON; send the header `Content-Type: application/json`",
        );
        return Err((StatusCode::UNSUPPORTED_MEDIA_TYPE, status));
    }
    Ok(())
}

fn lists(allowed: &[String], name: &str) -> bool {
    allowed.iter().any(|own| own == "*" || own.trim_end_matches('/').eq_ignore_ascii_case(name))
}

/// A failure travels to the gate as an extension, as it does from a gRPC service.
async fn answer<Q: Rpc>(extract::State(state): extract::State<Arc<State>>, request: Request) -> Response {
    let outcome = async {
        let limit = state.limits.message_bytes.get();
        let too_large = |size: &str| {
            Status::out_of_range(format!("the body has {size} bytes, but the limit is {limit}; send less"))
        };
        let length = request
            .headers()
            .get(header::CONTENT_LENGTH)
            .and_then(|length| length.to_str().ok()?.parse::<usize>().ok());
        if let Some(length) = length.filter(|&length| length > limit) {
            return Err(too_large(&length.to_string()));
        }
        let body = to_bytes(request.into_body(), limit).await.map_err(|_| too_large("more"))?;
        let body =
            str::from_utf8(&body).map_err(|_| Status::invalid_argument("the body is not UTF-8; send JSON in UTF-8"))?;
        let body = body.trim_start_matches('\u{feff}');
        state.answer(if body.is_empty() { Q::default() } else { json::decode(body)? }).await
    };
    match outcome.await {
        Ok(response) => with_json(json::encode(&response)).into_response(),
        Err(status) => (axum::Extension(status), ()).into_response(),
    }
}

fn refusal(code: StatusCode, status: Status) -> Response {
    let advice = match code {
        StatusCode::TOO_MANY_REQUESTS => Some([(header::RETRY_AFTER, "1")]),
        StatusCode::UNAUTHORIZED => Some([(header::WWW_AUTHENTICATE, "Bearer")]),
        _ => None,
    };
    (code, advice, with_json(json::encode_error(status))).into_response()
}

fn with_json(body: String) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/json")], body + "\n")
}

/// As `google/rpc/code.proto` maps them, but for a body that is too large.
fn http_code(code: Code) -> StatusCode {
    match code {
        Code::InvalidArgument | Code::FailedPrecondition => StatusCode::BAD_REQUEST,
        Code::OutOfRange => StatusCode::PAYLOAD_TOO_LARGE,
        Code::Unauthenticated => StatusCode::UNAUTHORIZED,
        Code::PermissionDenied => StatusCode::FORBIDDEN,
        Code::ResourceExhausted => StatusCode::TOO_MANY_REQUESTS,
        Code::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        Code::DeadlineExceeded => StatusCode::GATEWAY_TIMEOUT,
        _ => StatusCode::INTERNAL_SERVER_ERROR,
    }
}
