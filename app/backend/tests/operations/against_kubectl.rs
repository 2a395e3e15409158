//! Two nodes get the same random pods. Kubridge drains one, and kubectl the other.

use std::collections::BTreeSet;

use kubridge_backend::features::nodes::preview_drain;
use kubridge_model::features::nodes::drain::{Drain, EvictionOutcome};
use serde_json::{Value, json};

use crate::control_plane::ControlPlane;
use crate::drains::{apply, ended, owned_by, start, target};
use crate::manifests::*;
use crate::sandbox::Sandbox;

const REAL_ROUNDS: u64 = 6;
const ROUNDS: u64 = 24;

/// With the phase that it is to reach. A real kubelet would delete a mirror pod that it has no file for.
fn random_pod(random: &mut fastrand::Rng, is_real: bool) -> (Value, &'static str) {
    let (command, phase) =
        [("sleep 1d", "Running"), ("true", "Succeeded"), ("false", "Failed")][random.usize(..6).saturating_sub(3)];
    let mut pod = pod("any", script(command), json!({"restartPolicy": "Never"}));
    let owner = match random.u8(..8) {
        0 => json!({}),
        1 => owned_by("apps/v1", "DaemonSet", "absent"),
        2 | 3 => owned_by("apps/v1", "DaemonSet", "web"),
        5 => owned_by("example.test/v1", "DaemonSet", "web"),
        4 => {
            json!({"metadata": {"ownerReferences": [{"apiVersion": "example.test/v1", "kind": "Widget", "name": "a", "uid": "a"}]}})
        }
        _ => owned_by("example.test/v1", "Widget", "one"),
    };
    if random.u8(..4) == 0 {
        pod["spec"]["volumes"] = json!([{"name": "scratch", "emptyDir": {}}]);
    }
    if random.u8(..5) == 0 && !is_real {
        pod["metadata"]["annotations"] = json!({"kubernetes.io/config.mirror": "hash"});
    }
    (merged(pod, owner), phase)
}

/// The numbers of the staged pods on a node.
fn left_on(sandbox: &Sandbox, node: &str) -> BTreeSet<String> {
    let names = sandbox.run(&format!("get pods -l app=any --field-selector=spec.nodeName={node} -o name"));
    names.lines().map(|name| name.rsplit('-').next().unwrap().to_owned()).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_drain_evicts_exactly_the_pods_that_kubectl_does() {
    // Controllers would collect the pods whose owners are made up.
    let plane = ControlPlane::with_nodes(2, &[("CLUSTER_CONTROLLERS", "0")]);
    let (sandbox, mut seen) = (Sandbox::in_cluster(plane.0.join("admin.kubeconfig")).await, BTreeSet::new());
    sandbox.console.start().await.unwrap();
    apply(&sandbox, &[object("v1", "ServiceAccount", "default", json!({"automountServiceAccountToken": false}))]);
    apply(&sandbox, &[workload("DaemonSet", json!({}), json!({"nodeSelector": {"no": "node"}}))]);
    for seed in 0..ROUNDS {
        let (mut random, is_real) = (fastrand::Rng::with_seed(seed), seed < REAL_ROUNDS);
        let [ours, theirs] =
            [1, 2].map(|side| if is_real { format!("node-{side}") } else { format!("made-{seed}-{side}") });
        let pods: Vec<_> = (0..5).map(|_| random_pod(&mut random, is_real)).collect();
        for name in [&ours, &theirs] {
            let named = |(index, (pod, _)): (usize, &(Value, _))| {
                merged(
                    pod.clone(),
                    json!({"metadata": {"name": format!("{name}-{index}")}, "spec": {"nodeName": name}}),
                )
            };
            let made = (!is_real).then(|| node(name, json!({})));
            apply(&sandbox, &made.into_iter().chain(pods.iter().enumerate().map(named)).collect::<Vec<_>>());
        }
        for (name, (index, (_, phase))) in
            [&ours, &theirs].into_iter().flat_map(|name| pods.iter().enumerate().map(move |pod| (name, pod)))
        {
            match is_real {
                true => sandbox
                    .run(&format!("wait pod/{name}-{index} --for=jsonpath={{.status.phase}}={phase} --timeout=120s")),
                false if *phase == "Running" => continue,
                false => sandbox.run(&format!(
                    "patch pod/{name}-{index} --subresource=status -p {}",
                    json!({"status": {"phase": phase}})
                )),
            };
        }

        let agreed: Vec<_> = [EvictionOutcome::GoneForGood, EvictionOutcome::LosesData]
            .into_iter()
            .filter(|_| random.u8(..4) > 0)
            .collect();
        let nodes = vec![target(&sandbox, &ours)];
        let forecasts = preview_drain(&sandbox.admin, &nodes).await.unwrap();
        let consented = forecasts
            .iter()
            .filter(|one| one.outcomes.iter().all(|outcome| !outcome.is_loss() || agreed.contains(outcome)));
        let drain = Drain { nodes, losses: consented.map(|one| one.pod.uid.clone()).collect(), timeout_seconds: 120 };
        let command = drain.kubectl(&agreed).replace("kubectl --context=test ", "").replace(&ours, &theirs);
        let id = start(&sandbox, drain).await;
        let is_drained = sandbox.feed_allowing_refusals(&command, "");

        let detail = ended(&sandbox, &id).await;
        assert_eq!(detail.operation.has_succeeded(), is_drained, "seed {seed}: {detail:#?}");
        assert_eq!(left_on(&sandbox, &ours), left_on(&sandbox, &theirs), "seed {seed}");
        let skipped = forecasts.iter().filter(|one| one.outcomes == [EvictionOutcome::Skipped]).count();
        assert_eq!(left_on(&sandbox, &ours).len(), if is_drained { skipped } else { pods.len() }, "seed {seed}");
        assert_eq!(sandbox.get(&format!("node {ours}"))["spec"]["unschedulable"], true);
        seen.extend(forecasts.iter().flat_map(|one| &one.outcomes).map(|outcome| (*outcome, is_drained)));
        sandbox.run("delete pods -l app=any --force");
    }
    for outcome in
        [EvictionOutcome::GoneForGood, EvictionOutcome::LosesData, EvictionOutcome::Ended, EvictionOutcome::Skipped]
    {
        assert!(seen.contains(&(outcome, true)) && seen.contains(&(outcome, false)), "{outcome:?} in {seen:?}");
    }
}
