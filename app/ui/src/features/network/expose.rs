//! Opening the form of a Service or an Ingress, filled in from what it is to expose.

use kubridge_api::review::open_object;
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::network::expose::{exposer, exposing};
use kubridge_model::form::Draft;
use leptos::prelude::*;

use crate::form;
use crate::runtime::router;

/// Holds `resource/name`.
const PARAMETER: &str = "expose";

pub fn open(object: ObjectRef) {
    let value = format!("{}/{}", object.resource, object.name);
    form::create_in(&object.sibling(exposer(&object.resource), ""), PARAMETER, &value);
}

pub async fn prefill(draft: Draft, home: &ObjectRef) -> Result<(Draft, Option<String>), Error> {
    let query = untrack(router::query);
    let given = query.get(PARAMETER).and_then(|given| given.split_once('/'));
    let Some((resource, name)) = given.filter(|(resource, _)| exposer(resource) == home.resource) else {
        return Ok((draft, None));
    };
    let (own_name, spec) = exposing(resource, &open_object(home.sibling(resource, name)).await?.object);
    let words = match draft.form.kind {
        "Service" => t!(
            "Filled in from {name}. To reach it by a host name, choose Expose on the Service afterwards.",
            "已根据 {name} 填写。如需通过域名访问，请在保存后于服务页面点击“对外暴露”。"
        ),
        _ => t!("Filled in from the Service {name}. Add its host name.", "已根据服务 {name} 填写。请补充域名。"),
    };
    Ok((draft.starting_with("metadata.name", own_name.into()).starting_with("spec", spec), Some(words)))
}
