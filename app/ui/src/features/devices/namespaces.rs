//! In the inventory: which namespaces hold devices, and which wait for some.

use std::sync::Arc;

use kubridge_model::features::devices::report::{Inventory, NamespaceTotal};
use kubridge_model::kube::resources::{NAMESPACES, PODS};
use leptos::prelude::*;

use super::host::{href, object};
use crate::widgets::name_link;

/// The others are behind a button, so that the nodes stay in sight.
const FIRST_ROWS: usize = 5;

pub fn namespaces(cluster: StoredValue<String>, inventory: Memo<Arc<Inventory>>) -> AnyView {
    let is_open = RwSignal::new(false);
    let rows = move || {
        inventory
            .read()
            .namespaces
            .iter()
            .take(if is_open.get() { usize::MAX } else { FIRST_ROWS })
            .cloned()
            .collect::<Vec<_>>()
    };
    let counts = Memo::new(move |_| inventory.with(|all| (all.namespaces.len(), all.namespace_count)));
    let footer = move || match counts.get() {
        (sent, _) if sent > FIRST_ROWS && !is_open.get() => {
            let more = sent - FIRST_ROWS;
            let words = t!("Show {more} more", "再显示 {more} 个");
            Some(view! { <footer><button on:click=move |_| is_open.set(true)>{words}</button></footer> }.into_any())
        }
        (sent, all) if all > sent => {
            let words = t!(
                "These are {sent} of {all} namespaces. Search for another.",
                "共 {all} 个名称空间，仅显示 {sent} 个。可搜索其他名称空间。"
            );
            Some(view! { <footer class="hint">{words}</footer> }.into_any())
        }
        _ => None,
    };
    view! {
        <Show when=move || counts.get().0 != 0>
            <section class="card device-namespaces" aria-label=t!("By namespace", "按名称空间")>
                <table class="table">
                    <thead>
                        <tr><th>{t!("Namespace", "名称空间")}</th><th>{t!("Holds", "占用")}</th><th>{t!("Waiting", "等待中")}</th></tr>
                    </thead>
                    <tbody><For each=rows key=NamespaceTotal::clone children=move |one| row(&cluster.read_value(), one) /></tbody>
                </table>
                {footer}
            </section>
        </Show>
    }
    .into_any()
}

fn row(cluster: &str, NamespaceTotal { namespace, held, waiting, waiting_pods }: NamespaceTotal) -> AnyView {
    let held: Vec<_> =
        held.into_iter().map(|(name, count)| view! { <div><strong>{count}</strong>" × "{name}</div> }).collect();
    let waits = |(name, count): (String, usize)| {
        let pods = if count == 1 { "pod" } else { "pods" };
        view! { <div>{t!("{count} {pods} for {name}", "{count} 个容器组等待 {name}")}</div> }
    };
    let pods: Vec<_> =
        waiting_pods.iter().map(|pod| name_link(&object(cluster, PODS, Some(&namespace), pod))).collect();
    view! {
        <tr>
            <td><a href=href(cluster, NAMESPACES, &namespace)>{namespace.clone()}</a></td>
            <td>{held.is_empty().then_some("—")}{held}</td>
            <td>{waiting.is_empty().then_some("—")}{waiting.into_iter().map(waits).collect_view()}<div class="row">{pods}</div></td>
        </tr>
    }
    .into_any()
}
