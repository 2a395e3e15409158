//! The node-by-node update of a DaemonSet, and its rollback.

mod observation;
mod rollback;
mod update;

use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::rollouts::coverage::canary::{CanaryNode, NodeChoice};
use kubridge_model::features::rollouts::coverage::grid;

use self::observation::Observation;
pub use self::rollback::plan_node_rollback;
pub(crate) use self::rollback::start_rollback;
pub(crate) use self::update::start_update;
use crate::Connection;

pub async fn pick_nodes(
    connection: Connection,
    daemon_set: &ObjectRef,
    choice: &NodeChoice,
) -> Result<Vec<CanaryNode>, Error> {
    let seen = Observation::of(connection, daemon_set).await?;
    let nodes: Option<Vec<_>> = seen.nodes.as_ref().map(|rows| rows.with().map(|(_, node)| node).collect());
    grid::choose(&seen.snapshot(), nodes.as_deref(), choice)
}
