//! Which pods a drain evicts, and which of those need consent. kubectl is the specification.

use std::collections::BTreeSet;

use super::EvictionOutcome;
use crate::kube::pod::has_ended;
use crate::kube::views::Pod;

const MIRROR: &str = "kubernetes.io/config.mirror";

/// The namespace and name of each DaemonSet that exists, among those that the pods name.
pub type DaemonSets = BTreeSet<(String, String)>;

/// The namespace and name of the DaemonSet that decides whether a pod is skipped.
pub fn daemon_set_of(pod: Pod) -> Option<(String, String)> {
    let (metadata, owner) = (pod.metadata(), pod.metadata().controller());
    // Other groups have kinds of that name, whose pods are evicted.
    let is_daemon = (owner.api_version(), owner.kind()) == ("apps/v1", "DaemonSet");
    (is_daemon && !has_ended(pod)).then(|| (metadata.namespace().into(), owner.name().into()))
}

pub fn is_mirror(pod: Pod) -> bool {
    pod.metadata().annotations().get(MIRROR).is_some()
}

pub fn local_volumes(pod: Pod<'_>) -> Vec<&str> {
    pod.spec().volumes().iter().filter(|volume| volume.empty_dir().exists()).map(|volume| volume.name()).collect()
}

/// What evicting a pod loses. `None` if it is skipped.
pub fn losses(pod: Pod, daemon_sets: &DaemonSets) -> Option<Vec<EvictionOutcome>> {
    let daemon_set = daemon_set_of(pod);
    if daemon_set.as_ref().is_some_and(|own| daemon_sets.contains(own)) || is_mirror(pod) {
        return None;
    }
    let is_unmanaged = daemon_set.is_some() || !pod.metadata().controller().exists();
    let losses =
        [(is_unmanaged, EvictionOutcome::GoneForGood), (!local_volumes(pod).is_empty(), EvictionOutcome::LosesData)];
    Some(losses.into_iter().filter(|(holds, _)| *holds && !has_ended(pod)).map(|(_, outcome)| outcome).collect())
}
