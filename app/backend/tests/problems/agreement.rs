//! Seeded random cases, judged by the rules and then by the real scheduler and volume controller.

use fastrand::Rng;
use kubridge_backend::{Call, PatchType, live};
use kubridge_model::features::problems::{Code, Severity};
use kubridge_model::kube::access::Verb;
use kubridge_model::kube::json::Fields;
use serde_json::{Value, json};

use crate::case::{Change, all, follow, make, sandbox};
use crate::changes;
use crate::control_plane::ControlPlane;
use crate::manifests::*;
use crate::sandbox::Sandbox;
use crate::until::until;

fn pick<T: Copy>(random: &mut Rng, all: &[T]) -> T {
    all[random.usize(..all.len())]
}

/// Null, three times in four.
fn rarely(random: &mut Rng, value: Value) -> Value {
    if random.u8(..4) == 0 { value } else { Value::Null }
}

fn random_node(random: &mut Rng, name: &str) -> Value {
    let mut labels = json!({"disk": pick(random, &["ssd", "hdd"])});
    if random.u8(..5) > 0 {
        labels["zone"] = pick(random, &["a", "b"]).into();
    }
    let taints = rarely(random, json!([{"key": "gpu", "value": "1", "effect": "NoSchedule"}]));
    let spec = json!({"taints": taints, "unschedulable": random.u8(..6) == 0});
    node(
        name,
        json!({"metadata": {"labels": labels}, "spec": spec, "status": {"allocatable": {"cpu": pick(random, &["2", "3"])}}}),
    )
}

fn random_pod(random: &mut Rng, name: &str) -> Value {
    let peers = |random: &mut Rng| {
        (
            json!({"matchLabels": {"app": pick(random, &["x", "y", "z"])}}),
            pick(random, &["zone", "kubernetes.io/hostname"]),
        )
    };
    let terms = |random: &mut Rng| {
        let (selector, key) = peers(random);
        rarely(
            random,
            json!({"requiredDuringSchedulingIgnoredDuringExecution": [{"labelSelector": selector, "topologyKey": key}]}),
        )
    };
    let expression =
        json!({"key": "zone", "operator": pick(random, &["In", "NotIn"]), "values": [pick(random, &["a", "b", "c"])]});
    let nodes = rarely(
        random,
        json!({"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [{"matchExpressions": [expression]}]}}),
    );
    let (selector, key) = peers(random);
    let spread = json!([{
        "maxSkew": 1, "topologyKey": key, "whenUnsatisfiable": "DoNotSchedule", "labelSelector": selector, "minDomains": random.i64(1..4),
        "nodeAffinityPolicy": pick(random, &["Honor", "Ignore"]), "nodeTaintsPolicy": pick(random, &["Honor", "Ignore"]),
    }]);
    let disk = json!({"disk": pick(random, &["ssd", "hdd"])});
    let spec = json!({
        "nodeSelector": rarely(random, disk),
        "tolerations": rarely(random, json!([{"operator": "Exists"}])),
        "affinity": {"nodeAffinity": nodes, "podAffinity": terms(random), "podAntiAffinity": terms(random)},
        "topologySpreadConstraints": if random.bool() { spread } else { Value::Null },
    });
    let requests = json!({"cpu": pick(random, &["0", "500m", "1", "2"])});
    let container = json!({"resources": {"requests": requests}, "ports": rarely(random, json!([{"containerPort": 80, "hostPort": 80}]))});
    let labels = json!({"app": pick(random, &["x", "y", "z"]), "case": name});
    merged(pod(name, container, spec), json!({"metadata": {"labels": labels}}))
}

async fn send(sandbox: &Sandbox, call: Call) {
    sandbox.admin.send(call).await.map_err(|error| error.detail).unwrap();
}

/// A pod that no scheduler takes, marked as refused so that the rules judge it.
async fn pose(sandbox: &Sandbox, pod: &Value) {
    let place = sandbox.object("pods", pod.string("metadata.name"));
    send(
        sandbox,
        Call::new(Verb::Create, &place).body(&merged(pod.clone(), json!({"spec": {"schedulerName": "none"}}))),
    )
    .await;
    let refused =
        json!({"status": {"conditions": [{"type": "PodScheduled", "status": "False", "reason": "Unschedulable"}]}});
    send(sandbox, Call::patch(&place, PatchType::Merge, &refused).subresource("status")).await;
}

async fn remove(sandbox: &Sandbox, pod: &str) {
    send(sandbox, Call::new(Verb::Delete, &sandbox.object("pods", pod)).parameter("gracePeriodSeconds", 0)).await;
}

/// Removes a bound pod, and waits until the scheduler has forgotten it.
///
/// The scheduler hears of bound pods and of new ones on separate threads, so it can judge a new pod against one that
/// was deleted before. A pod that shuns this one, and needs nothing else, is bound only once this one has left its cache.
async fn vacate(sandbox: &Sandbox, name: &str, node: &str) {
    remove(sandbox, name).await;
    let shunned = json!([{"labelSelector": {"matchLabels": {"case": name}}, "topologyKey": "kubernetes.io/hostname"}]);
    let spec = json!({
        "nodeSelector": {"kubernetes.io/hostname": node},
        "tolerations": [{"operator": "Exists"}],
        "affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": shunned}},
    });
    let place = sandbox.object("pods", &format!("shuns-{name}"));
    send(sandbox, Call::new(Verb::Create, &place).body(&pod(&place.name, json!({}), spec))).await;
    let states = live::follow_object(sandbox.admin.clone(), place.clone());
    until(states, |state| !state.object.string("spec.nodeName").is_empty()).await;
    remove(sandbox, &place.name).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn no_node_fits_exactly_when_the_scheduler_finds_none() {
    let (plane, mut random) = (ControlPlane::current(&[]), Rng::with_seed(15));
    let sandbox = sandbox(&plane.0.join("admin.kubeconfig")).await;
    let names = ["n0", "n1", "n2", "n3", "n4"];
    let mut world: Vec<Change> = names.map(|name| random_node(&mut random, name).into()).into();
    for index in 0..6 {
        let resident = random_pod(&mut random, &format!("resident-{index}"));
        world.push(merged(resident, json!({"spec": {"nodeName": pick(&mut random, &names)}})).into());
    }
    make(&sandbox, &world);
    // The node controller lifts the taint that every new node gets.
    for name in names {
        let states =
            live::follow_object(sandbox.admin.clone(), sandbox.admin.collection("nodes", None).sibling("nodes", name));
        until(states, |node| !node.object.to_string().contains("not-ready")).await;
    }

    let pods: Vec<_> = (0..120).map(|index| random_pod(&mut random, &format!("pod-{index:03}"))).collect();
    let mut refused_by_rules = Vec::new();
    for batch in pods.chunks(20) {
        let last = pod(
            &format!("after-{}", batch[0].string("metadata.name")),
            json!({}),
            json!({"nodeSelector": {"no": "such"}}),
        );
        for pod in batch.iter().chain([&last]) {
            pose(&sandbox, pod).await;
        }
        let has_last = |found: &_| all(found).iter().any(|one| one.object.object.name == last.string("metadata.name"));
        let found = until(follow(&sandbox.admin, Some(&sandbox.namespace), ""), |found| {
            !found.unchecked.is_syncing && has_last(found)
        })
        .await;
        let certain =
            all(&found).into_iter().filter(|one| one.code == Code::Unschedulable && one.severity == Severity::Failing);
        refused_by_rules.extend(certain.map(|one| (one.object.object.name.clone(), one.sentence.en.clone())));
        for pod in batch.iter().chain([&last]) {
            remove(&sandbox, pod.string("metadata.name")).await;
        }
    }

    let mut refused = 0;
    for pod in &pods {
        let place = sandbox.object("pods", pod.string("metadata.name"));
        send(&sandbox, Call::new(Verb::Create, &place).body(pod)).await;
        let judged = until(live::follow_object(sandbox.admin.clone(), place.clone()), |state| {
            !state.object.items("status.conditions").is_empty()
        })
        .await;
        let scheduled = judged.object.condition("PodScheduled");
        let ours = refused_by_rules.iter().find(|(name, _)| *name == place.name);
        assert_eq!(ours.is_some(), scheduled.string("status") == "False", "{ours:?}\n{scheduled}\n{pod}");
        refused += usize::from(ours.is_some());
        match judged.object.string("spec.nodeName") {
            "" => remove(&sandbox, &place.name).await,
            node => vacate(&sandbox, &place.name, node).await,
        }
    }
    assert!((30..90).contains(&refused), "{refused} of 120 were refused");
}

#[tokio::test(flavor = "multi_thread")]
async fn no_volume_matches_exactly_when_the_controller_binds_none() {
    let (plane, mut random) = (ControlPlane::current(&[]), Rng::with_seed(16));
    let sandbox = sandbox(&plane.0.join("admin.kubeconfig")).await;
    let modes = |random: &mut Rng| {
        pick(random, &[&["ReadWriteOnce"][..], &["ReadWriteMany"], &["ReadWriteOnce", "ReadWriteMany"]])
    };
    let (names, mut world) =
        ((0..40).map(|index| format!("case-{index:02}")).collect::<Vec<_>>(), Vec::<Change>::new());
    for name in &names {
        // Until its class is deleted, the controller leaves a claim to a scheduler that never comes.
        world.push(class(name, "kubernetes.io/no-provisioner", "WaitForFirstConsumer").into());
        for index in 0..random.usize(1..4) {
            let spec = json!({
                "storageClassName": name, "accessModes": modes(&mut random), "capacity": {"storage": pick(&mut random, &["1Gi", "2Gi", "2G", "3Gi"])},
                "claimRef": if random.u8(..6) == 0 { json!({"namespace": "other", "name": "data"}) } else { Value::Null },
                "volumeMode": if random.u8(..6) == 0 { "Block" } else { "Filesystem" },
            });
            let labels = json!({"metadata": {"labels": {"tier": pick(&mut random, &["gold", "tin"])}}});
            world.push(merged(volume(&format!("{name}-{index}"), spec), labels).into());
        }
        let size = json!({"requests": {"storage": pick(&mut random, &["1Gi", "2Gi"])}});
        let spec = json!({"storageClassName": name, "accessModes": modes(&mut random), "resources": size, "selector": rarely(&mut random, json!({"matchLabels": {"tier": "gold"}}))});
        world.push(merged(claim(spec), json!({"metadata": {"name": name}})).into());
    }
    let volumes: Vec<_> =
        names.iter().map(|name| json!({"name": name, "persistentVolumeClaim": {"claimName": name}})).collect();
    world.extend(changes![pod(
        "user",
        json!({}),
        json!({"schedulingGates": [{"name": "example.test/never"}], "volumes": volumes})
    )]);
    world.extend(changes![merged(claim(json!({"storageClassName": "absent"})), json!({"metadata": {"name": "last"}}))]);
    make(&sandbox, &world);

    until(follow(&sandbox.admin, Some(&sandbox.namespace), "class-missing"), |found| found.problems.total == 1).await;
    let mut unmatched = Vec::new();
    for tens in 0..4 {
        let found = until(
            follow(&sandbox.admin, Some(&sandbox.namespace), &format!("no-volume-matches case-{tens}")),
            |found| !found.unchecked.is_syncing,
        )
        .await;
        unmatched.extend(found.problems.items.into_iter().map(|one| one.object.object.name));
    }
    unmatched.sort();
    unmatched.dedup();
    assert!((10..30).contains(&unmatched.len()), "{unmatched:?}");

    // A change to a claim has the controller look at it at once.
    make(&sandbox, &changes!["delete storageclasses --all", "label pvc --all looked=again"]);
    // It works through them in order, so it has seen all by the time that it binds this one.
    let sound = json!({"storageClassName": "sound"});
    make(
        &sandbox,
        &changes![
            volume("sound", sound.clone()),
            claim(sound),
            "wait pvc/data --for=jsonpath={.status.phase}=Bound --timeout=120s"
        ],
    );
    for name in names.iter().filter(|name| !unmatched.contains(name)) {
        let states = live::follow_object(sandbox.admin.clone(), sandbox.object("persistentvolumeclaims", name));
        until(states, |claim| claim.object.string("status.phase") == "Bound").await;
    }
    let claims = sandbox.get("pvc");
    let pending = claims.items("items").iter().filter(|claim| claim.string("spec.volumeName").is_empty());
    assert_eq!(
        pending.map(|claim| claim.string("metadata.name")).filter(|name| *name != "last").collect::<Vec<_>>(),
        unmatched
    );
}
