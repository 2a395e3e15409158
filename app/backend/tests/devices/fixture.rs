//! A namespace with a driver and a class of the same name. Unless a test runs the driver, no pod with a claim starts.

use std::path::PathBuf;

use futures::StreamExt;
use kubridge_backend::features::{devices, problems};
use kubridge_backend::{Connection, live};
use kubridge_model::base::resource::Target;
use kubridge_model::features::devices::reason::Reason;
use kubridge_model::features::devices::report::InventoryQuery;
use kubridge_model::features::devices::versions;
use kubridge_model::features::problems::{Code, Problem};
use kubridge_model::kube::dra::CLAIMS;
use kubridge_model::kube::json::Fields;
use serde_json::{Value, json};

use crate::manifests::merged;
use crate::sandbox::Sandbox;
pub use crate::until::until;

pub const V1: &str = "resource.k8s.io/v1";
/// Tests that start a cluster go one at a time, as each takes most of a core to start.
pub static OWN_CLUSTER: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());

pub fn selectors(expressions: &[&str]) -> Value {
    expressions.iter().map(|expression| json!({"cel": {"expression": expression}})).collect()
}

pub struct Fixture {
    pub sandbox: Sandbox,
    pub driver: String,
    /// What the cluster serves. Objects are written in v1, and converted to this.
    version: String,
}

impl Fixture {
    /// On the cluster with three nodes.
    pub async fn new() -> Self {
        let folder = std::env::var_os("KUBRIDGE_TEST_CLUSTER").expect("`./x test` starts the cluster for this test");
        Self::in_cluster(PathBuf::from(folder).join("admin.kubeconfig"), V1).await
    }

    pub async fn in_cluster(kubeconfig: PathBuf, version: &str) -> Self {
        let sandbox = Sandbox::in_cluster(kubeconfig).await;
        sandbox.run("wait --for=create serviceaccount/default --timeout=60s");
        let driver = format!("{}.test", sandbox.namespace);
        let mut fixture = Self { sandbox, driver: driver.clone(), version: version.to_owned() };
        fixture.class(&driver, &[&format!("device.driver == '{driver}'")]);
        fixture
    }

    pub fn create(&self, object: Value) {
        let object = versions::convert(&object, &self.version).unwrap_or(object);
        self.sandbox.feed("create -f -", &object.to_string());
    }

    pub fn class(&mut self, name: &str, expressions: &[&str]) {
        self.sandbox.leftovers.push(format!("deviceclass/{name}"));
        let spec = json!({"selectors": selectors(expressions)});
        self.create(json!({"apiVersion": V1, "kind": "DeviceClass", "metadata": {"name": name}, "spec": spec}));
    }

    /// Publishes `gpu-0` and so on, each of 16 GiB and with its index, in a pool named after the node.
    pub fn publish(&mut self, node: &str, generation: i64, count: usize) {
        let device = |index| {
            let attributes =
                json!({"index": {"int": index}, "model": {"string": "T4"}, "firmware": {"version": "1.2.3"}});
            json!({"name": format!("gpu-{index}"), "attributes": attributes, "capacity": {"memory": {"value": "16Gi"}}})
        };
        let devices: Value = (0..count).map(device).collect();
        let pool = json!({"name": node, "generation": generation, "resourceSliceCount": 1});
        let spec = json!({"driver": self.driver, "nodeName": node, "pool": pool, "devices": devices});
        self.slice(&format!("{node}-{generation}"), spec);
    }

    /// `spec` is merged over that of a whole pool on node-1.
    pub fn slice(&mut self, prefix: &str, spec: Value) {
        let pool = json!({"name": prefix, "generation": 1, "resourceSliceCount": 1});
        let spec = merged(json!({"driver": self.driver, "nodeName": "node-1", "pool": pool}), spec);
        let name = format!("{prefix}-{}", self.driver);
        self.sandbox.leftovers.push(format!("resourceslice/{name}"));
        self.create(json!({"apiVersion": V1, "kind": "ResourceSlice", "metadata": {"name": name}, "spec": spec}));
    }

    /// Of the fixture's class. `DRIVER` in an expression stands for the driver's name, in quotes.
    pub fn requested(&self, count: usize, expressions: &[&str]) -> Value {
        let selectors = selectors(expressions).to_string().replace("DRIVER", &format!("'{}'", self.driver));
        json!({"deviceClassName": self.driver, "count": count, "selectors": selectors.parse::<Value>().unwrap()})
    }

    pub fn claim(&self, name: &str, devices: Value) {
        let spec = json!({"devices": devices});
        self.create(json!({"apiVersion": V1, "kind": "ResourceClaim", "metadata": {"name": name}, "spec": spec}));
    }

    /// It uses the claim of its own name, unless `spec` has claims.
    pub fn pod(&self, name: &str, mut spec: Value) {
        spec["containers"] = json!([{"name": "main", "image": "local.test/box:1"}]);
        spec["terminationGracePeriodSeconds"] = 1.into();
        if spec["resourceClaims"].is_null() {
            spec["resourceClaims"] = json!([{"name": "gpu", "resourceClaimName": name}]);
            spec["containers"][0]["resources"] = json!({"claims": [{"name": "gpu"}]});
        }
        self.create(json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": spec}));
    }

    /// A claim with one request for each entry, and a pod that uses it.
    pub fn ask(&self, name: &str, alternatives: &[Value]) {
        self.claim(name, requests(alternatives));
        self.pod(name, json!({}));
    }

    pub async fn object(&self, resource: &str, name: &str, wanted: impl Fn(&Value) -> bool) -> Value {
        let states = live::follow_object(self.sandbox.admin.clone(), self.sandbox.object(resource, name)).boxed();
        until(states, |state| wanted(&state.object)).await.object
    }

    /// The devices that the scheduler gave to a claim, as `pool/device`.
    pub async fn allocated(&self, claim: &str) -> Vec<String> {
        self.object(CLAIMS, claim, |claim| !claim.items("status.reservedFor").is_empty()).await;
        let claim = self.sandbox.get(&format!("resourceclaim/{claim}"));
        let results = claim.items("status.allocation.devices.results").iter();
        results.map(|result| format!("{}/{}", result.string("pool"), result.string("device"))).collect()
    }

    /// Waits until the scheduler turns a pod down with these words.
    pub async fn refused(&self, pod: &str, words: &str) {
        self.object("pods", pod, |pod| pod.condition("PodScheduled").string("message").contains(words)).await;
        self.assert_pending(pod);
    }

    /// A form's preview, once it begins with these words.
    pub async fn counted(&self, draft: Value, words: &str) -> Vec<Reason> {
        let query = InventoryQuery { class: self.driver.clone(), ..InventoryQuery::default() };
        let changes = devices::follow_inventory(self.sandbox.admin.clone(), query);
        let counts = changes.then(|_| devices::count_matches(&self.sandbox.admin, None, draft.clone()));
        until(counts, |reasons| reasons[0].sentence.en == words).await
    }

    pub fn assert_pending(&self, claim: &str) {
        assert_eq!(self.sandbox.get(&format!("resourceclaim/{claim}")).at("status.allocation"), &Value::Null);
    }

    /// The first item of a claim's page, once it has exactly these. The scheduler's own words, which come and go, aside.
    pub async fn diagnosed(&self, claim: &str, wanted: &[Says]) -> Problem {
        self.diagnosed_for(&self.sandbox.admin, claim, wanted).await.remove(0)
    }

    pub async fn diagnosed_for(&self, user: &Connection, claim: &str, wanted: &[Says]) -> Vec<Problem> {
        let is_wanted = |items: &[Problem]| {
            let details = |one: &Problem| {
                one.details.iter().map(|detail| (Code::Note, detail.sentence.en.clone())).collect::<Vec<_>>()
            };
            let mut all: Vec<_> = items
                .iter()
                .flat_map(|one| [vec![(one.code, one.sentence.en.clone())], details(one)].concat())
                .collect();
            all.retain(|(_, sentence)| {
                !["The scheduler", "Its pod cannot be scheduled"].iter().any(|start| sentence.starts_with(start))
            });
            all.len() == wanted.len()
                && all.iter().zip(wanted).all(|((code, sentence), wanted)| match wanted {
                    Says::Code(wanted) => code == wanted,
                    Says::Note(words) => *code == Code::Note && sentence.contains(words),
                })
        };
        self.page(user, claim, is_wanted).await
    }

    pub async fn page(&self, user: &Connection, claim: &str, is_wanted: impl Fn(&[Problem]) -> bool) -> Vec<Problem> {
        let uid = self.sandbox.get(&format!("resourceclaim/{claim}")).string("metadata.uid").to_owned();
        let pages = problems::follow_object(user.clone(), Target { object: self.sandbox.object(CLAIMS, claim), uid });
        until(pages, |page| is_wanted(&page.items)).await.items
    }
}

/// A problem, or the words of a note or of a problem's detail.
pub enum Says {
    Code(Code),
    Note(&'static str),
}

/// Named `r0` and so on.
pub fn requests(alternatives: &[Value]) -> Value {
    let request = |(index, requested)| json!({"name": format!("r{index}"), "exactly": requested});
    json!({"requests": alternatives.iter().enumerate().map(request).collect::<Value>()})
}
