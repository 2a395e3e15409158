//! A [`Problem`] as an HTTP reply, in the shape that server functions use for theirs.

use axum::Json;
use axum::body::to_bytes;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use kubridge_model::base::error::{Problem, ProblemKind};
use leptos::server_fn::error::SERVER_FN_ERROR_HEADER;

pub struct Refusal(pub Problem);

impl From<Problem> for Refusal {
    fn from(problem: Problem) -> Self {
        Self(problem)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status = match self.0.kind {
            ProblemKind::SignedOut => StatusCode::UNAUTHORIZED,
            ProblemKind::ReadOnly | ProblemKind::Forbidden => StatusCode::FORBIDDEN,
            ProblemKind::NotServed | ProblemKind::NotFound => StatusCode::NOT_FOUND,
            ProblemKind::AlreadyExists | ProblemKind::Conflict | ProblemKind::Expired => StatusCode::CONFLICT,
            ProblemKind::Invalid | ProblemKind::NoShell => StatusCode::BAD_REQUEST,
            ProblemKind::Offline | ProblemKind::Unreachable | ProblemKind::Credentials => StatusCode::BAD_GATEWAY,
            ProblemKind::Internal => StatusCode::INTERNAL_SERVER_ERROR,
        };
        (status, Json(self.0)).into_response()
    }
}

/// Leptos answers every error of a server function with 500. This gives it the status of its problem.
pub async fn with_fitting_status(response: Response) -> Response {
    if response.status() != StatusCode::INTERNAL_SERVER_ERROR
        || !response.headers().contains_key(SERVER_FN_ERROR_HEADER)
    {
        return response;
    }
    let body = to_bytes(response.into_body(), usize::MAX).await.unwrap_or_default();
    Refusal(serde_json::from_slice(&body).unwrap_or_else(Problem::internal)).into_response()
}
