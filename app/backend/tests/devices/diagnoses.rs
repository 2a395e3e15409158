//! Each reason, beside what the scheduler or the kubelet makes of the same claim.

use kubridge_backend::features::devices;
use kubridge_model::base::error::ErrorKind;
use kubridge_model::features::devices::report::Cause::*;
use kubridge_model::features::devices::report::{DeviceState, InventoryQuery};
use kubridge_model::kube::dra::{CLASSES, TEMPLATES};
use kubridge_model::kube::json::Fields;
use kubridge_model::list::row::Cell;
use serde_json::json;

use crate::fixture::{Lab, V1, requests, until};

const NO_ROOM: &str = "cannot allocate all claims";

fn pod(lab: &Lab, name: &str) -> Cell {
    Cell::object("", "Pod", &lab.sandbox.namespace, name)
}

#[tokio::test]
async fn a_claim_waits_for_a_pod_and_then_for_its_gate() {
    let mut lab = Lab::new().await;
    lab.publish("node-1", 1, 1);
    lab.claim("a", requests(&[lab.requested(1, &[])]));
    lab.diagnosed("a", &[NoPod, Enough]).await;
    lab.assert_pending("a");

    lab.pod("a", json!({"schedulingGates": [{"name": "example.test/quota"}]}));
    let reason = lab.diagnosed("a", &[Gated, Enough]).await;
    assert!(reason.sentence.en.contains("example.test/quota") && reason.links == [pod(&lab, "a")], "{reason:?}");
    lab.refused("a", "scheduling gates").await;

    lab.sandbox.run(r#"patch pod a -p {"spec":{"schedulingGates":null}}"#);
    assert_eq!(lab.allocated("a").await, ["node-1/gpu-0"]);
}

#[tokio::test]
async fn a_pod_that_names_its_node_or_fits_none_is_not_blamed_on_the_devices() {
    let mut lab = Lab::new().await;
    lab.publish("node-1", 1, 2);
    for (name, spec) in [("bound", json!({"nodeName": "node-1"})), ("picky", json!({"nodeSelector": {"no": "such"}}))] {
        lab.claim(name, requests(&[lab.requested(1, &[])]));
        lab.pod(name, spec);
    }
    lab.diagnosed("bound", &[Bypassed, Enough]).await;
    lab.refused("picky", "node affinity/selector").await;
    lab.assert_pending("bound");
    let claim = lab.sandbox.object(kubridge_model::kube::dra::CLAIMS, "picky");
    let found =
        until(devices::follow_diagnosis(lab.sandbox.admin.clone(), claim), |found| found.reasons.len() == 2).await;
    assert_eq!((found.reasons[0].cause, found.reasons[1].cause), (Enough, Scheduler));
    assert!(found.reasons[1].quote.contains("node affinity/selector"));
}

#[tokio::test]
async fn a_missing_class_or_driver_is_named() {
    let mut lab = Lab::new().await;
    let (driver, typo) = (lab.driver.clone(), lab.driver.replace(".test", ".tset"));
    lab.ask("typo", &[json!({"deviceClassName": typo})]);
    let reason = lab.diagnosed("typo", &[NoClass]).await;
    assert_eq!(reason.sentence.en, format!("Request r0: Device class {typo} does not exist. Did you mean {driver}?"));
    lab.refused("typo", &format!("device class {typo} does not exist")).await;

    lab.ask("early", &[lab.requested(1, &[])]);
    lab.diagnosed("early", &[NoSlices]).await;
    lab.refused("early", NO_ROOM).await;
    lab.publish("node-2", 1, 1);
    assert_eq!(lab.allocated("early").await, ["node-2/gpu-0"]);

    lab.ask("other", &[json!({"deviceClassName": typo})]);
    lab.class(&typo, &[&format!("device.driver == '{typo}'")]);
    let reason = lab.diagnosed("other", &[NoSlices]).await;
    assert!(reason.sentence.en.starts_with(&format!("Driver {typo} publishes no")), "{reason:?}");
    lab.refused("other", NO_ROOM).await;
}

#[tokio::test]
async fn the_selector_that_leaves_nothing_is_quoted() {
    let mut lab = Lab::new().await;
    lab.publish("node-1", 1, 2);
    let class = format!("none.{}", lab.driver);
    lab.class(&class, &[&format!("device.driver == '{}'", lab.driver), "1 > 2"]);
    lab.ask("class", &[json!({"deviceClassName": class})]);
    lab.ask(
        "request",
        &[lab.requested(1, &["device.attributes[DRIVER].index == 1", "device.attributes[DRIVER].model == 'H100'"])],
    );
    lab.ask("misspelt", &[lab.requested(1, &["device.attributes[DRIVER].modle == 'T4'"])]);
    lab.claim("foreign", requests(&[lab.requested(1, &["url('https://a.test').getHost() == 'a.test'"])]));

    let reason = lab.diagnosed("class", &[NoMatch]).await;
    assert_eq!((reason.quote.as_str(), reason.links), ("1 > 2", vec![Cell::link(&class, CLASSES)]));
    assert!(lab.diagnosed("request", &[NoMatch]).await.quote.ends_with("'H100'"));
    assert!(lab.diagnosed("misspelt", &[SelectorFails]).await.sentence.en.contains("“modle”"));
    for (name, words) in [("class", NO_ROOM), ("request", NO_ROOM), ("misspelt", "no such key: modle")] {
        lab.refused(name, words).await;
    }
    // To have called this one a mismatch would have been wrong.
    lab.diagnosed("foreign", &[NoPod, NotEvaluated]).await;
    lab.pod("foreign", json!({}));
    lab.allocated("foreign").await;
}

#[tokio::test]
async fn devices_count_by_node_and_generation_and_their_holders_are_named() {
    let mut lab = Lab::new().await;
    lab.publish("node-1", 1, 2);
    lab.publish("node-2", 2, 1);
    lab.publish("node-2", 1, 8);
    lab.ask("holder", &[lab.requested(2, &[])]);
    assert_eq!(lab.allocated("holder").await, ["node-1/gpu-0", "node-1/gpu-1"]);

    lab.ask("two", &[lab.requested(2, &[])]);
    let reason = lab.diagnosed("two", &[TooFew]).await;
    assert!(reason.sentence.en.ends_with("2 needed, 1 at most. Of the 3 that match, 2 in use."), "{reason:?}");
    assert_eq!(reason.links, [pod(&lab, "holder")]);
    lab.refused("two", NO_ROOM).await;
    let counted = devices::count_matches(&lab.sandbox.admin, None, lab.requested(1, &[])).await.unwrap();
    assert_eq!(counted.iter().map(|one| one.sentence.en.as_str()).collect::<Vec<_>>(), ["Matches 3 devices, 1 free"]);

    let alternatives =
        [("big", lab.requested(2, &[])), ("small", lab.requested(1, &[]))].map(|(name, mut requested)| {
            requested["name"] = name.into();
            requested
        });
    lab.claim("either", json!({"requests": [{"name": "gpu", "firstAvailable": alternatives}]}));
    assert_eq!(
        lab.diagnosed_for(&lab.sandbox.admin, "either", &[NoPod, Enough]).await[1].links,
        [Cell::link("node-2", "nodes")]
    );
    lab.pod("either", json!({}));
    assert_eq!(lab.allocated("either").await, ["node-2/gpu-0"]);

    lab.ask("all", &[json!({"deviceClassName": lab.driver, "allocationMode": "All"})]);
    assert_eq!(lab.diagnosed("all", &[TooFew]).await.links, [pod(&lab, "either"), pod(&lab, "holder")]);
    lab.refused("all", NO_ROOM).await;
}

#[tokio::test]
async fn one_claim_cannot_have_more_than_32_devices() {
    let mut lab = Lab::new().await;
    lab.publish("node-1", 1, 33);
    lab.ask("a", &[lab.requested(33, &[])]);
    lab.diagnosed("a", &[TooMany]).await;
    lab.refused("a", "exceeds the claim limit of 32").await;
}

#[tokio::test]
async fn requests_must_fit_one_node_together_and_within_their_constraints() {
    let mut lab = Lab::new().await;
    lab.publish("node-1", 1, 2);
    lab.publish("node-2", 1, 1);
    lab.ask("three", &[lab.requested(2, &[]), lab.requested(1, &[])]);
    let constrained = |attribute: &str| {
        let mut devices =
            requests(&[lab.requested(1, &[]), lab.requested(1, &["device.attributes[DRIVER].index == 0"])]);
        devices["constraints"] = json!([{"matchAttribute": format!("{}/{attribute}", lab.driver)}]);
        devices
    };
    lab.claim("index", constrained("index"));
    lab.pod("index", json!({}));
    assert!(lab.diagnosed("three", &[NotTogether]).await.sentence.en.contains("no one node"));
    assert!(lab.diagnosed("index", &[NotTogether]).await.sentence.en.contains(".test/index"));
    lab.refused("three", NO_ROOM).await;
    lab.refused("index", NO_ROOM).await;

    // The first request must leave the first device to the second.
    lab.claim("model", constrained("model"));
    lab.diagnosed("model", &[NoPod, Enough]).await;
    lab.pod("model", json!({}));
    assert_eq!(lab.allocated("model").await, ["node-1/gpu-1", "node-1/gpu-0"]);
}

#[tokio::test]
async fn a_driver_that_is_not_registered_is_shown_with_its_pod_if_that_can_be_told() {
    let mut lab = Lab::new().await;
    lab.publish("node-3", 1, 1);
    lab.ask("a", &[lab.requested(1, &[])]);
    let reason = lab.diagnosed("a", &[DriverMissing, DriverUnidentified]).await;
    assert!(reason.sentence.en.contains(&format!("driver {} is not registered on node node-3", lab.driver)));
    let events = lab.sandbox.get("events --field-selector=reason=FailedPrepareDynamicResources");
    assert_eq!(events.items("items")[0].string("message"), reason.quote);

    let env = json!([{"name": "DRIVER_NAME", "value": lab.driver}]);
    lab.create(json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "plugin"}, "spec": {
        "nodeName": "node-3",
        "containers": [{"name": "main", "image": "local.test/absent:1", "imagePullPolicy": "Never", "env": env}],
        "volumes": [{"name": "registry", "hostPath": {"path": "/var/lib/kubelet/plugins_registry"}}],
    }}));
    let claim = lab.sandbox.object(kubridge_model::kube::dra::CLAIMS, "a");
    let found = until(devices::follow_diagnosis(lab.sandbox.admin.clone(), claim), |found| {
        found.reasons.iter().any(|reason| reason.cause == DriverPod && reason.sentence.en.contains("ErrImageNeverPull"))
    });
    assert_eq!(found.await.reasons[1].links[0], pod(&lab, "plugin"));
}

#[tokio::test]
async fn a_user_is_told_what_they_may_not_read_and_sees_nothing_of_it() {
    let (mut lab, neighbour) = (Lab::new().await, Lab::new().await);
    lab.publish("node-1", 1, 3);
    neighbour.ask("hidden", &[lab.requested(1, &[])]);
    neighbour.allocated("hidden").await;
    lab.ask("own", &[lab.requested(1, &[])]);
    lab.allocated("own").await;
    lab.ask("two", &[lab.requested(2, &[])]);
    assert_eq!(lab.diagnosed("two", &[TooFew]).await.links.len(), 2);

    let (namespace, user) =
        (lab.sandbox.namespace.clone(), lab.sandbox.user_of("get,list,watch", "resourceclaims,pods"));
    let query =
        InventoryQuery { namespaces: vec![namespace.clone()], search: lab.driver.clone(), ..Default::default() };
    let reasons = lab.diagnosed_for(&user, "two", &[NotRead]).await;
    assert!(reasons[0].sentence.en.starts_with("Which devices match is not known."), "{reasons:?}");
    let refusal = futures::StreamExt::next(&mut Box::pin(devices::follow_inventory(user.clone(), query.clone()))).await;
    assert_eq!(refusal.unwrap().unwrap_err().kind, ErrorKind::Forbidden);

    lab.sandbox.leftovers.extend([format!("clusterrole/{namespace}"), format!("clusterrolebinding/{namespace}")]);
    lab.sandbox
        .run(&format!("create clusterrole {namespace} --verb=list,watch --resource=resourceslices,deviceclasses"));
    let subject = format!("--serviceaccount={namespace}:get-list-watch");
    lab.sandbox.run(&format!("create clusterrolebinding {namespace} --clusterrole={namespace} {subject}"));
    let inventory = until(devices::follow_inventory(user.clone(), query), |inventory| inventory.gaps.len() == 1).await;
    let states: Vec<_> = inventory.hosts[0].pools[0].devices.iter().map(|device| device.state).collect();
    assert_eq!(
        (&states[..], inventory.all.free),
        (&[DeviceState::Unknown, DeviceState::Allocated, DeviceState::Unknown][..], None)
    );
    let reasons = lab.diagnosed_for(&user, "two", &[NotRead]).await;
    assert!(reasons[0].sentence.en.contains("other namespaces"), "{reasons:?}");
    assert!(!format!("{inventory:?}{reasons:?}").contains("hidden"));
}

#[tokio::test]
async fn a_template_lists_the_claims_made_from_it_and_its_workloads() {
    let mut lab = Lab::new().await;
    lab.publish("node-2", 1, 1);
    for name in ["used", "idle"] {
        let spec = json!({"spec": {"devices": requests(&[lab.requested(1, &[])])}});
        lab.create(
            json!({"apiVersion": V1, "kind": "ResourceClaimTemplate", "metadata": {"name": name}, "spec": spec}),
        );
    }
    let spec = json!({
        "restartPolicy": "Never",
        "containers": [{"name": "main", "image": "local.test/box:1"}],
        "resourceClaims": [{"name": "gpu", "resourceClaimTemplateName": "used"}],
    });
    lab.create(json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "train"}, "spec": {"template": {"spec": spec}}}));
    let sections_of = |name| devices::follow_sections(lab.sandbox.admin.clone(), lab.sandbox.object(TEMPLATES, name));
    let sections = until(sections_of("used"), |sections| format!("{sections:?}").contains("allocated,reserved")).await;
    let [.., claims, workloads] = &sections[..] else { panic!("{sections:?}") };
    let printed = lab.sandbox.run("get resourceclaims --no-headers");
    let [name, state, _] = printed.split_whitespace().collect::<Vec<_>>()[..] else { panic!("{printed}") };
    assert_eq!(claims.rows[0][0], Cell::link(name, kubridge_model::kube::dra::CLAIMS));
    assert!(matches!(&claims.rows[0][1], Cell::Status(_, ours) if **ours == *state));
    assert_eq!(workloads.rows[0][0], Cell::object("batch", "Job", "", "train"));
    let idle = until(sections_of("idle"), |_| true).await;
    assert!(idle.iter().rev().take(2).all(|section| section.rows.is_empty()));
}
