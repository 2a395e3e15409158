//! What single kinds show and do, judged by a real API server.
#![cfg(test)]

mod access;
mod forms;
mod generated_forms;
mod operations;
mod pod_status;
#[allow(dead_code, reason = "each suite uses a part of it")]
#[path = "../common/sandbox.rs"]
mod sandbox;
mod schedules;
#[path = "../../../model/tests/forms/sessions.rs"]
mod sessions;
#[allow(dead_code, reason = "each suite uses a part of it")]
#[path = "../common/until.rs"]
mod until;

use kubridge_backend::Call;
use kubridge_model::base::resource::Target;
use kubridge_model::kube::access::Verb;
use kubridge_model::kube::json::Fields;
use serde_json::{Value, json};

use self::sandbox::Sandbox;

/// No scheduler takes it. The account that it runs as has to be there.
fn pod_spec(restart_policy: &str) -> Value {
    let containers = json!([{"name": "main", "image": "local.test/box:1"}]);
    json!({"schedulerName": "none", "restartPolicy": restart_policy, "containers": containers})
}

fn cron_job(schedule: &str) -> Value {
    let metadata = json!({"labels": {"team": "a"}, "annotations": {"note": "b"}});
    let template = json!({"metadata": metadata, "spec": {"template": {"spec": pod_spec("Never")}}});
    json!({"spec": {"schedule": schedule, "suspend": true, "jobTemplate": template}})
}

async fn create(sandbox: &Sandbox, resource: &str, name: &str, mut object: Value) -> Target {
    object["metadata"]["name"] = name.into();
    let place = sandbox.object(resource, name);
    let made = sandbox.admin.send(Call::new(Verb::Create, &place).body(&object)).await.unwrap().body;
    Target { object: place, uid: made.string("metadata.uid").to_owned() }
}
