//! What a tab can follow on its live stream.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::base::error::Error;
use crate::base::resource::ObjectRef;
use crate::features::devices::report::InventoryQuery;
use crate::features::rollouts::WorkloadRef;
use crate::features::rollouts::coverage::grid::CoverageQuery;
use crate::list::{Freshness, ListQuery};

/// The most topics that one stream carries.
pub const MAX_TOPICS: usize = 24;
pub const HEARTBEAT_SECONDS: u32 = 10;
pub const POLL_SECONDS: u32 = 2;

/// Each topic is answered with a whole value, again whenever the value changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Topic {
    /// Answered with a [`Roster`](crate::features::admin::clusters::Roster).
    Clusters,
    /// Answered with a [`Page`](crate::list::Page).
    List(ListQuery),
    /// Answered with an [`ObjectState`].
    Object(ObjectRef),
    /// Answered with a [`Rollout`](crate::features::rollouts::panel::Rollout).
    Rollout(WorkloadRef),
    /// Answered with a [`Coverage`](crate::features::rollouts::coverage::grid::Coverage).
    Coverage(CoverageQuery),
    /// Answered with an [`Inventory`](crate::features::devices::report::Inventory).
    Inventory(InventoryQuery),
    /// A ResourceClaim. Answered with a [`Diagnosis`](crate::features::devices::report::Diagnosis).
    Diagnosis(ObjectRef),
    /// Answered with a list of [`Section`](crate::detail::Section)s.
    Sheet(ObjectRef),
    /// A cluster, some of its namespaces or none for all, and whether its nodes count. Answered with an
    /// [`Overview`](crate::features::home::Overview).
    Overview(String, Vec<String>, bool),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ObjectState {
    /// The object as it was last seen, without its managed fields or a Secret's values.
    pub object: Value,
    pub deleted: bool,
    /// Never `Syncing` or `Failed`: an object that could not be read is answered with an error instead.
    pub freshness: Freshness,
}

/// One event of the stream.
#[derive(Debug, Serialize, Deserialize)]
pub enum Frame {
    /// Sent first, and then every [`HEARTBEAT_SECONDS`], with the server's build.
    Heartbeat(String),
    /// The value of the topic at this place in the URL.
    Answer(usize, Result<Box<RawValue>, Error>),
    /// The browser holds too many streams. This one ends, and the tab asks again after [`POLL_SECONDS`].
    Poll,
}
