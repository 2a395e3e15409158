//! The one error that travels from a cluster to a screen.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::text::Text;
use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ErrorKind {
    /// The browser cannot reach the console.
    Offline,
    /// The browser is not signed in to the console.
    SignedOut,
    /// The console runs with `--read-only`, or the cluster is marked so.
    ReadOnly,
    /// The console cannot reach the cluster, or the cluster cannot answer now.
    Unreachable,
    /// The cluster refuses the credential, or none could be had.
    Credentials,
    Forbidden,
    /// The cluster has no such resource type.
    NotServed,
    NotFound,
    AlreadyExists,
    Conflict,
    /// A watch or a paged list fell behind the cluster's history (HTTP 410).
    Expired,
    /// Nothing listens on a pod's port.
    Refused,
    /// A container's image has no shell.
    NoShell,
    Invalid,
    Internal,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Error {
    pub kind: ErrorKind,
    /// What happened and what to do next.
    pub message: Text,
    /// The API server's, or another program's, own words. They can quote an object, so they are never logged.
    pub detail: Option<String>,
    pub causes: Vec<FieldError>,
    /// The HTTP status that the cluster answered with. It stays on the server.
    #[serde(skip)]
    pub status: Option<u16>,
}

/// The API server's objection to one field, whose path is in its spelling: `spec.containers[0].image`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FieldError {
    pub field: String,
    pub message: String,
}

impl Error {
    pub fn new(kind: ErrorKind, message: Text) -> Self {
        Self { kind, message, detail: None, causes: Vec::new(), status: None }
    }

    pub fn invalid(message: Text) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    /// A fault of the console's own.
    pub fn internal(cause: impl fmt::Display) -> Self {
        let message = crate::text!(
            "Kubridge met an error that it did not expect. Reload the page and try again.",
            "Kubridge 遇到意外错误。请刷新页面后重试。"
        );
        Self::new(ErrorKind::Internal, message).with_detail(cause)
    }

    pub fn with_detail(self, detail: impl fmt::Display) -> Self {
        Self { detail: Some(detail.to_string()), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message.en)
    }
}

impl std::error::Error for Error {}

pub fn changed_meanwhile(name: &str) -> Text {
    text!(
        "{name} changed after you opened it, so nothing was done. Look at it again and retry.",
        "{name} 在您打开之后已被修改，因此未执行任何操作。请重新查看后再试。"
    )
}
