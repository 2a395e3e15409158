//! More → CI/CD integration: the commands with which a pipeline updates or restarts this workload.

use futures::FutureExt;
use kubridge_api::pipelines::create_access_key;
use kubridge_model::base::pages::PageId;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::route::{Query, Route};
use kubridge_model::features::pipelines::access_keys::{Limits, NewKey};
use kubridge_model::features::pipelines::curl::KEY_VARIABLE;
use kubridge_model::features::pipelines::{PREFIX, PipelineAction, curl, images};
use kubridge_model::features::rollouts::WorkloadKind;
use kubridge_model::kube::access::{Permission, Verb, Verdict};
use kubridge_model::kube::{image, views};
use leptos::prelude::*;
use serde_json::Value;

use super::access_keys::{USUAL_DAYS, new_key};
use crate::actions::MenuItem;
use crate::runtime::language::Localize;
use crate::runtime::{console, permissions, router};
use crate::widgets::{Dialog, Notice, Request, Tone, checkbox, dialog, snippet};

/// One of the workload's images, and what the command makes of it.
#[derive(Clone)]
struct ImageRow {
    key: String,
    chosen: RwSignal<bool>,
    to: RwSignal<String>,
}

/// Only workloads have it.
pub fn menu_item(object: &ObjectRef) -> Option<MenuItem> {
    WorkloadKind::of(&object.resource).map(|_| MenuItem { label: t!("CI/CD integration", "CI/CD 集成"), dialog })
}

fn dialog(workload: ObjectRef, object: &Value, close: Callback<()>) -> AnyView {
    let lines = lines(object);
    let rows = lines.iter().cloned().map(row).collect_view();
    let (wait, dry_run) = (RwSignal::new(false), RwSignal::new(false));
    let address = window().location().origin().unwrap_or_default() + router::base();
    let description = format!("{address}{PREFIX}/openapi.json");
    let command = |action: PipelineAction| {
        let (address, place, lines) = (address.clone(), workload.clone(), lines.clone());
        let text = Signal::derive(move || {
            let query = Query::default().with("dryRun", if dry_run.get() { "All" } else { "" });
            let query = query.with("wait", if wait.get() { "5m" } else { "" });
            let chosen = lines.iter().filter(|line| line.chosen.get());
            let images: Vec<_> = chosen.map(|line| (line.key.clone(), line.to.get().trim().to_owned())).collect();
            curl::command(&address, action, &place, &images, &query)
        });
        (snippet(action.label().localize(), text), missing_right(action, &workload))
    };
    let commands = PipelineAction::ALL.into_iter().map(command).collect_view();
    let key = key(workload.clone());
    let (name, cluster) = (workload.qualified_name(), workload.cluster.clone());
    view! {
        <Dialog title=t!("CI/CD integration", "CI/CD 集成") class="wide" on_close=close>
            <div class="dialog-body">
                <p>{t!(
                    "A pipeline releases {name} in cluster {cluster} with these commands. They read an access key from {KEY_VARIABLE}.",
                    "流水线可以使用以下命令发布集群 {cluster} 中的 {name}。命令从环境变量 {KEY_VARIABLE} 读取访问密钥。"
                )}</p>
                {key}
                <fieldset class="pipeline-images"><legend>{t!("New images", "新的镜像")}</legend>{rows}</fieldset>
                <div class="key-choices">
                    {checkbox(t!("Wait for the rollout, and fail if it does", "等待发布完成，发布失败则命令失败"), wait)}
                    {checkbox(t!("Dry run", "仅试运行"), dry_run)}
                </div>
                {commands}
            </div>
            <footer>
                <a href=description target="_blank">{t!("OpenAPI description", "OpenAPI 描述")}</a>
                <span class="spacer"></span>
                {dialog::close_button(close)}
            </footer>
        </Dialog>
    }
    .into_any()
}

/// Only the first container's image is chosen, so that a pasted command does not pin the sidecars too.
fn lines(object: &Value) -> Vec<ImageRow> {
    let (in_use, mut lines) = (image::in_use(views::Workload::of(object)), Vec::<ImageRow>::new());
    let main = views::Workload::of(object).spec().template().spec().containers().first().map(|first| first.image());
    for container in &in_use {
        let key = images::key_for(&container.from, &in_use).to_owned();
        if lines.iter().all(|line| line.key != key) {
            let chosen = RwSignal::new(main == Some(container.from.as_str()));
            lines.push(ImageRow { key, chosen, to: RwSignal::new(container.from.clone()) });
        }
    }
    lines
}

fn row(ImageRow { key, chosen, to }: ImageRow) -> AnyView {
    let (label, choice) = (t!("New image for {key}", "{key} 的新镜像"), checkbox(key.clone(), chosen));
    let fault = Memo::new(move |_| images::check(&key, to.get().trim()).err().filter(|_| chosen.get()));
    view! {
        <div>
            {choice}
            <input type="text" class="mono" spellcheck="false" aria-label=label aria-invalid=move || fault.get().is_some().to_string() disabled=move || !chosen.get() bind:value=to />
            {move || fault.get().map(|fault| view! { <span class="error-text">{fault.localize()}</span> })}
        </div>
    }
    .into_any()
}

/// A key acts with its owner's rights, so the command would be refused.
fn missing_right(action: PipelineAction, workload: &ObjectRef) -> AnyView {
    let shared = console::info().user.is_some().then(|| action.permission(workload));
    let needs = [Permission::new(Verb::Patch, workload.clone())].into_iter().chain(shared);
    let verdicts: Vec<_> = needs.map(permissions::verdict).collect();
    let notice = move || {
        let refused = |verdict: &Signal<Option<Verdict>>| match verdict.get()? {
            Verdict::Refused(why) => Some(why),
            Verdict::Allowed => None,
        };
        verdicts.iter().find_map(refused).map(|why| view! { <Notice tone=Tone::Warning>{why.localize()}</Notice> })
    };
    notice.into_any()
}

fn key(workload: ObjectRef) -> AnyView {
    let (secret, request) = (RwSignal::new(None), Request::default());
    let namespace = workload.namespace.clone().unwrap_or_default();
    let hint = t!(
        "It works in namespace {namespace} of this cluster, for {USUAL_DAYS} days.",
        "该密钥仅适用于此集群的名称空间 {namespace}，有效期 {USUAL_DAYS} 天。"
    );
    let limits =
        Limits { clusters: vec![workload.cluster], namespaces: vec![namespace], actions: PipelineAction::ALL.into() };
    let key = NewKey { name: format!("{:.80}", workload.name), days: USUAL_DAYS, limits };
    let create = move |_| {
        let sent = create_access_key(key.clone());
        let work = async move {
            secret.try_set(Some(sent.await?));
            Ok(())
        };
        request.send(work.boxed_local());
    };
    let keys = router::href(&Route::Page(PageId::AccessKeys), Query::default());
    view! {
        <div class="row" hidden=move || secret.with(Option::is_some)>
            <button type="button" class="button" disabled=move || request.is_busy() on:click=create>{t!("Create a key", "创建密钥")}</button>
            <span class="hint">{hint}</span>
            <span class="spacer"></span>
            <a href=keys>{t!("Manage access keys", "管理访问密钥")}</a>
        </div>
        {move || secret.get().map(new_key)}
        {request.notice()}
    }
    .into_any()
}
