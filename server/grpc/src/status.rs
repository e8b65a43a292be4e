//! The one place where errors become status codes.

use lexent_core::Error as Core;
use lexent_host::Error;
use tonic::{Code, Status};

pub(crate) fn status(error: Error) -> Status {
    let code = match &error {
        Error::Request(_)
        | Error::Core(
            Core::TargetOutside
            | Core::TargetCutsWord
            | Core::NoWordAtTarget
            | Core::TargetTooLong { .. }
            | Core::HypothesisTooLong { .. }
            | Core::SentenceTooLong { .. }
            | Core::TooManyClaims { .. }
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
        Error::Download { .. } => Code::Unavailable,
        Error::Core(Core::Resource { .. }) => Code::Internal,
    };
    Status::new(code, error.to_string())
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
