//! Faults that need volumes or APIs of their own, each test on a control plane of its own.

use kubridge_model::features::problems::Code::*;
use serde_json::{Value, json};

use crate::case::{Change, case, check, make, patch_status, sandbox, sound};
use crate::changes;
use crate::control_plane::ControlPlane;
use crate::manifests::*;

#[tokio::test(flavor = "multi_thread")]
async fn claims_admission_and_the_rest_are_told_what_holds_them() {
    let plane = ControlPlane::current(&[]);
    let (kubeconfig, gateway_group) = (plane.0.join("admin.kubeconfig"), "gateway.networking.k8s.io");
    let definitions = changes![
        node("only", json!({})),
        definition("widgets", "example.test", "Widget", "Namespaced"),
        definition("httproutes", gateway_group, "HTTPRoute", "Namespaced"),
        definition("gateways", gateway_group, "Gateway", "Namespaced"),
        definition("gatewayclasses", gateway_group, "GatewayClass", "Cluster"),
        "wait --for=condition=Established crd --all",
    ];
    make(&sandbox(&kubeconfig).await, &definitions);
    let own = |spec| merged(json!({"storageClassName": "NS"}), spec);
    let fitting = || volume("NS-fit", merged(own(json!({})), json!({"claimRef": {"namespace": "NS", "name": "data"}})));
    let quota = |hard: Value| object("v1", "ResourceQuota", "small", json!({"spec": {"hard": hard}}));
    let await_quota = "wait quota/small --for=jsonpath={.status.hard}";
    let asking = |cpu: &str| with_container(json!({"resources": {"limits": {"cpu": cpu}}}));
    let range = |max: &str| {
        object("v1", "LimitRange", "modest", json!({"spec": {"limits": [{"type": "Container", "max": {"cpu": max}}]}}))
    };
    let webhook = json!({"webhooks": [{
        "name": "check.example.test", "sideEffects": "None", "admissionReviewVersions": ["v1"], "timeoutSeconds": 1,
        "clientConfig": {"service": {"namespace": "NS", "name": "checker"}},
        "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "NS"}},
        "rules": [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"], "operations": ["CREATE"]}],
    }]});
    let widget = |status: &str| {
        object(
            "example.test/v1",
            "Widget",
            "one",
            json!({"status": {"conditions": [{"type": "Ready", "status": status, "reason": "NoLicence"}]}}),
        )
    };
    let held = || object("v1", "ConfigMap", "held", json!({"metadata": {"finalizers": ["example.test/keep"]}}));
    let release = r#"patch configmap held --type=merge -p {"metadata":{"finalizers":null}}"#;
    let in_gateway_api = |kind, name, spec| object("gateway.networking.k8s.io/v1", kind, name, json!({"spec": spec}));
    let route = |parent: &str, port: i64| {
        in_gateway_api(
            "HTTPRoute",
            "route",
            json!({"parentRefs": [{"name": parent}], "rules": [{"backendRefs": [{"name": "web", "port": port}]}]}),
        )
    };
    let gateway = || {
        changes![
            in_gateway_api("GatewayClass", "shared", json!({})),
            in_gateway_api("Gateway", "edge", json!({"gatewayClassName": "shared"})),
            service("web", json!({"selector": null}))
        ]
    };
    let provisioning = |type_, reason| {
        let event = Change::Event { about: "pvc/data", type_, reason, message: "" };
        changes![class("NS", "example.test/disk", "Immediate"), claim(own(json!({}))), event]
    };
    let with = |mut first: Vec<Change>, last: Value| {
        first.push(last.into());
        first
    };
    let cases = vec![
        case(
            ClaimMissing,
            &["Volume claim data does not exist"],
            changes![with_pod(using_claim())],
            changes![fitting(), claim(own(json!({})))],
        ),
        case(
            ClassMissing,
            &["Storage class NS-fsat of claim data does not exist. Did you mean NS-fast?", "Deployment/web"],
            changes![
                class("NS-fast", "example.test/disk", "Immediate"),
                claim(json!({"storageClassName": "NS-fsat"})),
                with_pod(using_claim())
            ],
            changes![fitting()],
        ),
        case(NoDefaultClass, &["the cluster has no default one"], changes![claim(json!({}))], changes![fitting()]),
        case(
            NoVolumeMatches,
            &["The nearest is NS: it has 1Gi, and the claim asks for 2Gi"],
            changes![volume("NS", own(json!({"capacity": {"storage": "1Gi"}}))), claim(own(json!({})))],
            changes![fitting()],
        ),
        case(
            NoVolumeMatches,
            &[
                "its access mode is ReadOnlyMany, and the claim asks for ReadWriteOnce",
                "do not match the selector tier=gold",
                "it belongs to claim other/data",
            ],
            changes![
                volume(
                    "NS",
                    own(json!({"accessModes": ["ReadOnlyMany"], "claimRef": {"namespace": "other", "name": "data"}}))
                ),
                claim(own(json!({"selector": {"matchLabels": {"tier": "gold"}}})))
            ],
            changes![fitting()],
        ),
        case(
            VolumeLost,
            &["Volume NS-fit of claim data no longer exists"],
            changes![
                fitting(),
                claim(own(json!({}))),
                "wait pvc/data --for=jsonpath={.status.phase}=Bound",
                "delete pv NS-fit --wait=false",
                r#"patch pv NS-fit --type=merge -p {"metadata":{"finalizers":null}}"#
            ],
            changes!["delete pvc data"],
        ),
        case(
            VolumeHeld,
            &["ReadWriteOncePod, and pod web-"],
            changes![
                merged(fitting(), json!({"spec": {"accessModes": ["ReadWriteOncePod"]}})),
                claim(own(json!({"accessModes": ["ReadWriteOncePod"]}))),
                two(with_pod(using_claim()))
            ],
            changes!["scale deployment web --replicas=1"],
        ),
        case(
            Quota,
            &["quota small", "A pod asks for 2 of limits.cpu, and 0 is used of a limit of 1.", "resources.limits.cpu"],
            changes![quota(json!({"limits.cpu": "1"})), await_quota, asking("2")],
            changes![quota(json!({"limits.cpu": "2"}))],
        ),
        case(
            Quota,
            &["must specify requests.memory for: main", "StatefulSet/web"],
            changes![
                quota(json!({"requests.memory": "1Gi"})),
                await_quota,
                workload("StatefulSet", json!({}), json!({}))
            ],
            changes!["delete quota small"],
        ),
        case(
            Quota,
            &["A volume claim asks for 2Gi of requests.storage", "spec.hard"],
            changes![
                quota(json!({"requests.storage": "1Gi"})),
                await_quota,
                merged(
                    workload("StatefulSet", json!({}), json!({})),
                    json!({"spec": {"volumeClaimTemplates": [claim(json!({}))]}})
                )
            ],
            changes!["delete statefulset web"],
        ),
        case(
            LimitRange,
            &["LimitRange modest", "maximum cpu usage per Container is 1, but limit is 2"],
            changes![range("1"), asking("2")],
            changes![range("2")],
        ),
        case(
            PodSecurity,
            &["level baseline:latest", "host namespaces"],
            changes![
                "label namespace NS pod-security.kubernetes.io/enforce=baseline",
                with_pod(json!({"hostPID": true}))
            ],
            changes!["label namespace NS --overwrite pod-security.kubernetes.io/enforce=privileged"],
        ),
        // It is staged, as a controller would try again within moments of the label's removal.
        case(
            PodSecurity,
            &["level baseline:latest refused the pods", "its label has since been removed"],
            changes![
                object(
                    "batch/v1",
                    "Job",
                    "once",
                    json!({"spec": merged(job_spec("true"), json!({"managedBy": "example.test/none"}))})
                ),
                Change::Event {
                    about: "job/once",
                    type_: "Warning",
                    reason: "FailedCreate",
                    message: r#"pods "once-a" is forbidden: violates PodSecurity "baseline:latest": host namespaces"#
                }
            ],
            changes!["delete job once"],
        ),
        case(
            AccountMissing,
            &["Service account runer does not exist. Did you mean runner?"],
            changes!["create serviceaccount runner", with_pod(json!({"serviceAccountName": "runer"}))],
            changes!["create serviceaccount runer"],
        ),
        case(
            Refused,
            &["no PriorityClass with name urgent was found", "priorityClassName"],
            changes![with_pod(json!({"priorityClassName": "urgent"}))],
            // Without a kubelet, the new pod is never ready.
            changes![merged(web(), json!({"spec": {"strategy": {"rollingUpdate": {"maxUnavailable": 1}}}}))],
        ),
        case(
            WebhookDown,
            &["Webhook check.example.test", "Its Service NS/checker does not exist", "Deployment/web"],
            changes![object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "NS", webhook), web()],
            changes!["delete validatingwebhookconfiguration NS"],
        ),
        case(
            Condition,
            &["Widget one reports Ready=False: NoLicence"],
            changes![widget("False")],
            changes![widget("True")],
        ),
        case(
            BackendPortMissing,
            &["HTTPRoute route sends requests to port 81"],
            with(gateway(), route("edge", 81)),
            changes![route("edge", 80)],
        ),
        case(
            RouteClassMissing,
            &["Gateway egde, which does not exist. Did you mean edge?"],
            with(gateway(), route("egde", 80)),
            changes![route("edge", 80)],
        ),
        case(
            Terminating,
            &["ConfigMap held is stuck terminating", "example.test/keep"],
            changes![held(), "delete configmap held --wait=false"],
            changes![release],
        ),
        case(
            Terminating,
            &["ConfigMap held", "It keeps namespace NS from being deleted", "Namespace/NS"],
            changes![held(), "delete namespace NS --wait=false"],
            changes![release],
        ),
        case(
            NoProvisioner,
            &["Provisioner example.test/disk of class NS has made no volume"],
            changes![class("NS", "example.test/disk", "Immediate"), claim(own(json!({})))],
            changes![fitting()],
        ),
        case(
            NoProvisioner,
            &["fails to make a volume for claim data"],
            provisioning("Warning", "ProvisioningFailed"),
            changes![fitting()],
        ),
        case(
            ClaimMissing,
            &["The quota small admits no more: 0 of requests.storage is used, of a limit of 0."],
            changes![quota(json!({"requests.storage": "0"})), with_pod(using_claim())],
            changes!["delete quota small", fitting(), claim(own(json!({})))],
        ),
        case(
            Terminating,
            &["These pods still use it: one", "Stop and delete those pods"],
            changes![
                fitting(),
                claim(own(json!({}))),
                pod("one", json!({}), merged(using_claim(), json!({"nodeName": "only"}))),
                "wait pvc/data --for=jsonpath={.status.phase}=Bound",
                "delete pvc data --wait=false"
            ],
            changes!["delete pod one --force"],
        ),
        // The pod that is going still counts against the quota.
        sound(changes![
            quota(json!({"pods": "1"})),
            await_quota,
            with_pod(json!({"nodeName": "only", "terminationGracePeriodSeconds": 3600})),
            "wait deployment/web --for=jsonpath={.status.replicas}=1",
            "delete pods --all --wait=false",
            "wait deployment/web --for=condition=ReplicaFailure",
        ]),
        sound(provisioning("Normal", "Provisioning")),
    ];
    check(&kubeconfig, cases).await;

    // While it is down, no namespace can be deleted.
    let spec = json!({"group": "extra.test", "version": "v1", "groupPriorityMinimum": 1, "versionPriority": 1, "insecureSkipTLSVerify": true, "service": {"namespace": "NS", "name": "extra"}});
    let api = object("apiregistration.k8s.io/v1", "APIService", "v1.extra.test", json!({"spec": spec}));
    check(
        &kubeconfig,
        vec![case(
            ApiServiceDown,
            &["v1.extra.test is unavailable: ServiceNotFound", "NS/extra does not exist"],
            changes![api],
            changes!["delete apiservice v1.extra.test"],
        )],
    )
    .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_volume_that_another_node_holds_names_the_pod_there() {
    let plane = ControlPlane::current(&[]);
    let kubeconfig = plane.0.join("admin.kubeconfig");
    let attaching = |name| {
        node(
            name,
            json!({"metadata": {"annotations": {"volumes.kubernetes.io/controller-managed-attach-detach": "true"}}}),
        )
    };
    let user = |name, node: &str| {
        pod(
            name,
            json!({"volumeMounts": [{"name": "data", "mountPath": "/data"}]}),
            merged(using_claim(), json!({"nodeName": node})),
        )
    };
    let disk = volume(
        "disk",
        json!({"storageClassName": "NS", "hostPath": null, "csi": {"driver": "disk.test", "volumeHandle": "one"}}),
    );
    // The name is the hash of the handle, the driver and the node. No attacher runs, so the test answers for it.
    let hash = ring::digest::digest(&ring::digest::SHA256, b"onedisk.testleft");
    let attachment =
        format!("volumeattachment/csi-{}", hash.as_ref().iter().map(|byte| format!("{byte:02x}")).collect::<String>());
    let fault = changes![
        attaching("left"),
        attaching("right"),
        disk,
        claim(json!({"storageClassName": "NS"})),
        "wait pvc/data --for=jsonpath={.status.phase}=Bound",
        user("first", "left"),
        format!("wait --for=create {attachment} --timeout=120s").as_str(),
        patch_status(&attachment, json!({"attached": true})),
        "wait node/left --for=jsonpath={.status.volumesAttached} --timeout=120s",
        user("second", "right"),
    ];
    let says = &["Volume disk of claim data", "pod first holds it on node left", "Pod/second"];
    check(&kubeconfig, vec![case(VolumeHeld, says, fault, changes!["delete pod first --force"])]).await;
}
