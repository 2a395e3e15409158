//! Dynamic resource allocation. Each of its API versions reads into the same types, by the shape of the object.

pub mod claim;
pub mod details;
pub mod facts;
pub mod forms;
pub mod report;
pub mod slice;
pub mod versions;

use serde_json::{Value, json};

pub use self::versions::GROUP;
use crate::base::text::{Label, Text};
use crate::kube::views::{DeviceClassSpec, DeviceSelector, List, NonEmpty, Object, ResourceClaim};
use crate::text;

pub const CLAIMS: &str = "resourceclaims.resource.k8s.io";
pub const TEMPLATES: &str = "resourceclaimtemplates.resource.k8s.io";
pub const SLICES: &str = "resourceslices.resource.k8s.io";
pub const CLASSES: &str = "deviceclasses.resource.k8s.io";
pub const RESOURCES: [&str; 4] = [CLAIMS, TEMPLATES, SLICES, CLASSES];

pub const INVENTORY: Label = Label("Device inventory", "设备清单");

pub fn selectors(class_spec: &Value) -> Vec<String> {
    expressions(DeviceClassSpec::of(class_spec).selectors())
}

/// The CEL expressions of a class or of a request. A device must satisfy them all.
pub fn expressions<'a>(selectors: List<'a, DeviceSelector<'a>>) -> Vec<String> {
    selectors.iter().filter_map(|one| one.cel().expression().non_empty()).map(str::to_owned).collect()
}

/// What to say before a claim is deleted, if pods hold it.
pub fn held_warning(object: &Value) -> Option<Text> {
    let object = ResourceClaim::of(object);
    versions::Version::of(object.api_version())?;
    let holders: Vec<_> = object.status().reserved_for().iter().map(|holder| holder.name()).collect();
    let names = holders.first().map(|_| some_of(&holders))?;
    Some(text!(
        "This claim is held by {names}. It stays, with its devices, until those pods have ended, and no new pod can use it.",
        "此声明正被 {names} 占用。这些容器组结束之前，声明及其设备都会保留，且新的容器组无法再使用它。"
    ))
}

/// The first few names, separated by commas.
pub fn some_of(names: &[&str]) -> String {
    const SHOWN: usize = 5;
    let first = names[..names.len().min(SHOWN)].join(", ");
    if names.len() > SHOWN { format!("{first} (+{})", names.len() - SHOWN) } else { first }
}

/// A new object with the same spec. Labels by which tools find their own objects are left out, or they would prune it.
pub fn duplicate(object: &Value) -> Value {
    let (raw, object) = (object, Object::of(object));
    let name = format!("{}-copy", object.metadata().name());
    let mut metadata = json!({"name": name, "namespace": raw["metadata"]["namespace"]});
    for (key, value) in object.metadata().labels().iter() {
        if !["kubernetes.io/", "helm.sh/", "fluxcd.io/", "argoproj.io/"].iter().any(|tool| key.contains(tool)) {
            metadata["labels"][key] = value.into();
        }
    }
    json!({"apiVersion": raw["apiVersion"], "kind": raw["kind"], "metadata": metadata, "spec": raw["spec"]})
}

pub fn not_served(cluster: &str) -> Text {
    text!(
        "Cluster {cluster} does not serve dynamic resource allocation ({GROUP}). It is on by default from Kubernetes 1.34. From 1.31 to 1.33, turn on the feature gate DynamicResourceAllocation and add the API group to the API server's --runtime-config.",
        "集群 {cluster} 未提供动态资源分配（{GROUP}）。Kubernetes 1.34 起默认开启；1.31 至 1.33 需要开启 DynamicResourceAllocation 特性门控，并在 API Server 的 --runtime-config 中启用该 API 分组。"
    )
}

#[cfg(test)]
mod tests;
