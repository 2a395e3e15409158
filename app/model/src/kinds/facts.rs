//! What the row cache keeps of each kind for the features, beside its row. It is apart from [`Kind`](super::Kind), which the
//! browser downloads.

use serde_json::Value;

use crate::base::resource;
use crate::cache::interner::Interner;
use crate::cache::row::Facts;
use crate::features::access::facts::{BindingFacts, RoleFacts};
use crate::features::devices::facts::DeviceFacts;
use crate::features::problems::facts::*;
use crate::kube::dra::{CLAIMS, CLASSES, SLICES, TAINT_RULES};
use crate::kube::placement::NodeFacts;
use crate::kube::resources::*;
use crate::kube::views::*;

type Read = fn(&str, &Value, &mut Interner) -> Facts;

const READERS: &[(&[&str], Read)] = &[
    (&[PODS], |_, pod, interner| Facts::new(PodFacts::of(Pod::of(pod), interner))),
    (&[EVENTS], |_, event, interner| {
        Facts::some(
            Some(Event::of(event))
                .filter(|one| EventFacts::is_kept(*one))
                .map(|one| EventFacts::of(one).interned(interner)),
        )
    }),
    (&[REPLICA_SETS], |resource, set, interner| match Revision::of_replica_set(ReplicaSet::of(set)) {
        Some(revision) => Facts::new(revision),
        None => Facts::new(WorkloadFacts::of(resource, set, interner)),
    }),
    (&WORKLOADS, |resource, workload, interner| Facts::new(WorkloadFacts::of(resource, workload, interner))),
    (&[SERVICES], |_, service, interner| Facts::new(ServiceFacts::of(Service::of(service), interner))),
    (&[NODES], |_, node, _| Facts::new(NodeFacts::of(Node::of(node)))),
    (&[CONTROLLER_REVISIONS], |_, revision, _| Facts::new(Revision::of(ControllerRevision::of(revision)))),
    (&[AUTOSCALERS], |_, autoscaler, _| Facts::new(AutoscalerFacts::of(HorizontalPodAutoscaler::of(autoscaler)))),
    (&[ENDPOINT_SLICES], |_, slice, _| Facts::new(EndpointFacts::of(EndpointSlice::of(slice)))),
    (&[INGRESSES], |_, ingress, _| Facts::new(RouteFacts::of_ingress(Ingress::of(ingress)))),
    (&[HTTP_ROUTES, GRPC_ROUTES], |_, route, _| Facts::new(RouteFacts::of_http_route(HttpRoute::of(route)))),
    (&[GATEWAYS], |_, gateway, _| Facts::new(RouteFacts::of_gateway(Gateway::of(gateway)))),
    (&[VOLUME_CLAIMS], |_, claim, _| Facts::new(ClaimFacts::of(PersistentVolumeClaim::of(claim)))),
    (&[VOLUMES], |_, volume, _| Facts::new(VolumeFacts::of(PersistentVolume::of(volume)))),
    (&[ROLES, CLUSTER_ROLES], |_, role, _| Facts::new(RoleFacts::of(Role::of(role)))),
    (&[ROLE_BINDINGS, CLUSTER_ROLE_BINDINGS], |_, binding, _| Facts::new(BindingFacts::of(RoleBinding::of(binding)))),
    (&WEBHOOKS, |_, webhooks, _| Facts::new(WebhookFacts::all_of(WebhookConfiguration::of(webhooks)))),
    (&[SLICES, CLASSES, CLAIMS, TAINT_RULES], |resource, object, _| Facts::some(DeviceFacts::of(resource, object))),
    (
        &[API_SERVICES, INGRESS_CLASSES, LIMIT_RANGES, NAMESPACES, NETWORK_POLICIES, QUOTAS, STORAGE_CLASSES],
        |_, object, interner| Facts::new(KeptJson::of_object(object, interner)),
    ),
];

fn reader(resource: &str) -> Option<Read> {
    let own = READERS.iter().find(|(resources, _)| resources.contains(&resource)).map(|(_, read)| *read);
    let conditions: Read = |_, object, _| Facts::some(NotReady::of(Object::of(object)));
    own.or(resource::is_custom(resource).then_some(conditions))
}

/// Whether more than the metadata of its objects is read. Never for Secrets.
pub fn needs_objects(resource: &str) -> bool {
    reader(resource).is_some()
}

pub fn of(resource: &str, object: &Value, interner: &mut Interner) -> Facts {
    if matches!(resource, CONFIG_MAPS | SECRETS) {
        return Facts::some(DataWrites::of(Object::of(object), interner));
    }
    reader(resource).map(|read| read(resource, object, interner)).unwrap_or_default()
}

#[test]
fn the_values_of_secrets_and_config_maps_are_not_watched() {
    assert_eq!([SECRETS, CONFIG_MAPS, "certificates.cert-manager.io"].map(needs_objects), [false, false, true]);
}
