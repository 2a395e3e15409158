//! A driver that is absent, one that fails, and one that works, on a real kubelet.

use kubridge_backend::features::problems;
use kubridge_model::base::resource::Target;
use kubridge_model::features::problems::Code;
use kubridge_model::kube::dra::CLAIMS;
use kubridge_model::kube::health::Health;
use kubridge_model::kube::json::Fields;
use kubridge_model::list::row::Cell;
use serde_json::json;

use crate::control_plane::ControlPlane;
use crate::fixture::{Fixture, OWN_CLUSTER, Says, V1, until};

#[tokio::test]
async fn a_claim_tells_of_its_driver_until_its_pod_runs_with_the_device() {
    let (_turn, plane) = (OWN_CLUSTER.lock().await, ControlPlane::with_nodes(1, &[]));
    let mut fixture = Fixture::in_cluster(plane.0.join("admin.kubeconfig"), V1).await;
    fixture.publish("node-1", 1, 3);
    let driver = fixture.driver.clone();
    let verdict = async |claim: &str, wanted: Option<Health>| {
        let uid = fixture.sandbox.get(&format!("resourceclaim/{claim}")).string("metadata.uid").to_owned();
        let pages = problems::follow_object(
            fixture.sandbox.admin.clone(),
            Target { object: fixture.sandbox.object(CLAIMS, claim), uid },
        );
        until(pages, |page| page.health == wanted && page.unchecked.is_empty()).await
    };

    fixture.ask("early", &[fixture.requested(1, &[])]);
    let reason =
        fixture.diagnosed("early", &[Says::Code(Code::DriverMissing), Says::Note("cannot be identified")]).await;
    assert!(reason.sentence.en.contains(&format!("driver {driver} is not registered on node node-1")));
    let events = fixture.sandbox.get("events --field-selector=reason=FailedPrepareDynamicResources");
    assert_eq!(events.items("items")[0].string("message"), reason.quote);
    verdict("early", Some(Health::Failing)).await;

    let env = json!([{"name": "DRIVER_NAME", "value": driver}]);
    fixture.create(json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "plugin"}, "spec": {
        "nodeName": "node-1",
        "containers": [{"name": "main", "image": "local.test/absent:1", "imagePullPolicy": "Never", "env": env}],
        "volumes": [{"name": "registry", "hostPath": {"path": "/var/lib/kubelet/plugins_registry"}}],
    }}));
    let found = fixture.diagnosed("early", &[Says::Code(Code::DriverMissing), Says::Note("ErrImageNeverPull")]).await;
    assert_eq!(found.details[0].links[0], Cell::object("", "Pod", &fixture.sandbox.namespace, "plugin"));

    // The kubelet tries a pod again only after a minute, so each step has a new one.
    plane.run_drivers(&[&driver, "--fault", "the device fell off the bus"]);
    fixture.ask("unlucky", &[fixture.requested(1, &[])]);
    let found = fixture.diagnosed("unlucky", &[Says::Code(Code::DriverFails), Says::Note("The driver's pod")]).await;
    assert!(found.quote.contains("the device fell off the bus") && found.sentence.en.contains(&driver), "{found:?}");

    plane.run_drivers(&[&driver]);
    fixture.ask("lucky", &[fixture.requested(1, &[])]);
    fixture.object("pods", "lucky", |pod| pod.string("status.phase") == "Running").await;
    assert_eq!(verdict("lucky", None).await.items, []);
}
