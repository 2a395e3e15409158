//! Work that the server does for a user, with a stored result for each item. The kinds are in `kinds::operations`.

mod item;
mod query;
#[cfg(feature = "server")]
pub mod storable;

use serde::{Deserialize, Serialize};

pub use self::item::{Item, ItemState};
pub use self::query::{
    ITEMS_A_PAGE, OPERATIONS_A_PAGE, OperationDetail, OperationList, OperationQuery, OperationsQuery,
};
use crate::base::error::Error;
use crate::base::resource::ObjectRef;
use crate::base::text::{Label, Text};
use crate::kube::health::Health;
use crate::text;

pub const MAX_ITEMS: usize = 10_000;
pub const RETENTION_DAYS: i64 = 30;
const MAX_ID_LENGTH: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Operation {
    pub id: String,
    /// Empty in a personal console.
    pub who: String,
    pub is_own: bool,
    /// An action's audit code, or one of `kinds::operations`.
    pub kind: String,
    pub title: Text,
    /// What it was started on, or the first of those.
    pub object: ObjectRef,
    pub more_objects: usize,
    pub state: OperationState,
    pub is_stopping: bool,
    /// What it is doing, or why it has stopped.
    pub note: Option<Text>,
    /// An RFC 3339 time.
    pub started: String,
    /// In the order of [`ItemState::ALL`].
    pub counts: [usize; ItemState::ALL.len()],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum OperationState {
    Running,
    /// It has tried every item.
    Finished,
    /// By a user, by a failure that it does not go past, or for want of a right.
    Stopped,
    /// Its process has ended, or was silent for too long.
    Interrupted,
}

impl OperationState {
    const ALL: [Self; 4] = [Self::Running, Self::Finished, Self::Stopped, Self::Interrupted];

    /// Its name in the database.
    pub fn code(self) -> &'static str {
        ["running", "finished", "stopped", "interrupted"][self as usize]
    }

    pub fn named(code: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|state| state.code() == code)
    }
}

impl Operation {
    pub fn is_running(&self) -> bool {
        self.state == OperationState::Running
    }

    pub fn count(&self, state: ItemState) -> usize {
        self.counts[state as usize]
    }

    pub fn total(&self) -> usize {
        self.counts.iter().sum()
    }

    pub fn has_succeeded(&self) -> bool {
        self.state == OperationState::Finished && self.count(ItemState::Done) == self.total()
    }

    pub fn status(&self) -> (Health, Label) {
        match self.state {
            OperationState::Running if self.is_stopping => (Health::Converging, Label("Stopping", "正在停止")),
            OperationState::Running => (Health::Converging, Label("Running", "进行中")),
            OperationState::Finished if self.has_succeeded() => (Health::Healthy, Label("Finished", "已完成")),
            OperationState::Finished => (Health::Failing, Label("Not all done", "未全部成功")),
            OperationState::Stopped if self.count(ItemState::Failed) > 0 => {
                (Health::Failing, Label("Stopped", "已停止"))
            }
            OperationState::Stopped => (Health::Warning, Label("Stopped", "已停止")),
            OperationState::Interrupted => (Health::Warning, Label("Interrupted", "已中断")),
        }
    }

    /// Like `2 of 5 done, 1 failed, 2 not sent`.
    pub fn tally(&self) -> Text {
        let [done, failed, unknown, unsent] =
            [ItemState::Done, ItemState::Failed, ItemState::Unknown, ItemState::NotSent].map(|state| self.count(state));
        let total = self.total();
        let parts = [
            Some(text!("{done} of {total} done", "共 {total} 项，成功 {done} 项")),
            Some(text!("{failed} failed", "失败 {failed} 项")),
            (unknown > 0).then(|| text!("{unknown} unknown", "结果未知 {unknown} 项")),
            (unsent > 0 && !self.is_running()).then(|| text!("{unsent} not sent", "未发送 {unsent} 项")),
        ];
        let (en, zh): (Vec<_>, Vec<_>) = parts.into_iter().flatten().map(|part| (part.en, part.zh)).unzip();
        Text { en: en.join(", "), zh: zh.join("，") }
    }
}

/// The caller chooses an operation's id, so that a repeated request starts nothing.
pub fn check_id(id: &str) -> Result<(), Error> {
    let is_plain = id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    if is_plain && (1..=MAX_ID_LENGTH).contains(&id.len()) {
        return Ok(());
    }
    Err(Error::invalid(text!(
        "An operation's id is 1 to {MAX_ID_LENGTH} letters, digits, hyphens or underscores.",
        "操作的 ID 由 1 到 {MAX_ID_LENGTH} 个字母、数字、连字符或下划线组成。"
    )))
}
