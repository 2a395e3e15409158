//! What a create form starts from. That takes the cluster: which version it serves, its schema, which fields it
//! drops, and the object to duplicate.

use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::route::Route;
use kubridge_model::form::{Draft, duplicate};
use kubridge_model::kinds::forms::new_draft;
use kubridge_model::kinds::{Action, kind};
use kubridge_model::text;
use leptos::prelude::*;

use super::destination::create_query;
use crate::runtime::{router, schemas};

pub fn duplicate_object(object: ObjectRef) {
    create_in(&object, "from", &object.name);
}

/// Opens the create page of a place, with one more parameter.
pub fn create_in(place: &ObjectRef, key: &str, value: &str) {
    router::go(&router::href(&Route::Create(place.resource.clone()), create_query(place).with(key, value)));
}

/// `home` loses its namespace if its kind has none.
pub async fn blank_draft(home: &mut ObjectRef) -> Result<Draft, Error> {
    let served = kubridge_api::form::served(home.cluster.clone(), home.resource.clone()).await?;
    if let Some(why) = kind(&home.resource).view_only {
        return Err(Error::invalid(why.into()));
    }
    if !served.supports("create") {
        let kind = &served.kind;
        return Err(Error::invalid(text!("A {kind} cannot be created.", "{kind} 不能创建。")));
    }
    let schema = schemas::get(&home.cluster, &served.api_version(), &served.kind, 0.0).await;
    home.namespace.take_if(|_| !served.namespaced);
    Ok(new_draft(&served, home.namespace.as_deref().unwrap_or_default(), schema))
}

pub async fn start(home: &mut ObjectRef) -> Result<Draft, Error> {
    let from = untrack(router::query).get("from").map(str::to_owned);
    let mut draft = blank_draft(home).await?;
    if let Some(name) = from.filter(|_| kind(&home.resource).detail_actions.contains(&Action::Duplicate)) {
        let mut copy = duplicate(&kubridge_api::review::open_object(ObjectRef { name, ..home.clone() }).await?.object);
        for part in ["metadata", "spec"] {
            draft = draft.starting_with(part, copy[part].take());
        }
    }
    if let Some(probe) = draft.form.probe() {
        let place =
            ObjectRef { namespace: home.namespace.clone().or_else(|| Some("default".to_owned())), ..home.clone() };
        // If the cluster does not tell, every field is offered.
        draft.dropped = kubridge_api::form::dropped_keys(place, probe).await.unwrap_or_default();
    }
    Ok(draft)
}
