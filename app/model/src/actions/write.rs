//! The request that an action sends.

use serde_json::{Value, json};

use crate::base::resource::{ObjectRef, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Create,
    Delete,
    JsonPatch,
    MergePatch,
    StrategicMergePatch,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Write {
    pub method: Method,
    pub object: ObjectRef,
    pub subresource: Option<&'static str>,
    pub body: Value,
}

impl Write {
    pub fn new(method: Method, object: &ObjectRef, body: Value) -> Self {
        Self { method, object: object.clone(), subresource: None, body }
    }

    /// Sets fields of the spec. A uid cannot be changed, so the patch fails on a later object of the same name.
    pub fn merge_spec(target: &Target, spec: Value) -> Self {
        Self::new(Method::MergePatch, &target.object, json!({"metadata": {"uid": target.uid}, "spec": spec}))
    }

    pub fn on_subresource(self, subresource: &'static str) -> Self {
        Self { subresource: Some(subresource), ..self }
    }
}
