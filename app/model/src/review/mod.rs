//! The one path by which forms, YAML and rollbacks write: dry run, diff, confirm, write.

mod autoscaler;
#[cfg(feature = "server")]
pub mod decoding_error;
#[cfg(feature = "server")]
pub mod differences;
#[cfg(feature = "server")]
pub mod findings;
mod merge;
mod merge_keys;
mod notices;
#[cfg(feature = "server")]
mod pod_claims;
#[cfg(feature = "server")]
pub mod pod_warnings;
#[cfg(feature = "server")]
pub mod redact;
pub mod secret;
mod server_set;
#[cfg(feature = "server")]
pub mod sides;
#[cfg(feature = "server")]
pub mod target;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::autoscaler::autoscaler_notice;
pub use self::merge::{MergeConflict, Merged, drop_new_nulls, field_path, merge, merge_patch};
pub(crate) use self::merge_keys::{is_granular_map, keyed};
pub use self::notices::{Notice, managers, notices};
pub(crate) use self::server_set::SERVER_METADATA;
pub use self::server_set::{editable, importable, with_server_fields};
use crate::base::finding::Finding;
use crate::base::resource::ObjectRef;
use crate::kube::access::Verdict;

/// What the user wants written. Only the differences between `original` and `draft` count as the user's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    pub object: ObjectRef,
    /// The object that the draft started from; none for a new one.
    pub original: Option<Value>,
    pub draft: Value,
    /// Fields that must still be as in `original`: someone else's change to one refuses the write, and is not merged.
    #[serde(default)]
    pub pinned: Vec<String>,
}

/// An object read for editing, straight from the cluster and with a Secret's values.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EditableObject {
    pub object: Value,
    pub may_edit: Verdict,
}

/// An object as the YAML dialog shows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ObjectYaml {
    pub text: String,
    /// None while a Secret's values are hidden: they have not left the server then.
    pub object: Option<Value>,
    pub may_edit: Verdict,
}

/// A change to look at. Nothing is written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proposal {
    pub change: Change,
    /// The draft as the user retyped it, which replaces the change's own.
    pub text: Option<String>,
    pub resolution: Option<Resolution>,
    /// Whether a Secret's values may be shown.
    pub reveal: bool,
    /// A form writes base64 itself, so a binary value in its draft is no mistake.
    pub is_from_form: bool,
}

/// The user's answer to a [`Conflict`]. It names the object that was shown, so it settles nothing that moved later.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Resolution {
    pub live: Value,
    /// The fields that take the cluster's value. The other contested fields take the user's.
    pub yielded: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Review {
    /// The change that the sides show; none if the text could not be read.
    pub change: Option<Change>,
    /// None when the user's own text stays in the editor.
    pub sides: Option<Diff>,
    pub findings: Vec<Finding>,
    pub notices: Vec<Notice>,
    pub conflict: Option<Conflict>,
    /// Whether the cluster would keep the object as it is.
    pub unchanged: bool,
}

impl Review {
    pub fn can_be_confirmed(&self) -> bool {
        self.change.is_some()
            && self.conflict.is_none()
            && !self.unchanged
            && !self.findings.iter().any(Finding::is_error)
    }
}

/// An object before and after a write, as YAML.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diff {
    /// Empty for a new object.
    pub before: String,
    pub after: String,
    /// Whether placeholders stand for a Secret's values.
    pub hidden: bool,
}

/// Fields that both the user and someone else changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conflict {
    pub live: Value,
    pub fields: Vec<ConflictingField>,
}

/// Both values of a field, as YAML. None stands for "removed".
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConflictingField {
    pub field: String,
    pub mine: Option<String>,
    pub theirs: Option<String>,
}

/// A text that should hold one YAML value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ParsedYaml {
    pub value: Option<Value>,
    pub findings: Vec<Finding>,
}
