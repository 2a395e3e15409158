//! What the row cache keeps about devices and their users, beside the rows.

use std::sync::Arc;

use serde_json::Value;

use super::claim::{self, AllocatedClaim};
use super::slice::Slice;
use crate::kube::dra::{CLAIMS, CLASSES, SLICES};
use crate::kube::views::{
    CronJob, DeviceClass, NonEmpty, Pod, PodResourceClaim, PodSpec, ResourceClaim, ResourceSlice, Workload,
};

/// The workloads that can use a template: resource, API group, kind, and where the pod's spec is.
pub const WORKLOADS: [(&str, &str, &str, PodSpecOf); 5] = [
    ("deployments.apps", "apps", "Deployment", template_spec),
    ("statefulsets.apps", "apps", "StatefulSet", template_spec),
    ("daemonsets.apps", "apps", "DaemonSet", template_spec),
    ("jobs.batch", "batch", "Job", template_spec),
    ("cronjobs.batch", "batch", "CronJob", |object| CronJob::of(object).spec().job_template().spec().template().spec()),
];

type PodSpecOf = fn(&Value) -> PodSpec<'_>;

fn template_spec(workload: &Value) -> PodSpec<'_> {
    Workload::of(workload).spec().template().spec()
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DeviceFacts {
    Slice(Arc<Slice>),
    /// Its selectors.
    Class(Vec<String>),
    Claim(Arc<AllocatedClaim>),
    /// The templates that its pods use.
    Workload(Vec<String>),
}

impl DeviceFacts {
    pub fn of(resource: &str, object: &Value) -> Option<Self> {
        match resource {
            SLICES => Some(Self::Slice(Arc::new(Slice::of(ResourceSlice::of(object))))),
            CLASSES => Some(Self::Class(super::expressions(DeviceClass::of(object).spec().selectors()))),
            CLAIMS => {
                let claim = ResourceClaim::of(object);
                claim::is_allocated(claim).then(|| Self::Claim(Arc::new(AllocatedClaim::of(claim))))
            }
            _ => {
                let (.., pod_spec) = WORKLOADS.iter().find(|(workload, ..)| *workload == resource)?;
                let entries = pod_spec(object).resource_claims().iter();
                let names: Vec<_> = entries
                    .filter_map(|one| one.resource_claim_template_name().non_empty())
                    .map(str::to_owned)
                    .collect();
                (!names.is_empty()).then_some(Self::Workload(names))
            }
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
