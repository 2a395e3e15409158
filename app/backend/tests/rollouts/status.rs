use std::collections::BTreeSet;
use std::process::Command;

use fastrand::Rng;
use kubridge_backend::{Call, PatchType};
use kubridge_model::features::rollouts::WorkloadKind;
use kubridge_model::features::rollouts::status::Status;
use kubridge_model::kube::access::Verb;
use kubridge_model::kube::json::Fields;
use kubridge_model::kube::views::RollingWorkload;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, admin_kubeconfig};
use crate::{create, manifest, merge, until};

const CASES: usize = 40;

/// Keeps the controllers from writing in the sandbox, so that any status stays put while kubectl reads it.
async fn freeze(sandbox: &mut Sandbox) {
    let (name, api) = (sandbox.namespace.clone(), "admissionregistration.k8s.io/v1");
    let resources = ["pods", "replicasets", "deployments/status", "daemonsets/status", "statefulsets/status"];
    let rule =
        json!({"apiGroups": ["*"], "apiVersions": ["*"], "operations": ["CREATE", "UPDATE"], "resources": resources});
    let policy = json!({"apiVersion": api, "kind": "ValidatingAdmissionPolicy", "metadata": {"name": name}, "spec": {
        "matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": name}}, "resourceRules": [rule]},
        "validations": [{"expression": "has(request.options.fieldManager) && request.options.fieldManager == 'kubridge'"}],
    }});
    let binding = json!({"apiVersion": api, "kind": "ValidatingAdmissionPolicyBinding", "metadata": {"name": name},
        "spec": {"policyName": name, "validationActions": ["Deny"]}});
    sandbox.feed("create -f -", &format!("{policy}{binding}"));
    sandbox.leftovers.extend(["", "binding"].map(|end| format!("validatingadmissionpolicy{end}/{name}")));
    let probe = "run probe --image=none --dry-run=server";
    until("the policy", async || printed(sandbox, probe).contains("ValidatingAdmissionPolicy").then_some(())).await;
}

/// All that kubectl prints, whether it succeeds or not.
fn printed(sandbox: &Sandbox, arguments: &str) -> String {
    let mut command = Command::new("kubectl");
    command.arg("--kubeconfig").arg(admin_kubeconfig()).args(["-n", &sandbox.namespace]).args(arguments.split(' '));
    let output = command.output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap().trim_end().to_owned()
}

fn random_spec(workload: WorkloadKind, rng: &mut Rng) -> Value {
    let (replicas, partition) = (rng.i64(0..4), rng.i64(0..2));
    let strategy = match rng.u8(..8) {
        0 => json!({"type": "OnDelete", "rollingUpdate": null}),
        1..5 => json!({"type": "RollingUpdate", "rollingUpdate": null}),
        _ if workload == WorkloadKind::DaemonSet => json!({"type": "RollingUpdate"}),
        _ => json!({"type": "RollingUpdate", "rollingUpdate": {"partition": partition}}),
    };
    match workload {
        WorkloadKind::Deployment => json!({"replicas": replicas, "paused": rng.bool()}),
        WorkloadKind::DaemonSet => json!({"updateStrategy": strategy}),
        WorkloadKind::StatefulSet => json!({"replicas": replicas, "updateStrategy": strategy}),
    }
}

fn random_status(workload: WorkloadKind, object: &Value, rng: &mut Rng) -> Value {
    let observed = object.integer("metadata.generation") - i64::from(rng.u8(..8) == 0);
    let total = rng.i64(1..5);
    let [updated, ready] = [(); 2].map(|()| if rng.bool() { total } else { rng.i64(0..=total) });
    let available = if rng.bool() { ready } else { rng.i64(0..=ready) };
    let mut status =
        json!({"replicas": total, "updatedReplicas": updated, "readyReplicas": ready, "availableReplicas": available});
    match workload {
        WorkloadKind::Deployment => {
            let reason = if rng.u8(..8) == 0 { "ProgressDeadlineExceeded" } else { "ReplicaSetUpdated" };
            status["conditions"] = json!([{"type": "Progressing", "status": "False", "reason": reason}]);
        }
        WorkloadKind::DaemonSet => {
            status = json!({"desiredNumberScheduled": total, "updatedNumberScheduled": updated, "numberReady": ready, "numberAvailable": available});
        }
        WorkloadKind::StatefulSet => {
            status["currentReplicas"] = json!(rng.i64(0..=total));
            status["currentRevision"] = json!("web-1");
            status["updateRevision"] = json!(format!("web-{}", rng.u8(1..3)));
        }
    }
    status["observedGeneration"] = json!(observed);
    status
}

/// `wordings` is how many different lines kubectl has for the kind. Each must come up.
async fn compare(workload: WorkloadKind, wordings: usize) {
    let (mut sandbox, mut rng, mut seen) = (Sandbox::new().await, Rng::with_seed(7), BTreeSet::new());
    freeze(&mut sandbox).await;
    let place = sandbox.object(workload.resource(), "web");
    create(&sandbox.admin, &place, &manifest(workload, "web")).await;
    for _ in 0..CASES {
        let object = merge(&sandbox.admin, &place, json!({"spec": random_spec(workload, &mut rng)})).await;
        let status = json!({"status": random_status(workload, &object, &mut rng)});
        let call = Call::patch(&place, PatchType::Merge, &status).subresource("status");
        sandbox.admin.send(call).await.map_err(|error| error.detail).unwrap();
        let object = sandbox.admin.send(Call::new(Verb::Get, &place)).await.unwrap().body;
        let theirs = printed(&sandbox, &format!("rollout status {}/web --watch=false", workload.resource()));
        assert_eq!(Status::of(workload, RollingWorkload::of(&object)).line, theirs, "{object}");
        seen.insert(theirs.replace(|letter: char| letter.is_ascii_digit(), ""));
    }
    assert_eq!(seen.len(), wordings, "{seen:#?}");
}

#[tokio::test]
async fn a_deployments_status_line_is_kubectls() {
    compare(WorkloadKind::Deployment, 6).await;
}

#[tokio::test]
async fn a_daemon_sets_status_line_is_kubectls() {
    compare(WorkloadKind::DaemonSet, 5).await;
}

#[tokio::test]
async fn a_stateful_sets_status_line_is_kubectls() {
    compare(WorkloadKind::StatefulSet, 7).await;
}
