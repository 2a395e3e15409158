//! Pods that do not start or do not keep running, on real kubelets.

use kubridge_model::features::problems::Code::*;
use serde_json::{Value, json};

use crate::case::{case, check, sound, with_kubelets};
use crate::changes;
use crate::manifests::*;

const AWAIT_REGISTRY: &str = "wait --for=condition=Ready pod/registry --timeout=120s";

/// A web server on node-1's own loopback, which its container runtime takes for a registry that has nothing.
fn registry(port: u16, settings: &str) -> Value {
    let container =
        script(&format!("echo '{settings}' >/tmp/conf; exec httpd -f -p 127.0.0.1:{port} -h /etc -c /tmp/conf"));
    let listening = json!({"readinessProbe": {"tcpSocket": {"host": "127.0.0.1", "port": port}, "periodSeconds": 1}});
    pod("registry", merged(container, listening), json!({"nodeName": "node-1", "hostNetwork": true}))
}

fn pulling(image: &str, pod: Value) -> Value {
    workload("Deployment", json!({"image": image}), merged(json!({"nodeName": "node-1"}), pod))
}

fn config_map(name: &str, data: Value) -> Value {
    object("v1", "ConfigMap", name, json!({"data": data}))
}

#[tokio::test(flavor = "multi_thread")]
async fn a_pod_that_cannot_start_is_told_why() {
    let login = json!({"imagePullSecrets": [{"name": "login"}]});
    let secret = |name| object("v1", "Secret", name, json!({"stringData": {"pasword": "x"}}));
    let variable = json!({"env": [{"name": "P", "valueFrom": {"secretKeyRef": {"name": "db", "key": "password"}}}]});
    let mounting = |volume: Value| {
        workload(
            "Deployment",
            json!({"volumeMounts": [{"name": "v", "mountPath": "/v"}]}),
            json!({"volumes": [merged(json!({"name": "v"}), volume)]}),
        )
    };
    let cases = vec![
        case(
            ImageUnreachable,
            &[
                "local.test/missing:1 of container main",
                "cannot reach the registry local.test",
                "Deployment/web",
                "Service/web",
                "Ingress/door",
            ],
            changes![
                merged(with_container(json!({"image": "local.test/missing:1"})), json!({"spec": {"replicas": 2}})),
                service("web", json!({})),
                ingress("web", 80, json!({}))
            ],
            changes![web()],
        ),
        case(
            ImageNotFound,
            &["127.0.0.1:5801 does not have that name and tag"],
            changes![registry(5801, ""), AWAIT_REGISTRY, pulling("127.0.0.1:5801/shop:9", json!({}))],
            changes![web()],
        ),
        case(
            ImageUnauthorized,
            &["127.0.0.1:5802 does not authorise"],
            changes![registry(5802, "/:owner:word"), AWAIT_REGISTRY, pulling("127.0.0.1:5802/shop:9", json!({}))],
            changes![web()],
        ),
        case(
            PullSecretMissing,
            &["pull secret login does not exist. Did you mean logon?"],
            changes![
                registry(5803, "/:owner:word"),
                secret("logon"),
                AWAIT_REGISTRY,
                pulling("127.0.0.1:5803/shop:9", login)
            ],
            changes![web()],
        ),
        case(
            ImagePull,
            &["pull policy is Never"],
            changes![with_container(json!({"image": "absent:1", "imagePullPolicy": "Never"}))],
            changes![web()],
        ),
        case(
            ConfigMapMissing,
            &["ConfigMap settings does not exist. Did you mean setings?"],
            changes![
                config_map("setings", json!({})),
                with_container(json!({"envFrom": [{"configMapRef": {"name": "settings"}}]}))
            ],
            changes![config_map("settings", json!({}))],
        ),
        case(
            SecretMissing,
            &["Secret keys does not exist"],
            changes![mounting(json!({"secret": {"secretName": "keys"}}))],
            changes![secret("keys")],
        ),
        case(
            KeyMissing,
            &["Secret db has no key password. Did you mean pasword?"],
            changes![secret("db"), with_container(variable)],
            changes![r#"patch secret db -p {"stringData":{"password":"y"}}"#],
        ),
        case(
            KeyMissing,
            &["ConfigMap site has no key nginx.conf. These exist: index.html."],
            changes![
                config_map("site", json!({"index.html": ""})),
                mounting(json!({"configMap": {"name": "site", "items": [{"key": "nginx.conf", "path": "c"}]}}))
            ],
            changes![config_map("site", json!({"nginx.conf": ""}))],
        ),
        case(
            CannotStart,
            &["/no/such", "no such file"],
            changes![with_container(json!({"command": ["/no/such"]}))],
            changes![web()],
        ),
        case(
            PodEnded,
            &["Node node-2 ended the pod: OutOfcpu"],
            changes![pod("big", json!({"resources": {"requests": {"cpu": "999"}}}), json!({"nodeName": "node-2"}))],
            changes!["delete pod big"],
        ),
        case(
            SetUpFails,
            &["/no/such is not a directory"],
            changes![mounting(json!({"hostPath": {"path": "/no/such", "type": "Directory"}}))],
            changes![web()],
        ),
    ];
    check(&with_kubelets(), cases).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_pod_that_does_not_keep_running_is_told_why() {
    let probed = |probe: &str, action: Value| {
        with_container(server(json!({probe: merged(json!({"periodSeconds": 1, "failureThreshold": 2}), action)})))
    };
    // containerd tells a plain "Error" if the container ends before the kernel's notice of the kill has reached it.
    let hungry = "head -c 64m /dev/zero | tail; sleep 2; exit 137";
    let limited = |text: &str| {
        merged(
            script(text),
            json!({"resources": {"limits": {"memory": "16Mi"}}, "volumeMounts": [{"name": "v", "mountPath": "/v"}]}),
        )
    };
    let scratch = || json!({"volumes": [{"name": "v", "emptyDir": {}}]});
    let cron_job = |schedule: &str, text| {
        let spec =
            json!({"schedule": schedule, "concurrencyPolicy": "Forbid", "jobTemplate": {"spec": job_spec(text)}});
        object("batch/v1", "CronJob", "report", json!({"spec": spec}))
    };
    let gated = || with_pod(json!({"readinessGates": [{"conditionType": "example.test/open"}]}));
    let patient = json!({"backoffLimit": 99, "template": {"spec": {"restartPolicy": "OnFailure"}}});
    let alone = || with_pod(merged(apart(), json!({"nodeSelector": {"kubernetes.io/hostname": "node-1"}})));
    let cases = vec![
        case(
            Crash,
            &["Container main keeps exiting with code 3", "DaemonSet/web"],
            changes![workload("DaemonSet", script("exit 3"), json!({}))],
            changes![workload("DaemonSet", json!({}), json!({}))],
        ),
        case(
            OutOfMemory,
            &["Its limit is 16Mi"],
            changes![workload("Deployment", limited(hungry), scratch())],
            changes![web()],
        ),
        case(
            RecentOutOfMemory,
            &["Its limit is 16Mi"],
            changes![workload(
                "Deployment",
                limited(&format!("[ -e /v/once ] && exec sleep 1d; touch /v/once; {hungry}")),
                scratch()
            )],
            changes![web()],
        ),
        case(
            JobFailed,
            &["Job once has failed: BackoffLimitExceeded. Container main exited with code 4."],
            changes![object("batch/v1", "Job", "once", json!({"spec": job_spec("exit 4")}))],
            changes!["delete job once"],
        ),
        case(
            CronJobFails,
            &["Job first has failed", "code 5", "CronJob/report"],
            changes![cron_job("0 0 29 2 *", "exit 5"), "create job first --from=cronjob/report"],
            changes![
                merged(cron_job("0 0 29 2 *", "true"), json!({"spec": {"successfulJobsHistoryLimit": 0}})),
                "create job second --from=cronjob/report"
            ],
        ),
        case(
            LivenessProbe,
            &["GET /healthz on port http", "HTTP 404", "periodSeconds 1, timeoutSeconds 1 and failureThreshold 2"],
            changes![probed("livenessProbe", json!({"httpGet": {"path": "/healthz", "port": "http"}}))],
            changes![web()],
        ),
        case(
            StartupProbe,
            &["the command false"],
            changes![probed("startupProbe", json!({"exec": {"command": ["false"]}}))],
            changes![web()],
        ),
        // Its startup probe fails at first, and has no part in the exit.
        case(
            Crash,
            &["keeps exiting with code 0"],
            changes![with_container(merged(
                script("sleep 2; touch /tmp/up; sleep 2"),
                json!({"startupProbe": {"exec": {"command": ["test", "-e", "/tmp/up"]}, "periodSeconds": 1, "failureThreshold": 99}})
            ))],
            changes![web()],
        ),
        case(
            PostStartHook,
            &["postStart hook of container main fails", "Its command is: false", "lifecycle.postStart"],
            changes![with_container(json!({"lifecycle": {"postStart": {"exec": {"command": ["false"]}}}}))],
            changes![web()],
        ),
        case(
            LivenessProbe,
            &["a connection to port 8080", "add a startup probe"],
            changes![with_container(
                json!({"livenessProbe": {"tcpSocket": {"port": 8080}, "periodSeconds": 1, "failureThreshold": 2}})
            )],
            changes![web()],
        ),
        // The next run is still trying.
        case(
            CronJobFails,
            &["Job first has failed", "Job/second", "keeps exiting with code 6"],
            changes![
                cron_job("0 0 29 2 *", "exit 5"),
                "create job first --from=cronjob/report",
                merged(cron_job("0 0 29 2 *", "exit 6"), json!({"spec": {"jobTemplate": {"spec": patient}}})),
                "create job second --from=cronjob/report"
            ],
            changes!["delete cronjob report"],
        ),
        case(
            Unschedulable,
            &["anti-affinity forbids", "An old pod of its own takes such a place", "spec.strategy"],
            changes![
                alone(),
                "rollout status deployment/web --timeout=120s",
                "set image deployment/web main=local.test/box:2"
            ],
            changes![merged(
                alone(),
                json!({"spec": {"strategy": {"rollingUpdate": {"maxUnavailable": 1}}, "template": {"metadata": {"annotations": {"try": "3"}}}}})
            )],
        ),
        case(
            DeadlineExceeded,
            &["within its deadline of 1 s"],
            changes![merged(gated(), json!({"spec": {"progressDeadlineSeconds": 1}}))],
            changes![web()],
        ),
        case(
            ReadinessProbe,
            &[
                "a connection to port 8081",
                "does not declare port 8081, only http 8080",
                "Service web has no ready endpoint",
            ],
            changes![probed("readinessProbe", json!({"tcpSocket": {"port": 8081}})), service("web", json!({}))],
            changes![probed("readinessProbe", json!({"tcpSocket": {"port": 8080}}))],
        ),
        case(
            CronJobMissed,
            &["@every 2s", "is still running, and its concurrency policy is Forbid"],
            changes![cron_job("@every 2s", "sleep 1d")],
            changes![r#"patch cronjob report -p {"spec":{"suspend":true}}"#],
        ),
        case(NotReady, &["readiness gate example.test/open is not true"], changes![gated()], changes![web()]),
        case(
            InitRunning,
            &["Init container wait is still running"],
            changes![with_pod(json!({"initContainers": [{"name": "wait", "image": "local.test/box:1"}]}))],
            changes![web()],
        ),
    ];
    check(&with_kubelets(), cases).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_pod_that_reads_its_configuration_only_at_its_start_is_hinted_at_when_that_changes() {
    let reading = |container: Value, key: &str| {
        let volumes = json!({"volumes": [{"name": "v", "configMap": {"name": "settings"}}]});
        // It turns ready in a later second than it starts in.
        let slow =
            json!({"readinessProbe": {"exec": {"command": ["true"]}, "initialDelaySeconds": 2, "periodSeconds": 1}});
        changes![
            config_map("settings", json!({"mode": "calm", "other": "1"})),
            workload("Deployment", merged(container, slow), volumes),
            "rollout status deployment/web --timeout=120s",
            format!(r#"patch configmap settings -p {{"data":{{"{key}":"fast"}}}}"#).as_str(),
        ]
    };
    let variable =
        || json!({"env": [{"name": "MODE", "valueFrom": {"configMapKeyRef": {"name": "settings", "key": "mode"}}}]});
    let mount = |sub_path| json!({"volumeMounts": [{"name": "v", "mountPath": "/settings", "subPath": sub_path}]});
    let stale = |container| {
        let says = &["ConfigMap settings was written after these containers started", "Deployment/web"];
        case(StaleConfiguration, says, reading(container, "mode"), changes!["rollout restart deployment/web"])
    };
    let (followed, of_another_key) = (sound(reading(mount(""), "mode")), sound(reading(variable(), "other")));
    let whole = json!({"envFrom": [{"configMapRef": {"name": "settings"}}]});
    let lost = |says, patch: &str| {
        let mut loss = reading(variable(), "other");
        *loss.last_mut().unwrap() = changes![format!("patch configmap settings -p {patch}").as_str()].remove(0);
        let mend =
            changes![r#"patch configmap settings -p {"data":{"mode":"calm"}}"#, "rollout restart deployment/web"];
        case(KeyMissing, says, loss, mend)
    };
    // A write that only removes a key leaves no time.
    let removed = lost(&["ConfigMap settings no longer has the key mode", "other"], r#"{"data":{"mode":null}}"#);
    let renamed =
        lost(&["ConfigMap settings no longer has the key mode", "mood"], r#"{"data":{"mode":null,"mood":"calm"}}"#);
    let emptied = lost(&["ConfigMap settings no longer has the key mode"], r#"{"data":null}"#);
    let of_secret = json!({"env": [{"name": "MODE", "valueFrom": {"secretKeyRef": {"name": "login", "key": "mode"}}}]});
    let emptied_secret = case(
        KeyMissing,
        &["Secret login no longer has the key mode"],
        changes![
            "create secret generic login --from-literal=mode=calm",
            workload("Deployment", of_secret, json!({})),
            "rollout status deployment/web --timeout=120s",
            r#"patch secret login -p {"data":{"mode":null}}"#,
        ],
        changes![r#"patch secret login -p {"stringData":{"mode":"calm"}}"#, "rollout restart deployment/web"],
    );
    let cases = vec![
        stale(variable()),
        stale(mount("mode")),
        stale(whole),
        removed,
        renamed,
        emptied,
        emptied_secret,
        followed,
        of_another_key,
    ];
    check(&with_kubelets(), cases).await;
}
