//! Rollouts and node coverage: gathering what `model`'s rules need, and the writes that they lead to.

mod canary;
mod follow;
mod history;
mod sources;
mod wait;

pub use self::canary::{pick_nodes, plan_node_rollback};
pub(crate) use self::canary::{start_rollback, start_update};
pub use self::follow::forecast;
pub(crate) use self::follow::{follow, follow_coverage};
pub use self::history::{plan_rollback, revision_templates};
pub(crate) use self::wait::await_rollout;
