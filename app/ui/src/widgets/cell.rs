//! The cells of lists and sections.

use kubridge_model::base::resource;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::kinds;
use kubridge_model::kube::health::Health;
use kubridge_model::kube::resources::PODS;
use kubridge_model::list::row::Cell;
use leptos::prelude::*;

use super::status::status_word;
use super::{Age, link_view, log_link, name_link, status};
use crate::runtime::language::Localize;
use crate::runtime::{discovery, router};

/// Draws a cell of the row that stands for `object`.
pub fn cell_view(cell: &Cell, object: &ObjectRef) -> AnyView {
    let text = |words: String| view! { <span class="cell-text" title=words.clone()>{words.clone()}</span> }.into_any();
    match cell {
        Cell::Empty => view! { <span class="muted">"—"</span> }.into_any(),
        Cell::Number(number) => number.to_string().into_any(),
        Cell::Text(words) => text(words.to_string()),
        Cell::Code(code) => view! { <code>{code.to_string()}</code> }.into_any(),
        Cell::Words(words) => text(words.localize()),
        Cell::Time(time) => view! { <Age time=time.to_string() /> }.into_any(),
        Cell::Ratio(Health::Neutral, have, want) => format!("{have}/{want}").into_any(),
        Cell::Ratio(health, have, want) => {
            let word = view! { <span class="status-word">{health.label().localize()}</span> };
            (status(*health, format!("{have}/{want}")), word).into_any()
        }
        Cell::Status(health, word) => status_word(*health, word),
        Cell::Count(count, None) => count.to_string().into_any(),
        Cell::Count(count, Some(time)) => {
            view! { {count.to_string()}<span class="muted">" ("<Age time=time.to_string() />{t!(" ago)", "前)")}</span> }.into_any()
        }
        Cell::Percent(share) => view! {
            <span class="share"><span class="share-bar" class:tight={*share >= 90}><i style=format!("width:{share}%")></i></span>{format!("{share}%")}</span>
        }
        .into_any(),
        Cell::Object(other) => object_link(&other.0, &other.1, object),
        Cell::PageLink(link) => link_view(link),
        Cell::Link(link) => {
            let (name, resource) = &**link;
            let mut linked = object.sibling(resource, name);
            linked.namespace.take_if(|_| kinds::kind(resource).cluster_scoped);
            name_link(&linked)
        }
    }
}

/// Plain text until discovery has told the kind's resource, and for a kind that has none, such as a User.
fn object_link(kind: &str, qualified_name: &str, from: &ObjectRef) -> AnyView {
    let ((kind, group), (namespace, name)) =
        (resource::split(kind), qualified_name.split_once('/').unwrap_or_default());
    let mut linked = from.sibling("", name);
    linked.namespace = Some(namespace.to_owned()).filter(|given| !given.is_empty()).or(linked.namespace);
    let logs = (kind == "Pod" && group.is_empty()).then(|| log_link(&linked.sibling(PODS, name)));
    let (all, wanted) = (discovery::resources(&from.cluster), (kind.to_owned(), group.to_owned()));
    let href = move || {
        let all = all.get().ready()?;
        let found = all.iter().find(|one| one.kind == wanted.0 && resource::split(&one.resource).1 == wanted.1)?;
        let namespace = linked.namespace.clone().filter(|_| found.namespaced);
        Some(router::detail_href(&ObjectRef { resource: found.resource.clone(), namespace, ..linked.clone() }))
    };
    view! { <span><a class="object-link" href=href title=format!("{kind}/{name}")><span class="muted">{format!("{kind}/")}</span>{name.to_owned()}</a>{logs}</span> }
        .into_any()
}
