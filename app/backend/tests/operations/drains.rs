//! Starting a drain and waiting for it.

use kubridge_backend::operations::{self, Starter};
use kubridge_backend::{Principal, runners};
use kubridge_model::base::resource::{ObjectRef, Target};
use kubridge_model::features::nodes::drain::Drain;
use kubridge_model::kinds::operations::OperationRequest;
use kubridge_model::operations::{OperationDetail, OperationQuery};
use serde_json::{Value, json};

use crate::control_plane::ControlPlane;
use crate::sandbox::Sandbox;
use crate::until::until;

pub async fn sandbox(plane: &ControlPlane) -> Sandbox {
    let sandbox = Sandbox::in_cluster(plane.0.join("admin.kubeconfig")).await;
    sandbox.console.start().await.unwrap();
    sandbox.run("wait --for=create serviceaccount/default --timeout=60s");
    sandbox
}

pub fn apply(sandbox: &Sandbox, items: &[Value]) {
    sandbox.feed("apply --server-side -f -", &json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string());
}

pub fn target(sandbox: &Sandbox, node: &str) -> Target {
    let uid = sandbox.run(&format!("get node {node} -o jsonpath={{.metadata.uid}}"));
    Target { object: ObjectRef { namespace: None, ..sandbox.object("nodes", node) }, uid }
}

/// A pod whose owner's kind is not served is neither replaced nor collected.
pub fn owned_by(version: &str, kind: &str, name: &str) -> Value {
    let owner = json!({"apiVersion": version, "kind": kind, "name": name, "uid": name, "controller": true});
    json!({"metadata": {"ownerReferences": [owner]}})
}

pub async fn start(sandbox: &Sandbox, drain: Drain) -> String {
    let id = format!("{:x}", fastrand::u64(..));
    let starter = Starter { console: sandbox.console.clone(), principal: Principal::Console, id: id.clone() };
    assert!(runners::start(starter, OperationRequest::Drain(drain)).await.unwrap());
    id
}

pub async fn when(sandbox: &Sandbox, id: &str, is_wanted: impl Fn(&OperationDetail) -> bool) -> OperationDetail {
    let query = OperationQuery { id: id.to_owned(), page: 0, size: 100 };
    until(operations::follow(&sandbox.console, &Principal::Console, query), is_wanted).await
}

pub async fn ended(sandbox: &Sandbox, id: &str) -> OperationDetail {
    when(sandbox, id, |detail| !detail.operation.is_running()).await
}
