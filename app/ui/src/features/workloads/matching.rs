//! Inside a form: the pods that a selector matches, live.

use kubridge_model::form::Node;
use kubridge_model::kube::resources::PODS;
use kubridge_model::kube::selector::Selector;
use kubridge_model::kube::views::LabelSelector;
use kubridge_model::list::{Freshness, ListQuery};
use leptos::prelude::*;

use crate::form::Editor;
use crate::runtime::language::Localize;
use crate::runtime::live::{self, Feed};
use crate::widgets::{Icon, TYPING_PAUSE, icon};

const NAMED_PODS: usize = 3;

pub fn selected_pods(editor: Editor, node: &Node) -> AnyView {
    let node = node.clone();
    preview(
        editor,
        editor.watch_all(move |draft| Some(Selector::of(LabelSelector::of(draft.value(&node))).to_string())),
    )
}

pub fn pods_with_labels(editor: Editor, node: &Node) -> AnyView {
    let (node, is_set) = (node.clone(), |labels: &String| !labels.is_empty());
    preview(
        editor,
        editor.watch_all(move |draft| Some(Selector::of_labels(draft.value(&node)).to_string()).filter(is_set)),
    )
}

/// `None` selects nothing.
fn preview(editor: Editor, selector: Memo<Option<String>>) -> AnyView {
    let (home, asked) = (editor.home.get_value(), RwSignal::new(selector.get_untracked()));
    let mut ask = debounce(TYPING_PAUSE, move |labels| _ = asked.try_set(labels));
    Effect::watch(move || selector.get(), move |labels, _, _| ask(labels.clone()), false);
    let feed = live::follow(move || {
        let (clusters, namespaces) = (vec![home.cluster.clone()], home.namespace.iter().cloned().collect());
        let labels = asked.try_get()??;
        Some(ListQuery {
            resource: PODS.to_owned(),
            clusters,
            namespaces,
            labels,
            size: NAMED_PODS,
            ..ListQuery::default()
        })
    });
    let state = move || {
        let counting = (Icon::PROGRESS, t!("Counting pods…", "正在统计容器组…"));
        let unknown = |why: String| (Icon::INFO, t!("The pods cannot be counted. {why}", "无法统计容器组。{why}"));
        let page = match feed.get() {
            _ if selector.read().is_none() => {
                return (
                    Icon::INFO,
                    t!(
                        "With no labels it matches no pods, and you manage its endpoints.",
                        "不设标签则不匹配任何容器组，端点须自行维护。"
                    ),
                );
            }
            _ if *selector.read() != *asked.read() => return counting,
            Feed::Loading => return counting,
            Feed::Failed(error) => return unknown(error.message.localize()),
            Feed::Ready(page) => page,
        };
        let (total, mut names) = (page.total, page.rows.iter().map(|row| &*row.name).collect::<Vec<_>>());
        names.extend((total > names.len()).then_some("…"));
        let names = names.join(", ");
        match (page.sources.first().map(|source| &source.freshness), total) {
            (Some(Freshness::Failed(error) | Freshness::Stale { error, .. }), _) => unknown(error.message.localize()),
            (Some(Freshness::Syncing(_)), _) => counting,
            (_, 0) => (Icon::WARNING, t!("Matches no pods in this namespace.", "未匹配此名称空间中的任何容器组。")),
            (_, 1) => (Icon::CHECK, t!("Matches 1 pod: {names}", "匹配 1 个容器组：{names}")),
            _ => (Icon::CHECK, t!("Matches {total} pods: {names}", "匹配 {total} 个容器组：{names}")),
        }
    };
    let line = move || {
        let (shape, words) = state();
        (icon(shape), view! { <span>{words}</span> })
    };
    view! { <p class="form-matches" role="status" aria-label=t!("Matching pods", "匹配的容器组")>{line}</p> }.into_any()
}
