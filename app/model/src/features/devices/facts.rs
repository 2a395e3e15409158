//! What the row cache keeps about devices and their users, beside the rows.

use std::sync::Arc;

use serde_json::Value;

use super::claim::{self, AllocatedClaim};
use super::slice::{DeviceId, Slice};
use crate::kube::dra::{CLAIMS, CLASSES, SLICES, TAINT_RULES};
use crate::kube::taints::Taint;
use crate::kube::views::{DeviceClass, DeviceTaintRule, Pod, PodResourceClaim, ResourceClaim, ResourceSlice};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DeviceFacts {
    Slice(Arc<Slice>),
    Class {
        selectors: Vec<String>,
        /// The extended resource that pods may ask for in the place of a claim, if any.
        extended: String,
    },
    Allocated(Arc<AllocatedClaim>),
    /// A claim's `spec.devices`, as JSON.
    Pending(Box<str>),
    Rule(Arc<TaintRule>),
}

/// A DeviceTaintRule. What its selector leaves empty narrows nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TaintRule {
    pub name: String,
    pub taint: Taint,
    pub has_selector: bool,
    pub id: DeviceId,
    pub class: String,
    pub selectors: Vec<String>,
}

impl DeviceFacts {
    pub fn of(resource: &str, object: &Value) -> Option<Self> {
        let (class, claim) = (DeviceClass::of(object).spec(), ResourceClaim::of(object));
        Some(match resource {
            SLICES => Self::Slice(Arc::new(Slice::of(ResourceSlice::of(object)))),
            CLASSES => Self::Class {
                selectors: super::expressions(class.selectors()),
                extended: class.extended_resource_name().to_owned(),
            },
            CLAIMS if claim::is_allocated(claim) => Self::Allocated(Arc::new(AllocatedClaim::of(claim))),
            CLAIMS => Self::Pending(claim.spec().devices().raw().to_string().into()),
            TAINT_RULES => Self::Rule(Arc::new(TaintRule::of(DeviceTaintRule::of(object)))),
            _ => return None,
        })
    }
}

impl TaintRule {
    fn of(rule: DeviceTaintRule) -> Self {
        let selector = rule.spec().device_selector();
        Self {
            name: rule.metadata().name().to_owned(),
            taint: Taint::of(rule.spec().taint()),
            has_selector: selector.exists(),
            id: [selector.driver(), selector.pool(), selector.device()].map(str::to_owned),
            class: selector.device_class_name().to_owned(),
            selectors: super::expressions(selector.selectors()),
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
