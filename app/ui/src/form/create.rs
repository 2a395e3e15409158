//! The page that creates an object.

use std::time::Duration;

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::route::Route;
use kubridge_model::base::text::Text;
use kubridge_model::form::{Draft, Severity};
use kubridge_model::kinds::kind;
use kubridge_model::kube::access::{Permission, Verb};
use kubridge_model::kube::views::Object;
use kubridge_model::text;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::destination::create_query;
use super::editor::{Editor, Previews};
use super::field::draw;
use super::page::{Frame, page};
use crate::runtime::language::Localize;
use crate::runtime::{console, permissions, router};

/// How long typing must pause before the cluster is asked whether the name is taken.
const PAUSE: Duration = Duration::from_millis(300);

/// What features add to the create page.
#[derive(Clone, Copy)]
pub struct CreateParts {
    pub previews: Previews,
    /// The page for a kind without a form, and for whoever chooses YAML.
    pub from_yaml: fn() -> AnyView,
    /// Adds what the URL asks for to a new draft, and gives a notice that says so.
    pub prefill: fn(Draft, &ObjectRef) -> (Draft, Option<AnyView>),
    /// What to say of a cluster that serves none of a form's several API versions.
    pub not_served: fn(&str) -> Text,
}

#[component]
pub fn CreatePage(resource: String, parts: CreateParts) -> impl IntoView {
    let (mode, (cluster, namespace)) = (router::parameter("mode"), console::destination());
    move || match kind(&resource).form.filter(|_| mode.get() != "yaml") {
        Some(form) => {
            let (cluster, namespace) = (cluster.get(), form.is_namespaced().then(|| namespace.get()));
            let home = ObjectRef { cluster, resource: resource.clone(), namespace, name: String::new() };
            untrack(|| {
                super::start::with_draft(form, home, parts.not_served, move |draft, home| create(draft, home, parts))
            })
        }
        None => (parts.from_yaml)(),
    }
}

fn create(draft: Draft, home: ObjectRef, parts: CreateParts) -> AnyView {
    let form = draft.form;
    let (draft, notice) = (parts.prefill)(draft, &home);
    let editor = Editor::new(draft, home.clone(), draw, parts.previews);
    let name = Memo::new(move |_| Object::of(editor.draft.read().object()).metadata().name().to_owned());
    Effect::new(move || {
        let object = ObjectRef { name: name.get(), ..editor.home.get_value() };
        spawn_local(check_name(editor, name, object));
    });
    let query = create_query(&home);
    let noun = form.title.localize();
    let frame = Frame {
        title: t!("Create {noun}", "创建{noun}"),
        facts: ().into_any(),
        notices: notice.into_any(),
        cancel_href: router::href(&Route::List(home.resource.clone()), query),
        may_save: permissions::verdict(Permission::new(Verb::Create, home)),
    };
    page(editor, frame)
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
