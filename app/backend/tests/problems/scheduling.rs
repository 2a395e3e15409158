//! Pods and their nodes, on a control plane of the test's own.

use kubridge_model::features::problems::Code::*;
use serde_json::{Value, json};

use crate::case::{Change, case, check, patch_status, sound};
use crate::changes;
use crate::control_plane::ControlPlane;
use crate::manifests::*;

/// A node that only the case's pods choose.
fn own_node(suffix: &str, rest: Value) -> Value {
    node(&format!("NS-{suffix}"), merged(json!({"metadata": {"labels": {"case": "NS"}}}), rest))
}

fn placed(container: Value, pod: Value) -> Value {
    workload("Deployment", container, merged(json!({"nodeSelector": {"case": "NS"}}), pod))
}

#[tokio::test(flavor = "multi_thread")]
async fn a_pod_without_a_node_is_told_what_excludes_each() {
    let (plane, plain) = (ControlPlane::current(&[]), || own_node("a", json!({})));
    let labelled = |suffix, labels| own_node(suffix, json!({"metadata": {"labels": labels}}));
    let tainted = |suffix, key| own_node(suffix, json!({"spec": {"taints": [{"key": key, "effect": "NoSchedule"}]}}));
    let in_dra = |kind, name, spec| object("resource.k8s.io/v1", kind, name, json!({"spec": spec}));
    let host_port = || json!({"ports": [{"containerPort": 80, "hostPort": 80}]});
    let simple = || placed(json!({}), json!({}));
    let term = |key: &str, value: &str| json!({"nodeSelectorTerms": [{"matchExpressions": [{"key": key, "operator": "In", "values": [value]}]}]});
    let required = |kind: &str, terms: Value| json!({"affinity": {kind: {"requiredDuringSchedulingIgnoredDuringExecution": terms}}});
    let peers =
        |app: &str| json!([{"labelSelector": {"matchLabels": {"app": app}}, "topologyKey": "kubernetes.io/hostname"}]);
    let spread = json!({"topologySpreadConstraints": [{"maxSkew": 1, "minDomains": 2, "topologyKey": "zone", "whenUnsatisfiable": "DoNotSchedule", "labelSelector": {"matchLabels": {"app": "web"}}}]});
    let condition =
        |type_: &str, status: &str| json!({"conditions": [{"type": type_, "status": status, "reason": "Staged"}]});
    let on_node = || pod("one", json!({}), json!({"nodeName": "NS-a"}));
    let evicted = || {
        patch_status("pod one", json!({"phase": "Failed", "reason": "Evicted", "message": "Low_on_ephemeral-storage"}))
    };
    let labels = json!({"app": "one"});
    let selecting = json!({"manualSelector": true, "selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}}});
    let adopting = object("batch/v1", "Job", "once", json!({"spec": merged(job_spec("true"), selecting)}));
    let cases = vec![
        case(
            Unschedulable,
            &["The node selector disk=ssd excludes NS-a. The labels there are disk=hdd."],
            changes![
                labelled("a", json!({"disk": "hdd"})),
                placed(json!({}), json!({"nodeSelector": {"disk": "ssd"}}))
            ],
            changes!["label node NS-a --overwrite disk=ssd"],
        ),
        case(
            Unschedulable,
            &["The node affinity zone=b excludes NS-a", "zone=a"],
            changes![
                labelled("a", json!({"zone": "a"})),
                placed(json!({}), required("nodeAffinity", term("zone", "b")))
            ],
            changes!["label node NS-a --overwrite zone=b"],
        ),
        case(
            Unschedulable,
            &[
                "The untolerated taint gpu=true:NoSchedule excludes NS-a. Its toleration gpu=yes does not",
                "The node selector case=NS excludes",
            ],
            changes![
                own_node("a", json!({"spec": {"taints": [{"key": "gpu", "value": "true", "effect": "NoSchedule"}]}})),
                placed(json!({}), json!({"tolerations": [{"key": "gpu", "value": "yes"}]}))
            ],
            changes!["taint node NS-a gpu-"],
        ),
        case(
            Unschedulable,
            &["for the pod. The untolerated taint gpu:NoSchedule excludes NS-a"],
            changes![tainted("a", "gpu"), tainted("b", "node-role.kubernetes.io/control-plane"), simple()],
            changes!["taint node NS-a gpu-"],
        ),
        case(
            NodeMissing,
            &["assigned to node NS-aa, which does not exist. Did you mean NS-a?"],
            changes![plain(), with_pod(json!({"nodeName": "NS-aa"}))],
            changes!["delete deployment web"],
        ),
        case(
            DriverFails,
            &["driver gpu.test does not get them ready on node NS-a", "Pod/one"],
            changes![
                plain(),
                in_dra("DeviceClass", "gpu", json!({})),
                in_dra(
                    "ResourceSlice",
                    "gpu",
                    json!({"driver": "gpu.test", "nodeName": "NS-a", "pool": {"name": "a", "generation": 1, "resourceSliceCount": 1}, "devices": [{"name": "gpu-0"}]})
                ),
                in_dra(
                    "ResourceClaim",
                    "gpu",
                    json!({"devices": {"requests": [{"name": "gpu", "exactly": {"deviceClassName": "gpu"}}]}})
                ),
                pod("one", json!({}), json!({"resourceClaims": [{"name": "gpu", "resourceClaimName": "gpu"}]})),
                "wait pod/one --for=condition=PodScheduled --timeout=120s",
                Change::Event {
                    about: "pod/one",
                    type_: "Warning",
                    reason: "FailedPrepareDynamicResources",
                    message: "NodePrepareResources failed: out of order"
                },
            ],
            changes!["delete pod one --force"],
        ),
        case(
            Unschedulable,
            &["It requests 3500m of cpu", "The most that is free is 3, on NS-a"],
            changes![
                plain(),
                pod("one", json!({"resources": {"requests": {"cpu": "1"}}}), json!({"nodeName": "NS-a"})),
                placed(json!({"resources": {"requests": {"cpu": "3500m"}}}), json!({}))
            ],
            changes!["delete pod one --force"],
        ),
        case(
            Unschedulable,
            &["No node there offers that resource", "resources.limits.example.test/gpu"],
            changes![plain(), placed(json!({"resources": {"limits": {"example.test/gpu": "1"}}}), json!({}))],
            changes![patch_status("node NS-a", json!({"allocatable": {"example.test/gpu": "1"}}))],
        ),
        case(
            Unschedulable,
            &["Host port 80/TCP is taken on NS-a, by NS/web-"],
            changes![plain(), two(placed(host_port(), json!({})))],
            changes![own_node("b", json!({}))],
        ),
        case(
            Unschedulable,
            &["anti-affinity forbids a pod with app=web in the same kubernetes.io/hostname"],
            changes![plain(), two(placed(json!({}), apart()))],
            changes![own_node("b", json!({}))],
        ),
        case(
            Unschedulable,
            &["pod affinity needs a pod with app=one"],
            changes![plain(), placed(json!({}), required("podAffinity", peers("one")))],
            changes![on_node()],
        ),
        case(
            Unschedulable,
            &["app=web differ by 1 over zone"],
            changes![labelled("a", json!({"zone": "a"})), two(placed(json!({}), spread))],
            changes![labelled("b", json!({"zone": "b"}))],
        ),
        case(
            Unschedulable,
            &["Volume NS of claim data needs a node with zone=b", "zone=a"],
            changes![
                labelled("a", json!({"zone": "a"})),
                volume("NS", json!({"storageClassName": "NS", "nodeAffinity": {"required": term("zone", "b")}})),
                claim(json!({"storageClassName": "NS"})),
                placed(json!({}), using_claim())
            ],
            changes![labelled("b", json!({"zone": "b"}))],
        ),
        case(
            Unschedulable,
            &["A cordon excludes drained", "Uncordon a node"],
            changes![
                node("drained", json!({"metadata": {"labels": {"case": "NS"}}, "spec": {"unschedulable": true}})),
                simple()
            ],
            changes!["uncordon drained"],
        ),
        case(
            Gated,
            &["example.test/quota"],
            changes![plain(), placed(json!({}), json!({"schedulingGates": [{"name": "example.test/quota"}]}))],
            changes!["delete deployment web"],
        ),
        case(
            NoNodeMatches,
            &["pool=none"],
            changes![workload("DaemonSet", json!({}), json!({"nodeSelector": {"pool": "none"}}))],
            changes!["delete daemonset web"],
        ),
        case(NodeCordoned, &["Node NS-a is cordoned"], changes![plain(), "cordon NS-a"], changes!["uncordon NS-a"]),
        case(
            NodeNotReady,
            &["Node NS-a is not ready: its kubelet has stopped reporting", "Deployment/web"],
            changes![
                plain(),
                with_pod(json!({"nodeName": "NS-a"})),
                patch_status("node NS-a", condition("Ready", "Unknown"))
            ],
            changes![patch_status("node NS-a", condition("Ready", "True"))],
        ),
        // The last exit of a Job's pod is no cause beside its node.
        case(
            NodeNotReady,
            &["Node NS-a is not ready", "Job/once"],
            changes![
                plain(),
                pod("one", json!({}), json!({"nodeName": "NS-a", "restartPolicy": "OnFailure"})),
                patch_status(
                    "pod one",
                    json!({"containerStatuses": [{"name": "main", "state": {"terminated": {"exitCode": 1}}}]})
                ),
                adopting,
                "wait pod/one --for=jsonpath={.metadata.ownerReferences}",
                patch_status("node NS-a", condition("Ready", "Unknown"))
            ],
            changes!["delete job once", patch_status("node NS-a", condition("Ready", "True"))],
        ),
        case(
            NodePressure,
            &["Node NS-a reports DiskPressure", "has evicted pods", "Pod/one"],
            changes![plain(), on_node(), patch_status("node NS-a", condition("DiskPressure", "True")), evicted()],
            changes![patch_status("node NS-a", condition("DiskPressure", "False")), "delete pod one --force"],
        ),
        case(
            Evicted,
            &["Node NS-a evicted the pod. Low_on_ephemeral-storage"],
            changes![plain(), on_node(), evicted()],
            changes!["delete pod one --force"],
        ),
        case(
            NoScheduler,
            &["the scheduler volcano"],
            changes![plain(), placed(json!({}), json!({"schedulerName": "volcano"}))],
            changes!["delete deployment web"],
        ),
        sound(changes![
            plain(),
            pod("old", host_port(), json!({"nodeName": "NS-a", "terminationGracePeriodSeconds": 3600})),
            "delete pod old --wait=false",
            placed(host_port(), json!({})),
        ]),
        sound(changes![
            pod("one", json!({}), json!({"nodeSelector": {"case": "NS"}})),
            Change::Event {
                about: "pod/one",
                type_: "Normal",
                reason: "TriggeredScaleUp",
                message: "pod triggered scale-up"
            },
        ]),
    ];
    check(&plane.0.join("admin.kubeconfig"), cases).await;
}
