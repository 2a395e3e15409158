//! "From YAML": a text of manifests of any kinds, pasted, chosen or dropped.

mod convert;
mod details;
pub mod files;
mod plan;

use kubridge_api::manifests::{check_manifests, plan_import};
use kubridge_model::base::error::Error;
use kubridge_model::features::manifests::{Conversion, Effect as Outcome, MAX_TEXT_BYTES, Request, Step, too_large};
use kubridge_model::review::Finding;
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::{File, HtmlInputElement};

use crate::review;
use crate::runtime::{console, router};
use crate::widgets::editor::{CodeEditor, after_typing};
use crate::widgets::{ErrorNotice, Icon, LatestTask, icon, toast};

#[derive(Clone, Copy)]
struct Import {
    cluster: Signal<String>,
    namespace: Signal<String>,
    text: RwSignal<String>,
    /// The last text that exists elsewhere too: in a file, or in the cluster.
    kept: RwSignal<String>,
    /// The text that was last sent, so that a pause after "Save" does not wipe the cluster's findings.
    sent: StoredValue<String>,
    /// The text that the last plan was made from.
    planned: StoredValue<String>,
    findings: RwSignal<Vec<Finding>>,
    error: RwSignal<Option<Error>>,
    planning: RwSignal<bool>,
    check_task: LatestTask,
    plan_task: LatestTask,
    steps: RwSignal<Option<Vec<Step>>>,
    conversion: RwSignal<Option<Conversion>>,
}

impl Import {
    fn is_unsaved(self) -> bool {
        self.text.with(|text| !text.trim().is_empty() && self.kept.with(|kept| kept != text))
    }

    /// The text to send, unless it is past the limit.
    fn outgoing(self) -> Option<String> {
        let text = self.text.get_untracked();
        self.sent.set_value(text.clone());
        let fits = text.len() <= MAX_TEXT_BYTES;
        self.error.set((!fits).then(|| Error::invalid(too_large())));
        fits.then_some(text)
    }

    fn check(self) {
        if self.sent.with_value(|sent| self.text.with_untracked(|text| text == sent)) {
            return;
        }
        let Some(text) = self.outgoing().filter(|text| !text.trim().is_empty()) else {
            return self.findings.set(Vec::new());
        };
        self.check_task.spawn(async move {
            let answer = check_manifests(text.clone()).await;
            if self.text.try_with_untracked(|now| *now == text) == Some(true)
                && self.steps.with_untracked(Option::is_none)
            {
                self.findings.set(answer.unwrap_or_default());
            }
        });
    }

    fn plan(self, reveal: bool) {
        let Some(text) = self.outgoing().filter(|_| !self.planning.get_untracked()) else { return };
        let (cluster, namespace) = (self.cluster.get_untracked(), self.namespace.get_untracked());
        self.planning.set(true);
        self.plan_task.spawn(async move {
            let answer = plan_import(Request { cluster, namespace, text: text.clone(), reveal }).await;
            // Nothing can be typed meanwhile, but a file can take the text's place.
            if self.planning.try_set(false).is_some() || self.text.with_untracked(|now| *now != text) {
                return;
            }
            self.planned.set_value(text);
            let mut plan = match answer {
                Ok(plan) => plan,
                Err(error) => return self.error.set(Some(error.into())),
            };
            plan.findings.extend(plan.steps.iter().flat_map(|step| step.findings.clone()));
            self.findings.set(plan.findings);
            if plan.conversion.is_some() {
                self.conversion.set(plan.conversion);
            } else if plan.steps.iter().any(|step| step.effect.writes()) {
                self.steps.set(Some(plan.steps));
            } else if !plan.steps.is_empty() && plan.steps.iter().all(|step| step.effect == Outcome::Unchanged) {
                self.kept.set(self.planned.get_value());
                toast::success(t!("No changes", "没有改动"));
            }
        });
    }

    fn take(self, files: Vec<File>) {
        let question = t!("Replace the text in the editor with the file?", "用文件替换编辑器中的文本？");
        if files.is_empty() || (untrack(|| self.is_unsaved()) && window().confirm_with_message(&question) == Ok(false))
        {
            return;
        }
        self.planning.set(true);
        spawn_local(async move {
            match files::read(&files).await {
                Ok(text) => {
                    self.error.try_set(None);
                    self.kept.try_set(text.clone());
                    self.text.try_set(text);
                }
                Err(message) => _ = self.error.try_set(Some(Error::invalid(message))),
            }
            self.planning.try_set(false);
        });
    }
}

/// Reads the cluster and the namespace from the URL.
#[component]
pub fn ImportPage() -> impl IntoView {
    let (cluster, namespace) = console::destination();
    let import = Import {
        cluster,
        namespace,
        text: RwSignal::default(),
        kept: RwSignal::default(),
        sent: StoredValue::default(),
        planned: StoredValue::default(),
        findings: RwSignal::default(),
        error: RwSignal::default(),
        planning: RwSignal::default(),
        check_task: LatestTask::default(),
        plan_task: LatestTask::default(),
        steps: RwSignal::default(),
        conversion: RwSignal::default(),
    };
    router::guard_leaving(Signal::derive(move || import.is_unsaved()));
    after_typing(import.text, Callback::new(move |()| import.check()));

    let chosen = move |event: ev::Event| {
        let input = event_target::<HtmlInputElement>(&event);
        import.take(files::listed(input.files()));
        // Otherwise choosing the same file again, once it is mended, would be no change.
        input.set_value("");
    };
    let dragging = RwSignal::new(false);
    let over = move |event: ev::DragEvent| {
        event.prevent_default();
        dragging.set(true);
    };
    let dropped = move |event: ev::DragEvent| {
        event.prevent_default();
        dragging.set(false);
        import.take(files::listed(event.data_transfer().and_then(|transfer| transfer.files())));
    };
    let target = move || {
        let namespace = import.namespace.get();
        let words = t!("Objects that name no namespace go to {namespace}.", "未指定名称空间的对象将放入 {namespace}。");
        review::target(&cluster.get(), &words)
    };
    let save = Callback::new(move |()| import.plan(false));
    view! {
        <section class="page import" class:dragging=dragging on:dragover=over on:dragleave=move |_| dragging.set(false) on:drop=dropped>
            <header>
                <div><h1>{t!("Create from YAML", "从 YAML 创建")}</h1>{target}</div>
                <label class="button">
                    {icon(Icon::FOLDER)} {t!("Choose files", "选择文件")}
                    <input type="file" multiple on:change=chosen />
                </label>
            </header>
            <CodeEditor text=import.text label="YAML" read_only=import.planning markers=import.findings on_save=save />
            {move || import.error.get().map(|error| view! { <ErrorNotice error=error /> })}
            <footer>
                <span class="review-state" role="status">
                    {move || match import.planning.get() {
                        true => t!("Checking…", "正在检查…"),
                        false => t!(
                            "Paste or drop YAML or JSON: any kinds, and several documents. You see a preview first.",
                            "粘贴或拖入 YAML 或 JSON，可以是任意类型、多个文档。保存前会先显示预览。"
                        ),
                    }}
                </span>
                <button type="button" class="button primary" aria-disabled=move || import.planning.get().then_some("true") on:click=move |_| save.run(())>
                    {t!("Save", "保存")}
                </button>
            </footer>
        </section>
        {move || import.conversion.get().map(|offer| untrack(|| convert::dialog(import, offer)))}
        {move || import.steps.get().map(|steps| untrack(|| plan::dialog(import, steps)))}
    }
}
