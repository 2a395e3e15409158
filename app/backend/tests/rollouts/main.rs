//! Rollouts and node coverage, judged by kubectl and the real controllers.
#![cfg(test)]

mod coverage;
#[allow(dead_code, reason = "each suite uses a part of it")]
#[path = "../common/sandbox.rs"]
mod sandbox;
mod status;
mod undo;

use std::time::Duration;

use kubridge_backend::{Call, Connection, PatchType};
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::rollouts::WorkloadKind;
use kubridge_model::kube::access::Verb;
use serde_json::{Value, json};

/// No scheduler takes its pods, so they stay unbound and go at once when deleted.
fn manifest(workload: WorkloadKind, name: &str) -> Value {
    let containers = json!([{"name": "app", "image": "local.test/box:1"}]);
    let pod = json!({"schedulerName": "none", "terminationGracePeriodSeconds": 0, "containers": containers});
    let labels = json!({"app": name});
    json!({
        "apiVersion": "apps/v1", "kind": format!("{workload:?}"), "metadata": {"name": name},
        "spec": {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod}},
    })
}

async fn create(connection: &Connection, place: &ObjectRef, object: &Value) -> Value {
    connection.send(Call::new(Verb::Create, place).body(object)).await.map_err(|error| error.detail).unwrap().body
}

async fn merge(connection: &Connection, place: &ObjectRef, patch: Value) -> Value {
    connection.send(Call::patch(place, PatchType::Merge, &patch)).await.map_err(|error| error.detail).unwrap().body
}

/// Waits for a controller.
async fn until<T>(what: &str, mut look: impl AsyncFnMut() -> Option<T>) -> T {
    let mut ticks = tokio::time::interval(Duration::from_millis(100));
    let found = async {
        loop {
            ticks.tick().await;
            if let Some(found) = look().await {
                return found;
            }
        }
    };
    tokio::time::timeout(Duration::from_secs(120), found).await.unwrap_or_else(|_| panic!("gave up waiting for {what}"))
}
