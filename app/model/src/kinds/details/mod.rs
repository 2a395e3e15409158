//! The sections of an object's page, by its kind. They are apart from [`Kind`](super::Kind), which the browser downloads.

mod references;
mod spec_sections;

use serde_json::Value;

use super::{Panel, kind};
use crate::detail::fields::with_remaining;
use crate::detail::{Section, conditions};
use crate::features::devices::details as devices;
use crate::features::network::network_policy;
use crate::features::nodes;
use crate::kube::resources::*;
use crate::kube::views::*;
use crate::kube::{dra, pod_template};

/// The sections that follow from the object alone.
pub fn sections(resource: &str, object: &Value) -> Vec<Section> {
    let mut sections = own_sections(resource, object);
    // A pod's conditions stand beside its containers.
    if !kind(resource).panels.contains(&Panel::Containers) {
        sections.push(conditions::section(Object::of(object)));
    }
    sections.retain(|section| !section.rows.is_empty());
    sections
}

fn own_sections(resource: &str, object: &Value) -> Vec<Section> {
    // A section of its own, and then every field but those that it or a panel shows.
    let fields = |first: Option<Section>, shown: &[&str]| with_remaining(first, object, shown);
    match resource {
        PODS => {
            let pod = Pod::of(object);
            devices::of_pod(pod).into_iter().chain([references::of_pod(pod.spec())]).collect()
        }
        REPLICA_SETS | JOBS | CRON_JOBS => vec![references::of_pod(pod_template::spec(resource, object))],
        AUTOSCALERS | EVENTS | NAMESPACES => Vec::new(),
        NODES => vec![nodes::system(Node::of(object)), nodes::taints(Node::of(object))],
        SERVICES => fields(None, &["ports"]),
        INGRESSES => fields(Some(spec_sections::routes(Ingress::of(object))), &["rules", "defaultBackend"]),
        NETWORK_POLICIES => vec![network_policy::section(NetworkPolicy::of(object))],
        CONFIG_MAPS | SECRETS => fields(None, &["data", "binaryData"]),
        VOLUME_CLAIMS => {
            fields(Some(references::of_claim(PersistentVolumeClaim::of(object))), &["volumeName", "storageClassName"])
        }
        QUOTAS => fields(Some(spec_sections::quota(ResourceQuota::of(object))), &["hard", "used"]),
        ROLES | CLUSTER_ROLES => fields(Some(spec_sections::rights(Role::of(object))), &["rules"]),
        ROLE_BINDINGS | CLUSTER_ROLE_BINDINGS => {
            fields(Some(references::of_binding(RoleBinding::of(object))), &["roleRef", "subjects"])
        }
        dra::CLAIMS => devices::of_claim(ResourceClaim::of(object)),
        dra::TEMPLATES => devices::of_template(ResourceClaimTemplate::of(object)),
        dra::SLICES => devices::of_slice(ResourceSlice::of(object)),
        dra::CLASSES => devices::of_class(DeviceClass::of(object)),
        _ => fields(None, &[]),
    }
}

#[cfg(test)]
mod tests;
