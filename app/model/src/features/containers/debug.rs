//! An ephemeral container that brings a shell to an image without one.

use serde_json::{Value, json};

use crate::base::error::Error;
use crate::kube::health::Health;
use crate::kube::pod;
use crate::kube::views::Pod;
use crate::text;

/// The new container's name, and the strategic merge patch that adds it.
pub fn patch(pod: Pod, target: &str, image: &str) -> (String, Value) {
    let containers = pod::containers(pod.spec());
    let named = |name: &str| containers.iter().find(|container| container.name() == name);
    let name = (1..).map(|number| format!("debug-{number}")).find(|name| named(name).is_none()).unwrap_or_default();
    let container = json!({
        "name": name, "image": image, "targetContainerName": target,
        // An open terminal keeps the image's own shell, and so the container, alive.
        "stdin": true, "tty": true,
        // As the same user it can read the target's files, and it passes the same admission rules.
        "securityContext": named(target).map(|container| container.security_context().raw()),
    });
    let patch = json!({"metadata": {"uid": pod.metadata().uid()}, "spec": {"ephemeralContainers": [container]}});
    (name, patch)
}

/// `None` while it is still starting.
pub fn started(pod: Pod, name: &str) -> Option<Result<String, Error>> {
    let status = pod.status().ephemeral_container_statuses().iter().find(|status| status.name() == name)?;
    let (health, state) = pod::container_state(status);
    if status.state().running().exists() {
        return Some(Ok(name.to_owned()));
    }
    let said = status.state().waiting().message();
    let message = text!(
        "Debug container {name} does not run ({state}). Try another image. {said}",
        "调试容器 {name} 未能运行（{state}）。请尝试其他镜像。{said}"
    );
    (health != Health::Converging).then(|| Err(Error::invalid(message)))
}
