//! Choosing which of a workload's pods to follow.

use kubridge_model::features::containers::logs::{FollowStatus, MAX_PODS};
use leptos::prelude::*;

use crate::runtime::router;
use crate::widgets::{Dialog, Icon, dialog, icon};

pub fn button(following: RwSignal<FollowStatus>) -> AnyView {
    let words = move || {
        let FollowStatus { wanted_pods, total_pods, .. } = *following.read();
        let followed = wanted_pods.min(MAX_PODS);
        t!("{followed} of {total_pods} pods", "{followed} / {total_pods} 个容器组")
    };
    let open = move |_| {
        let pods = following.get().pods;
        dialog::open(move |close| chooser(pods.clone(), close));
    };
    view! { <button class="button" on:click=open>{icon(Icon::CUBE)}{words}</button> }.into_any()
}

fn chooser(pods: Vec<String>, close: Callback<()>) -> AnyView {
    let mut chosen = router::query().all("pod");
    chosen.retain(|name| pods.contains(name));
    let chosen = RwSignal::new(chosen);
    let row = |name: String| {
        let (words, checked) = (name.clone(), chosen.read_untracked().contains(&name));
        let change = move |event| {
            chosen.write().retain(|other| *other != name);
            chosen.write().extend(event_target_checked(&event).then(|| name.clone()));
        };
        view! { <li><label><input type="checkbox" checked=checked on:change=change />{words}</label></li> }
    };
    let rows = pods.into_iter().map(row).collect_view();
    let too_many = move || chosen.read().len() > MAX_PODS;
    let follow = move |_| {
        router::update_query(|query| query.with_all("pod", &chosen.get()));
        close.run(());
    };
    view! {
        <Dialog title=t!("Pods to follow", "要追踪的容器组") on_close=close>
            <div class="dialog-body">
                <p class:error-text=too_many>{t!(
                    "Choose up to {MAX_PODS}. With none chosen, all are followed up to that number, and new pods join.",
                    "最多选择 {MAX_PODS} 个。不选则追踪全部（不超过该数量），新的容器组会自动加入。"
                )}</p>
                <ul class="targets pod-choices">{rows}</ul>
            </div>
            <footer><button class="button primary" disabled=too_many on:click=follow>{t!("Follow", "追踪")}</button></footer>
        </Dialog>
    }
    .into_any()
}
