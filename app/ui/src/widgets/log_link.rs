//! The way to a pod's log, from wherever the pod is shown.

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::route::{ObjectPage, Query};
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

/// An object's name, which leads to its page, and a pod's [`log_link`] beside it.
pub fn name_link(object: &ObjectRef) -> AnyView {
    view! { <span><a href=router::detail_href(object)>{object.name.clone()}</a>{log_link(object)}</span> }.into_any()
}

/// A [`log_link`] with its word, for one container.
pub fn container_log_link(pod: &ObjectRef, container: &str) -> AnyView {
    let label = t!("Logs of {container}", "{container} 的日志");
    view! { <a class="button small" href=href(pod, container) target="_blank" aria-label=label>{icon(Icon::LOGS)}{t!("Logs", "日志")}</a> }.into_any()
}

fn href(pod: &ObjectRef, container: &str) -> String {
    router::page_href(pod, ObjectPage::Logs, Query::default().with("container", container))
}
