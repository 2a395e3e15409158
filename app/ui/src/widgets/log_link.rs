//! The way to a pod's log, from wherever the pod is shown.

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::route::{ObjectPage, Query, Route};
use kubridge_model::kube::resources::PODS;
use leptos::prelude::*;

use super::{Icon, icon};
use crate::runtime::router;

/// An icon that opens the log in a new window. Nothing for any other kind.
pub fn log_link(object: &ObjectRef) -> AnyView {
    let link = || {
        let words = t!("Logs", "日志");
        view! { <a class="icon-button log-link" href=href(object, "") target="_blank" aria-label=words.clone() title=words>{icon(Icon::LOGS)}</a> }
    };
    (object.resource == PODS).then(link).into_any()
}

/// The same with its word, for one container.
pub fn container_log_link(pod: &ObjectRef, container: &str) -> AnyView {
    let label = t!("Logs of {container}", "{container} 的日志");
    view! { <a class="button small" href=href(pod, container) target="_blank" aria-label=label>{icon(Icon::LOGS)}{t!("Logs", "日志")}</a> }.into_any()
}

fn href(pod: &ObjectRef, container: &str) -> String {
    router::href(&Route::Object(pod.clone(), ObjectPage::Logs), Query::default().with("container", container))
}
