//! Our READY, STATUS and RESTARTS against the API server's Table, over seeded random statuses.

use std::collections::BTreeSet;

use fastrand::Rng;
use jiff::{SignedDuration, Timestamp};
use kubridge_backend::{Call, PatchType, actions};
use kubridge_model::actions::delete::{Delete, Propagation};
use kubridge_model::base::resource::Target;
use kubridge_model::kube::json::Fields;
use kubridge_model::kube::pod::PodStatus;
use kubridge_model::kube::views::Pod;
use serde_json::{Value, json};

use crate::sandbox::Sandbox;
use crate::{create, pod_spec};

const PODS: usize = 12;
const STATUSES_PER_POD: usize = 40;
const TABLE: &str = "application/json;as=Table;v=v1;g=meta.k8s.io";
const YEAR_HOURS: i64 = 365 * 24;

fn pick<'a>(rng: &mut Rng, words: &[&'a str]) -> &'a str {
    words[rng.usize(..words.len())]
}

fn container_status(rng: &mut Rng, name: &str) -> Value {
    let ended = |rng: &mut Rng| {
        let reason = pick(rng, &["", "Error", "OOMKilled"]);
        json!({"terminated": {"exitCode": rng.choice([0, 1, 137]), "signal": rng.choice([0, 9]), "reason": reason}})
    };
    let state = match rng.u8(..10) {
        0 => json!({}),
        1..=3 => json!({"running": {}}),
        4 | 5 => json!({"waiting": {"reason": pick(rng, &["", "PodInitializing", "CrashLoopBackOff"])}}),
        6 | 7 => json!({"terminated": {"exitCode": 0, "reason": "Completed"}}),
        _ => ended(rng),
    };
    // So long ago that the API server tells the age in whole years.
    let finished = Timestamp::now() - SignedDuration::from_hours(rng.i64(9..40) * YEAR_HOURS + 100);
    let last = json!({"terminated": {"exitCode": 1, "finishedAt": format!("{finished:.0}")}});
    json!({
        "name": name, "image": "box", "imageID": "", "state": state, "lastState": rng.bool().then_some(last),
        "ready": rng.u8(..4) > 0, "started": rng.choice([None, Some(false), Some(true), Some(true)]),
        "restartCount": rng.u8(..3),
    })
}

fn status(rng: &mut Rng, spec: &Value) -> Value {
    let mut statuses = |list| {
        let reported = spec.items(list).iter().take(if rng.u8(..8) == 0 { rng.usize(..2) } else { usize::MAX });
        reported.map(|container| container_status(rng, container.string("name"))).collect::<Vec<_>>()
    };
    let (init, work) = (statuses("initContainers"), statuses("containers"));
    let mut conditions =
        ["Initialized", "Ready"].map(|name| json!({"type": name, "status": pick(rng, &["True", "False"])})).to_vec();
    if rng.u8(..8) == 0 {
        conditions.push(json!({"type": "PodScheduled", "status": "False", "reason": "SchedulingGated"}));
    }
    json!({
        "phase": pick(rng, &["Pending", "Running", "Running", "Succeeded", "Failed", "Unknown"]),
        "reason": pick(rng, &["", "", "", "", "Evicted", "NodeLost"]),
        "conditions": conditions, "initContainerStatuses": init, "containerStatuses": work,
    })
}

fn spec(rng: &mut Rng, number: usize) -> Value {
    let mut spec = pod_spec("Always");
    let init = (0..number % 3).map(|index| {
        json!({"name": format!("init-{index}"), "image": "box", "restartPolicy": rng.bool().then_some("Always")})
    });
    spec["initContainers"] = init.collect();
    spec["containers"] =
        (0..rng.usize(1..4)).map(|index| json!({"name": format!("work-{index}"), "image": "box"})).collect();
    spec
}

fn our_cells(pod: &Value) -> [String; 3] {
    let PodStatus { reason, ready, total, restarts, last_restart, .. } = PodStatus::of(Pod::of(pod));
    let ago = last_restart.parse::<Timestamp>().ok().filter(|_| restarts > 0);
    let ago = ago.map(|then| format!(" ({}y ago)", Timestamp::now().duration_since(then).as_hours() / YEAR_HOURS));
    [format!("{ready}/{total}"), reason, format!("{restarts}{}", ago.unwrap_or_default())]
}

/// The pod with this status, and the API server's cells. A dry run leaves no controller anything to react to.
async fn printed(sandbox: &Sandbox, pod: &Target, status: &Value) -> (Value, [String; 3]) {
    let call = Call::patch(&pod.object, PatchType::Merge, &json!({"status": status})).subresource("status");
    let call = call.parameter("dryRun", "All").accept(TABLE).parameter("includeObject", "Object");
    let mut row = sandbox.admin.send(call).await.unwrap().body["rows"][0].take();
    (row["object"].take(), [1, 2, 3].map(|column| row["cells"][column].as_str().unwrap().to_owned()))
}

#[tokio::test]
async fn a_pod_s_columns_equal_those_of_the_api_server() {
    let (sandbox, mut rng, mut seen) = (Sandbox::new().await, Rng::with_seed(4), BTreeSet::new());
    sandbox.run("wait --for=create serviceaccount/default --timeout=60s");
    for number in 0..PODS {
        let spec = spec(&mut rng, number);
        let object = json!({"metadata": {"finalizers": ["example.test/hold"]}, "spec": spec});
        let pod = create(&sandbox, "pods", &format!("pod-{number}"), object).await;
        if number % 4 == 3 {
            actions::run(&sandbox.admin, &pod, &Delete(Propagation::Background).into()).await.unwrap();
        }
        for _ in 0..STATUSES_PER_POD {
            let status = status(&mut rng, &spec);
            let (object, mut theirs) = printed(&sandbox, &pod, &status).await;
            // Up to 1.34 a completed first container hides a failed one. Later servers print the word of that one.
            let failed =
                status.items("containerStatuses").iter().find(|one| one.integer("state.terminated.exitCode") != 0);
            if let ("Completed" | "NotReady", Some(failed)) = (theirs[1].as_str(), failed) {
                let mut alone = status.clone();
                alone["containerStatuses"] = json!([failed]);
                theirs[1].clone_from(&printed(&sandbox, &pod, &alone).await.1[1]);
            }
            assert_eq!(our_cells(&object), theirs, "{spec} {status}");
            seen.insert(theirs[1].clone());
        }
        let release = json!({"metadata": {"finalizers": null}});
        sandbox.admin.send(Call::patch(&pod.object, PatchType::Merge, &release)).await.unwrap();
    }
    let rules = ["Init:0/1", "Init:CrashLoopBackOff", "NotReady", "Completed", "Terminating", "Signal:9", "Evicted"];
    assert!(rules.iter().all(|rule| seen.contains(*rule)), "the seed no longer reaches every rule: {seen:?}");
}
