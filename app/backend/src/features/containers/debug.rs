//! An ephemeral container that brings a shell to an image without one.

use std::time::Duration;

use futures::StreamExt;
use kubridge_model::base::error::Error;
use kubridge_model::features::containers::ContainerRef;
use kubridge_model::kube::health::Health;
use kubridge_model::kube::json::Fields;
use kubridge_model::kube::pod;
use kubridge_model::text;
use serde_json::{Value, json};

use crate::{Call, Connection, PatchType, live};

const START_TIMEOUT: Duration = Duration::from_secs(50);

/// Gives the new container's name once it runs. It shares the target's processes.
pub async fn add_debug_container(connection: &Connection, target: &ContainerRef, image: &str) -> Result<String, Error> {
    let image = image.trim();
    if image.is_empty() || image.contains(char::is_whitespace) {
        return Err(Error::invalid(text!(
            "Name an image that has a shell, without spaces, such as busybox:stable.",
            "请填写带有 shell 的镜像，不能包含空格，例如 busybox:stable。"
        )));
    }
    let pod = connection.get(&target.pod).await?;
    let containers = pod::containers(pod.at("spec"));
    let named = |name: &str| containers.iter().find(|container| container.name() == name);
    let name = (1..).map(|number| format!("debug-{number}")).find(|name| named(name).is_none()).unwrap_or_default();
    let container = json!({
        "name": name, "image": image, "targetContainerName": target.container,
        // An open terminal keeps the image's own shell, and so the container, alive.
        "stdin": true, "tty": true,
        // As the same user it can read the target's files, and it passes the same admission rules.
        "securityContext": named(&target.container).map(|container| container.spec.at("securityContext")),
    });
    let patch = json!({"metadata": {"uid": pod.at("metadata.uid")}, "spec": {"ephemeralContainers": [container]}});
    let call = Call::patch(&target.pod, PatchType::Strategic, &patch).subresource("ephemeralcontainers");
    connection.send(call.audited_as("add-debug-container")).await?;

    let states = live::follow_object(connection.clone(), target.pod.clone());
    let outcomes =
        states.filter_map(|state| std::future::ready(state.ok().and_then(|state| started(&state.object, &name))));
    let outcome = tokio::time::timeout(START_TIMEOUT, std::pin::pin!(outcomes).next()).await;
    outcome.ok().flatten().unwrap_or_else(|| {
        Err(Error::invalid(text!(
            "Debug container {name} was added but has not started yet. Pick it from the container menu once it runs.",
            "调试容器 {name} 已添加，但尚未启动。启动后请从容器菜单中选择它。"
        )))
    })
}

/// `None` while it is still starting.
fn started(pod: &Value, name: &str) -> Option<Result<String, Error>> {
    let status = pod.items("status.ephemeralContainerStatuses").iter().find(|status| status.string("name") == name)?;
    let (health, state) = pod::container_state(status);
    if !status.at("state.running").is_null() {
        return Some(Ok(name.to_owned()));
    }
    let said = status.string("state.waiting.message");
    let message = text!(
        "Debug container {name} does not run ({state}). Try another image. {said}",
        "调试容器 {name} 未能运行（{state}）。请尝试其他镜像。{said}"
    );
    (health != Health::Converging).then(|| Err(Error::invalid(message)))
}
