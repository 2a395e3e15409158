//! Deleting a selection. Each row is first checked against the cluster, since a row can outlive its object.

use futures::{FutureExt, StreamExt};
use kubridge_api::actions;
use kubridge_model::actions::WriteAction;
use kubridge_model::actions::delete::{Delete, Presence};
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::Target;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::confirmation::Confirmation;
use crate::actions::{AT_ONCE, Batch, OnDone, notices};
use crate::runtime::language::Localize;
use crate::widgets::{Dialog, Notice, Tone};

type Checked = (Target, Result<Presence, Error>);

#[component]
pub fn DeleteSelection(targets: Vec<Target>, done: Option<OnDone>, close: Callback<()>) -> impl IntoView {
    let clusters = crate::actions::clusters_of(&targets);
    let (total, checked) = (targets.len(), RwSignal::new(Vec::<Checked>::new()));
    let checks = futures::stream::iter(targets).take_while(move |_| std::future::ready(!checked.is_disposed()));
    let checks =
        checks.map(async |target: Target| (target.clone(), actions::check_presence(target).await.map_err(Error::from)));
    spawn_local(checks.buffered(AT_ONCE).for_each(move |one| {
        checked.try_update(|all| all.push(one));
        std::future::ready(())
    }));
    let content = move || {
        let count = checked.with(Vec::len);
        if count == total {
            return sorted(checked.get(), done, close);
        }
        view! {
            <div class="dialog-body">
                <p role="status">{t!("Checking against the cluster: {count} of {total}", "正在与集群核对：{count} / {total}")}</p>
                <progress aria-label=t!("Progress", "进度") max=total.to_string() value=count.to_string()></progress>
            </div>
        }
        .into_any()
    };
    view! { <Dialog title=t!("Delete selected", "批量删除") clusters=clusters on_close=close>{content}</Dialog> }
}

fn sorted(checked: Vec<Checked>, done: Option<OnDone>, close: Callback<()>) -> AnyView {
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
    let (present, cached) = (Batch::new(present), Batch::new(cached));
    let (present_count, cached_count) = (present.len(), cached.len());
    let forget = move |_| cached.run(|_, target| actions::forget(target).boxed_local());
    let leftovers = (cached_count > 0).then(|| view! {
        {cached.view(t!("Removed", "已移除"))}
        <div class="row" hidden=move || cached.started()>
            <button type="button" class="button small" on:click=forget>{t!("Remove from the cache", "从缓存中移除")}</button>
            <span class="hint">{t!("They are already gone from the cluster.", "它们已不在集群中。")}</span>
        </div>
    });
    let resource = checked.first().map(|(target, _)| target.object.resource.clone()).unwrap_or_default();
    view! {
        <Confirmation batch=present resource=resource expected=present_count.to_string() done=done close=close>
            <h3>{t!("In the cluster: {present_count}", "集群中的条目：{present_count}")}</h3>
            {(present_count > 0).then(|| present.view(Delete::DONE.localize()))}
            <h3>{t!("Only in the cache: {cached_count}", "仅在缓存中的条目：{cached_count}")}</h3>
            {leftovers}
            {remarks}
        </Confirmation>
    }
    .into_any()
}
