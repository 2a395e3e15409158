//! What an object's `managedFields` tell of its past.
//!
//! They hold one entry for each tool, with the time of its latest change and all the fields that it still holds. A write
//! that only removes fields, or that goes through `scale`, leaves no time.

use serde_json::Value;

use super::conditions::second_of;
use super::last_applied::LAST_APPLIED;
use super::resources::{CONTROLLER_REVISIONS, REPLICA_SETS};
use super::views::Object;

/// Their writes follow from those of others. k3s runs all of them under its own name.
const CONTROL_PLANE: [&str; 6] = [
    "clusterrole-aggregation-controller",
    "k3s",
    "kube-apiserver",
    "kube-controller-manager",
    "kube-scheduler",
    "kubelet",
];
/// A program that holds one of these annotations writes it every few seconds.
const HEARTBEATS: [&str; 2] =
    ["f:control-plane.alpha.kubernetes.io/leader", "f:cluster-autoscaler.kubernetes.io/last-updated"];

/// The latest change by one tool.
#[derive(Clone, Copy, Debug)]
pub struct Write<'a> {
    pub manager: &'a str,
    /// In seconds since the Unix epoch.
    pub at: i64,
    /// A tree whose keys are `f:NAME` for a field, `k:{…}` or `v:VALUE` for a list's item, and `.` for the node itself.
    pub fields: &'a Value,
}

pub fn is_control_plane(manager: &str) -> bool {
    CONTROL_PLANE.contains(&manager)
}

fn with_routine(object: Object<'_>) -> impl Iterator<Item = Write<'_>> {
    let entries = object.metadata().managed_fields().iter().filter(|entry| entry.subresource() != "status");
    let writes = entries.map(|entry| Write {
        manager: entry.manager(),
        at: second_of(entry.time()),
        fields: entry.fields_v1().raw(),
    });
    writes.filter(|write| write.at > 0 && children(write.fields).any(|(key, _)| key != "status"))
}

/// Without status updates, heartbeats and the control plane's bookkeeping.
pub fn writes(object: Object<'_>) -> impl Iterator<Item = Write<'_>> {
    with_routine(object).filter(|write| {
        let annotations = &write.fields["f:metadata"]["f:annotations"];
        !is_control_plane(write.manager) && HEARTBEATS.iter().all(|key| annotations[key].is_null())
    })
}

/// The time of the latest of its [`writes`], or 0. A revision is written by its controller, so that counts too.
pub fn last_write(resource: &str, object: Object) -> i64 {
    let latest = match resource {
        REPLICA_SETS | CONTROLLER_REVISIONS => with_routine(object).map(|write| write.at).max(),
        _ => writes(object).map(|write| write.at).max(),
    };
    latest.unwrap_or_default()
}

/// The named fields directly below a node of [`Write::fields`].
pub fn children(node: &Value) -> impl Iterator<Item = (&str, &Value)> {
    node.as_object().into_iter().flatten().filter_map(|(key, child)| Some((key.strip_prefix("f:")?, child)))
}

impl<'a> Write<'a> {
    /// The fields that it holds, two levels deep. If it holds only metadata, its labels and annotations are named.
    pub fn outline(self) -> Vec<Vec<&'a str>> {
        let mut paths = Vec::new();
        for (top, node) in children(self.fields).filter(|(top, _)| *top != "status") {
            paths.extend(children(node).next().is_none().then(|| vec![top]));
            for (field, node) in children(node) {
                match (top, field) {
                    ("metadata", "labels" | "annotations") => {
                        let keys = children(node).filter(|(key, _)| *key != LAST_APPLIED);
                        paths.extend(keys.map(|(key, _)| vec![top, field, key]));
                    }
                    _ => paths.push(vec![top, field]),
                }
            }
        }
        paths.sort_by_key(|path| path[0] == "metadata");
        if paths.first().is_some_and(|path| path[0] != "metadata") {
            paths.iter_mut().for_each(|path| path.truncate(2));
            paths.dedup();
        }
        paths
    }
}
