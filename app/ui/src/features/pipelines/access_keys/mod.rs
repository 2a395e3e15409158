//! Access keys: the user's own, or everyone's for an administrator.

mod create;

use futures::FutureExt;
use kubridge_api::WriteError;
use kubridge_api::pipelines::{disable_access_key, list_access_keys, revoke_access_key};
use kubridge_model::base::pages::PageId;
use kubridge_model::features::pipelines::access_keys::AccessKey;
use kubridge_model::kube::health::Health;
use leptos::prelude::*;
use leptos::task::spawn_local;

pub use self::create::{USUAL_DAYS, new_key};
use crate::runtime::console;
use crate::runtime::language::Localize;
use crate::widgets::{
    Dialog, EmptyState, ErrorScreen, Icon, Loading, Request, dialog, icon, local_time, status, toast,
};

const KEY: Icon = Icon("M5.5 7.5a3 3 0 100 6 3 3 0 000-6M7.7 8.3l5.8-5.8M11.5 4.5l2 2M9.7 6.3l1.4 1.4");

pub fn page() -> AnyView {
    let loaded = RwSignal::new(None);
    let reload =
        Callback::new(move |()| spawn_local(async move { _ = loaded.try_set(Some(list_access_keys().await)) }));
    reload.run(());
    let keys = Memo::new(move |_| loaded.get().and_then(Result::ok).unwrap_or_default());
    let state = Memo::new(move |_| loaded.get().map(|all| all.map(|all| all.is_empty()).map_err(|error| error.0)));
    let content = move || {
        match state.get() {
        None => view! { <Loading /> }.into_any(),
        Some(Err(error)) => view! { <ErrorScreen error=error /> }.into_any(),
        Some(Ok(true)) => view! {
            <EmptyState shape=KEY title=t!("No access keys", "没有访问密钥")>
                <p>{t!(
                    "Create one here, or under More → CI/CD integration on a workload's page, which also gives the commands.",
                    "可以在此创建，也可以在工作负载页面的 “更多 → CI/CD 集成” 中创建并获取命令。"
                )}</p>
            </EmptyState>
        }
        .into_any(),
        Some(Ok(false)) => table(keys, reload),
    }
    };
    let create = move |_| dialog::open(move |close| create::dialog(reload, close));
    view! {
        <div class="page">
            <header class="page-header">
                <h1>{PageId::AccessKeys.title().localize()}</h1>
                <span class="spacer"></span>
                <button type="button" class="button primary" on:click=create>{icon(Icon::PLUS)}{t!("Create a key", "创建密钥")}</button>
            </header>
            <p class="muted">{t!(
                "With a key, a pipeline can update the images of a workload or restart it, as far as the key's owner may. It opens nothing else.",
                "流水线可以使用密钥，在其所有者的权限范围内更新工作负载的镜像或重启工作负载。密钥不能用于其他操作。"
            )}</p>
            <div class="card">{content}</div>
        </div>
    }
    .into_any()
}

fn shows_owners() -> bool {
    console::info().user.as_ref().is_some_and(|user| user.administrator)
}

fn table(keys: Memo<Vec<AccessKey>>, reload: Callback<()>) -> AnyView {
    let headings = [t!("Name", "名称")].into_iter().chain(shows_owners().then(|| t!("Owner", "所有者"))).chain([
        t!("Status", "状态"),
        t!("Clusters", "集群"),
        t!("Namespaces", "名称空间"),
        t!("May", "允许的操作"),
        t!("Expires", "过期时间"),
        t!("Last used", "最近使用"),
    ]);
    view! {
        <div class="table-scroll">
            <table class="table key-table">
                <thead><tr>
                    {headings.map(|words| view! { <th>{words}</th> }).collect_view()}
                    <th><span class="visually-hidden">{t!("Actions", "操作")}</span></th>
                </tr></thead>
                <tbody><For each=move || keys.get() key=|key| key.id.clone() children=move |key| row(key, keys, reload) /></tbody>
            </table>
        </div>
    }
    .into_any()
}

/// It outlasts a reload, so that its buttons keep the focus.
fn row(first: AccessKey, keys: Memo<Vec<AccessKey>>, reload: Callback<()>) -> AnyView {
    let AccessKey { id, name, owner, limits, expires, .. } = first.clone();
    let key =
        Memo::new(move |_| keys.get().into_iter().find(|key| key.id == first.id).unwrap_or_else(|| first.clone()));
    let state = move || match key.get() {
        AccessKey { expired: true, .. } => status(Health::Warning, t!("Expired", "已过期")),
        AccessKey { disabled: true, .. } => status(Health::Neutral, t!("Disabled", "已禁用")),
        _ => status(Health::Healthy, t!("Active", "有效")),
    };
    let toggle = move |_| {
        let AccessKey { id, disabled, .. } = key.get_untracked();
        spawn_local(async move {
            if let Err(WriteError(error)) = disable_access_key(id, !disabled).await {
                toast::failure(error.message.localize());
            }
            reload.try_run(());
        });
    };
    let revoke = move |_| {
        let key = key.get_untracked();
        dialog::open(move |close| revocation(key.clone(), reload, close));
    };
    let listed = |names: Vec<String>| {
        let words = if names.is_empty() { t!("All", "全部") } else { names.join(", ") };
        view! { <td class="wrap" class:muted=names.is_empty()>{words}</td> }
    };
    let owner = if owner.is_empty() { t!("Personal mode", "个人模式") } else { owner };
    view! {
        <tr>
            <td class="wrap"><strong>{name}</strong><code class="hint">{id}</code></td>
            {shows_owners().then(|| view! { <td class="wrap">{owner}</td> })}
            <td>{state}</td>
            {listed(limits.clusters)}
            {listed(limits.namespaces)}
            {listed(limits.actions.iter().map(|action| action.label().localize()).collect())}
            <td>{local_time(&expires)}</td>
            <td>{move || key.get().last_used.map_or_else(|| t!("Never", "从未使用"), |time| local_time(&time))}</td>
            <td>
                <div class="action-buttons compact">
                    <button type="button" class="button quiet small" hidden=move || key.get().expired on:click=toggle>
                        {move || if key.get().disabled { t!("Enable", "启用") } else { t!("Disable", "禁用") }}
                    </button>
                    <button type="button" class="button quiet small danger" on:click=revoke>{t!("Revoke", "撤销")}</button>
                </div>
            </td>
        </tr>
    }
    .into_any()
}

fn revocation(AccessKey { id, name, .. }: AccessKey, reload: Callback<()>, close: Callback<()>) -> AnyView {
    let request = Request::default();
    let confirm = move |_| {
        let sent = revoke_access_key(id.clone());
        let work = async move {
            let revoked = sent.await;
            reload.try_run(());
            revoked?;
            close.try_run(());
            Ok(())
        };
        request.send(work.boxed_local());
    };
    view! {
        <Dialog title=t!("Revoke the access key", "撤销访问密钥") on_close=close>
            <div class="dialog-body">
                <p>{t!(
                    "Pipelines that use “{name}” fail from now on. This cannot be undone.",
                    "使用 “{name}” 的流水线将立即失败。此操作无法恢复。"
                )}</p>
                {request.notice()}
            </div>
            <footer>
                <button type="button" class="button" data-autofocus on:click=move |_| close.run(())>{t!("Cancel", "取消")}</button>
                <button type="button" class="button primary danger" on:click=confirm>{t!("Revoke", "撤销")}</button>
            </footer>
        </Dialog>
    }
    .into_any()
}
