//! An ephemeral container that brings a shell to an image without one.

use std::time::Duration;

use futures::StreamExt;
use kubridge_model::base::error::Error;
use kubridge_model::features::containers::debug;
use kubridge_model::kube::container::ContainerRef;
use kubridge_model::kube::views::Pod;
use kubridge_model::text;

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
    let (name, patch) = debug::patch(Pod::of(&pod), &target.container, image);
    let call = Call::patch(&target.pod, PatchType::Strategic, &patch).subresource("ephemeralcontainers");
    connection.send(call.audited_as("add-debug-container")).await?;

    let states = live::follow_object(connection.clone(), target.pod.clone());
    let outcomes = states.filter_map(|state| {
        std::future::ready(state.ok().and_then(|state| debug::started(Pod::of(&state.object), &name)))
    });
    let outcome = tokio::time::timeout(START_TIMEOUT, std::pin::pin!(outcomes).next()).await;
    outcome.ok().flatten().unwrap_or_else(|| {
        Err(Error::invalid(text!(
            "Debug container {name} was added but has not started yet. Pick it from the container menu once it runs.",
            "调试容器 {name} 已添加，但尚未启动。启动后请从容器菜单中选择它。"
        )))
    })
}
