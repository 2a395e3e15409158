//! One request about a resource. It is described by the right that it needs, so the two cannot drift apart.

use http::header::{ACCEPT, CONTENT_TYPE};
use http::{Method, Request};
use kubridge_model::base::audit::changes::changed_fields;
use kubridge_model::base::error::Error;
use kubridge_model::base::resource;
use kubridge_model::base::resource::{ApiResource, ObjectRef, path_segment};
use kubridge_model::kube::access::{Permission, Verb};
use kubridge_model::kube::field_manager;
use kubridge_model::text;
use serde_json::Value;

use super::Intent;
use crate::store::audit::AuditEntry;

const JSON: &str = "application/json";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PatchType {
    Json,
    Merge,
    Strategic,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub(super) permission: Permission,
    version: Option<String>,
    parameters: Vec<(&'static str, String)>,
    accept: &'static str,
    content_type: &'static str,
    manager: &'static str,
    body: Vec<u8>,
    /// The fields that it changes, for the audit log.
    changes: String,
    /// The audit log's name for it, if that is not its verb.
    action: Option<&'static str>,
}

#[derive(Clone, Debug)]
pub struct Reply {
    pub body: Value,
    /// The API server's `Warning` headers, as they came.
    pub warnings: Vec<String>,
}

impl Call {
    /// For a list, a watch or a create, the object's name is not part of the URL, unless a subresource follows.
    pub fn new(verb: Verb, object: &ObjectRef) -> Self {
        let permission = Permission::new(verb, object.clone());
        let (parameters, body, changes) = Default::default();
        Self {
            permission,
            version: None,
            parameters,
            accept: JSON,
            content_type: JSON,
            manager: field_manager::CONSOLE,
            body,
            changes,
            action: None,
        }
    }

    pub fn patch(object: &ObjectRef, how: PatchType, patch: &Value) -> Self {
        let content_type = match how {
            PatchType::Json => "application/json-patch+json",
            PatchType::Merge => "application/merge-patch+json",
            PatchType::Strategic => "application/strategic-merge-patch+json",
        };
        Self { content_type, ..Self::new(Verb::Patch, object).body(patch).changing(&Value::Null, patch) }
    }

    /// Tells the audit log what an edit changes, where the body alone does not.
    pub(crate) fn changing(self, before: &Value, after: &Value) -> Self {
        Self { changes: changed_fields(before, after), ..self }
    }

    /// Records it as what the user asked for, by a code of `kinds::audit_labels`.
    pub(crate) fn audited_as(self, action: &'static str) -> Self {
        Self { action: Some(action), ..self }
    }

    pub(super) fn intent(&self) -> Intent {
        if !self.permission.changes_cluster() {
            Intent::Read
        } else if self.is_dry_run() {
            Intent::DryRun
        } else {
            let action = self.action.unwrap_or(self.permission.verb.as_str());
            Intent::Write(AuditEntry::of_write(action, &self.permission, &self.body, &self.changes))
        }
    }

    /// What may have been done if no answer comes. After a dry run, nothing.
    pub(super) fn attempted(&self) -> Option<&Permission> {
        (!self.is_dry_run()).then_some(&self.permission)
    }

    fn is_dry_run(&self) -> bool {
        self.parameters.iter().any(|(key, _)| *key == "dryRun")
    }

    pub fn subresource(self, subresource: &str) -> Self {
        Self { permission: self.permission.on_subresource(subresource), ..self }
    }

    /// Instead of the version that the cluster prefers.
    pub fn version(self, version: &str) -> Self {
        Self { version: Some(version.to_owned()), ..self }
    }

    /// A parameter with an empty value is left out.
    pub fn parameter(mut self, key: &'static str, value: impl ToString) -> Self {
        self.parameters.extend(Some((key, value.to_string())).filter(|(_, value)| !value.is_empty()));
        self
    }

    /// The name under which the cluster records the fields that a write sets.
    pub(crate) fn manager(self, manager: &'static str) -> Self {
        Self { manager, ..self }
    }

    pub fn accept(self, accept: &'static str) -> Self {
        Self { accept, ..self }
    }

    pub fn body(self, body: &Value) -> Self {
        Self { body: body.to_string().into_bytes(), ..self }
    }

    pub(super) fn request(&self, served: &ApiResource) -> Result<Request<Vec<u8>>, Error> {
        let verb = self.permission.verb;
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.extend_pairs(&self.parameters);
        let method = match verb {
            Verb::Get | Verb::List => Method::GET,
            Verb::Watch => {
                query.append_pair("watch", "true");
                Method::GET
            }
            Verb::Create => Method::POST,
            Verb::Update => Method::PUT,
            Verb::Patch => Method::PATCH,
            Verb::Delete => Method::DELETE,
        };
        if matches!(verb, Verb::Create | Verb::Update | Verb::Patch) {
            query.append_pair("fieldManager", self.manager);
        }
        let request = Request::builder().method(method).uri(format!("{}?{}", self.path(served)?, query.finish()));
        let request = request.header(ACCEPT, self.accept).header(CONTENT_TYPE, self.content_type);
        request.body(self.body.clone()).map_err(Error::internal)
    }

    fn path(&self, served: &ApiResource) -> Result<String, Error> {
        let Permission { verb, object, subresource } = &self.permission;
        let (plural, group) = resource::split(&served.resource);
        let mut segments = Vec::new();
        match object.namespace.as_deref() {
            _ if !served.namespaced => {}
            None if matches!(verb, Verb::List | Verb::Watch) => {}
            Some(namespace) => segments.extend(["namespaces", namespace]),
            None => return Err(Error::invalid(text!("{plural} need a namespace.", "{plural} 需要指定名称空间。"))),
        }
        segments.push(plural);
        if subresource.is_some() || !matches!(verb, Verb::List | Verb::Watch | Verb::Create) {
            segments.push(&object.name);
        }
        segments.extend(subresource.as_deref());

        // Any of these would address something else: an empty name in a delete, the whole collection.
        if let Some(bad) = segments.iter().find(|part| matches!(**part, "" | "." | "..") || part.contains(['/', '%'])) {
            return Err(Error::invalid(text!(
                "“{bad}” cannot be the name of an object or a namespace.",
                "“{bad}” 不能作为对象或名称空间的名称。"
            )));
        }
        let prefix = api_prefix(group, self.version.as_deref().unwrap_or(&served.version));
        Ok(segments.into_iter().fold(prefix, |path, segment| format!("{path}/{}", path_segment(segment))))
    }
}

/// Where a version of a group is served.
pub(super) fn api_prefix(group: &str, version: &str) -> String {
    let version = path_segment(version);
    if group.is_empty() { format!("/api/{version}") } else { format!("/apis/{}/{version}", path_segment(group)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn uri(verb: Verb, namespace: Option<&str>, name: &str) -> Option<String> {
        let resource = "daemonsets.apps".to_owned();
        let object = ObjectRef { namespace: namespace.map(str::to_owned), name: name.into(), ..Default::default() };
        let served = ApiResource { resource, version: "v1".into(), namespaced: true, ..ApiResource::default() };
        Some(Call::new(verb, &object).request(&served).ok()?.uri().to_string())
    }

    #[test]
    fn a_name_stays_one_segment() {
        assert_eq!(uri(Verb::Watch, None, "").unwrap(), "/apis/apps/v1/daemonsets?watch=true");
        assert_eq!(uri(Verb::Get, Some("a"), "b?c=d").unwrap(), "/apis/apps/v1/namespaces/a/daemonsets/b%3Fc%3Dd?");
    }

    #[test]
    fn a_delete_can_never_address_more_than_one_object() {
        for (namespace, name) in [(Some("a"), ""), (Some("a"), ".."), (Some("a"), "b/c"), (Some(""), "b"), (None, "b")]
        {
            assert_eq!(uri(Verb::Delete, namespace, name), None, "{namespace:?} {name}");
        }
    }
}
