//! The badges that tell where an object is, and which clusters are marked as production or read-only.

use kubridge_model::base::cluster::ClusterMarks;
use kubridge_model::base::resource::ObjectRef;
use leptos::prelude::*;

use super::{Icon, icon};
use crate::runtime::{console, scope};

/// Its namespace, and its cluster if the page spans several.
pub fn place_badges(object: &ObjectRef) -> AnyView {
    let cluster = untrack(|| (scope::current().clusters.len() > 1).then(|| console::cluster_name(&object.cluster)));
    let places = cluster.into_iter().chain(object.namespace.clone());
    places.map(|place| view! { <span class="badge">{place}</span> }).collect_view().into_any()
}

/// Each badge names its cluster, since a page can span several.
pub fn cluster_marks(ids: Signal<Vec<String>>) -> AnyView {
    let marked = Memo::new(move |_| {
        let ids = ids.get();
        let shown = console::clusters().iter().filter(|cluster| ids.contains(&cluster.id));
        shown.filter(|cluster| cluster.marks.production || cluster.marks.read_only).collect::<Vec<_>>()
    });
    let note = move || {
        let marked = Some(marked.get()).filter(|marked| !marked.is_empty())?;
        let all = marked.iter().map(|cluster| mark_badges(&cluster.marks, &format!(" · {}", cluster.name())));
        Some(view! { <p class="cluster-marks" role="note" aria-label=t!("Marks", "集群标记")>{all.collect_view()}</p> })
    };
    note.into_any()
}

pub fn mark_badges(marks: &ClusterMarks, suffix: &str) -> AnyView {
    let badge =
        |class, shape, words: String| view! { <span class=class>{icon(shape)}<span>{words + suffix}</span></span> };
    let production = marks.production.then(|| badge("mark production", Icon::WARNING, t!("Production", "生产环境")));
    let read_only = marks.read_only.then(|| badge("mark read-only", Icon::LOCK, t!("Read-only", "只读")));
    [production, read_only].into_iter().flatten().collect_view().into_any()
}
