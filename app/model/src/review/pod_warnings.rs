//! What the API server accepts in a pod's spec, and is seldom meant.

use serde_json::Value;

use crate::base::finding::Finding;
use crate::kube::pod::containers;
use crate::kube::pod_template;
use crate::text;

/// Warnings of those that `next` has, and `live` has not.
pub fn added(live: Option<&Value>, next: &Value) -> Vec<Finding> {
    let known = live.map(all).unwrap_or_default();
    all(next).into_iter().filter(|found| known.iter().all(|old| old.message != found.message)).collect()
}

fn all(manifest: &Value) -> Vec<Finding> {
    let mut found = Vec::new();
    for shape in pod_template::SHAPES {
        let (path, spec) = (pod_template::spec_path(shape), pod_template::spec(shape, manifest));
        let containers = containers(spec);
        for (index, claim) in spec.resource_claims().iter().enumerate() {
            let name = claim.name();
            if containers.iter().flat_map(|one| one.resources().claims()).all(|used| used.name() != name) {
                let message = text!(
                    "No container lists the claim {name} under its resources. The pod would hold its devices, and no container would get them.",
                    "没有容器在其资源中引用声明 {name}。容器组会占用这些设备，但没有容器能使用它们。"
                );
                found.push(Finding::warning(&format!("{path}.resourceClaims[{index}]"), message));
            }
        }
        for container in &containers {
            // A path can hold a space, but hardly one before a dash.
            let is_line = |word: &&str| word.contains(" -") || (word.contains(' ') && !word.contains(['/', '\\']));
            if let Some(line) = container.command().first().filter(is_line) {
                let message = text!(
                    "No shell splits “{line}”, so all of it is taken as the program's name. Give each word an item of its own.",
                    "没有 Shell 来拆分 “{line}”，它会被整体当作程序名。请将每个词单独列为一项。"
                );
                found.push(Finding::warning(
                    &format!("{path}.{}[{}].command[0]", container.role.list(), container.index),
                    message,
                ));
            }
        }
    }
    found
}

#[test]
fn an_unused_claim_and_a_whole_command_line_are_warned_of_once() {
    let pod = |claims: Value, command: Value| {
        let container = serde_json::json!({"name": "main", "command": command, "resources": {"claims": claims}});
        serde_json::json!({"spec": {"resourceClaims": [{"name": "gpu"}], "containers": [container]}})
    };
    let sound = pod(serde_json::json!([{"name": "gpu"}]), serde_json::json!(["/my app/run", "-c", "sleep 1"]));
    let slipped = pod(Value::Null, serde_json::json!(["httpd -f"]));
    let fields = |live, next| Vec::from_iter(added(live, next).into_iter().map(|found| found.field));
    assert_eq!(fields(Some(&sound), &slipped), ["spec.resourceClaims[0]", "spec.containers[0].command[0]"]);
    assert!(fields(None, &sound).is_empty() && fields(Some(&slipped), &slipped).is_empty());
}
