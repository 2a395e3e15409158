//! The page that creates an object.

use std::time::Duration;

use futures::future::LocalBoxFuture;
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::route::Route;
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
use super::page::{Frame, noun, page};
use super::start::start;
use crate::runtime::{console, permissions, router};
use crate::widgets::{ErrorScreen, Loading, Notice};

/// How long typing must pause before the cluster is asked whether the name is taken.
const PAUSE: Duration = Duration::from_millis(300);

/// A new draft, and what to say about what it was filled in with.
pub type Prefilled = Result<(Draft, Option<String>), Error>;

/// What features add to the create page.
#[derive(Clone, Copy)]
pub struct CreateParts {
    pub previews: Previews,
    /// The page of a resource for whoever chooses YAML.
    pub from_yaml: fn(String) -> AnyView,
    /// Adds what the URL asks for to a new draft.
    pub prefill: fn(Draft, ObjectRef) -> LocalBoxFuture<'static, Prefilled>,
}

#[component]
pub fn CreatePage(resource: String, parts: CreateParts) -> impl IntoView {
    let (mode, (cluster, namespace)) = (router::parameter("mode"), console::destination());
    move || {
        if mode.get() == "yaml" {
            return (parts.from_yaml)(resource.clone());
        }
        let namespace = (!kind(&resource).cluster_scoped).then(|| namespace.get());
        let mut home = ObjectRef { cluster: cluster.get(), resource: resource.clone(), namespace, name: String::new() };
        let started = RwSignal::new(None);
        spawn_local(async move {
            let draft = async { (parts.prefill)(start(&mut home).await?, home.clone()).await }.await;
            started.try_set(Some(draft.map(|draft| (draft, home))));
        });
        let view = move || match started.get() {
            None => view! { <Loading /> }.into_any(),
            Some(Ok(((draft, notice), home))) => untrack(|| create(draft, notice, home, parts.previews)),
            Some(Err(error)) => view! { <ErrorScreen error=error /> }.into_any(),
        };
        view.into_any()
    }
}

fn create(draft: Draft, notice: Option<String>, home: ObjectRef, previews: Previews) -> AnyView {
    let noun = noun(&draft);
    let editor = Editor::new(draft, home.clone(), draw, previews);
    let name = editor.watch_all(|draft| Object::of(draft.object()).metadata().name().to_owned());
    Effect::new(move || {
        let object = ObjectRef { name: name.get(), ..editor.home.get_value() };
        spawn_local(check_name(editor, name, object));
    });
    let query = create_query(&home);
    let frame = Frame {
        title: t!("Create {noun}", "创建{noun}"),
        facts: ().into_any(),
        notices: notice.map(|words| view! { <Notice>{words}</Notice> }).into_any(),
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
        editor.change(|draft| draft.add_server_error("metadata.name", message, Severity::Refused));
    }
}
