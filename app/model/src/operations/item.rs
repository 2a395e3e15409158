//! One object of an operation, and what became of it.

use serde::{Deserialize, Serialize};

use crate::base::audit::AuditResult;
use crate::base::error::Error;
use crate::base::resource::Target;
use crate::base::text::{Label, Text};
use crate::kube::health::Health;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    /// Counted from 0, in the order of the request.
    pub position: usize,
    pub target: Target,
    pub state: ItemState,
    /// The cause of a failure, what it waits for, or a remark on a success.
    pub note: Option<Text>,
}

/// In the order in which items are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ItemState {
    Failed,
    /// The write may have been made, or its effect was not seen.
    Unknown,
    /// Something keeps it from being done. If the operation ends, it has failed.
    Held,
    /// If the operation ends, this and the next are unknown.
    Sending,
    /// The write is made, and its effect is awaited.
    Awaited,
    NotSent,
    Done,
}

impl ItemState {
    pub const ALL: [Self; 7] =
        [Self::Failed, Self::Unknown, Self::Held, Self::Sending, Self::Awaited, Self::NotSent, Self::Done];

    /// Its name in the database.
    pub fn code(self) -> &'static str {
        ["failed", "unknown", "held", "sending", "awaited", "not-sent", "done"][self as usize]
    }

    pub fn named(code: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|state| state.code() == code)
    }

    /// Of a write that was sent.
    pub fn after(error: &Error) -> Self {
        if AuditResult::of(Some(error)) == AuditResult::Unknown { Self::Unknown } else { Self::Failed }
    }

    /// Whether sending it again is known to repeat nothing.
    pub fn may_be_retried(self) -> bool {
        matches!(self, Self::Failed | Self::NotSent)
    }

    pub fn status(self, is_running: bool) -> (Health, Label) {
        match self {
            Self::Failed => (Health::Failing, Label("Failed", "失败")),
            Self::Unknown => (Health::Warning, Label("Unknown", "结果未知")),
            Self::Held => (Health::Converging, Label("Waiting", "等待中")),
            Self::Sending | Self::Awaited => (Health::Converging, Label("In progress", "进行中")),
            Self::NotSent if is_running => (Health::Neutral, Label("Queued", "排队中")),
            Self::NotSent => (Health::Neutral, Label("Not sent", "未发送")),
            Self::Done => (Health::Healthy, Label("Done", "已完成")),
        }
    }
}
