//! What the row cache keeps about devices and their users, beside the rows.

use std::sync::Arc;

use serde_json::Value;

use super::claim::{self, Holding};
use super::slice::Slice;
use super::{CLAIMS, CLASSES, SLICES};
use crate::kube::json::Fields;

/// The workloads that can use a template: resource, API group, kind, and where the pod's spec is.
pub const WORKLOADS: [(&str, &str, &str, &str); 5] = [
    ("deployments.apps", "apps", "Deployment", "spec.template.spec"),
    ("statefulsets.apps", "apps", "StatefulSet", "spec.template.spec"),
    ("daemonsets.apps", "apps", "DaemonSet", "spec.template.spec"),
    ("jobs.batch", "batch", "Job", "spec.template.spec"),
    ("cronjobs.batch", "batch", "CronJob", "spec.jobTemplate.spec.template.spec"),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DeviceFacts {
    Slice(Arc<Slice>),
    /// Its selectors.
    Class(Vec<String>),
    Claim(Arc<Holding>),
    /// The templates that its pods use.
    Workload(Vec<String>),
}

impl DeviceFacts {
    pub fn of(resource: &str, object: &Value) -> Option<Self> {
        match resource {
            SLICES => Some(Self::Slice(Arc::new(Slice::of(object)))),
            CLASSES => Some(Self::Class(super::selectors(object.at("spec")))),
            CLAIMS => claim::is_allocated(object).then(|| Self::Claim(Arc::new(Holding::of(object)))),
            _ => {
                let (.., spec) = WORKLOADS.iter().find(|(workload, ..)| *workload == resource)?;
                let entries = object.at(spec).items("resourceClaims").iter();
                let names: Vec<_> =
                    entries.filter_map(|one| one.filled("resourceClaimTemplateName")).map(str::to_owned).collect();
                (!names.is_empty()).then_some(Self::Workload(names))
            }
        }
    }
}

/// A pod that names claims or templates.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Consumer {
    pub uses: Vec<Use>,
    pub gates: Vec<String>,
    /// Why the scheduler last turned it down, in its own words.
    pub refusal: String,
}

/// One of a pod's `resourceClaims`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Use {
    /// What the pod's containers call it.
    pub name: String,
    /// Empty until a template's claim has been made.
    pub claim: String,
    pub template: String,
}

impl Consumer {
    pub fn of(pod: &Value) -> Option<Self> {
        let read = |entry: &Value| {
            let made = pod.items("status.resourceClaimStatuses").iter().find(|one| one["name"] == entry["name"]);
            Use {
                name: entry.string("name").to_owned(),
                claim: made.unwrap_or(entry).string("resourceClaimName").to_owned(),
                template: entry.string("resourceClaimTemplateName").to_owned(),
            }
        };
        let uses: Vec<_> = pod.items("spec.resourceClaims").iter().map(read).collect();
        uses.first()?;
        let gates = pod.items("spec.schedulingGates").iter().map(|gate| gate.string("name").to_owned()).collect();
        let scheduled = pod.condition("PodScheduled");
        let refused = matches!(scheduled.string("reason"), "Unschedulable" | "SchedulerError");
        Some(Self { uses, gates, refusal: if refused { scheduled.string("message") } else { "" }.to_owned() })
    }
}
