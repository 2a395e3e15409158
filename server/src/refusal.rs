//! A [`Problem`] as an HTTP reply, in the shape that server functions use for theirs.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use kubridge_model::problem::{Problem, ProblemKind};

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
