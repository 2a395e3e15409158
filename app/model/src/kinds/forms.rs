//! The draft for an object of any kind: through its designed form where there is one for its API version, and else
//! through the cluster's schema alone.

use serde_json::Value;

use crate::base::resource::ApiResource;
use crate::features::access::forms as access;
use crate::features::configuration::forms as configuration;
use crate::features::devices::forms as devices;
use crate::features::network::forms as network;
use crate::features::workloads::forms::{self as workloads, EMBEDDED};
use crate::form::{Draft, Form};
use crate::kube::dra;
use crate::kube::resources::*;
use crate::kube::schema::Schema;
use crate::kube::views::Object;

/// The designed forms. They are apart from [`Kind`](super::Kind), which is in the first download.
pub static FORMS: &[(&str, &Form)] = &[
    (DAEMON_SETS, &workloads::DAEMON_SET),
    (DEPLOYMENTS, &workloads::DEPLOYMENT),
    (STATEFUL_SETS, &workloads::STATEFUL_SET),
    (JOBS, &workloads::JOB),
    (CRON_JOBS, &workloads::CRON_JOB),
    (PODS, &workloads::POD),
    (AUTOSCALERS, &workloads::HORIZONTAL_POD_AUTOSCALER),
    (DISRUPTION_BUDGETS, &workloads::DISRUPTION_BUDGET),
    (NAMESPACES, &workloads::NAMESPACE),
    (QUOTAS, &workloads::QUOTA),
    (SERVICES, &network::SERVICE),
    (INGRESSES, &network::INGRESS),
    (NETWORK_POLICIES, &network::NETWORK_POLICY),
    (CONFIG_MAPS, &configuration::CONFIG_MAP),
    (SECRETS, &configuration::SECRET),
    (VOLUME_CLAIMS, &configuration::VOLUME_CLAIM),
    (dra::CLAIMS, &devices::RESOURCE_CLAIM),
    (dra::TEMPLATES, &devices::RESOURCE_CLAIM_TEMPLATE),
    (dra::CLASSES, &devices::DEVICE_CLASS),
    (ROLES, &access::ROLE),
    (CLUSTER_ROLES, &access::CLUSTER_ROLE),
    (ROLE_BINDINGS, &access::ROLE_BINDING),
    (CLUSTER_ROLE_BINDINGS, &access::CLUSTER_ROLE_BINDING),
];

fn form(resource: &str, api_version: &str) -> &'static Form {
    FORMS
        .iter()
        .find(|(own, _)| *own == resource)
        .and_then(|(_, form)| form.in_version(api_version))
        .unwrap_or(&Form::GENERATED)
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
