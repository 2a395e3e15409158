//! The draft for an object of any kind: through its designed form where there is one for its API version, and else
//! through the cluster's schema alone.

use serde_json::Value;

use super::kind;
use crate::base::resource::ApiResource;
use crate::features::workloads::forms::EMBEDDED;
use crate::form::{Draft, Form};
use crate::kube::schema::Schema;
use crate::kube::views::Object;

fn form(resource: &str, api_version: &str) -> &'static Form {
    kind(resource).form.and_then(|form| form.in_version(api_version)).unwrap_or(&Form::GENERATED)
}

pub fn new_draft(served: &ApiResource, namespace: &str, schema: Option<Schema>) -> Draft {
    let api_version = served.api_version();
    Draft::create(form(&served.resource, &api_version), served.namespaced.then_some(namespace))
        .starting_with("apiVersion", api_version.into())
        .starting_with("kind", served.kind.as_str().into())
        .with_schema(schema, EMBEDDED)
}

pub fn edit_draft(resource: &str, object: Value, schema: Option<Schema>) -> Draft {
    Draft::edit_with_schema(form(resource, Object::of(&object).api_version()), object, schema, EMBEDDED)
}
