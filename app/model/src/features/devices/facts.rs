//! What the row cache keeps about devices and their users, beside the rows.

use std::sync::Arc;

use serde_json::{Value, json};

use super::claim::{self, AllocatedClaim};
use super::slice::Slice;
use crate::kube::dra::{CLAIMS, CLASSES, SLICES};
use crate::kube::views::{DeviceClass, Pod, PodResourceClaim, ResourceClaim, ResourceSlice};

/// The workloads that can use a template: resource, API group and kind.
pub const WORKLOADS: [(&str, &str, &str); 5] = [
    ("deployments.apps", "apps", "Deployment"),
    ("statefulsets.apps", "apps", "StatefulSet"),
    ("daemonsets.apps", "apps", "DaemonSet"),
    ("jobs.batch", "batch", "Job"),
    ("cronjobs.batch", "batch", "CronJob"),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DeviceFacts {
    Slice(Arc<Slice>),
    /// Its selectors.
    Class(Vec<String>),
    /// What it holds once it is allocated, and the claim itself as JSON.
    Claim(Option<Arc<AllocatedClaim>>, Box<str>),
}

impl DeviceFacts {
    pub fn of(resource: &str, object: &Value) -> Option<Self> {
        match resource {
            SLICES => Some(Self::Slice(Arc::new(Slice::of(ResourceSlice::of(object))))),
            CLASSES => Some(Self::Class(super::expressions(DeviceClass::of(object).spec().selectors()))),
            CLAIMS => {
                let claim = ResourceClaim::of(object);
                let held = claim::is_allocated(claim).then(|| Arc::new(AllocatedClaim::of(claim)));
                let kept = json!({"metadata": {"name": claim.metadata().name()}, "spec": claim.spec().raw(), "status": claim.status().raw()});
                Some(Self::Claim(held, kept.to_string().into()))
            }
            _ => None,
        }
    }
}

/// A pod that names claims or templates.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Consumer {
    pub uses: Vec<PodClaim>,
    pub gates: Vec<String>,
    /// Why the scheduler last turned it down, in its own words.
    pub refusal: String,
}

/// One of a pod's `resourceClaims`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PodClaim {
    /// What the pod's containers call it.
    pub name: String,
    /// Empty until a template's claim has been made.
    pub claim: String,
    pub template: String,
}

impl Consumer {
    pub fn of(pod: Pod) -> Option<Self> {
        let read = |entry: PodResourceClaim| {
            let made = pod.status().resource_claim_statuses().iter().find(|one| one.name() == entry.name());
            PodClaim {
                name: entry.name().to_owned(),
                claim: made.map_or(entry.resource_claim_name(), |made| made.resource_claim_name()).to_owned(),
                template: entry.resource_claim_template_name().to_owned(),
            }
        };
        let uses: Vec<_> = pod.spec().resource_claims().iter().map(read).collect();
        uses.first()?;
        let gates = pod.spec().scheduling_gates().iter().map(|gate| gate.name().to_owned()).collect();
        let scheduled = pod.condition("PodScheduled");
        let refused = matches!(scheduled.reason(), "Unschedulable" | "SchedulerError");
        Some(Self { uses, gates, refusal: if refused { scheduled.message() } else { "" }.to_owned() })
    }
}
