//! The resources of dynamic resource allocation, which a cluster may have switched off.

use crate::base::text::Text;
use crate::text;

pub const GROUP: &str = "resource.k8s.io";

pub const CLAIMS: &str = "resourceclaims.resource.k8s.io";
pub const TEMPLATES: &str = "resourceclaimtemplates.resource.k8s.io";
pub const SLICES: &str = "resourceslices.resource.k8s.io";
pub const CLASSES: &str = "deviceclasses.resource.k8s.io";
pub const TAINT_RULES: &str = "devicetaintrules.resource.k8s.io";
pub const RESOURCES: [&str; 4] = [CLAIMS, TEMPLATES, SLICES, CLASSES];

pub fn not_served(cluster: &str) -> Text {
    text!(
        "Cluster {cluster} does not serve dynamic resource allocation ({GROUP}). It is on by default from Kubernetes 1.34. From 1.31 to 1.33, turn on the feature gate DynamicResourceAllocation and add the API group to the API server's --runtime-config.",
        "集群 {cluster} 未提供动态资源分配（{GROUP}）。Kubernetes 1.34 起默认开启；1.31 至 1.33 需要开启 DynamicResourceAllocation 特性门控，并在 API Server 的 --runtime-config 中启用该 API 分组。"
    )
}
