//! What the inventory says of partitions, shared devices, taints, pools and extended resources.

use kubridge_backend::features::{devices, problems};
use kubridge_backend::form;
use kubridge_model::base::resource::Target;
use kubridge_model::features::devices::forms::{RESOURCE_CLAIM, RESOURCE_CLAIM_TEMPLATE};
use kubridge_model::features::devices::report::{DeviceState, DeviceTile, Inventory, InventoryQuery};
use kubridge_model::features::problems::{Code, Problem};
use kubridge_model::kube::dra::{CLAIMS, TEMPLATES};
use kubridge_model::kube::json::Fields;
use serde_json::{Value, json};

use crate::control_plane::ControlPlane;
use crate::fixture::{Fixture, OWN_CLUSTER, Says, V1, until};
use crate::manifests::{self, merged, object};
use crate::sandbox::Sandbox;

async fn inventory(fixture: &Fixture, class: &str, wanted: impl Fn(&Inventory) -> bool) -> Inventory {
    let query = InventoryQuery { class: class.to_owned(), ..InventoryQuery::default() };
    until(devices::follow_inventory(fixture.sandbox.admin.clone(), query), wanted).await
}

/// What a pod's page says, once a sentence of it ends with these words.
async fn problem_of(fixture: &Fixture, pod: &str, words: &str) -> Vec<Problem> {
    let uid = fixture.sandbox.get(&format!("pod/{pod}")).string("metadata.uid").into();
    let pages = problems::follow_object(
        fixture.sandbox.admin.clone(),
        Target { object: fixture.sandbox.object("pods", pod), uid },
    );
    until(pages, |page| page.items.iter().any(|one| one.sentence.en.ends_with(words))).await.items
}

fn told(tile: &DeviceTile) -> (&str, DeviceState, &str) {
    (&tile.name, tile.state, tile.note.as_ref().map_or("", |note| &note.en))
}

fn named(name: &str, rest: Value) -> Value {
    merged(json!({"name": name, "attributes": {"name": {"string": name}}}), rest)
}

fn request_for(fixture: &Fixture, device: &str, rest: Value) -> Value {
    merged(fixture.requested(1, &[&format!("device.attributes[DRIVER].name == '{device}'")]), rest)
}

#[tokio::test]
async fn a_whole_device_is_not_free_while_a_partition_is_held() {
    let mut fixture = Fixture::new().await;
    let memory = |amount| json!({"memory": {"value": amount}});
    let part =
        |name, amount| named(name, json!({"consumesCounters": [{"counterSet": "gpu", "counters": memory(amount)}]}));
    let devices = [part("left", "40Gi"), part("whole", "80Gi"), part("right", "40Gi")];
    fixture
        .slice("split", json!({"sharedCounters": [{"name": "gpu", "counters": memory("80Gi")}], "devices": devices}));
    fixture.ask("half", &[request_for(&fixture, "left", json!({}))]);
    fixture.allocated("half").await;
    fixture.ask("all", &[request_for(&fixture, "whole", json!({}))]);
    let found = fixture.diagnosed("all", &[Says::Code(Code::TooFewDevices)]).await;
    assert!(found.sentence.en.ends_with("1 overlapping a device in use.") && found.links.len() == 1, "{found:?}");
    fixture.refused("all", "cannot allocate all claims").await;

    let all =
        inventory(&fixture, &fixture.driver, |all| all.namespaces.iter().any(|one| one.waiting_pods == ["all"])).await;
    let gpu = &all.hosts[0].pools[0].partitioned[0];
    assert_eq!(told(gpu.whole.as_ref().unwrap()), ("whole", DeviceState::Unavailable, "Overlaps left"));
    let partitions: Vec<_> = gpu.partitions.iter().map(told).collect();
    assert_eq!(partitions, [("left", DeviceState::Allocated, ""), ("right", DeviceState::Free, "")]);
    let namespace = &all.namespaces[0];
    assert_eq!(
        (&namespace.held[..], &namespace.waiting[..]),
        (&[(fixture.driver.clone(), 1)][..], &[(fixture.driver.clone(), 1)][..])
    );
    assert_eq!(all.hosts[0].total.free, Some(1));
}

#[tokio::test]
async fn a_shared_device_has_a_meter_and_a_taint_rule_bars_those_who_do_not_tolerate_it() {
    let mut fixture = Fixture::new().await;
    let memory =
        json!({"value": "16Gi", "requestPolicy": {"default": "4Gi", "validRange": {"min": "2Gi", "step": "2Gi"}}});
    let rule = json!({"deviceSelector": {"driver": fixture.driver, "device": "hot"}, "taint": {"key": "fan", "effect": "NoSchedule"}});
    fixture.sandbox.leftovers.push(format!("devicetaintrule/{}", fixture.driver));
    fixture.create(object("resource.k8s.io/v1alpha3", "DeviceTaintRule", &fixture.driver, json!({"spec": rule})));
    let shared = named("shared", json!({"allowMultipleAllocations": true, "capacity": {"memory": memory}}));
    fixture.slice("pool", json!({"devices": [shared, named("hot", json!({}))]}));
    let share = |amount| request_for(&fixture, "shared", json!({"capacity": {"requests": {"memory": amount}}}));
    for (name, amount) in [("a", "5Gi"), ("b", "4Gi")] {
        fixture.ask(name, &[share(amount)]);
        fixture.allocated(name).await;
    }
    fixture.ask("c", &[share("7Gi")]);
    let found = fixture.diagnosed("c", &[Says::Code(Code::TooFewDevices)]).await;
    assert!(found.sentence.en.ends_with("1 with too little memory left.") && found.links.len() == 2, "{found:?}");
    fixture.refused("c", "cannot allocate all claims").await;

    let all =
        inventory(&fixture, &fixture.driver, |all| all.namespaces.iter().any(|one| one.waiting_pods == ["c"])).await;
    let [shared, hot] = &all.hosts[0].pools[0].devices[..] else { panic!("{all:?}") };
    let shares: Vec<_> = shared.holders.iter().map(|holder| (&*holder.pods[0], &*holder.share)).collect();
    assert_eq!(
        (shared.state, &*shared.meters[0].used, &shares[..]),
        (DeviceState::Shared, "10Gi", &[("a", "6Gi"), ("b", "4Gi")][..])
    );
    fixture.counted(share("6Gi"), "Matches 1 device, 0 free, 1 shared with enough left").await;
    fixture.counted(share("7Gi"), "Matches 1 device, 0 free").await;
    assert_eq!(told(hot), ("hot", DeviceState::Tainted, &*format!("fan:NoSchedule, by rule {}", fixture.driver)));
    fixture.counted(request_for(&fixture, "hot", json!({})), "Matches 1 device, 0 free").await;
    let tolerant = request_for(&fixture, "hot", json!({"tolerations": [{"key": "fan", "operator": "Exists"}]}));
    fixture.counted(tolerant.clone(), "Matches 1 device, 1 free").await;
    fixture.ask("tolerant", &[tolerant]);
    assert_eq!(fixture.allocated("tolerant").await, ["pool/hot"]);
}

#[tokio::test]
async fn a_form_learns_which_fields_the_cluster_drops() {
    // Kubernetes 1.34 keeps tolerations whatever their gate.
    let (with_gates, without) = (Fixture::new().await.sandbox, Sandbox::new().await);
    for (form, resource) in [(&RESOURCE_CLAIM, CLAIMS), (&RESOURCE_CLAIM_TEMPLATE, TEMPLATES)] {
        for (sandbox, wanted) in [(&with_gates, &[][..]), (&without, &["capacity"])] {
            let mut dropped = form::dropped_keys(&sandbox.admin, &sandbox.object(resource, ""), &form.probe().unwrap())
                .await
                .unwrap();
            dropped.sort();
            assert_eq!(dropped, wanted);
            assert!(sandbox.get(resource).items("items").is_empty());
        }
    }
}

/// These add nodes, or trouble every claim on theirs.
#[tokio::test]
async fn extended_resources_closed_nodes_and_incomplete_pools() {
    let (_turn, plane) = (OWN_CLUSTER.lock().await, ControlPlane::current(&[]));
    let mut fixture = Fixture::in_cluster(plane.0.join("admin.kubeconfig"), V1).await;
    const GPU: &str = "nvidia.com/gpu";
    let status = |healthy| json!({"capacity": {GPU: "4", "a.test/bytes": "8Gi"}, "allocatable": {GPU: healthy}});
    fixture.create(manifests::node("node-1", json!({"status": status("4")})));
    fixture.create(manifests::node("node-2", json!({"status": status("3"), "spec": {"unschedulable": true}})));
    let asking = |name, resource: &str, count| {
        manifests::pod(name, json!({"resources": {"limits": {resource: count}}}), json!({}))
    };
    fixture.create(asking("holder", GPU, "2"));
    fixture.object("pods", "holder", |pod| pod.string("spec.nodeName") == "node-1").await;
    fixture.create(asking("greedy", GPU, "3"));
    fixture.create(asking("misspelt", "nvidia.com/gpus", "1"));
    let held = format!("The most that is free is 2, on node-1. It is held by {}/holder.", fixture.sandbox.namespace);
    for (pod, words) in [("greedy", &*held), ("misspelt", "Did you mean nvidia.com/gpu?")] {
        problem_of(&fixture, pod, words).await;
    }
    let all = inventory(&fixture, GPU, |all| all.namespaces.iter().any(|one| one.waiting_pods == ["greedy"])).await;
    let [open, cordoned] = [0, 1].map(|node| &all.hosts[node].resources[0]);
    assert_eq!(
        [told(open), told(cordoned)],
        [(GPU, DeviceState::PartlyFree, ""), (GPU, DeviceState::Unavailable, "1 unhealthy")]
    );
    assert_eq!((&*open.meters[0].used, &*open.holders[0].pods[0], &*open.holders[0].share), ("2", "holder", "2"));
    let total = all.classes.iter().find(|one| one.class == GPU).unwrap();
    assert_eq!(
        (total.devices, total.held, total.free, &all.namespaces[0].held[..]),
        (8, 2, Some(2), &[(GPU.to_owned(), 2)][..])
    );
    assert!(
        fixture.sandbox.run("describe node node-1").lines().any(|line| line.split_whitespace().eq([GPU, "2", "2"]))
    );
    assert_eq!((all.all.devices, all.classes.iter().map(|one| one.devices).max()), (8, Some(16 << 30)));

    // A pod that has ended holds nothing.
    fixture.sandbox.run("delete pod greedy");
    fixture.sandbox.run(r#"patch pod holder --subresource=status -p {"status":{"phase":"Succeeded"}}"#);
    inventory(&fixture, GPU, |all| all.hosts[0].resources[0].state == DeviceState::Free).await;

    let devices = json!([{"name": "gpu-0"}]);
    fixture.slice("partial", json!({"pool": {"resourceSliceCount": 2}, "devices": devices}));
    fixture.slice("closed", json!({"nodeName": "node-2", "devices": devices}));
    fixture.slice("gone", json!({"nodeName": "node-9", "devices": devices}));
    let all = inventory(&fixture, &fixture.driver, |all| all.hosts.len() == 3).await;
    let hosts: Vec<_> = all
        .hosts
        .iter()
        .map(|host| (host.closed.as_ref().map(|why| &*why.en), host.pools[0].devices[0].state))
        .collect();
    assert_eq!(
        hosts,
        [
            (None, DeviceState::Unknown),
            (Some("Cordoned"), DeviceState::Unavailable),
            (Some("No such node"), DeviceState::Unavailable)
        ]
    );
    assert_eq!(all.hosts[0].pools[0].fault.as_ref().unwrap().en, "Pool partial is incomplete: it has 1 of 2 slices.");
    fixture.ask("all", &[json!({"deviceClassName": fixture.driver, "allocationMode": "All"})]);
    assert!(
        fixture
            .diagnosed("all", &[Says::Code(Code::DevicesPassedOver)])
            .await
            .sentence
            .en
            .starts_with("Pool partial is incomplete")
    );
    fixture.refused("all", "is currently being updated").await;

    fixture.sandbox.run("delete pod all");
    fixture.slice("twin", json!({"pool": {"name": "partial", "resourceSliceCount": 2}, "devices": devices}));
    fixture.slice("sound", json!({"devices": devices}));
    let all = inventory(&fixture, &fixture.driver, |all| all.hosts[0].total.devices == 3).await;
    let states: Vec<_> = all.hosts[0].pools.iter().map(|pool| (&*pool.name, pool.devices[0].state)).collect();
    assert_eq!(states, [("partial", DeviceState::Unavailable), ("sound", DeviceState::Unknown)]);
}

#[tokio::test]
async fn a_pod_that_asks_for_a_class_as_an_extended_resource_is_told_of_its_devices() {
    let (_turn, plane) =
        (OWN_CLUSTER.lock().await, ControlPlane::current(&[("CLUSTER_GATES", "DRAExtendedResource=true")]));
    let mut fixture = Fixture::in_cluster(plane.0.join("admin.kubeconfig"), V1).await;
    fixture.create(manifests::node("node-1", json!({})));
    fixture.create(object(V1, "DeviceClass", "any", json!({"spec": {"extendedResourceName": "a.test/gpu"}})));
    fixture.publish("node-1", 1, 2);
    let asking = |name, count| manifests::pod(name, json!({"resources": {"limits": {"a.test/gpu": count}}}), json!({}));
    fixture.create(asking("holder", "1"));
    fixture.object("pods", "holder", |pod| pod.string("spec.nodeName") == "node-1").await;
    fixture.create(asking("greedy", "2"));
    let found = problem_of(&fixture, "greedy", "2 needed, 1 at most. Of the 2 that match, 1 in use.").await;
    assert_eq!(found.iter().map(|one| one.code).collect::<Vec<_>>(), [Code::TooFewDevices]);
}
