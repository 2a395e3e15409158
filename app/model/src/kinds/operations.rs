//! The table of operations.

use serde::{Deserialize, Serialize};

use super::actions::{ActionRequest, audit_label};
use crate::base::resource::Target;
use crate::base::text::{Label, Text};
use crate::features::manifests::Write;
use crate::features::nodes::drain::Drain;
use crate::features::rollouts::coverage::canary::{Canary, NodeRollback};

/// The stored names of the kinds, beside the audit codes of actions.
pub const IMPORT: &str = "import";
pub const DRAIN: &str = "drain";
pub const UPDATE_NODES: &str = "update-nodes";
pub const ROLL_BACK_NODES: &str = "roll-back-nodes";

/// The kinds whose result stays on their object's page.
pub const LASTING: [&str; 3] = [DRAIN, UPDATE_NODES, ROLL_BACK_NODES];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum OperationRequest {
    /// One action, with what it sends to each target.
    Action(Vec<(Target, ActionRequest)>),
    Import(Vec<Write>),
    Drain(Drain),
    UpdateNodes(Canary),
    RollBackNodes(NodeRollback),
}

/// A kind of a later version stands for itself.
pub fn title(kind: &str) -> Text {
    let label = match kind {
        IMPORT => Some(Label("Import", "导入")),
        DRAIN => Some(Label("Drain", "排空")),
        UPDATE_NODES => Some(Label("Update node by node", "逐节点更新")),
        ROLL_BACK_NODES => Some(Label("Roll back nodes", "回滚节点")),
        action => audit_label(action),
    };
    label.map_or_else(|| Text::verbatim(kind), Text::from)
}
