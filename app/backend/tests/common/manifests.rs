//! Small objects. What is given is merged over a sound one.

use serde_json::{Value, json};

pub fn merged(mut base: Value, over: Value) -> Value {
    match (&mut base, over) {
        (Value::Object(fields), Value::Object(over)) => {
            for (key, value) in over {
                let old = fields.remove(&key).unwrap_or_default();
                fields.insert(key, merged(old, value));
            }
            base
        }
        (_, over) => over,
    }
}

pub fn object(api_version: &str, kind: &str, name: &str, rest: Value) -> Value {
    merged(json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}}), rest)
}

/// Its one container is `main`, and sleeps.
pub fn pod_spec(container: Value, pod: Value) -> Value {
    let container = merged(json!({"name": "main", "image": "local.test/box:1"}), container);
    merged(
        json!({"terminationGracePeriodSeconds": 0, "automountServiceAccountToken": false, "containers": [container]}),
        pod,
    )
}

pub fn pod(name: &str, container: Value, pod: Value) -> Value {
    object("v1", "Pod", name, json!({"metadata": {"labels": {"app": name}}, "spec": pod_spec(container, pod)}))
}

/// It is named `web`, and its pods have `app=web`.
pub fn workload(kind: &str, container: Value, pod: Value) -> Value {
    let template = json!({"metadata": {"labels": {"app": "web"}}, "spec": pod_spec(container, pod)});
    object("apps/v1", kind, "web", json!({"spec": {"selector": {"matchLabels": {"app": "web"}}, "template": template}}))
}

pub fn with_container(container: Value) -> Value {
    workload("Deployment", container, json!({}))
}

pub fn with_pod(pod: Value) -> Value {
    workload("Deployment", json!({}), pod)
}

pub fn web() -> Value {
    with_pod(json!({}))
}

pub fn script(text: &str) -> Value {
    json!({"command": ["sh", "-c", text]})
}

/// Serves `/bin` on a port that it names `http`.
pub fn server(rest: Value) -> Value {
    merged(
        json!({"command": ["httpd", "-f", "-p", "8080", "-h", "/bin"], "ports": [{"name": "http", "containerPort": 8080}]}),
        rest,
    )
}

pub fn service(name: &str, spec: Value) -> Value {
    let spec = merged(json!({"selector": {"app": "web"}, "ports": [{"port": 80, "targetPort": 8080}]}), spec);
    object("v1", "Service", name, json!({"spec": spec}))
}

pub fn ingress(service: &str, port: i64, spec: Value) -> Value {
    let path =
        json!({"path": "/", "pathType": "Prefix", "backend": {"service": {"name": service, "port": {"number": port}}}});
    let spec = merged(json!({"rules": [{"host": "shop.test", "http": {"paths": [path]}}]}), spec);
    object("networking.k8s.io/v1", "Ingress", "door", json!({"spec": spec}))
}

pub fn job_spec(text: &str) -> Value {
    json!({"backoffLimit": 0, "template": {"spec": pod_spec(script(text), json!({"restartPolicy": "Never"}))}})
}

pub fn claim(spec: Value) -> Value {
    let spec = merged(json!({"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "2Gi"}}}), spec);
    object("v1", "PersistentVolumeClaim", "data", json!({"spec": spec}))
}

pub fn volume(name: &str, spec: Value) -> Value {
    let spec = merged(
        json!({"accessModes": ["ReadWriteOnce"], "capacity": {"storage": "2Gi"}, "hostPath": {"path": "/tmp"}}),
        spec,
    );
    object("v1", "PersistentVolume", name, json!({"spec": spec}))
}

pub fn class(name: &str, provisioner: &str, binding: &str) -> Value {
    object("storage.k8s.io/v1", "StorageClass", name, json!({"provisioner": provisioner, "volumeBindingMode": binding}))
}

/// The fields of a pod that uses the claim `data`.
pub fn using_claim() -> Value {
    json!({"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]})
}

/// Ready, with no kubelet behind it.
pub fn node(name: &str, rest: Value) -> Value {
    let room = json!({"cpu": "4", "memory": "8Gi", "pods": "110"});
    let status = json!({"capacity": room, "allocatable": room, "conditions": [{"type": "Ready", "status": "True"}]});
    merged(
        object("v1", "Node", name, json!({"metadata": {"labels": {"kubernetes.io/hostname": name}}, "status": status})),
        rest,
    )
}

/// It keeps whatever it is given, a status too.
pub fn definition(plural: &str, group: &str, kind: &str, scope: &str) -> Value {
    let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
    let versions = json!([{"name": "v1", "served": true, "storage": true, "schema": schema}]);
    let metadata = json!({"annotations": {"api-approved.kubernetes.io": "unapproved, for a test"}});
    let spec = json!({"group": group, "scope": scope, "names": {"plural": plural, "kind": kind}, "versions": versions});
    object(
        "apiextensions.k8s.io/v1",
        "CustomResourceDefinition",
        &format!("{plural}.{group}"),
        json!({"metadata": metadata, "spec": spec}),
    )
}

/// The fields of a pod that shares no node with another of `app=web`.
pub fn apart() -> Value {
    let term = json!({"labelSelector": {"matchLabels": {"app": "web"}}, "topologyKey": "kubernetes.io/hostname"});
    json!({"affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}})
}

pub fn two(workload: Value) -> Value {
    merged(workload, json!({"spec": {"replicas": 2}}))
}
