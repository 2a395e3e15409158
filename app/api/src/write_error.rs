use kubridge_model::base::error::{Problem, ProblemKind};
use kubridge_model::text;
use leptos::server_fn::codec::JsonEncoding;
use leptos::server_fn::error::{FromServerFnError, ServerFnErrorErr};
use serde::{Deserialize, Serialize};

use crate::ApiError;

/// The [`ApiError`] of a server function that changes something, which it may have done though its answer was lost.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct WriteError(pub Problem);

impl From<Problem> for WriteError {
    fn from(problem: Problem) -> Self {
        Self(problem)
    }
}

impl From<WriteError> for Problem {
    fn from(error: WriteError) -> Self {
        error.0
    }
}

impl FromServerFnError for WriteError {
    type Encoder = JsonEncoding;

    fn from_server_fn_error(error: ServerFnErrorErr) -> Self {
        Self::of_call(ApiError::from_server_fn_error(error).0)
    }
}

impl WriteError {
    /// Rewords the problem of a call that got no answer.
    pub fn of_call(mut problem: Problem) -> Self {
        if problem.kind == ProblemKind::Offline {
            problem.message = text!(
                "Kubridge does not answer, so the change may or may not have been made. Check that it still runs, and your network, and look before you repeat the change.",
                "Kubridge 没有响应，无法确定修改是否已生效。请确认它仍在运行并检查网络，先确认结果再重试。"
            );
        }
        Self(problem)
    }
}
