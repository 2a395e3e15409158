//! The keys of labels and annotations that Kubernetes and its tools write, and that several features read.

/// The label that ties a DaemonSet's or a StatefulSet's pod to its ControllerRevision.
pub const CONTROLLER_REVISION_HASH: &str = "controller-revision-hash";
/// The annotation that numbers a Deployment's ReplicaSets.
pub const DEPLOYMENT_REVISION: &str = "deployment.kubernetes.io/revision";
/// The annotation that Helm puts on each object of a release.
pub const HELM_RELEASE_NAME: &str = "meta.helm.sh/release-name";
/// The annotation of a pod template that `kubectl rollout restart` sets.
pub const RESTARTED_AT: &str = "kubectl.kubernetes.io/restartedAt";
