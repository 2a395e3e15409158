//! What is kept of volumes and their claims.

use crate::kube::placement::Placement;
use crate::kube::selector::{Operator, Requirement, Selector};
use crate::kube::views::{NonEmpty, Object, PersistentVolume, PersistentVolumeClaim};

/// Takes precedence over the field that replaced it.
const CLASS_ANNOTATION: &str = "volume.beta.kubernetes.io/storage-class";
/// A volume with one of these labels can only be used on nodes with the same. Several values are joined by `__`.
const ZONE_LABELS: [&str; 2] = ["topology.kubernetes.io/zone", "topology.kubernetes.io/region"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClaimFacts {
    pub phase: String,
    /// `None` stands for the default class.
    pub class: Option<String>,
    pub size: String,
    pub access_modes: Vec<String>,
    pub volume_mode: String,
    pub selector: Selector,
    /// The volume that it is bound to, or asks for by name.
    pub volume: String,
    /// The scheduler has picked a node to make its volume for.
    pub has_node: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VolumeFacts {
    pub phase: String,
    pub class: String,
    pub size: String,
    pub access_modes: Vec<String>,
    pub volume_mode: String,
    /// The namespace, the name and the uid of the claim that it is reserved for. The uid may be empty.
    pub claim: Option<[String; 3]>,
    /// The nodes that can use it.
    pub reach: Placement,
}

fn class<'a>(object: Object<'a>, field: Option<&'a str>) -> Option<String> {
    object.metadata().annotations().get(CLASS_ANNOTATION).or(field).map(str::to_owned)
}

impl ClaimFacts {
    pub fn of(claim: PersistentVolumeClaim) -> Self {
        let spec = claim.spec();
        Self {
            phase: claim.status().phase().to_owned(),
            class: class(*claim, spec.storage_class_name()),
            size: spec.resources().requests().get("storage").unwrap_or_default().to_owned(),
            access_modes: spec.access_modes().iter().map(str::to_owned).collect(),
            volume_mode: spec.volume_mode().non_empty().unwrap_or("Filesystem").to_owned(),
            selector: Selector::of(spec.selector()),
            volume: spec.volume_name().to_owned(),
            has_node: claim.metadata().annotations().get("volume.kubernetes.io/selected-node").is_some(),
        }
    }

    pub fn is_bound(&self) -> bool {
        self.phase == "Bound"
    }
}

impl VolumeFacts {
    pub fn of(volume: PersistentVolume) -> Self {
        let (spec, claim) = (volume.spec(), volume.spec().claim_ref());
        let zones = ZONE_LABELS.into_iter().filter_map(|key| {
            let values = volume.metadata().labels().get(key)?.split("__").map(str::to_owned).collect();
            Some(Requirement { key: key.to_owned(), operator: Operator::In, values })
        });
        Self {
            phase: volume.status().phase().to_owned(),
            class: class(*volume, Some(spec.storage_class_name())).unwrap_or_default(),
            size: spec.capacity().get("storage").unwrap_or_default().to_owned(),
            access_modes: spec.access_modes().iter().map(str::to_owned).collect(),
            volume_mode: spec.volume_mode().non_empty().unwrap_or("Filesystem").to_owned(),
            claim: claim.exists().then(|| [claim.namespace(), claim.name(), claim.uid()].map(str::to_owned)),
            reach: Placement::of_terms(zones, spec.node_affinity().required()),
        }
    }
}
