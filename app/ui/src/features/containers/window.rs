//! What the three windows share: the heading, the menus that write to the URL, and the choice of a container.

use kubridge_api::containers::{list_containers, rights_in};
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::route::ObjectPage;
use kubridge_model::features::containers::{ContainerRights, PodChoice};
use kubridge_model::kube::container::ContainerRef;
use kubridge_model::kube::resources::PODS;
use kubridge_model::text;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::runtime::router;
use crate::widgets::{ErrorScreen, Icon, Loading, icon};

pub fn heading(object: &ObjectRef, page: ObjectPage) -> AnyView {
    let (shape, title) = match page {
        ObjectPage::Terminal => (Icon::TERMINAL, t!("Terminal", "终端")),
        ObjectPage::Files => (Icon::FOLDER, t!("Files", "文件")),
        _ => (Icon::LOGS, t!("Logs", "日志")),
    };
    let (name, namespace) = (object.name.clone(), object.namespace.as_deref().unwrap_or_default());
    view! {
        <h1>{icon(shape)}{title}</h1>
        <a href=router::detail_href(object) target="_blank">{name}</a>
        <span class="muted">{format!("{} / {namespace}", object.cluster)}</span>
        <span class="spacer"></span>
    }
    .into_any()
}

pub fn set_parameter(key: &str, value: &str) {
    router::update_query(|query| query.with(key, value));
}

/// A menu of values and their words for one parameter of the URL. A value that is not among them is added.
pub fn menu(label: String, key: &'static str, choices: Signal<Vec<(String, String)>>) -> AnyView {
    let chosen = router::parameter(key);
    let options = move || {
        let (chosen, mut choices) = (chosen.get(), choices.get());
        if choices.iter().all(|(value, _)| *value != chosen) {
            choices.push((chosen.clone(), chosen.clone()));
        }
        let option = |(value, words): (String, String)| {
            let selected = value == chosen;
            view! { <option value=value prop:selected=selected>{words}</option> }
        };
        choices.into_iter().map(option).collect_view()
    };
    let name = label.clone();
    view! {
        <label class="stream-menu">
            {label}
            <select aria-label=name on:change=move |event| set_parameter(key, &event_target_value(&event))>{options}</select>
        </label>
    }
    .into_any()
}

/// Whether the window has uploads under way.
#[derive(Clone, Copy, Default)]
pub struct Uploading(pub RwSignal<bool>);

/// A window on one container of a pod: the one that the URL names, or the pod's default.
pub fn in_container(
    pod: ObjectRef,
    page: ObjectPage,
    controls: fn() -> AnyView,
    content: fn(ContainerRef, ContainerRights) -> AnyView,
) -> AnyView {
    let loaded = RwSignal::new(None::<Result<(PodChoice, ContainerRights), Error>>);
    let (named, object) = (router::parameter("container"), pod.clone());
    spawn_local(async move {
        loaded.try_set(Some(load(object).await));
    });
    let choices = Signal::derive(move || {
        let Some(Ok((pod, _))) = loaded.get() else { return Vec::new() };
        let (named, default) = (named.get(), pod.default_container);
        let value = |name: &String| if named.is_empty() && *name == default { String::new() } else { name.clone() };
        pod.containers.into_iter().map(|container| (value(&container.name), container.name)).collect()
    });
    // Another container would take the place of the text in the editor, and end the uploads.
    let (editing, uploading) = (router::parameter("file"), Uploading::default());
    provide_context(uploading);
    let heading = heading(&pod, page);
    let body = move || match loaded.get() {
        None => view! { <Loading /> }.into_any(),
        Some(Err(error)) => view! { <ErrorScreen error=error /> }.into_any(),
        Some(Ok((found, rights))) => {
            let container = Some(named.get()).filter(|name| !name.is_empty()).unwrap_or(found.default_container);
            untrack(|| content(ContainerRef { pod: pod.clone(), container }, rights))
        }
    };
    view! {
        <div class="stream-window">
            <header class="stream-bar">{heading}<fieldset disabled=move || !editing.read().is_empty() || uploading.0.get()>{menu(t!("Container", "容器"), "container", choices)}</fieldset>{controls()}</header>
            {body}
        </div>
    }
    .into_any()
}

async fn load(pod: ObjectRef) -> Result<(PodChoice, ContainerRights), Error> {
    let not_a_pod = || Error::invalid(text!("Terminals and files belong to a pod.", "终端和文件只适用于容器组。"));
    let found =
        list_containers(pod.clone()).await?.pods.pop().filter(|_| pod.resource == PODS).ok_or_else(not_a_pod)?;
    Ok((found, rights_in(pod).await?))
}
