//! The errors of server functions.

use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::text;
use leptos::server_fn::codec::JsonEncoding;
use leptos::server_fn::error::{FromServerFnError, ServerFnErrorErr};
use serde::{Deserialize, Serialize};

/// An [`Error`], in the wrapper that lets it cross from the server to the browser.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ApiError(pub Error);

impl From<Error> for ApiError {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<ApiError> for Error {
    fn from(error: ApiError) -> Self {
        error.0
    }
}

impl FromServerFnError for ApiError {
    type Encoder = JsonEncoding;

    fn from_server_fn_error(error: ServerFnErrorErr) -> Self {
        Self(match error {
            // On the server, what cannot be read is the request.
            ServerFnErrorErr::Deserialization(cause) if cfg!(feature = "ssr") => {
                let message = text!(
                    "Kubridge cannot read this request, so nothing was done. If it was upgraded, reload the page.",
                    "Kubridge 无法解析此请求，因此未执行任何操作。如果它刚刚升级过，请刷新页面。"
                );
                Error::invalid(message).with_detail(cause)
            }
            // A reply that cannot be read is some proxy's error page.
            ServerFnErrorErr::Request(cause) | ServerFnErrorErr::Deserialization(cause) => {
                let message = text!(
                    "Kubridge does not answer. Check that it still runs, and your network.",
                    "Kubridge 没有响应。请确认它仍在运行，并检查网络。"
                );
                Error::new(ErrorKind::Offline, message).with_detail(cause)
            }
            other => Error::internal(other),
        })
    }
}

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
