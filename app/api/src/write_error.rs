use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::text;
use leptos::server_fn::codec::JsonEncoding;
use leptos::server_fn::error::{FromServerFnError, ServerFnErrorErr};
use serde::{Deserialize, Serialize};

use crate::ApiError;

/// The [`ApiError`] of a server function that changes something, which it may have done though its answer was lost.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct WriteError(pub Error);

impl From<Error> for WriteError {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<WriteError> for Error {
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
    /// Rewords the error of a call that got no answer.
    pub fn of_call(mut error: Error) -> Self {
        if error.kind == ErrorKind::Offline {
            error.message = text!(
                "Kubridge does not answer, so the change may or may not have been made. Check that it still runs, and your network, and look before you repeat the change.",
                "Kubridge 没有响应，无法确定修改是否已生效。请确认它仍在运行并检查网络，先确认结果再重试。"
            );
        }
        Self(error)
    }
}
