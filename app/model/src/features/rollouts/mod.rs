//! Rollouts of Deployments, DaemonSets and StatefulSets: how far one is, and how to go back.

pub mod actions;
mod advice;
pub mod budget;
pub mod chart;
pub mod coverage;
pub mod describe;
pub mod history;
pub mod hold;
#[cfg(feature = "server")]
pub mod missing_data;
pub mod panel;
pub mod pod;
#[cfg(test)]
pub(crate) mod samples;
pub mod snapshot;
pub mod status;
pub mod timeline;

use serde::{Deserialize, Serialize};

use crate::base::error::Error;
use crate::base::resource::ObjectRef;
use crate::kube::resources::{CONTROLLER_REVISIONS, DAEMON_SETS, DEPLOYMENTS, REPLICA_SETS, STATEFUL_SETS};
use crate::kube::selector::Selector;
use crate::kube::views::{RollingWorkload, UpdateStrategy};
use crate::kube::well_known::CONTROLLER_REVISION_HASH;
use crate::text;

/// A workload to follow.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WorkloadRef {
    pub object: ObjectRef,
    /// Narrows the search for its revisions, which are then told by their owner.
    pub selector: String,
}

impl WorkloadRef {
    pub fn of(place: &ObjectRef, object: RollingWorkload) -> Self {
        Self { object: place.clone(), selector: Selector::of(object.spec().selector()).to_string() }
    }
}

/// The kinds that roll out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WorkloadKind {
    Deployment,
    DaemonSet,
    StatefulSet,
}

impl WorkloadKind {
    pub const ALL: [Self; 3] = [Self::Deployment, Self::DaemonSet, Self::StatefulSet];

    pub fn of(resource: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|workload| workload.resource() == resource)
    }

    /// Refuses an object that is none of the `allowed` kinds.
    pub fn require(place: &ObjectRef, allowed: &[Self]) -> Result<Self, Error> {
        Self::of(&place.resource).filter(|found| allowed.contains(found)).ok_or_else(|| {
            let allowed = allowed.iter().map(|workload| workload.resource()).collect::<Vec<_>>().join(", ");
            let resource = &place.resource;
            Error::invalid(text!(
                "This applies to {allowed}, and not to {resource}.",
                "此操作适用于 {allowed}，不适用于 {resource}。"
            ))
        })
    }

    pub fn resource(self) -> &'static str {
        match self {
            Self::Deployment => DEPLOYMENTS,
            Self::DaemonSet => DAEMON_SETS,
            Self::StatefulSet => STATEFUL_SETS,
        }
    }

    /// The resource that keeps its earlier pod templates.
    pub fn revisions(self) -> &'static str {
        match self {
            Self::Deployment => REPLICA_SETS,
            Self::DaemonSet | Self::StatefulSet => CONTROLLER_REVISIONS,
        }
    }

    /// The label that tells which revision a pod was made from.
    pub fn revision_label(self) -> &'static str {
        if self == Self::Deployment { "pod-template-hash" } else { CONTROLLER_REVISION_HASH }
    }

    /// The object's update strategy.
    pub fn strategy(self, object: RollingWorkload<'_>) -> UpdateStrategy<'_> {
        match self {
            Self::Deployment => object.as_deployment().spec().strategy(),
            Self::DaemonSet => object.as_daemon_set().spec().update_strategy(),
            Self::StatefulSet => object.as_stateful_set().spec().update_strategy(),
        }
    }

    /// Whether a pod is replaced only once someone deletes it.
    pub fn on_delete(self, object: RollingWorkload) -> bool {
        self.strategy(object).type_() == "OnDelete"
    }
}
