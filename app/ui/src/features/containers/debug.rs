//! The offer of a debug container, where an image has no shell.

use kubridge_api::containers::add_debug_container;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::kube::access::Verdict;
use kubridge_model::kube::container::ContainerRef;
use leptos::prelude::*;

use super::window::set_parameter;
use crate::runtime::preferences;
use crate::widgets::{ErrorScreen, Prompt, VerdictButton};

const IMAGE_PREFERENCE: &str = "debug-image";

/// An error in the place of a window's content, with the offer if that would help.
pub fn error_screen(error: Error, target: &ContainerRef, may_debug: &Verdict) -> AnyView {
    let (target, verdict) = (target.clone(), Some(may_debug.clone()));
    let offer = (error.kind == ErrorKind::NoShell).then(|| view! {
        <p>{t!(
            "A debug container brings its own tools. It sees this container's processes, and its files below /proc/1/root.",
            "调试容器自带工具，可以看到该容器的进程，并通过 /proc/1/root 访问其文件。"
        )}</p>
        <VerdictButton verdict=verdict class="button primary" on_press=Callback::new(move |()| ask(target.clone()))>
            {t!("Add a debug container", "添加调试容器")}
        </VerdictButton>
    });
    view! { <ErrorScreen error=error>{offer}</ErrorScreen> }.into_any()
}

fn ask(target: ContainerRef) {
    let (pod, cluster) = (target.pod.qualified_name(), &target.pod.cluster);
    let image = preferences::get(IMAGE_PREFERENCE).unwrap_or_else(|| "busybox:stable".to_owned());
    let prompt = Prompt {
        title: t!("Add a debug container", "添加调试容器"),
        words: t!(
            "It is added to pod {pod} in cluster {cluster}, with this container's security settings. Kubernetes cannot remove it: it stays for as long as the pod does.",
            "它将添加到集群 {cluster} 的容器组 {pod} 中，并沿用该容器的安全设置。Kubernetes 无法移除它：它会一直保留到容器组被删除。"
        ),
        field: Some((t!("Image", "镜像"), image)),
        dangerous: false,
    };
    prompt.ask(move |image| {
        let target = target.clone();
        Box::pin(async move {
            let name = add_debug_container(target, image.clone()).await?;
            preferences::set(IMAGE_PREFERENCE, image.trim());
            set_parameter("container", &name);
            Ok(())
        })
    });
}
