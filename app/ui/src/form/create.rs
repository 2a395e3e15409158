//! The page that creates an object.

use std::time::Duration;

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::route::{Query, Route};
use kubridge_model::form::{Draft, Severity};
use kubridge_model::kinds::kind;
use kubridge_model::kube::access::{Permission, Verb};
use kubridge_model::kube::views::Object;
use kubridge_model::text;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::editor::{Editor, Previews};
use super::field::draw;
use super::page::{Frame, page};
use crate::runtime::language::Localize;
use crate::runtime::{console, permissions, router};
use crate::widgets::Notice;

/// How long typing must pause before the cluster is asked whether the name is taken.
const PAUSE: Duration = Duration::from_millis(300);

#[component]
pub fn CreatePage(
    resource: String,
    previews: Previews,
    /// The page for a kind without a form, and for whoever chooses YAML.
    from_yaml: fn() -> AnyView,
) -> impl IntoView {
    let (mode, (cluster, namespace)) = (router::parameter("mode"), console::destination());
    move || match kind(&resource).form.filter(|_| mode.get() != "yaml") {
        Some(form) => {
            let (cluster, namespace) = (cluster.get(), form.is_namespaced().then(|| namespace.get()));
            let home = ObjectRef { cluster, resource: resource.clone(), namespace, name: String::new() };
            untrack(|| super::start::with_draft(form, home, move |draft, home| create(draft, home, previews)))
        }
        None => from_yaml(),
    }
}

fn create(mut draft: Draft, home: ObjectRef, previews: Previews) -> AnyView {
    let form = draft.form;
    let gate = router::query().get("gate").filter(|_| home.resource == "pods").map(str::to_owned);
    if let Some(gate) = &gate {
        draft = draft.starting_with("spec.schedulingGates", serde_json::json!([{"name": gate}]));
    }
    let editor = Editor::new(draft, home.clone(), draw, previews);
    let name = Memo::new(move |_| Object::of(editor.draft.read().object()).metadata().name().to_owned());
    Effect::new(move || {
        let object = ObjectRef { name: name.get(), ..editor.home.get_value() };
        spawn_local(check_name(editor, name, object));
    });
    let query =
        Query::default().with("cluster", &home.cluster).with("namespace", home.namespace.as_deref().unwrap_or(""));
    let noun = form.title.localize();
    let frame = Frame {
        title: t!("Create {noun}", "创建{noun}"),
        facts: ().into_any(),
        notices: gate.map(gate_notice).into_any(),
        cancel_href: router::href(&Route::List(home.resource.clone()), query),
        may_save: permissions::verdict(Permission::new(Verb::Create, home)),
    };
    page(editor, frame)
}

fn gate_notice(gate: String) -> AnyView {
    let words = t!(
        "The pod starts with the scheduling gate “{gate}”. Rename it or add others under Settings.",
        "此容器组带有调度门 “{gate}”。可在“容器组设置”中改名或添加更多。"
    );
    view! { <Notice>{words}</Notice> }.into_any()
}

/// A user who may not read the object learns of it from the dry run instead.
async fn check_name(editor: Editor, name: Memo<String>, object: ObjectRef) {
    let asked = object.name.clone();
    let is_current = || !asked.is_empty() && name.try_get_untracked().as_ref() == Some(&asked);
    gloo_timers::future::sleep(PAUSE).await;
    if is_current() && kubridge_api::form::exists(object).await.unwrap_or_default() && is_current() {
        let message = text!("“{asked}” already exists. Choose another name.", "“{asked}” 已存在，请换一个名称。");
        editor.draft.write().add_server_error("metadata.name", message, Severity::Refused);
    }
}
