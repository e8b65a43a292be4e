//! The entry of every request. It counts the request as open, and hands it to the gRPC or the HTTP side.

use std::sync::Arc;

use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::http::{HeaderValue, Version, header};
use axum::response::Response;
use http_body_util::BodyExt;

use super::body::hold_until_sent;
use super::caller::Caller;
use super::connection::Connection;
use super::pool::{Share, Size};
use super::state::State;
use super::{grpc, http};

pub(super) async fn handle(state: Arc<State>, connection: Arc<Connection>, request: Request) -> Response {
    // No web page can make a browser send this type to another origin without asking first.
    let content_type = request.headers().get(header::CONTENT_TYPE).map_or(&[][..], HeaderValue::as_bytes);
    let is_grpc = request.version() == Version::HTTP_2 && content_type.starts_with(b"application/grpc");

    let place = match state.admission.requests.try_take(1, Size::Small) {
        Ok(place) => Arc::new(place),
        Err(status) if is_grpc => return grpc::refusal(status),
        Err(status) => return http::refusal(status),
    };
    place.allow_eviction(&connection.close);
    let caller = Caller::new(state, connection, Arc::clone(&place), request.headers());
    let response = if is_grpc { grpc::handle(caller, request).await } else { http::handle(caller, request).await };
    keep_open_until_sent(response, place)
}

/// A request stays open until its reply has been sent, so that a peer cannot pile up replies by not reading them.
fn keep_open_until_sent(mut response: Response, place: Arc<Share>) -> Response {
    match response.body().size_hint().exact() {
        Some(0) => return response,
        // The wrapped body no longer knows its length.
        Some(length) => drop(response.headers_mut().insert(header::CONTENT_LENGTH, length.into())),
        None => {}
    }
    let hold = move |data| hold_until_sent(data, Arc::clone(&place));
    response.map(|body| Body::new(body.map_frame(move |frame| frame.map_data(&hold))))
}
