//! Deleting a selection. Each row is first checked against the cluster.

use futures::FutureExt;
use kubridge_api::actions;
use kubridge_model::actions::delete::Presence;
use kubridge_model::base::resource::Target;
use leptos::prelude::*;

use super::confirmation::Confirmation;
use crate::actions::presence::{self, Checked};
use crate::actions::{Selection, launch, notices, target_list};
use crate::runtime::language::Localize;
use crate::widgets::{Dialog, Notice, Request, Tone};

#[component]
pub fn DeleteSelection(targets: Vec<Target>, selection: Option<Selection>, close: Callback<()>) -> impl IntoView {
    let clusters = crate::actions::clusters_of(&targets);
    let (total, checked) = (targets.len(), presence::check(targets));
    let content = move || {
        let count = checked.with(Vec::len);
        if count == total {
            return untrack(|| sorted(checked.get(), selection, close));
        }
        view! {
            <div class="dialog-body">
                <p role="status">{t!("Checking against the cluster: {count} of {total}", "正在与集群核对：{count} / {total}")}</p>
                <progress aria-label=t!("Progress", "进度") max=total.to_string() value=count.to_string()></progress>
            </div>
        }
        .into_any()
    };
    view! { <Dialog title=t!("Delete selected", "批量删除") class="steady" clusters=clusters on_close=close>{content}</Dialog> }
}

fn sorted(checked: Vec<Checked>, selection: Option<Selection>, close: Callback<()>) -> AnyView {
    let (mut present, mut cached, mut remarks) = (Vec::new(), Vec::new(), Vec::new());
    for (target, found) in &checked {
        match found {
            Ok(Presence::InCluster(managers)) => {
                present.push(target.clone());
                remarks.push(notices::about(target, managers));
            }
            Ok(Presence::OnlyInCache) => cached.push(target.clone()),
            Err(error) => {
                let (name, why) = (target.object.qualified_name(), error.message.localize());
                let words =
                    t!("{name} could not be checked, and is left out. {why}", "无法核对 {name}，已将其排除。{why}");
                remarks.push(view! { <Notice tone=Tone::Error>{words}</Notice> }.into_any());
            }
        }
    }
    let (present_count, cached_count, listed) = (present.len(), cached.len(), target_list(&present));
    view! {
        <Confirmation launch=launch(selection) targets=present is_batch=true expected=present_count.to_string() close=close>
            {remarks}
            <h3>{t!("In the cluster: {present_count}", "集群中的条目：{present_count}")}</h3>
            {listed}
            <h3>{t!("Only in the cache: {cached_count}", "仅在缓存中的条目：{cached_count}")}</h3>
            {(cached_count > 0).then(|| leftovers(cached))}
        </Confirmation>
    }
    .into_any()
}

fn leftovers(cached: Vec<Target>) -> AnyView {
    let (request, is_removed, listed) = (Request::default(), RwSignal::new(false), target_list(&cached));
    let forget = move |_| {
        let sent = actions::forget(cached.clone());
        request.send(async move { Ok(sent.await.map(|()| _ = is_removed.try_set(true))?) }.boxed_local());
    };
    let words = move || match is_removed.get() {
        true => t!("They were removed.", "已移除。"),
        false => t!("They are already gone from the cluster.", "它们已不在集群中。"),
    };
    view! {
        {listed}
        <div class="row">
            <button type="button" class="button small" aria-disabled=move || is_removed.get().to_string() on:click=forget>{t!("Remove from the cache", "从缓存中移除")}</button>
            <span class="hint">{words}</span>
        </div>
        {request.notice()}
    }
    .into_any()
}
