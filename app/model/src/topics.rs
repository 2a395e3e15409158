//! What a tab can follow on its live stream.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::base::cluster::ClusterListQuery;
use crate::base::error::Error;
use crate::base::live::LiveQuery;
use crate::base::resource::ObjectRef;
use crate::detail::SectionsQuery;
use crate::features::access::AccessQuery;
use crate::features::changes::ChangesQuery;
use crate::features::devices::report::{InventoryQuery, WorkloadClaimsQuery};
use crate::features::helm::{ReleaseObjectsQuery, ReleaseQuery, ReleasesQuery};
use crate::features::home::OverviewQuery;
use crate::features::network::TrafficQuery;
use crate::features::network::ports::ForwardsQuery;
use crate::features::problems::{ObjectProblemsQuery, ProblemsQuery, ReadersQuery};
use crate::features::rollouts::coverage::grid::CoverageQuery;
use crate::features::rollouts::panel::RolloutQuery;
use crate::list::{Freshness, ListQuery};
use crate::operations::{OperationQuery, OperationsQuery};

/// The most topics that one stream carries.
pub const MAX_TOPICS: usize = 32;
pub const HEARTBEAT_SECONDS: u32 = 10;
pub const POLL_SECONDS: u32 = 2;

macro_rules! topics {
    ($($name:ident($query:ty),)*) => {
        /// Any [`LiveQuery`], as it stands in the stream's URL.
        #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum Topic {
            /// A [`ClusterListQuery`]. It has no parameters, so its JSON is the bare name.
            Clusters,
            $($name($query),)*
        }

        $(impl From<$query> for Topic {
            fn from(query: $query) -> Self {
                Self::$name(query)
            }
        })*
    };
}

topics! {
    List(ListQuery),
    Object(ObjectQuery),
    Sections(SectionsQuery),
    Overview(OverviewQuery),
    Rollout(RolloutQuery),
    Coverage(CoverageQuery),
    Inventory(InventoryQuery),
    WorkloadClaims(WorkloadClaimsQuery),
    Problems(ProblemsQuery),
    ObjectProblems(ObjectProblemsQuery),
    Changes(ChangesQuery),
    Releases(ReleasesQuery),
    Release(ReleaseQuery),
    ReleaseObjects(ReleaseObjectsQuery),
    Traffic(TrafficQuery),
    Forwards(ForwardsQuery),
    Readers(ReadersQuery),
    Access(AccessQuery),
    Operations(OperationsQuery),
    Operation(OperationQuery),
}

impl From<ClusterListQuery> for Topic {
    fn from(_: ClusterListQuery) -> Self {
        Self::Clusters
    }
}

/// Asks for one object.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ObjectQuery(pub ObjectRef);

impl LiveQuery for ObjectQuery {
    type Answer = ObjectState;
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

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_query_adds_no_wrapper_to_the_json_of_its_topic() {
        let object = ObjectRef { cluster: "prod".into(), resource: "nodes".into(), namespace: None, name: "a".into() };
        let cases: [(Topic, Value); 3] = [
            (ClusterListQuery.into(), json!("Clusters")),
            (ObjectQuery(object.clone()).into(), json!({"Object": object})),
            (
                OverviewQuery("prod".into(), vec!["shop".into()], true).into(),
                json!({"Overview": ["prod", ["shop"], true]}),
            ),
        ];
        for (topic, json) in cases {
            assert_eq!(serde_json::to_value(&topic).unwrap(), json);
            assert_eq!(serde_json::from_value::<Topic>(json).unwrap(), topic);
        }
    }
}
