//! The one place where errors become status codes.

use std::collections::HashMap;
use std::time::Duration;

use lexent_core::Error as Core;
use lexent_host::Error;
use tonic::{Code, Status};
use tonic_types::{ErrorDetails, StatusExt};

/// The pause that an overloaded server suggests.
const RETRY_DELAY: Duration = Duration::from_millis(250);

const STALLED: &str = "STALLED";

pub(crate) fn status(error: Error) -> Status {
    let code = match &error {
        Error::Request(_)
        | Error::Limit { .. }
        | Error::Core(
            Core::TargetOutside
            | Core::TargetCutsWord
            | Core::NoWordAtTarget
            | Core::WordAbsent
            | Core::TargetTooLong { .. }
            | Core::HypothesisTooLong { .. }
            | Core::SentenceTooLong { .. }
            | Core::TooManyClaims { .. }
            | Core::TooMuchWork { .. }
            | Core::NothingToRead
            | Core::Refused(_),
        ) => Code::InvalidArgument,
        Error::Core(Core::Missing(_))
        | Error::NotPulled { .. }
        | Error::Unequipped { .. }
        | Error::Config(_)
        | Error::Library { .. }
        | Error::Resource { .. }
        | Error::Io { .. } => Code::FailedPrecondition,
        Error::Download { .. } | Error::Core(Core::Resource { restarting: true, .. }) => Code::Unavailable,
        Error::Core(Core::Cancelled) => Code::Cancelled,
        Error::Core(Core::Resource { .. }) => Code::Internal,
    };
    let details = match &error {
        Error::Limit { what, received, limit, .. } => past_limit(what, *received, *limit),
        Error::Core(
            Core::TargetTooLong { bytes: received, limit }
            | Core::HypothesisTooLong { tokens: received, limit }
            | Core::SentenceTooLong { tokens: received, limit }
            | Core::TooMuchWork { tokens: received, limit }
            | Core::TooManyClaims { claims: received, limit },
        ) => past_limit("", *received, *limit),
        Error::NotPulled { language, .. } => info("NOT_PULLED", [("language", language.clone())]),
        Error::Core(Core::Resource { resource, plugin, .. }) => {
            info("PLUGIN_FAULT", [("resource", resource.clone()), ("plugin", plugin.clone())])
        }
        _ => return Status::new(code, error.to_string()),
    };
    Status::with_error_details(code, error.to_string(), details)
}

/// The refusal of a call that the server has no room for now.
pub(crate) fn overloaded(what: &str, received: usize, limit: usize) -> Status {
    let mut details = past_limit(what, received, limit);
    details.set_retry_info(Some(RETRY_DELAY));
    let message = format!("{what} would be {received}, but the limit is {limit}; try again after a pause");
    Status::with_error_details(Code::ResourceExhausted, message, details)
}

/// The refusal of a request whose body has stopped arriving.
pub(crate) fn stalled(waited: Duration) -> Status {
    let message = format!("no more of the request arrived for {} s; send it without a pause", waited.as_secs());
    Status::with_error_details(Code::DeadlineExceeded, message, info(STALLED, []))
}

pub(crate) fn is_stalled(status: &Status) -> bool {
    status.get_details_error_info().is_some_and(|info| info.reason == STALLED)
}

/// Adds an `ErrorInfo` to a status that has no details, since the API promises one with every error.
pub(crate) fn with_default_details(status: Status) -> Status {
    match status.details() {
        [] => Status::with_error_details(status.code(), status.message(), info(&code_name(status.code()), [])),
        _ => status,
    }
}

fn past_limit(what: &str, received: usize, limit: usize) -> ErrorDetails {
    info("PAST_LIMIT", [("received", received.to_string()), ("limit", limit.to_string()), ("what", what.to_owned())])
}

fn info<const N: usize>(reason: &str, metadata: [(&str, String); N]) -> ErrorDetails {
    let given = metadata.into_iter().filter(|(_, value)| !value.is_empty());
    ErrorDetails::with_error_info(
        reason,
        "lexent",
        HashMap::from_iter(given.map(|(key, value)| (key.to_owned(), value))),
    )
}

impl From<Status> for crate::proto::Error {
    fn from(status: Status) -> Self {
        Self { code: code_name(status.code()), message: status.message().to_owned() }
    }
}

/// A code's name in gRPC's specification, such as `INVALID_ARGUMENT`.
pub fn code_name(code: Code) -> String {
    let mut name = String::new();
    for letter in format!("{code:?}").chars() {
        if letter.is_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_uppercase());
    }
    name
}
