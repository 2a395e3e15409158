//! The dialog that makes an access key, and shows it this once.

use futures::FutureExt;
use kubridge_api::pipelines::create_access_key;
use kubridge_model::features::pipelines::access_keys::{Limits, MAX_DAYS, NewKey};
use kubridge_model::features::pipelines::{PipelineAction, access_keys};
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use crate::runtime::console;
use crate::runtime::language::Localize;
use crate::widgets::{Dialog, Request, checkbox, dialog, shown_once};

pub const USUAL_DAYS: u32 = 90;

pub fn dialog(made: Callback<()>, close: Callback<()>) -> AnyView {
    let secret = RwSignal::new(None::<String>);
    let content = move || match secret.get() {
        None => untrack(|| form(secret, made, close)),
        Some(secret) => view! {
            <div class="dialog-body">{new_key(secret)}</div>
            <footer>{dialog::done_button(close)}</footer>
        }
        .into_any(),
    };
    view! { <Dialog title=t!("Create an access key", "创建访问密钥") on_close=close>{content}</Dialog> }.into_any()
}

pub fn new_key(secret: String) -> AnyView {
    let warning = t!(
        "Copy the key into your pipeline's secrets now. Kubridge keeps only a hash, and cannot show it again.",
        "请立即将密钥复制到流水线的机密变量中。Kubridge 只保存其哈希值，无法再次显示。"
    );
    shown_once(warning, t!("Access key", "访问密钥"), secret)
}

fn form(secret: RwSignal<Option<String>>, made: Callback<()>, close: Callback<()>) -> AnyView {
    let (name, namespaces) = (RwSignal::new(String::new()), RwSignal::new(String::new()));
    let days = RwSignal::new(USUAL_DAYS.to_string());
    let clusters = console::info().clusters.iter().map(|cluster| (cluster.id.clone(), RwSignal::new(false)));
    let clusters: Vec<_> = clusters.collect();
    let actions = PipelineAction::ALL.map(|action| (action, RwSignal::new(true)));
    let cluster_boxes = clusters.iter().map(|(id, on)| checkbox(id.clone(), *on)).collect_view();
    let action_boxes = actions.iter().map(|(action, on)| checkbox(action.label().localize(), *on)).collect_view();
    let request = Request::default();
    let submit = move |event: SubmitEvent| {
        let namespaces = access_keys::names(&namespaces.get_untracked());
        let limits = Limits { clusters: ticked(&clusters), namespaces, actions: ticked(&actions) };
        let key = NewKey { name: name.get_untracked(), days: days.get_untracked().parse().unwrap_or_default(), limits };
        let work = async move {
            let whole = create_access_key(key).await;
            // A key may have been made even though the reply was lost.
            made.try_run(());
            secret.try_set(Some(whole?));
            Ok(())
        };
        request.submit(&event, work.boxed_local());
    };
    view! {
        <form class="key-form" on:submit=submit>
            <div class="dialog-body">
                <label class="field">{t!("Name", "名称")}
                    <input type="text" data-autofocus required placeholder=t!("What will use it", "密钥的用途") bind:value=name />
                </label>
                <label class="field">{t!("Days until it expires", "有效天数")}
                    <input type="number" required min="1" max=MAX_DAYS bind:value=days />
                </label>
                <fieldset class="field">
                    <legend>{t!("Clusters", "集群")}</legend>
                    <div class="key-choices">{cluster_boxes}</div>
                    <span class="hint">{t!("With none ticked, it works in all, and in those added later.", "不勾选则适用于全部集群，包括以后添加的。")}</span>
                </fieldset>
                <div class="field">
                    <label for="key-namespaces">{t!("Namespaces", "名称空间")}</label>
                    <input type="text" id="key-namespaces" spellcheck="false" placeholder=t!("All", "全部") bind:value=namespaces />
                    <span class="hint">{t!("Separate several with commas.", "多个名称空间请用逗号分隔。")}</span>
                </div>
                <fieldset class="field"><legend>{t!("It may", "允许的操作")}</legend><div class="key-choices">{action_boxes}</div></fieldset>
                {request.notice()}
            </div>
            <footer>{request.buttons(Signal::stored(t!("Create", "创建")), false, close)}</footer>
        </form>
    }
    .into_any()
}

fn ticked<T: Clone>(choices: &[(T, RwSignal<bool>)]) -> Vec<T> {
    choices.iter().filter(|(_, on)| on.get_untracked()).map(|(choice, _)| choice.clone()).collect()
}
