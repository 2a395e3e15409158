//! Tree mode: clusters and their namespaces beside the list. A cluster is contacted only once it is unfolded.

use leptos::prelude::*;

use crate::runtime::namespaces::follow_namespaces;
use crate::runtime::scope::Scope;
use crate::runtime::{console, scope};
use crate::widgets::{Icon, icon};

#[component]
pub fn Tree() -> impl IntoView {
    // One at a time, as each unfolded cluster is a topic of the stream.
    let unfolded = RwSignal::new(untrack(scope::current).clusters.first().cloned());
    let branches = move || console::clusters().iter().map(|cluster| branch(&cluster.id, unfolded)).collect_view();
    view! { <nav class="card scope-tree" aria-label=t!("Clusters and namespaces", "集群与名称空间")><ul>{branches}</ul></nav> }
}

fn branch(cluster: &'static str, unfolded: RwSignal<Option<String>>) -> AnyView {
    let open = Memo::new(move |_| unfolded.get().as_deref() == Some(cluster));
    let toggle = move |_| unfolded.set((!open.get_untracked()).then(|| cluster.to_owned()));
    let leaves = move || {
        let known = follow_namespaces(Signal::stored(vec![cluster.to_owned()]), Signal::stored(String::new()));
        view! {
            <ul>
                <For each=move || known.get().names key=String::clone children=move |name| view! { <li>{node(cluster, Some(name))}</li> } />
                {move || known.get().caveat.map(|_| view! { <li class="hint">{t!("Reach others by the namespace menu.", "其他名称空间请通过名称空间菜单选择。")}</li> })}
            </ul>
        }
    };
    view! {
        <li>
            <button
                type="button"
                class="icon-button"
                aria-label=t!("Namespaces of {cluster}", "{cluster} 的名称空间")
                aria-expanded=move || open.get().to_string()
                on:click=toggle
            >
                {icon(Icon::CHEVRON_RIGHT)}
            </button>
            {node(cluster, None)}
            {move || open.get().then(leaves)}
        </li>
    }
    .into_any()
}

fn node(cluster: &str, namespace: Option<String>) -> AnyView {
    let (shape, words) =
        namespace.clone().map_or((Icon::CLUSTER, console::cluster_name(cluster)), |name| (Icon::FOLDER, name));
    let own =
        StoredValue::new(Scope { clusters: vec![cluster.to_owned()], namespaces: namespace.into_iter().collect() });
    let current = move || (scope::current() == own.get_value()).then_some("true");
    view! {
        <button type="button" class="tree-node" title=words.clone() aria-current=current on:click=move |_| own.get_value().choose()>
            {icon(shape)}<span>{words.clone()}</span>
        </button>
    }
    .into_any()
}
