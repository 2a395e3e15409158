//! The dialog in which every form, YAML edit and rollback is seen before it is written.

mod conflict;
mod flow;

use kubridge_model::base::finding::Finding;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::review;
use kubridge_model::review::Change;
use leptos::prelude::*;

use self::flow::{Caller, Flow};
use crate::runtime::language::Localize;
use crate::widgets::editor::{CodeEditor, DiffEditor, after_typing};
use crate::widgets::{Dialog, ErrorNotice, Icon, Notice, Tone, icon};

#[component]
pub fn ReviewDialog(
    /// Set it to start a review. It goes back to `None` when the review ends.
    change: RwSignal<Option<Change>>,
    on_saved: Callback<ObjectRef>,
    /// Gets edits made in the dialog. The original may have moved with the draft, so adopt both.
    #[prop(optional)]
    on_edit: Option<Callback<Change>>,
    /// Gets the first dry run's findings, and answers whether it shows every error. If so, an error ends the review.
    #[prop(optional)]
    on_findings: Option<Callback<Vec<Finding>, bool>>,
    /// Says "No changes" in the place of the toast, which another dialog would cover.
    #[prop(optional)]
    on_unchanged: Option<Callback<()>>,
    /// Whether the change was made in a form.
    #[prop(optional)]
    is_form: bool,
    /// Stands below the editor.
    #[prop(optional, into)]
    below: ViewFn,
    /// In the place of "Preview YAML" or "Compare YAML".
    #[prop(optional)]
    title: Option<Signal<String>>,
) -> impl IntoView {
    let caller = Caller { request: change, on_saved, on_edit, on_findings, on_unchanged, is_form };
    move || {
        change.get().map(|change| {
            let is_new = change.original.is_none();
            let flow = Flow::start(caller, change);
            after_typing(flow.text, Callback::new(move |()| flow.check_typing()));
            let open = Memo::new(move |_| flow.open.get());
            let below = below.clone();
            move || open.get().then(|| untrack(|| dialog(flow, is_new, title.get(), below.run())))
        })
    }
}

fn dialog(flow: Flow, is_new: bool, title: Option<String>, below: AnyView) -> AnyView {
    let title = title
        .unwrap_or_else(|| if is_new { t!("Preview YAML", "预览 YAML") } else { t!("Compare YAML", "对比 YAML") });
    let conflict = Memo::new(move |_| flow.review.with(|review| review.conflict.clone()));
    let markers = Signal::derive(move || flow.review.with(|review| review.findings.clone()));
    let read_only = Signal::derive(move || flow.hidden.get() || flow.writing.get() || conflict.with(Option::is_some));
    // There is no text until a first answer has come. Emptying the editor later must not remove it.
    let has_text = Memo::new(move |had: Option<&bool>| had == Some(&true) || flow.text.with(|text| !text.is_empty()));
    let cluster = Signal::stored(untrack(|| flow.object()).cluster);
    let editor = move || {
        let label = t!("YAML to be saved", "将要保存的 YAML");
        has_text.get().then(|| match is_new {
            true => view! { <CodeEditor text=flow.text label=label read_only=read_only markers=markers cluster /> }.into_any(),
            false => view! {
                {side_names()}
                <DiffEditor before=flow.before after=flow.text label=label read_only=read_only markers=markers cluster />
            }
            .into_any(),
        })
    };
    let error = move || flow.error.get().map(|error| view! { <ErrorNotice error=error /> });
    let close = Callback::new(move |()| flow.close());
    let target = move || {
        let object = flow.object();
        target(&object.cluster, &object.qualified_name())
    };
    view! {
        <Dialog title=title class="full review" on_close=close>
            <div class="dialog-body">
                {target}
                {move || flow.review.with(|review| notices(&review.notices))}
                {move || conflict.get().map(|conflict| conflict::choices(flow, conflict))}
                {editor}
                {below}
                {error}
            </div>
            <footer>
                <span class="review-state" role="status">{move || state(flow)}</span>
                {move || flow.hidden.get().then(|| reveal_button(Callback::new(move |()| flow.reveal())))}
                {move || flow.error.with(Option::is_some).then(|| view! {
                    <button type="button" class="button" on:click=move |_| flow.retry()>{t!("Check again", "重新检查")}</button>
                })}
                <button type="button" class="button" on:click=move |_| flow.close()>{t!("Cancel", "取消")}</button>
                <button type="button" class="button primary" disabled=move || !flow.can_confirm() on:click=move |_| flow.confirm()>
                    {t!("Confirm", "确定")}
                </button>
            </footer>
        </Dialog>
    }
    .into_any()
}

fn state(flow: Flow) -> String {
    if flow.writing.get() {
        t!("Saving…", "正在保存…")
    } else if flow.checking.get() {
        t!("Checking…", "正在检查…")
    } else if flow.review.with(|review| review.unchanged) {
        t!("No changes", "没有改动")
    } else if flow.can_confirm() && flow.error.with(Option::is_none) {
        t!("The cluster accepted a dry run.", "已通过集群的试运行检查。")
    } else {
        String::new()
    }
}

/// Names the cluster that a write goes to.
pub fn target(cluster: &str, what: &str) -> AnyView {
    view! {
        <p class="review-target">
            {icon(Icon::CLUSTER)} {t!("Cluster ", "集群 ")} <strong>{cluster.to_owned()}</strong>
            <span>{what.to_owned()}</span>
        </p>
    }
    .into_any()
}

pub fn side_names() -> AnyView {
    view! {
        <p class="review-sides" aria-hidden="true">
            <span>{t!("In the cluster", "集群中的对象")}</span>
            <span>{t!("After your change", "修改后的对象")}</span>
        </p>
    }
    .into_any()
}

pub fn notices(notices: &[review::Notice]) -> Vec<AnyView> {
    let notice = |notice: &review::Notice| {
        let (tone, words) = match notice {
            review::Notice::Info(words) => (Tone::Info, words.localize()),
            review::Notice::Warning(words) => (Tone::Warning, words.localize()),
        };
        view! { <Notice tone=tone>{words}</Notice> }.into_any()
    };
    notices.iter().map(notice).collect()
}

pub fn reveal_button(on_press: Callback<()>) -> AnyView {
    view! {
        <button type="button" class="button" on:click=move |_| on_press.run(())>
            {icon(Icon::LOCK)} {t!("Reveal values", "显示密文")}
        </button>
    }
    .into_any()
}
