//! What a log page's readers and its session share.

use std::collections::{BTreeMap, BTreeSet};

use kubridge_model::features::containers::logs::FollowStatus;
use kubridge_model::features::containers::logs::cursor::Cursor;
use kubridge_model::features::containers::logs::queue::Queue;
use serde::{Deserialize, Serialize};

#[derive(Default)]
pub(super) struct SessionState {
    pub queue: Queue,
    pub progress: Progress,
    pub following: FollowStatus,
    /// Whether `following` has changed since it was last taken.
    pub changed: bool,
}

/// How far a page has come. Containers are keyed by their pod's uid and their name.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Progress {
    pub since: Option<String>,
    /// The containers that were there when the page opened and have not been read yet: only they are tailed. Of one
    /// that comes later every line is new. `None` until the pods are known.
    pub untailed: Option<BTreeSet<String>>,
    pub positions: BTreeMap<String, Position>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Position {
    pub cursor: Cursor,
    /// The restart count of the run that wrote the cursor's line.
    pub run: i64,
}
