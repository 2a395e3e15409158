//! What a create form starts from. For a form with several API versions that takes the cluster: which one it serves,
//! which fields it drops, and the object to duplicate.

use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::route::Route;
use kubridge_model::base::text::Text;
use kubridge_model::form::{Draft, Form, duplicate};
use kubridge_model::text;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::destination::create_query;
use crate::runtime::router;
use crate::widgets::{ErrorScreen, Loading};

pub fn duplicate_object(object: ObjectRef) {
    let query = create_query(&object).with("from", &object.name);
    router::go(&router::href(&Route::Create(object.resource), query));
}

pub fn with_draft(
    form: &'static Form,
    home: ObjectRef,
    not_served: fn(&str) -> Text,
    page: impl Fn(Draft, ObjectRef) -> AnyView + Send + 'static,
) -> AnyView {
    if !form.has_versions() {
        return page(Draft::create(form, home.namespace.as_deref()), home);
    }
    let (draft, from) = (RwSignal::new(None), router::query().get("from").unwrap_or_default().to_owned());
    let source = ObjectRef { name: from, ..home.clone() };
    spawn_local(async move {
        draft.try_set(Some(ask(form, source, not_served).await));
    });
    let view = move || match draft.get() {
        None => view! { <Loading /> }.into_any(),
        Some(Ok(draft)) => untrack(|| page(draft, home.clone())),
        Some(Err(error)) => view! { <ErrorScreen error=error /> }.into_any(),
    };
    view.into_any()
}

/// A `source` without a name gives a blank draft.
async fn ask(form: &'static Form, source: ObjectRef, not_served: fn(&str) -> Text) -> Result<Draft, Error> {
    let all = kubridge_api::shell::served_resources(source.cluster.clone(), false).await?;
    let served = all.iter().find(|served| served.resource == source.resource);
    let version = served.ok_or_else(|| Error::new(ErrorKind::NotServed, not_served(&source.cluster)))?.api_version();
    let form = form.in_version(&version).ok_or_else(|| {
        Error::invalid(text!(
            "There is no form for this kind in {version}. Create it from YAML.",
            "{version} 的此类对象没有表单。请从 YAML 创建。"
        ))
    })?;
    let mut draft = Draft::create(form, source.namespace.as_deref());
    if !source.name.is_empty() {
        let mut copy = duplicate(&kubridge_api::review::open_object(source.clone()).await?.object);
        for part in ["metadata", "spec"] {
            draft = draft.starting_with(part, copy[part].take());
        }
    }
    if let Some(probe) = form.probe() {
        let namespace = source.namespace.clone().or_else(|| Some("default".to_owned()));
        // If the cluster does not tell, every field is offered.
        draft.dropped =
            kubridge_api::form::dropped_keys(ObjectRef { namespace, ..source }, probe).await.unwrap_or_default();
    }
    Ok(draft)
}
