//! An object under edit, and all that the form remembers about it.

use std::sync::OnceLock;

use serde_json::Value;

use super::document::Document;
use super::{Embedded, FieldFault, Form, LabelSync, Node};
use crate::kube::schema::Schema;

#[derive(Clone, Debug)]
pub struct Draft {
    pub form: &'static Form,
    /// Without one, whatever the form lacks is edited as YAML.
    pub(super) schema: Option<Schema>,
    pub(super) embedded: &'static [Embedded],
    pub(super) document: Document,
    /// The cluster's object, or the blank one.
    pub(super) start: Value,
    pub(super) creating: bool,
    /// What is wrong with the cluster's object as it is. The cluster took it, so that does not stop a save.
    /// It is worked out on first need, so that a large object opens at once.
    pub(super) inherited: OnceLock<Vec<FieldFault>>,
    pub(super) server_errors: Vec<ServerError>,
    /// Each of the form's switches, and whether it is on. An existing object has none.
    pub(super) label_syncs: Vec<(&'static LabelSync, bool)>,
    /// The keys that the cluster dropped from the form's probe.
    pub dropped: Vec<String>,
}

/// A message from the cluster, on the field that it speaks of.
#[derive(Clone, Debug)]
pub(super) struct ServerError {
    pub fault: FieldFault,
    pub node: Node,
    /// The value that was judged. The message goes when it changes.
    pub about: Value,
}

impl Draft {
    pub fn object(&self) -> &Value {
        &self.document.value
    }

    /// The cluster's object that the draft was made from.
    pub fn original(&self) -> Option<&Value> {
        (!self.creating).then_some(&self.start)
    }

    pub fn is_new(&self) -> bool {
        self.creating
    }

    /// The JSON at a node's place, or null.
    pub fn value(&self, node: &Node) -> &Value {
        self.document.get(&node.place)
    }
}
