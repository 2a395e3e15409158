//! The dialogs that export objects as manifests, and that compare two of them.

use kubridge_api::manifests::{compare_objects, export_objects};
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::manifests::ExportRequest;
use kubridge_model::review::Diff;
use leptos::prelude::*;

use crate::review::reveal_button;
use crate::runtime::console;
use crate::widgets::editor::{CodeEditor, DiffEditor};
use crate::widgets::{Dialog, ErrorNotice, Icon, LatestTask, Loading, copy, dialog, download, icon};

/// What both dialogs hold of their answer.
#[derive(Clone, Copy, Default)]
struct Answer {
    before: RwSignal<String>,
    text: RwSignal<String>,
    /// `None` until there is one. It tells whether a Secret's values are hidden.
    outcome: RwSignal<Option<Result<bool, Error>>>,
    task: LatestTask,
}

impl Answer {
    fn ask(self, question: impl Future<Output = Result<Diff, Error>> + 'static) {
        self.task.spawn(async move {
            let outcome = question.await.map(|Diff { before, after, hidden }| {
                self.before.set(before);
                self.text.set(after);
                hidden
            });
            self.outcome.set(Some(outcome));
        });
    }

    fn body(self, editor: impl Fn() -> AnyView + Send + 'static) -> AnyView {
        let state = Memo::new(move |_| self.outcome.get().map(Result::err));
        let view = move || match state.get() {
            None => view! { <Loading /> }.into_any(),
            Some(Some(error)) => view! { <ErrorNotice error=error /> }.into_any(),
            Some(None) => untrack(&editor),
        };
        view.into_any()
    }

    fn is_hidden(self) -> bool {
        self.outcome.get() == Some(Ok(true))
    }
}

fn clusters_of(objects: &[ObjectRef]) -> Vec<String> {
    objects.iter().map(|object| object.cluster.clone()).collect()
}

pub fn export_dialog(objects: Vec<ObjectRef>, close: Callback<()>) -> AnyView {
    let (subject, file) = match &objects[..] {
        [only] => (only.qualified_name(), format!("{}.yaml", only.name)),
        all => {
            let count = all.len();
            (t!("{count} objects", "{count} 个对象"), format!("{}.yaml", all[0].resource))
        }
    };
    let (answer, clusters) = (Answer::default(), clusters_of(&objects));
    let load = Callback::new(move |reveal| {
        let sent = export_objects(ExportRequest { objects: objects.clone(), name: None, reveal });
        answer.ask(async {
            Ok(sent.await.map(|export| Diff { before: String::new(), after: export.text, hidden: export.hidden })?)
        });
    });
    load.run(false);
    // A message of the page would lie under the dialog.
    let is_copied = RwSignal::new(None);
    let state = move || match is_copied.get() {
        _ if answer.is_hidden() => t!("Reveal the values to copy or download.", "显示密文后才能复制或下载。"),
        Some(true) => t!("Copied", "已复制"),
        Some(false) => t!("The browser refused to copy. Download it instead.", "浏览器拒绝了复制。请改为下载。"),
        None => String::new(),
    };
    let is_unusable = move || answer.outcome.get() != Some(Ok(false));
    let editor = move || view! { <CodeEditor text=answer.text label="YAML" read_only=true /> }.into_any();
    view! {
        <Dialog title=t!("Export {subject}", "导出 {subject}") class="full review" clusters=clusters on_close=close>
            <div class="dialog-body">
                <p class="muted">{t!(
                    "Without the status, the owners, and what the cluster filled in, such as addresses, node ports and bound volumes.",
                    "不含状态、所有者，以及由集群填入的内容，例如地址、节点端口和已绑定的存储卷。"
                )}</p>
                {answer.body(editor)}
            </div>
            <footer>
                <span class="review-state" role="status">{state}</span>
                {move || answer.is_hidden().then(|| reveal_button(Callback::new(move |()| load.run(true))))}
                {dialog::close_button(close)}
                <button type="button" class="button" disabled=is_unusable on:click=move |_| is_copied.set(Some(copy(answer.text.get_untracked())))>
                    {icon(Icon::COPY)}{t!("Copy", "复制")}
                </button>
                <button type="button" class="button primary" disabled=is_unusable on:click=move |_| download(&file, &answer.text.read_untracked())>
                    {icon(Icon::DOWNLOAD)}{t!("Download", "下载")}
                </button>
            </footer>
        </Dialog>
    }
    .into_any()
}

pub fn compare_dialog(objects: [ObjectRef; 2], close: Callback<()>) -> AnyView {
    let side = |(sign, object): (&'static str, &ObjectRef)| {
        view! { <li><code>{sign}</code><strong>{object.qualified_name()}</strong><span class="badge">{console::cluster_name(&object.cluster)}</span></li> }
    };
    let sides = ["−", "+"].into_iter().zip(&objects).map(side).collect_view();
    let (answer, clusters) = (Answer::default(), clusters_of(&objects));
    let load = Callback::new(move |reveal| {
        let sent = compare_objects(objects.clone(), reveal);
        answer.ask(async { Ok(sent.await?) });
    });
    load.run(false);
    let editor =
        move || view! { <DiffEditor before=answer.before after=answer.text read_only=true label="YAML" /> }.into_any();
    let state = move || match answer.outcome.get() {
        Some(Ok(_)) if answer.before.get() == answer.text.get() => {
            t!("Their exports are the same.", "两者的导出内容相同。")
        }
        Some(Ok(_)) => t!(
            "As exported: without the status and what the cluster filled in.",
            "按导出内容对比：不含状态和由集群填入的内容。"
        ),
        _ => String::new(),
    };
    view! {
        <Dialog title=t!("Compare", "对比") class="full review" clusters=clusters on_close=close>
            <div class="dialog-body"><ul class="compared">{sides}</ul>{answer.body(editor)}</div>
            <footer>
                <span class="review-state" role="status">{state}</span>
                {move || answer.is_hidden().then(|| reveal_button(Callback::new(move |()| load.run(true))))}
                {dialog::close_button(close)}
            </footer>
        </Dialog>
    }
    .into_any()
}
