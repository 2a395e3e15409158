//! The earlier versions of the API, each on a real control plane that lasts for its test alone.

use kubridge_backend::Call;
use kubridge_backend::features::{devices, manifests};
use kubridge_model::base::error::ErrorKind;
use kubridge_model::features::devices::forms::RESOURCE_CLAIM;
use kubridge_model::features::devices::report::{DeviceState, InventoryQuery};
use kubridge_model::features::manifests::{Effect, ImportRequest};
use kubridge_model::features::problems::Code;
use kubridge_model::form::{Draft, Widget};
use kubridge_model::kinds::details;
use kubridge_model::kube::access::Verb;
use kubridge_model::kube::dra::{CLAIMS, SLICES};
use kubridge_model::list::row::Cell;
use serde_json::json;

use crate::control_plane::ControlPlane;
use crate::fixture::{Fixture, OWN_CLUSTER, Says, until};
use crate::sandbox::Sandbox;

/// Fills in the claim's form as a user does, by the fields' labels.
fn claim_by_form(fixture: &Fixture, version: &str) -> Draft {
    let mut draft = Draft::create(RESOURCE_CLAIM.in_version(version).unwrap(), Some(&fixture.sandbox.namespace));
    let selector = format!("device.capacity['{}'].memory.compareTo(quantity('8Gi')) > 0", fixture.driver);
    let steps = [
        ("Name", "made"),
        ("Requests", ""),
        ("Request name", "gpu"),
        ("Device class", &fixture.driver),
        ("Count", "2"),
        ("Selectors", ""),
        ("CEL expression", &selector),
    ];
    for (label, input) in steps {
        let mut found = None;
        draft.walk(&draft.root(), &mut |node| {
            found = found.take().or((node.field.label.0 == label).then(|| node.clone()))
        });
        match found.unwrap() {
            node if matches!(node.field.widget, Widget::Text(_)) => _ = draft.enter(&node, input),
            list => drop(draft.add(&list, 0)),
        }
    }
    assert_eq!(draft.faults(), []);
    draft
}

/// Pastes a template in `foreign`, takes the offer, and imports that.
async fn import_converted(fixture: &Fixture, foreign: &str, request: &str, served: &str) {
    let kept = "# Kept as it is.\nkind: ConfigMap\napiVersion: v1\nmetadata: {name: notes}\n---\n# One device.\n";
    let template =
        format!("apiVersion: resource.k8s.io/{foreign}\nkind: ResourceClaimTemplate\nmetadata: {{name: pasted}}\n");
    let text = format!("{kept}{template}spec:\n  spec:\n    devices:\n      requests:\n      - {request}\n");
    let Sandbox { admin, namespace, .. } = &fixture.sandbox;
    let plan = |text| {
        manifests::plan(
            admin,
            ImportRequest { cluster: "test".into(), namespace: namespace.clone(), text, reveal: false },
        )
    };
    let offer = plan(text).await.unwrap().conversion.unwrap();
    assert!(offer.version == served && offer.text.starts_with(kept), "{offer:?}");
    let mut converted = plan(offer.text).await.unwrap();
    let step = converted.steps.remove(1);
    assert_eq!((converted.conversion, step.effect), (None, Effect::Create), "{:?}", step.findings);
    manifests::import(admin, step.write, || async { Ok(()) }).await.unwrap();
    assert!(fixture.sandbox.get("resourceclaimtemplate/pasted").to_string().contains(r#""deviceClassName":"x.test""#));
}

async fn create_read_and_inventory(kubernetes: &str, version: &str) {
    let (_turn, version) = (OWN_CLUSTER.lock().await, format!("resource.k8s.io/{version}"));
    // 1.33's controllers and scheduler themselves speak v1beta1.
    let apis =
        format!("{version}=true{}", if kubernetes.starts_with("1.33") { ",resource.k8s.io/v1beta1=true" } else { "" });
    // A new slice does not prompt 1.31's scheduler to look at a refused pod again.
    let plane = ControlPlane::start(
        kubernetes,
        &[("CLUSTER_GATES", "DynamicResourceAllocation=true"), ("CLUSTER_APIS", &apis), ("CLUSTER_PATIENCE", "1s")],
    );
    let mut fixture = Fixture::in_cluster(plane.0.join("admin.kubeconfig"), &version).await;
    let admin = fixture.sandbox.admin.clone();
    assert_eq!(admin.served(CLAIMS).await.unwrap().api_version(), version);
    let status = json!({"allocatable": {"pods": "10"}, "conditions": [{"type": "Ready", "status": "True"}]});
    fixture.create(json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": "node-1"}, "status": status}));

    let create = Call::new(Verb::Create, &fixture.sandbox.object(CLAIMS, "")).parameter("fieldValidation", "Strict");
    admin.send(create.body(claim_by_form(&fixture, &version).object())).await.unwrap();
    fixture.pod("made", json!({"tolerations": [{"operator": "Exists"}]}));
    assert!(
        fixture.diagnosed("made", &[Says::Code(Code::NoDevices)]).await.sentence.en.starts_with("No driver publishes")
    );
    fixture.refused("made", "cannot allocate all claims").await;
    fixture.publish("node-1", 1, 3);
    let given = fixture.allocated("made").await;

    let inventory =
        until(devices::follow_inventory(admin.clone(), InventoryQuery::default()), |all| all.all.free == Some(1)).await;
    assert_eq!((inventory.classes[0].devices, inventory.classes[0].free), (3, Some(1)));
    let held = inventory.hosts[0].pools[0].devices.iter().filter(|device| device.state == DeviceState::Allocated);
    let held: Vec<_> = held.map(|device| (format!("node-1/{}", device.name), device.about.as_str())).collect();
    assert_eq!(held, given.into_iter().map(|device| (device, "T4 · 16Gi")).collect::<Vec<_>>());

    let claim = details::sections(CLAIMS, &admin.get(&fixture.sandbox.object(CLAIMS, "made")).await.unwrap());
    assert_eq!(claim[0].rows[2][1], Cell::link("node-1", "nodes"));
    assert_eq!((&claim[2].rows[0][0], &claim[2].rows[0][2]), (&Cell::text("gpu"), &Cell::Number(2)));
    let slice = admin.get(&fixture.sandbox.object(SLICES, &format!("node-1-1-{}", fixture.driver))).await.unwrap();
    let first = ["gpu-0", "firmware=1.2.3\nindex=0\nmodel=T4", "memory=16Gi"];
    assert_eq!(details::sections(SLICES, &slice)[1].rows[0], first.map(Cell::text));
    import_converted(&fixture, "v1", "{name: a, exactly: {deviceClassName: x.test}}", &version).await;
}

#[tokio::test]
async fn kubernetes_1_31_serves_v1alpha3() {
    create_read_and_inventory("1.31.4", "v1alpha3").await;
}

#[tokio::test]
async fn kubernetes_1_32_serves_v1beta1() {
    create_read_and_inventory("1.32.3", "v1beta1").await;
}

#[tokio::test]
async fn kubernetes_1_33_serves_v1beta2() {
    create_read_and_inventory("1.33.4", "v1beta2").await;
}

#[tokio::test]
async fn the_oldest_manifests_are_converted_for_the_newest_cluster() {
    import_converted(&Fixture::new().await, "v1alpha3", "{name: a, deviceClassName: x.test}", crate::fixture::V1).await;
}

#[tokio::test]
async fn a_cluster_without_the_api_says_how_to_turn_it_on() {
    let _turn = OWN_CLUSTER.lock().await;
    let plane = ControlPlane::start("1.33.4", &[("CLUSTER_CONTROLLERS", "0")]);
    let sandbox = Sandbox::in_cluster(plane.0.join("admin.kubeconfig")).await;
    let error = sandbox.admin.served(CLAIMS).await.unwrap_err();
    assert_eq!(error.kind, ErrorKind::NotServed);
    assert!(error.message.en.contains("feature gate DynamicResourceAllocation"), "{error}");
}
