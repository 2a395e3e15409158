//! Each reason, beside what the scheduler or the kubelet makes of the same claim.

use kubridge_backend::features::devices;
use kubridge_model::base::error::ErrorKind;
use kubridge_model::features::devices::report::{DeviceState, InventoryQuery};
use kubridge_model::features::problems::Code;
use kubridge_model::kube::dra::{CLASSES, TEMPLATES};
use kubridge_model::list::row::Cell;
use serde_json::json;

use crate::fixture::{Fixture, Says, V1, requests, until};
use crate::manifests::{self, object};

const NO_ROOM: &str = "cannot allocate all claims";
const NO_POD: Says = Says::Note("No pod uses it yet");
const ENOUGH: Says = Says::Note("Enough matching devices are free");

fn pod(fixture: &Fixture, name: &str) -> Cell {
    Cell::object("", "Pod", &fixture.sandbox.namespace, name)
}

#[tokio::test]
async fn a_claim_waits_for_a_pod_and_then_for_its_gate() {
    let mut fixture = Fixture::new().await;
    fixture.publish("node-1", 1, 1);
    fixture.claim("a", requests(&[fixture.requested(1, &[])]));
    fixture.diagnosed("a", &[NO_POD, ENOUGH]).await;
    fixture.assert_pending("a");

    fixture.pod("a", json!({"schedulingGates": [{"name": "example.test/quota"}]}));
    let reason = fixture.diagnosed("a", &[Says::Note("scheduling gates"), ENOUGH]).await;
    assert!(reason.sentence.en.contains("example.test/quota") && reason.links == [pod(&fixture, "a")], "{reason:?}");
    fixture.refused("a", "scheduling gates").await;

    fixture.sandbox.run(r#"patch pod a -p {"spec":{"schedulingGates":null}}"#);
    assert_eq!(fixture.allocated("a").await, ["node-1/gpu-0"]);
}

#[tokio::test]
async fn a_pod_that_names_its_node_or_fits_none_is_not_blamed_on_the_devices() {
    let mut fixture = Fixture::new().await;
    fixture.publish("node-1", 1, 2);
    for (name, spec) in [("bound", json!({"nodeName": "node-1"})), ("picky", json!({"nodeSelector": {"no": "such"}}))] {
        fixture.claim(name, requests(&[fixture.requested(1, &[])]));
        fixture.pod(name, spec);
    }
    fixture.diagnosed("bound", &[Says::Code(Code::SchedulerBypassed), ENOUGH]).await;
    fixture.refused("picky", "node affinity/selector").await;
    fixture.assert_pending("bound");
    let found = fixture.page(&fixture.sandbox.admin, "picky", |items| items.len() == 2).await;
    assert!(
        found.iter().all(|one| one.code == Code::Note) && found[0].sentence.en.contains("no=such excludes node-1"),
        "{found:?}"
    );
    assert!(found[1].quote.contains("node affinity/selector"));
}

#[tokio::test]
async fn a_missing_class_or_driver_is_named() {
    let mut fixture = Fixture::new().await;
    let (driver, typo) = (fixture.driver.clone(), fixture.driver.replace(".test", ".tset"));
    fixture.ask("typo", &[json!({"deviceClassName": typo})]);
    let reason = fixture.diagnosed("typo", &[Says::Code(Code::DeviceClassMissing)]).await;
    assert_eq!(reason.sentence.en, format!("Request r0: Device class {typo} does not exist. Did you mean {driver}?"));
    fixture.refused("typo", &format!("device class {typo} does not exist")).await;

    fixture.ask("early", &[fixture.requested(1, &[])]);
    fixture.diagnosed("early", &[Says::Code(Code::NoDevices)]).await;
    fixture.refused("early", NO_ROOM).await;
    fixture.publish("node-2", 1, 1);
    assert_eq!(fixture.allocated("early").await, ["node-2/gpu-0"]);

    fixture.ask("other", &[json!({"deviceClassName": typo})]);
    fixture.class(&typo, &[&format!("device.driver == '{typo}'")]);
    let reason = fixture.diagnosed("other", &[Says::Code(Code::NoDevices)]).await;
    assert!(reason.sentence.en.starts_with(&format!("Driver {typo} publishes no")), "{reason:?}");
    fixture.refused("other", NO_ROOM).await;
}

#[tokio::test]
async fn the_selector_that_leaves_nothing_is_quoted() {
    let mut fixture = Fixture::new().await;
    fixture.publish("node-1", 1, 2);
    let class = format!("none.{}", fixture.driver);
    fixture.class(&class, &[&format!("device.driver == '{}'", fixture.driver), "1 > 2"]);
    fixture.ask("class", &[json!({"deviceClassName": class})]);
    fixture.ask(
        "request",
        &[fixture.requested(1, &["device.attributes[DRIVER].index == 1", "device.attributes[DRIVER].model == 'H100'"])],
    );
    fixture.ask("misspelt", &[fixture.requested(1, &["device.attributes[DRIVER].modle == 'T4'"])]);
    fixture.claim("foreign", requests(&[fixture.requested(1, &["url('https://a.test').getHost() == 'a.test'"])]));

    let reason = fixture.diagnosed("class", &[Says::Code(Code::NoDeviceMatches)]).await;
    assert_eq!((reason.quote.as_str(), reason.links), ("1 > 2", vec![Cell::link(&class, CLASSES)]));
    assert!(fixture.diagnosed("request", &[Says::Code(Code::NoDeviceMatches)]).await.quote.ends_with("'H100'"));
    assert!(
        fixture.diagnosed("misspelt", &[Says::Code(Code::DeviceSelectorFails)]).await.sentence.en.contains("“modle”")
    );
    for (name, words) in [("class", NO_ROOM), ("request", NO_ROOM), ("misspelt", "no such key: modle")] {
        fixture.refused(name, words).await;
    }
    // To have called this one a mismatch would have been wrong.
    fixture.diagnosed("foreign", &[NO_POD, Says::Note("evaluate")]).await;
    fixture.pod("foreign", json!({}));
    fixture.allocated("foreign").await;
}

#[tokio::test]
async fn devices_count_by_node_and_generation_and_their_holders_are_named() {
    let mut fixture = Fixture::new().await;
    fixture.publish("node-1", 1, 2);
    fixture.publish("node-2", 2, 1);
    fixture.publish("node-2", 1, 8);
    fixture.ask("holder", &[fixture.requested(2, &[])]);
    assert_eq!(fixture.allocated("holder").await, ["node-1/gpu-0", "node-1/gpu-1"]);

    fixture.ask("two", &[fixture.requested(2, &[])]);
    let reason = fixture.diagnosed("two", &[Says::Code(Code::TooFewDevices)]).await;
    assert!(reason.sentence.en.ends_with("2 needed, 1 at most. Of the 3 that match, 2 in use."), "{reason:?}");
    assert_eq!(reason.links, [pod(&fixture, "holder")]);
    fixture.refused("two", NO_ROOM).await;
    assert_eq!(fixture.counted(fixture.requested(1, &[]), "Matches 3 devices, 1 free").await.len(), 1);

    let alternatives =
        [("big", fixture.requested(2, &[])), ("small", fixture.requested(1, &[]))].map(|(name, mut requested)| {
            requested["name"] = name.into();
            requested
        });
    fixture.claim("either", json!({"requests": [{"name": "gpu", "firstAvailable": alternatives}]}));
    assert_eq!(
        fixture.diagnosed_for(&fixture.sandbox.admin, "either", &[NO_POD, ENOUGH]).await[1].links,
        [Cell::link("node-2", "nodes")]
    );
    fixture.pod("either", json!({}));
    assert_eq!(fixture.allocated("either").await, ["node-2/gpu-0"]);

    fixture.ask("all", &[json!({"deviceClassName": fixture.driver, "allocationMode": "All"})]);
    assert_eq!(
        fixture.diagnosed("all", &[Says::Code(Code::TooFewDevices)]).await.links,
        [pod(&fixture, "either"), pod(&fixture, "holder")]
    );
    fixture.refused("all", NO_ROOM).await;
}

#[tokio::test]
async fn one_claim_cannot_have_more_than_32_devices() {
    let mut fixture = Fixture::new().await;
    fixture.publish("node-1", 1, 33);
    fixture.ask("a", &[fixture.requested(33, &[])]);
    fixture.diagnosed("a", &[Says::Code(Code::TooManyDevices)]).await;
    fixture.refused("a", "exceeds the claim limit of 32").await;
}

#[tokio::test]
async fn requests_must_fit_one_node_together_and_within_their_constraints() {
    let mut fixture = Fixture::new().await;
    fixture.publish("node-1", 1, 2);
    fixture.publish("node-2", 1, 1);
    fixture.ask("three", &[fixture.requested(2, &[]), fixture.requested(1, &[])]);
    let constrained = |attribute: &str| {
        let mut devices =
            requests(&[fixture.requested(1, &[]), fixture.requested(1, &["device.attributes[DRIVER].index == 0"])]);
        devices["constraints"] = json!([{"matchAttribute": format!("{}/{attribute}", fixture.driver)}]);
        devices
    };
    fixture.claim("index", constrained("index"));
    fixture.pod("index", json!({}));
    assert!(fixture.diagnosed("three", &[Says::Code(Code::TooFewDevices)]).await.sentence.en.contains("no one node"));
    assert!(fixture.diagnosed("index", &[Says::Code(Code::TooFewDevices)]).await.sentence.en.contains(".test/index"));
    fixture.refused("three", NO_ROOM).await;
    fixture.refused("index", NO_ROOM).await;

    // The first request must leave the first device to the second.
    fixture.claim("model", constrained("model"));
    fixture.diagnosed("model", &[NO_POD, ENOUGH]).await;
    fixture.pod("model", json!({}));
    assert_eq!(fixture.allocated("model").await, ["node-1/gpu-1", "node-1/gpu-0"]);
}

#[tokio::test]
async fn a_user_is_told_what_they_may_not_read_and_sees_nothing_of_it() {
    let (mut fixture, neighbour) = (Fixture::new().await, Fixture::new().await);
    fixture.publish("node-1", 1, 3);
    neighbour.ask("hidden", &[fixture.requested(1, &[])]);
    neighbour.allocated("hidden").await;
    fixture.ask("own", &[fixture.requested(1, &[])]);
    fixture.allocated("own").await;
    fixture.ask("two", &[fixture.requested(2, &[])]);
    assert_eq!(fixture.diagnosed("two", &[Says::Code(Code::TooFewDevices)]).await.links.len(), 2);

    let (namespace, user) =
        (fixture.sandbox.namespace.clone(), fixture.sandbox.user_of("get,list,watch", "resourceclaims,pods"));
    let query =
        InventoryQuery { namespaces: vec![namespace.clone()], search: fixture.driver.clone(), ..Default::default() };
    let reasons = fixture.diagnosed_for(&user, "two", &[Says::Note("is not known")]).await;
    assert!(reasons[0].sentence.en.starts_with("Which devices match is not known."), "{reasons:?}");
    let refusal = futures::StreamExt::next(&mut Box::pin(devices::follow_inventory(user.clone(), query.clone()))).await;
    assert_eq!(refusal.unwrap().unwrap_err().kind, ErrorKind::Forbidden);

    fixture.sandbox.leftovers.extend([format!("clusterrole/{namespace}"), format!("clusterrolebinding/{namespace}")]);
    fixture.sandbox.run(&format!(
        "create clusterrole {namespace} --verb=list,watch --resource=resourceslices,deviceclasses,devicetaintrules,nodes"
    ));
    let subject = format!("--serviceaccount={namespace}:get-list-watch");
    fixture.sandbox.run(&format!("create clusterrolebinding {namespace} --clusterrole={namespace} {subject}"));
    let inventory = until(devices::follow_inventory(user.clone(), query), |inventory| {
        inventory.gaps.iter().any(|gap| gap.en.contains("resourceclaims")) && !inventory.hosts.is_empty()
    })
    .await;
    let states: Vec<_> = inventory.hosts[0].pools[0].devices.iter().map(|device| device.state).collect();
    assert_eq!(
        (&states[..], inventory.all.free),
        (&[DeviceState::Unknown, DeviceState::Allocated, DeviceState::Unknown][..], None)
    );
    let reasons = fixture.diagnosed_for(&user, "two", &[Says::Note("is not known")]).await;
    assert!(
        reasons[0].sentence.en.starts_with("Enough devices match. Which devices are free is not known."),
        "{reasons:?}"
    );
    assert!(!format!("{inventory:?}{reasons:?}").contains("hidden"));
}

#[tokio::test]
async fn a_template_lists_the_claims_made_from_it_and_its_workloads() {
    let mut fixture = Fixture::new().await;
    fixture.publish("node-2", 1, 1);
    for name in ["used", "idle"] {
        let spec = json!({"spec": {"devices": requests(&[fixture.requested(1, &[])])}});
        fixture.create(
            json!({"apiVersion": V1, "kind": "ResourceClaimTemplate", "metadata": {"name": name}, "spec": spec}),
        );
    }
    let spec = json!({
        "restartPolicy": "Never",
        "containers": [{"name": "main", "image": "local.test/box:1"}],
        "resourceClaims": [{"name": "gpu", "resourceClaimTemplateName": "used"}],
    });
    fixture.create(json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "train"}, "spec": {"template": {"spec": spec}}}));
    let sections_of = |name| {
        devices::follow_template_sections(fixture.sandbox.admin.clone(), fixture.sandbox.object(TEMPLATES, name))
    };
    let sections = until(sections_of("used"), |sections| format!("{sections:?}").contains("allocated,reserved")).await;
    let [.., claims, workloads] = &sections[..] else { panic!("{sections:?}") };
    let printed = fixture.sandbox.run("get resourceclaims --no-headers");
    let [name, state, _] = printed.split_whitespace().collect::<Vec<_>>()[..] else { panic!("{printed}") };
    assert_eq!(claims.rows[0][0], Cell::link(name, kubridge_model::kube::dra::CLAIMS));
    assert!(matches!(&claims.rows[0][1], Cell::Status(_, ours) if **ours == *state));
    assert_eq!(workloads.rows[0][0], Cell::object("batch", "Job", "", "train"));
    let idle = until(sections_of("idle"), |sections| sections.len() == 4).await;
    assert!(idle.iter().rev().take(2).all(|section| section.rows.is_empty()));
}

#[tokio::test]
async fn a_pod_must_reach_its_devices_and_have_all_its_claims_on_one_node() {
    let mut fixture = Fixture::new().await;
    fixture.publish("node-1", 1, 2);
    let claim = |name: &str, count| {
        fixture.claim(name, requests(&[fixture.requested(count, &[])]));
        json!({"name": name, "resourceClaimName": name})
    };
    claim("far", 1);
    fixture.pod("far", json!({"nodeSelector": {"kubernetes.io/hostname": "node-2"}}));
    let found = fixture.diagnosed("far", &[Says::Code(Code::DevicesOutOfReach)]).await;
    assert!(
        found.sentence.en.contains("The node selector kubernetes.io/hostname=node-2 excludes node-1."),
        "{found:?}"
    );
    fixture.refused("far", NO_ROOM).await;

    fixture.pod("first", json!({"resourceClaims": [claim("first", 1), claim("second", 2)]}));
    let found = fixture.diagnosed("first", &[Says::Code(Code::TooFewDevices)]).await;
    assert!(found.sentence.en.ends_with("its pod's other claims: second."), "{found:?}");
    fixture.refused("first", NO_ROOM).await;

    fixture.pod("small", json!({"resourceClaims": [claim("small", 1), claim("large", 3)]}));
    fixture.diagnosed("small", &[Says::Note("claim large")]).await;
    fixture.diagnosed("large", &[Says::Code(Code::TooFewDevices)]).await;
    fixture.refused("small", NO_ROOM).await;

    fixture.pod("modest", json!({"resourceClaims": [claim("modest", 1), claim("huge", 40)]}));
    fixture.diagnosed("huge", &[Says::Code(Code::TooManyDevices)]).await;
    fixture
        .page(&fixture.sandbox.admin, "modest", |items| {
            items.len() == 2 && items.iter().all(|one| one.code == Code::Note)
        })
        .await;
}

#[tokio::test]
async fn a_shortage_is_named_for_more_different_pods_than_are_judged_one_by_one() {
    let mut fixture = Fixture::new().await;
    fixture.publish("node-1", 1, 1);
    let pair = |index| {
        let name = format!("job-{index}");
        let claim =
            object(V1, "ResourceClaim", &name, json!({"spec": {"devices": requests(&[fixture.requested(2, &[])])}}));
        [
            claim,
            manifests::pod(&name, json!({}), json!({"resourceClaims": [{"name": "gpu", "resourceClaimName": name}]})),
        ]
    };
    fixture.create(json!({"apiVersion": "v1", "kind": "List", "items": (0..160).flat_map(pair).collect::<Vec<_>>()}));
    fixture.diagnosed("job-159", &[Says::Code(Code::TooFewDevices)]).await;
}
