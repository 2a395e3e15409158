use k8s_openapi::api::resource::{v1, v1beta1, v1beta2};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::slice::{Attribute, Slice};
use super::versions::convert;
use super::*;
use crate::form::duplicate;
use crate::kube::views::{ExactDeviceRequest, ResourceSlice};

const VERSIONS: [&str; 4] =
    ["resource.k8s.io/v1alpha3", "resource.k8s.io/v1beta1", "resource.k8s.io/v1beta2", "resource.k8s.io/v1"];

fn claim() -> Value {
    let selectors = json!([{"cel": {"expression": "true"}}]);
    let requests = json!([
        {"name": "a", "exactly": {"deviceClassName": "gpu", "count": 2, "selectors": selectors}},
        {"name": "b", "exactly": {"deviceClassName": "nic", "allocationMode": "All", "adminAccess": true}},
    ]);
    let spec = json!({"devices": {"requests": requests}});
    json!({"apiVersion": VERSIONS[3], "kind": "ResourceClaim", "metadata": {"name": "c"}, "spec": spec})
}

fn slice() -> Value {
    let attributes = json!({"index": {"int": 0}, "ecc": {"bool": false}, "firmware": {"version": "1.2.3"}});
    let device = json!({"name": "gpu-0", "attributes": attributes, "capacity": {"memory": {"value": "16Gi"}}});
    let pool = json!({"name": "p", "generation": 1, "resourceSliceCount": 1});
    let spec = json!({"driver": "d.test", "nodeName": "n", "pool": pool, "devices": [device]});
    json!({"apiVersion": VERSIONS[3], "kind": "ResourceSlice", "metadata": {"name": "s"}, "spec": spec})
}

/// The API's type drops a field that it does not have.
fn assert_fits<T: Serialize + DeserializeOwned>(object: &Value, version: &str) {
    let converted = convert(object, version).unwrap();
    assert_eq!(json!(serde_json::from_value::<T>(converted.clone()).unwrap()), converted);
}

#[test]
fn converted_objects_have_the_shapes_of_the_apis_own_types() {
    assert_fits::<v1beta1::ResourceClaim>(&claim(), VERSIONS[1]);
    assert_fits::<v1beta2::ResourceClaim>(&claim(), VERSIONS[2]);
    assert_fits::<v1::ResourceClaim>(&claim(), VERSIONS[3]);
    assert_fits::<v1beta1::ResourceSlice>(&slice(), VERSIONS[1]);
    assert_fits::<v1beta2::ResourceSlice>(&slice(), VERSIONS[2]);
    let oldest = convert(&slice(), VERSIONS[0]).unwrap();
    assert_eq!(oldest["spec"]["devices"][0]["basic"]["capacity"], json!({"memory": "16Gi"}));
}

#[test]
fn every_version_reads_alike_and_converts_to_every_other() {
    assert_eq!(
        claim::requests(ResourceClaim::of(&claim()).spec().devices())
            .iter()
            .map(|one| one.alternatives[0].count)
            .collect::<Vec<_>>(),
        [Some(2), None]
    );
    assert_eq!(
        Slice::of(ResourceSlice::of(&slice())).devices[0].attributes[0],
        ("ecc".to_owned(), Attribute::Bool(false))
    );
    for from in VERSIONS {
        let (old_claim, old_slice) = (convert(&claim(), from).unwrap(), convert(&slice(), from).unwrap());
        assert_eq!(
            claim::requests(ResourceClaim::of(&old_claim).spec().devices()),
            claim::requests(ResourceClaim::of(&claim()).spec().devices()),
            "{from}"
        );
        assert_eq!(Slice::of(ResourceSlice::of(&old_slice)), Slice::of(ResourceSlice::of(&slice())), "{from}");
        for to in VERSIONS {
            assert_eq!(convert(&old_claim, to), convert(&claim(), to), "{from} to {to}");
            assert_eq!(convert(&old_slice, to), convert(&slice(), to), "{from} to {to}");
        }
    }
}

#[test]
fn what_the_other_version_lacks_is_kept_for_the_cluster_to_refuse() {
    let (mut slice, capacity) = (slice(), json!({"value": "1", "requestPolicy": {"default": "1"}}));
    slice["spec"]["devices"][0]["capacity"]["memory"] = capacity.clone();
    assert_eq!(convert(&slice, VERSIONS[0]).unwrap()["spec"]["devices"][0]["basic"]["capacity"]["memory"], capacity);
    assert_eq!(convert(&json!({"apiVersion": "resource.k8s.io/v1alpha2", "kind": "ResourceClaim"}), VERSIONS[3]), None);
}

#[test]
fn a_duplicate_has_the_spec_and_nothing_that_ties_it_to_the_original() {
    let mut original = claim();
    original["status"] = json!({"reservedFor": [{"name": "web-0"}]});
    original["metadata"] = json!({
        "name": "c", "namespace": "shop", "uid": "1", "finalizers": ["x"], "ownerReferences": [{"name": "web-0"}],
        "labels": {"team": "a", "app.kubernetes.io/instance": "shop"},
    });
    let mut expected = claim();
    expected["metadata"] = json!({"name": "c-copy", "namespace": "shop", "labels": {"team": "a"}});
    assert_eq!(duplicate(&original), expected);
    assert!(in_use_warning(ResourceClaim::of(&original)).unwrap().en.contains("held by web-0"));
    assert_eq!(in_use_warning(ResourceClaim::of(&expected)), None);
}

#[test]
fn a_taint_bars_a_device_unless_it_is_tolerated() {
    let mut object = slice();
    object["spec"]["devices"][0]["taints"] = json!([{"key": "hot", "value": "yes", "effect": "NoSchedule"}]);
    let taint = Slice::of(ResourceSlice::of(&object)).devices[0].taints[0].clone();
    let barred = |toleration: Value| {
        claim::RequestedDevices::of(String::new(), ExactDeviceRequest::of(&json!({"tolerations": [toleration]})))
            .is_barred_by(&taint)
    };
    assert!(!barred(json!({"operator": "Exists"})) && !barred(json!({"key": "hot", "value": "yes"})));
    assert!(barred(json!({"key": "hot"})) && barred(json!({"operator": "Exists", "effect": "NoExecute"})));
}
