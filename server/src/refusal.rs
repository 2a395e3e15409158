//! An [`Error`] as an HTTP reply, in the shape that server functions use for theirs.

use axum::Json;
use axum::body::to_bytes;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use kubridge_model::base::error::{Error, ErrorKind};
use leptos::server_fn::error::SERVER_FN_ERROR_HEADER;

pub struct Refusal(pub Error);

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (status(self.0.kind), Json(self.0)).into_response()
    }
}

pub fn status(kind: ErrorKind) -> StatusCode {
    match kind {
        ErrorKind::SignedOut => StatusCode::UNAUTHORIZED,
        ErrorKind::ReadOnly | ErrorKind::Forbidden => StatusCode::FORBIDDEN,
        ErrorKind::NotServed | ErrorKind::NotFound => StatusCode::NOT_FOUND,
        ErrorKind::AlreadyExists | ErrorKind::Conflict | ErrorKind::Expired => StatusCode::CONFLICT,
        ErrorKind::Invalid | ErrorKind::NoShell => StatusCode::BAD_REQUEST,
        ErrorKind::Offline | ErrorKind::Unreachable | ErrorKind::Credentials | ErrorKind::Refused => {
            StatusCode::BAD_GATEWAY
        }
        ErrorKind::Internal => StatusCode::INTERNAL_SERVER_ERROR,
    }
}

/// Leptos answers every error of a server function with 500. This gives it the status of its error.
pub async fn with_error_status(response: Response) -> Response {
    if response.status() != StatusCode::INTERNAL_SERVER_ERROR
        || !response.headers().contains_key(SERVER_FN_ERROR_HEADER)
    {
        return response;
    }
    let body = to_bytes(response.into_body(), usize::MAX).await.unwrap_or_default();
    Refusal(serde_json::from_slice(&body).unwrap_or_else(Error::internal)).into_response()
}
