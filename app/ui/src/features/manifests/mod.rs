//! Objects as YAML: the page that imports manifests of any kinds, pasted, chosen or dropped, one object's editor,
//! and exporting, comparing and duplicating.

mod convert;
mod details;
mod duplicate;
mod editor;
mod export;
mod files;
mod import;
mod plan;
mod run;
mod skeleton;

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::kinds;
use leptos::ev;
use leptos::prelude::*;

pub use self::editor::open_editor;
pub use self::export::{compare_dialog, export_dialog};
use self::import::Import;
use crate::actions::MenuItem;
use crate::review;
use crate::runtime::{console, router};
use crate::widgets::editor::{CodeEditor, after_typing};
use crate::widgets::files::{chosen, listed};
use crate::widgets::{ErrorNotice, Icon, icon};

/// For the More menu of an object's page.
pub fn menu_items(object: &ObjectRef) -> Vec<MenuItem> {
    let export =
        MenuItem { label: t!("Export…", "导出…"), dialog: |object, _, close| export_dialog(vec![object], close) };
    let duplicate = MenuItem {
        label: t!("Duplicate to…", "复制到…"),
        dialog: |object, _, close| duplicate::duplicate_dialog(object, close),
    };
    [export].into_iter().chain(kinds::kind(&object.resource).view_only.is_none().then_some(duplicate)).collect()
}

/// Reads the cluster and the namespace from the URL.
#[component]
pub fn ImportPage(resource: String) -> impl IntoView {
    let (cluster, namespace) = console::destination();
    let import = Import::new(cluster, namespace);
    router::guard_leaving(Signal::derive(move || import.is_unsaved()));
    after_typing(import.text, Callback::new(move |()| import.check()));

    let dragging = RwSignal::new(false);
    let over = move |event: ev::DragEvent| {
        event.prevent_default();
        dragging.set(true);
    };
    let dropped = move |event: ev::DragEvent| {
        event.prevent_default();
        dragging.set(false);
        import.take(listed(event.data_transfer().and_then(|transfer| transfer.files())));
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
                <span class="spacer"></span>
                {skeleton::button(import, resource)}
                <label class="button file-button">
                    {icon(Icon::FOLDER)} {t!("Choose files", "选择文件")}
                    <input type="file" multiple on:change=move |event| import.take(chosen(&event)) />
                </label>
            </header>
            {duplicate::prefill(import)}
            <CodeEditor text=import.text label="YAML" read_only=import.planning markers=import.findings on_save=save cluster />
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
