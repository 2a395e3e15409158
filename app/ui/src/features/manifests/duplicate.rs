//! Duplicating an object elsewhere: a dialog asks where, and the import page starts from the object's export.

use kubridge_api::manifests::export_objects;
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::route::Route;
use kubridge_model::features::manifests::ExportRequest;
use kubridge_model::kube::resources::{PODS, WORKLOADS};
use kubridge_model::text;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use super::import::Import;
use crate::form::{Destination, create_query};
use crate::review::reveal_button;
use crate::runtime::{console, router};
use crate::widgets::{Dialog, LatestTask, Notice, Request, Tone, text_field};

/// The parameters of the import page: the path of the original's page, and the copy's name.
const ORIGINAL: &str = "copy-of";
const NAME: &str = "name";

pub fn duplicate_dialog(original: ObjectRef, close: Callback<()>) -> AnyView {
    let (destination, name, request) =
        (Destination::new(&original), RwSignal::new(original.name.clone()), Request::default());
    let subject = original.qualified_name();
    let submit = move |event: SubmitEvent| {
        let (original, name) = (original.clone(), name.get_untracked().trim().to_owned());
        let work = async move {
            let place = destination.checked(&original.resource, true).await?;
            let copy = ObjectRef { name: if name.is_empty() { original.name.clone() } else { name }, ..place };
            // Who may not read it learns of it from the preview instead.
            if kubridge_api::form::exists(copy.clone()).await.unwrap_or_default() {
                let name = copy.qualified_name();
                return Err(Error::invalid(text!(
                    "{name} already exists there. Choose another place or name.",
                    "{name} 在该位置已存在，请换一个位置或名称。"
                )));
            }
            let query = create_query(&copy).with("mode", "yaml").with(ORIGINAL, &Route::detail(&original).path());
            // The dialog may have been cancelled meanwhile.
            if !destination.cluster.is_disposed() {
                router::go(&router::href(&Route::Create(copy.resource), query.with(NAME, &copy.name)));
            }
            Ok(())
        };
        request.submit(&event, Box::pin(work));
    };
    let hint = t!("You see its YAML, and a preview, before anything is made.", "创建之前会先显示 YAML 和预览。");
    view! {
        <Dialog title=t!("Duplicate {subject}", "复制 {subject}") clusters=Signal::derive(move || vec![destination.cluster.get()]) on_close=close>
            <form on:submit=submit>
                <div class="dialog-body">{destination.fields()}{text_field(t!("Name", "名称"), hint, name)}{request.notice()}</div>
                <footer>{request.buttons(Signal::stored(t!("Continue", "继续")), false, close)}</footer>
            </form>
        </Dialog>
    }
    .into_any()
}

/// Fills the editor with the object that the URL names, and says so.
pub(super) fn prefill(import: Import) -> Option<AnyView> {
    let query = untrack(router::query);
    let Route::Object(original, _) = Route::parse(query.get(ORIGINAL)?) else { return None };
    let (name, cluster) = (original.qualified_name(), untrack(|| console::cluster_name(&original.cluster)));
    let is_beside = original.cluster == import.cluster.get_untracked()
        && original.namespace == Some(import.namespace.get_untracked())
        && WORKLOADS.iter().chain([&PODS]).any(|kind| *kind == original.resource);
    let request = ExportRequest { objects: vec![original], name: query.get(NAME).map(str::to_owned), reveal: false };
    let (is_hidden, task) = (RwSignal::new(false), LatestTask::default());
    let load = Callback::new(move |reveal| {
        let sent = export_objects(ExportRequest { reveal, ..request.clone() });
        import.planning.set(true);
        task.spawn(async move {
            match sent.await {
                Ok(export) => {
                    is_hidden.set(export.hidden);
                    import.kept.set(export.text.clone());
                    import.text.set(export.text);
                }
                Err(error) => import.error.set(Some(error.into())),
            }
            import.planning.set(false);
        });
    });
    load.run(false);
    let reveal = Callback::new(move |()| {
        let question = t!("Load it again and lose your changes?", "重新加载并放弃您的修改？");
        if !untrack(|| import.is_unsaved()) || window().confirm_with_message(&question) != Ok(false) {
            load.run(true);
        }
    });
    let words = t!(
        "A copy of {name} in {cluster}. What it refers to, such as ConfigMaps and volumes, is not copied.",
        "这是 {cluster} 中 {name} 的副本。它所引用的对象（如配置字典和存储卷）不会被复制。"
    );
    let hidden = move || {
        let words = t!("Reveal the values to save it.", "显示密文后才能保存。");
        is_hidden.get().then(|| view! { <div class="row">{words}{reveal_button(reveal)}</div> })
    };
    let shared = is_beside.then(|| {
        let words = t!(
            "Its pods have the labels of the original's, so the same Services would send them requests. Change the labels and the selector below.",
            "它的容器组与原对象的容器组标签相同，同样的服务也会把请求发给它们。请在下方修改标签和选择器。"
        );
        view! { <Notice tone=Tone::Warning>{words}</Notice> }
    });
    Some(view! { <Notice>{words}{hidden}</Notice>{shared} }.into_any())
}
