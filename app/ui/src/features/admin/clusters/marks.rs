//! A cluster's label, and whether it is production or read-only.

use futures::FutureExt;
use kubridge_api::WriteError;
use kubridge_api::admin::clusters::{managed_clusters, mark_cluster};
use kubridge_model::base::cluster::{ClusterInfo, ClusterMarks};
use kubridge_model::base::edit::Edit;
use kubridge_model::base::error::ErrorKind;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use crate::features::admin::editing::close_unchanged;
use crate::runtime::console;
use crate::widgets::{Dialog, Request, dialog, text_field, toast};

#[derive(Clone, Copy)]
pub struct MarksForm {
    label: RwSignal<String>,
    production: RwSignal<bool>,
    read_only: RwSignal<bool>,
}

impl MarksForm {
    pub fn new(ClusterMarks { label, production, read_only }: ClusterMarks) -> Self {
        Self { label: RwSignal::new(label), production: RwSignal::new(production), read_only: RwSignal::new(read_only) }
    }

    pub fn marks(self) -> ClusterMarks {
        untrack(|| ClusterMarks {
            label: self.label.get(),
            production: self.production.get(),
            read_only: self.read_only.get(),
        })
    }

    /// Shows a newer value in each field that has not been touched. `shown` is what the fields started from.
    fn follow(self, shown: &mut ClusterMarks, current: &ClusterMarks) {
        fn follow<T: Clone + PartialEq + Send + Sync + 'static>(field: RwSignal<T>, shown: &mut T, current: &T) {
            if field.get_untracked() == *shown {
                shown.clone_from(current);
                field.set(current.clone());
            }
        }
        follow(self.label, &mut shown.label, &current.label);
        follow(self.production, &mut shown.production, &current.production);
        follow(self.read_only, &mut shown.read_only, &current.read_only);
    }

    pub fn view(self) -> [AnyView; 3] {
        let check = |words: String, hint: String, value: RwSignal<bool>| {
            view! { <label class="check"><input type="checkbox" bind:checked=value /><span>{words}<span class="hint">{hint}</span></span></label> }
                .into_any()
        };
        [
            text_field(
                t!("Label", "显示名称"),
                t!("Optional. Shown in the place of the id.", "可选，用于代替 ID 显示。"),
                self.label,
            ),
            check(
                t!("Production", "生产环境"),
                t!("Shown on every page and confirmation.", "在每个页面和确认对话框中显示。"),
                self.production,
            ),
            check(
                t!("Read-only", "只读"),
                t!("Refuses every change, terminal and pipeline call.", "拒绝所有修改、终端和流水线调用。"),
                self.read_only,
            ),
        ]
    }
}

pub fn open(cluster: ClusterInfo) {
    dialog::open(move |close| {
        let (form, request) = (MarksForm::new(cluster.marks.clone()), Request::default());
        let (id, shown) = (cluster.id.clone(), StoredValue::new(cluster.marks.clone()));
        let followed = id.clone();
        let current = Memo::new(move |_| console::cluster(&followed).map(|cluster| &cluster.marks));
        let follow = move |current: &ClusterMarks| shown.update_value(|shown| form.follow(shown, current));
        Effect::watch(move || current.get(), move |current, _, _| current.map(follow), false);
        let title = t!("Label and marks of {id}", "{id} 的显示名称与标记");
        let submit = move |event: SubmitEvent| {
            let (id, edit) = (id.clone(), Edit { before: shown.get_value(), after: form.marks() });
            let work = async move {
                if edit.is_empty() {
                    close_unchanged(close);
                    return Ok(());
                }
                let saved = mark_cluster(id.clone(), edit).await;
                // The message names the other label, so the next save may replace it.
                if saved.as_ref().is_err_and(|WriteError(error)| error.kind == ErrorKind::Conflict)
                    && let Some(current) = managed_clusters().await?.into_iter().find(|one| one.info.id == id)
                {
                    shown.try_update_value(|marks| marks.label = current.info.marks.label);
                }
                saved?;
                toast::success(t!("Saved cluster {id}.", "已保存集群 {id}。"));
                close.try_run(());
                Ok(())
            };
            request.submit(&event, work.boxed_local());
        };
        view! {
            <Dialog title=title on_close=close>
                <form on:submit=submit>
                    <div class="dialog-body">{form.view()}{request.notice()}</div>
                    <footer>{request.buttons(Signal::stored(t!("Save", "保存")), false, close)}</footer>
                </form>
            </Dialog>
        }
        .into_any()
    });
}
