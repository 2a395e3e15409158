//! Names for resource types and objects. A resource is spelt as kubectl spells it: `pods`, `daemonsets.apps`.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};

/// The plural and the API group of a resource.
pub fn split(resource: &str) -> (&str, &str) {
    resource.split_once('.').unwrap_or((resource, ""))
}

/// The API group and the version of an `apiVersion`. The core group is empty.
pub fn split_api_version(api_version: &str) -> (&str, &str) {
    api_version.split_once('/').unwrap_or(("", api_version))
}

/// Whether a CustomResourceDefinition adds the resource, as far as its group tells.
pub fn is_custom(resource: &str) -> bool {
    const ADD_ONS: [&str; 3] = ["gateway.networking.k8s.io", "snapshot.storage.k8s.io", "autoscaling.k8s.io"];
    let group = split(resource).1;
    group.contains('.') && (!group.ends_with(".k8s.io") || ADD_ONS.contains(&group))
}

/// Escapes text so that it stays one segment of a URL's path.
pub fn path_segment(text: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
    utf8_percent_encode(text, RESERVED).to_string()
}

/// Where one object lives.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ObjectRef {
    pub cluster: String,
    pub resource: String,
    pub namespace: Option<String>,
    pub name: String,
}

impl ObjectRef {
    /// Another object of the same cluster and namespace.
    pub fn sibling(&self, resource: &str, name: &str) -> Self {
        Self { resource: resource.to_owned(), name: name.to_owned(), ..self.clone() }
    }

    /// `namespace/name`, or the name alone.
    pub fn qualified_name(&self) -> String {
        match &self.namespace {
            Some(namespace) => format!("{namespace}/{}", self.name),
            None => self.name.clone(),
        }
    }
}

/// An object as the user saw it. The uid keeps an action from reaching a later object of the same name.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Target {
    pub object: ObjectRef,
    pub uid: String,
}

/// A resource type as one cluster serves it, in the version that the cluster prefers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ApiResource {
    pub resource: String,
    pub version: String,
    pub kind: String,
    pub namespaced: bool,
    pub verbs: Vec<String>,
    /// Such as `po` for pods.
    #[serde(default)]
    pub short_names: Vec<String>,
}

impl ApiResource {
    pub fn by_kind<'a>(all: &'a [Self], api_version: &str, kind: &str) -> Option<&'a Self> {
        all.iter().find(|served| served.kind == kind && served.api_version() == api_version)
    }

    pub fn api_version(&self) -> String {
        match split(&self.resource) {
            (_, "") => self.version.clone(),
            (_, group) => format!("{group}/{}", self.version),
        }
    }

    /// The plural with the capitals of the kind: `NetworkPolicies`.
    pub fn plural_kind(&self) -> String {
        let plural = split(&self.resource).0;
        let shared = self.kind.bytes().zip(plural.bytes()).take_while(|(one, other)| one.eq_ignore_ascii_case(other));
        let shared = shared.count();
        match (self.kind.get(..shared), plural.get(shared..)) {
            (Some(start), Some(end)) if shared > 0 => [start, end].concat(),
            _ => self.kind.clone(),
        }
    }

    pub fn supports(&self, verb: &str) -> bool {
        self.verbs.iter().any(|served| served == verb)
    }
}
