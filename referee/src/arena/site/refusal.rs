//! An answer that is not what was asked for, in words for a student.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

use crate::arena::store::StoreError;
use crate::error::CliError;

pub(super) struct Refusal {
    status: StatusCode,
    message: String,
    retry_after_seconds: Option<u64>,
}

pub(super) type Result<T> = std::result::Result<T, Refusal>;

impl Refusal {
    pub(super) fn new(status: StatusCode, message: impl Into<String>) -> Refusal {
        Refusal {
            status,
            message: message.into(),
            retry_after_seconds: None,
        }
    }

    /// The same for a wrong link, a revoked one and a wrong address.
    pub(super) fn not_found() -> Refusal {
        Refusal::new(
            StatusCode::NOT_FOUND,
            "There is no such page. If this is your link, check that all of it was copied, \
             or ask your course's staff for a new one.",
        )
    }

    pub(super) fn too_often(message: String, seconds: u64) -> Refusal {
        Refusal {
            retry_after_seconds: Some(seconds),
            ..Refusal::new(StatusCode::TOO_MANY_REQUESTS, message)
        }
    }

    /// The cause may name a path, so only the log gets it.
    pub(super) fn our_fault(cause: impl std::fmt::Display) -> Refusal {
        tracing::warn!("a request failed: {cause}");
        Refusal::new(
            StatusCode::SERVICE_UNAVAILABLE,
            "The arena's machine has a problem, which is not your fault, and nothing was changed. \
             Try again, and tell your course's staff if it lasts.",
        )
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let retry = (self.retry_after_seconds).map(|seconds| [(header::RETRY_AFTER, seconds)]);
        (self.status, retry, self.message + "\n").into_response()
    }
}

impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Refusal {
        Refusal::our_fault(error)
    }
}

impl From<CliError> for Refusal {
    fn from(error: CliError) -> Refusal {
        Refusal::our_fault(error)
    }
}

impl From<std::io::Error> for Refusal {
    fn from(error: std::io::Error) -> Refusal {
        Refusal::our_fault(StoreError::from(error))
    }
}
