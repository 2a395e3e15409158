//! Starting a manifest from its kind's required fields.

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::form::skeleton;
use leptos::prelude::*;

use super::import::Import;
use crate::form::blank_draft;
use crate::widgets::{Icon, LatestTask, icon};

/// It adds a document after those that are there.
pub fn button(import: Import, resource: String) -> AnyView {
    let task = LatestTask::default();
    let insert = move |_| {
        let (cluster, namespace) = (import.cluster.get_untracked(), Some(import.namespace.get_untracked()));
        let mut home = ObjectRef { cluster, resource: resource.clone(), namespace, name: String::new() };
        task.spawn(async move {
            match blank_draft(&mut home).await {
                Ok(draft) => import.text.update(|text| {
                    let between = if text.ends_with('\n') { "---\n" } else { "\n---\n" };
                    *text = if text.trim().is_empty() {
                        skeleton(draft)
                    } else {
                        [text, between, &skeleton(draft)].concat()
                    };
                }),
                Err(error) => import.error.set(Some(error)),
            }
        });
    };
    view! {
        <button type="button" class="button" disabled=import.planning on:click=insert>{icon(Icon::CODE)}{t!("Insert a skeleton", "插入骨架")}</button>
    }
    .into_any()
}
