//! The table of actions. A kind's entry says which of them it offers.

#[macro_use]
mod declare;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::actions::{ActionSpec, OnePress, ReadFirst, Rights, Write, WriteAction};
use crate::base::error::Error;
use crate::base::icon::Icon;
use crate::base::resource::{ObjectRef, Target};
use crate::base::text::{Label, Text};
use crate::features::admin::audit::labels;
use crate::kube::access::Permission;

actions! {
    one_press {
        Cordon in features::nodes::actions::cordon,
        Uncordon in features::nodes::actions::cordon,
        PauseRollout in features::rollouts::actions::pause,
        ResumeRollout in features::rollouts::actions::pause,
        RunAgain in features::workloads::actions::run_again,
        RunNow in features::workloads::actions::run_now,
        Suspend in features::workloads::actions::suspend,
        Resume in features::workloads::actions::suspend,
    }
    with_dialog {
        Delete in actions::delete,
        SetLabels in features::nodes::actions::labels,
        SetTaints in features::nodes::actions::taints,
        Evict in features::workloads::actions::evict,
        RemoveGates in features::workloads::actions::release,
        Restart in features::workloads::actions::restart,
        Scale in features::workloads::actions::scale,
        SetImages in features::workloads::actions::set_images,
    }
    dialog_only {
        Edit in actions::edit,
        Duplicate in actions::edit,
        Expand in features::configuration::actions,
        Expose in features::network::expose,
        GrantAccess in features::access::actions,
        Containers in features::containers::actions,
        Yaml in features::manifests::actions,
        Export in features::manifests::actions,
        Compare in features::manifests::actions,
        Drain in features::nodes::actions::drain,
    }
}

impl Action {
    /// `shared` is whether the console has users of its own.
    pub fn rights(self, object: &ObjectRef, shared: bool) -> Rights {
        let besides = self.shared_console_right(object).filter(|_| shared);
        besides.into_iter().map(Rights::from).fold(self.cluster_rights(object), Rights::and)
    }
}

impl ActionRequest {
    /// A line for each target.
    pub fn kubectl_for_each(&self, targets: &[Target]) -> String {
        targets.iter().map(|target| self.kubectl(target)).collect::<Vec<_>>().join("\n")
    }
}

/// Every code that the audit log stores, with its words.
pub fn audit_labels() -> impl Iterator<Item = (&'static str, Label)> {
    labels::ACTIONS.iter().chain(AUDIT_LABELS).copied()
}

/// `None` for a code of another version, which the page shows all the same.
pub fn audit_label(code: &str) -> Option<Label> {
    audit_labels().find(|(known, _)| *known == code).map(|(_, label)| label)
}

/// The word for one success of the action with this audit code. `None` if the code is no action's.
pub fn done_label(code: &str) -> Option<Label> {
    DONE_LABELS.iter().find(|(known, _)| *known == code).map(|(_, label)| *label)
}

#[cfg(test)]
mod tests;
