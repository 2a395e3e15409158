//! The one path by which forms, YAML and rollbacks write: dry run, diff, confirm, write.

mod merge;
mod merge_keys;
mod notices;
pub mod secret;
mod server_set;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::merge::{Clash, Merged, drop_new_nulls, field_path, merge, merge_patch};
pub(crate) use self::merge_keys::{is_bag, keyed};
pub use self::notices::{Notice, managers, notices};
pub use self::server_set::{editable, importable, with_server_fields};
use crate::base::resource::ObjectRef;
use crate::base::text::Text;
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
pub struct Opened {
    pub object: Value,
    pub may_edit: Verdict,
}

/// An object as the YAML dialog shows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shown {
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
    pub sides: Option<Sides>,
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
pub struct Sides {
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
    pub fields: Vec<Contested>,
}

/// Both values of a field, as YAML. None stands for "removed".
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contested {
    pub field: String,
    pub mine: Option<String>,
    pub theirs: Option<String>,
}

/// A text that should hold one YAML value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reading {
    pub value: Option<Value>,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Severity {
    Error,
    Warning,
}

/// A place in a text. Both numbers start at 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub line: usize,
    pub column: usize,
}

/// An objection of the YAML reader or of the API server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub severity: Severity,
    /// In the API server's spelling, `spec.containers[0].image`; empty if it is about no one field.
    pub field: String,
    pub message: Text,
    pub place: Option<Place>,
    /// The title and the path of the console's page that does what was meant.
    pub page: Option<Box<(Text, String)>>,
}

impl Finding {
    pub fn error(field: &str, message: Text) -> Self {
        Self { severity: Severity::Error, field: field.to_owned(), message, place: None, page: None }
    }

    pub fn warning(field: &str, message: Text) -> Self {
        Self { severity: Severity::Warning, ..Self::error(field, message) }
    }

    pub fn at(self, place: Place) -> Self {
        Self { place: Some(place), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
