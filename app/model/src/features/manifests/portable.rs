//! An object as a manifest that applies elsewhere: without what ties it to its cluster, its controllers or its tools.

use serde_json::Value;

use crate::kube::last_applied::LAST_APPLIED;
use crate::kube::pod_template;
use crate::kube::resources::*;
use crate::kube::views::{Object, Secret};
use crate::kube::well_known::CONTROLLER_REVISION_HASH;
use crate::review::importable;

/// Labels and annotations that Kubernetes or a tool sets, and by which it would claim or prune a copy. One that ends
/// with `/` stands for all keys that begin so.
const BOOKKEEPING: &[&str] = &[
    LAST_APPLIED,
    "applyset.kubernetes.io/",
    "argocd.argoproj.io/instance",
    "argocd.argoproj.io/tracking-id",
    "batch.kubernetes.io/",
    "cni.projectcalico.org/containerID",
    "cni.projectcalico.org/podIP",
    "cni.projectcalico.org/podIPs",
    "deployment.kubernetes.io/",
    "deprecated.daemonset.template.generation",
    "endpoints.kubernetes.io/",
    "helm.toolkit.fluxcd.io/name",
    "helm.toolkit.fluxcd.io/namespace",
    "kapp.k14s.io/app",
    "kapp.k14s.io/identity",
    "kapp.k14s.io/original",
    "kubernetes.io/config.hash",
    "kubernetes.io/config.mirror",
    "kubernetes.io/config.seen",
    "kubernetes.io/config.source",
    "kubernetes.io/metadata.name",
    "kubernetes.io/service-account.uid",
    "kustomize.toolkit.fluxcd.io/name",
    "kustomize.toolkit.fluxcd.io/namespace",
    "meta.helm.sh/",
    "pv.kubernetes.io/",
    "resource.kubernetes.io/pod-claim-name",
    "volume.beta.kubernetes.io/storage-provisioner",
    "volume.kubernetes.io/",
];

/// By which a controller would adopt a pod.
const POD_LABELS: &[&str] =
    &[CONTROLLER_REVISION_HASH, "controller-uid", "job-name", "pod-template-generation", "pod-template-hash"];

/// A field, where `*` stands for each item of a list, and the JSON that it must have to be left out. With none, it always is.
type Omission = (&'static str, Option<&'static str>);

/// What the cluster assigns, and defaults that it would fill in again.
const BY_KIND: &[(&[&str], &[Omission])] = &[
    (
        &[SERVICES],
        &[
            ("spec.clusterIPs", None),
            ("spec.healthCheckNodePort", None),
            ("spec.ports.*.nodePort", None),
            ("spec.internalTrafficPolicy", Some(r#""Cluster""#)),
            ("spec.ipFamilyPolicy", Some(r#""SingleStack""#)),
            ("spec.sessionAffinity", Some(r#""None""#)),
        ],
    ),
    (
        &[PODS],
        &[
            ("spec.ephemeralContainers", None),
            ("spec.overhead", None),
            ("spec.preemptionPolicy", None),
            ("spec.priority", None),
            ("spec.enableServiceLinks", Some("true")),
        ],
    ),
    (&[VOLUMES], &[("spec.claimRef.resourceVersion", None), ("spec.claimRef.uid", None)]),
    (&[NAMESPACES], &[("spec", None)]),
    (&[STATEFUL_SETS], &[("spec.volumeClaimTemplates.*.status", None)]),
    (&[DEPLOYMENTS], &[("spec.progressDeadlineSeconds", Some("600"))]),
    (&[DAEMON_SETS, DEPLOYMENTS, STATEFUL_SETS], &[("spec.revisionHistoryLimit", Some("10"))]),
];

/// Fields that either the author or the cluster fills in. They stay if the author did.
const EITHER: &[(&str, &str)] = &[
    (PODS, "spec.nodeName"),
    (SERVICES, "spec.ipFamilies"),
    (SERVICE_ACCOUNTS, "secrets"),
    (VOLUME_CLAIMS, "spec.volumeName"),
];

const OF_POD_SPEC: &[Omission] = &[
    ("serviceAccount", None),
    ("dnsPolicy", Some(r#""ClusterFirst""#)),
    ("restartPolicy", Some(r#""Always""#)),
    ("schedulerName", Some(r#""default-scheduler""#)),
    ("securityContext", Some("{}")),
    ("terminationGracePeriodSeconds", Some("30")),
];

const OF_CONTAINER: &[Omission] = &[
    ("resources", Some("{}")),
    ("terminationMessagePath", Some(r#""/dev/termination-log""#)),
    ("terminationMessagePolicy", Some(r#""File""#)),
];

/// It has no namespace either.
pub fn portable(resource: &str, object: Value) -> Value {
    let is_daemon = Object::of(&object).metadata().controller().kind() == "DaemonSet";
    let is_filled_in = |(kind, path): &&(&str, &str)| *kind == resource && !is_authored(&object, &fields_of(path));
    let filled_in: Vec<_> = EITHER.iter().filter(is_filled_in).map(|(_, path)| (*path, None)).collect();
    // Before version 3, Argo CD tracks by this label, which others use as a plain name.
    let is_argos =
        Object::of(&object).metadata().managed_fields().iter().any(|one| one.manager().starts_with("argocd"));
    let mut labels = Vec::from_iter(is_argos.then_some("app.kubernetes.io/instance"));
    labels.extend(POD_LABELS.iter().filter(|_| matches!(resource, PODS | JOBS)));

    let namespace = Value::from(Object::of(&object).metadata().namespace());

    let mut manifest = importable(object);
    omit(&mut manifest, &filled_in);
    let ties = ["finalizers", "generateName", "namespace", "ownerReferences"].map(|key| (key, None));
    omit(&mut manifest["metadata"], &ties);
    omit(&mut manifest, &[("status", None)]);
    strip_bookkeeping(&mut manifest["metadata"], &labels);
    for (_, omissions) in BY_KIND.iter().filter(|(resources, _)| resources.contains(&resource)) {
        omit(&mut manifest, omissions);
    }
    match resource {
        PODS => strip_pod(&mut manifest["spec"], is_daemon),
        JOBS if manifest["spec"]["selector"].is_null() => {
            strip_bookkeeping(&mut manifest["spec"]["template"]["metadata"], POD_LABELS);
        }
        SERVICES if manifest["spec"]["clusterIP"] != "None" => omit(&mut manifest, &[("spec.clusterIP", None)]),
        // The cluster fills these in.
        SECRETS if Secret::of(&manifest).type_() == "kubernetes.io/service-account-token" => {
            omit(&mut manifest, &[("data", None)]);
        }
        // An account with no namespace is in the binding's. A copy would otherwise give its rights to the original's account.
        ROLE_BINDINGS => visit(&mut manifest, "subjects.*", &mut |subject| {
            if subject["namespace"] == namespace {
                omit(subject, &[("namespace", None)]);
            }
        }),
        CLUSTER_ROLES if manifest["aggregationRule"].is_object() => omit(&mut manifest, &[("rules", None)]),
        _ => {}
    }
    if resource != PODS && !WORKLOADS.contains(&resource) {
        return manifest;
    }
    visit(&mut manifest, pod_template::spec_path(resource), &mut |spec| {
        omit(spec, OF_POD_SPEC);
        each_container(spec, &mut |container| omit(container, OF_CONTAINER));
    });
    manifest
}

/// A YAML comment with what the author chose and [`portable`] leaves out, because a copy in the same cluster would be refused.
pub fn remark(resource: &str, object: &Value) -> String {
    if resource != SERVICES {
        return String::new();
    }
    let spec = &object["spec"];
    let plain =
        ["clusterIP", "healthCheckNodePort"].map(|key| (key.to_owned(), &spec[key], fields_of(&format!("spec.{key}"))));
    let ports = spec["ports"].as_array().into_iter().flatten().map(|port| {
        let item = format!(r#"k:{{"port":{},"protocol":{}}}"#, port["port"], port["protocol"]);
        let path = [fields_of("spec.ports"), vec![item], fields_of("nodePort")].concat();
        (format!("nodePort of port {}", port["port"]), &port["nodePort"], path)
    });
    let chosen =
        plain.into_iter().chain(ports).filter(|(_, value, path)| **value != "None" && is_authored(object, path));
    let line = |(name, value, _): (String, &Value, _)| {
        format!("# Left out, since a cluster gives it to one Service only: {name}: {value}\n")
    };
    chosen.map(line).collect()
}

/// A dotted path as `managedFields` spells its steps.
fn fields_of(path: &str) -> Vec<String> {
    path.split('.').map(|key| format!("f:{key}")).collect()
}

/// What the API server or the scheduler assigns has no manager.
fn is_authored(object: &Value, path: &[String]) -> bool {
    let mut authors =
        Object::of(object).metadata().managed_fields().iter().filter(|one| one.manager() != "kube-controller-manager");
    authors.any(|one| path.iter().fold(one.fields_v1().raw(), |fields, step| &fields[step]).is_object())
}

fn strip_bookkeeping(metadata: &mut Value, labels: &[&str]) {
    let is_listed =
        |key: &str| BOOKKEEPING.iter().any(|one| key == *one || (one.ends_with('/') && key.starts_with(one)));
    for (name, more) in [("labels", labels), ("annotations", &[])] {
        if let Some(Value::Object(pairs)) = metadata.get_mut(name) {
            pairs.retain(|key, value| {
                !(is_listed(key)
                    || more.contains(&key.as_str())
                    || (key == "app.kubernetes.io/managed-by" && value == "Helm"))
            });
        }
        omit(metadata, &[(name, Some("{}"))]);
    }
}

/// Takes out the account's token, which admission adds, and the node that a DaemonSet made the pod for.
fn strip_pod(spec: &mut Value, is_daemon: bool) {
    let mut drop_token = |list: &mut Value| {
        let is_token = |item: &Value| item["name"].as_str().is_some_and(|name| name.starts_with("kube-api-access-"));
        list.as_array_mut().into_iter().for_each(|items| items.retain(|item| !is_token(item)));
    };
    visit(spec, "volumes", &mut drop_token);
    each_container(spec, &mut |container| {
        visit(container, "volumeMounts", &mut drop_token);
        omit(container, &[("volumeMounts", Some("[]"))]);
    });
    if is_daemon {
        omit(spec, &[("affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution", None)]);
    }
    omit(spec, &[("volumes", Some("[]")), ("affinity.nodeAffinity", Some("{}")), ("affinity", Some("{}"))]);
}

fn each_container(spec: &mut Value, change: &mut dyn FnMut(&mut Value)) {
    visit(spec, "initContainers.*", change);
    visit(spec, "containers.*", change);
}

fn omit(root: &mut Value, omissions: &[Omission]) {
    for (path, default) in omissions {
        let (parent, key) = path.rsplit_once('.').unwrap_or(("", path));
        let default = default.and_then(|json| json.parse::<Value>().ok());
        visit(root, parent, &mut |parent| {
            if let Some(fields) = parent.as_object_mut()
                && (default.is_none() || fields.get(key) == default.as_ref())
            {
                fields.remove(key);
            }
        });
    }
}

fn visit(value: &mut Value, path: &str, change: &mut dyn FnMut(&mut Value)) {
    match path.split_once('.').unwrap_or((path, "")) {
        ("", _) => change(value),
        ("*", rest) => value.as_array_mut().into_iter().flatten().for_each(|item| visit(item, rest, change)),
        (key, rest) => value.get_mut(key).into_iter().for_each(|child| visit(child, rest, change)),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_default_that_is_no_json_would_drop_any_value() {
        let all = BY_KIND.iter().flat_map(|(_, omissions)| *omissions).chain(OF_POD_SPEC).chain(OF_CONTAINER);
        for (path, default) in all {
            assert!(default.is_none_or(|json| json.parse::<Value>().is_ok()), "{path}");
        }
    }

    #[test]
    fn what_the_author_chose_stays() {
        let metadata = json!({"name": "db", "labels": {"job-name": "x"}, "annotations": {"note": "n"}});
        let service = json!({"metadata": metadata, "spec": {"clusterIP": "None", "sessionAffinity": "ClientIP"}});
        assert_eq!(portable(SERVICES, service.clone()), service);
        let widget =
            json!({"metadata": metadata, "spec": {"nodeName": "a", "template": {"spec": {"serviceAccount": "s"}}}});
        assert_eq!(portable("widgets.example.test", widget.clone()), widget);
    }

    #[test]
    fn a_claim_keeps_its_volume_only_if_its_author_named_it() {
        let volume = |manager: &str| {
            let managed = json!([{"manager": manager, "fieldsV1": {"f:spec": {"f:volumeName": {}}}}]);
            portable(VOLUME_CLAIMS, json!({"metadata": {"managedFields": managed}, "spec": {"volumeName": "nfs"}}))["spec"].take()
        };
        assert_eq!([volume("helm"), volume("kube-controller-manager")], [json!({"volumeName": "nfs"}), json!({})]);
    }

    #[test]
    fn a_copy_of_a_binding_is_for_the_accounts_of_its_own_namespace() {
        let subjects =
            ["shop", "monitoring"].map(|namespace| json!({"kind": "ServiceAccount", "namespace": namespace}));
        let copy = portable(ROLE_BINDINGS, json!({"metadata": {"namespace": "shop"}, "subjects": subjects}));
        assert_eq!(copy["subjects"], json!([{"kind": "ServiceAccount"}, subjects[1]]));
    }

    #[test]
    fn no_tool_takes_a_copy_for_its_own() {
        let labels =
            json!({"app": "web", "app.kubernetes.io/managed-by": "Helm", "kustomize.toolkit.fluxcd.io/name": "k"});
        let annotations = json!({"meta.helm.sh/release-name": "web", LAST_APPLIED: "{}"});
        let object = json!({"metadata": {"name": "web", "labels": labels, "annotations": annotations}});
        assert_eq!(portable(CONFIG_MAPS, object), json!({"metadata": {"name": "web", "labels": {"app": "web"}}}));
    }
}
