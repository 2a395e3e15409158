//! Importing a text of manifests: first a plan made of dry runs, then one write for each of its steps. And exporting one.

pub mod actions;
#[cfg(feature = "server")]
pub mod address;
pub mod apply;
#[cfg(feature = "server")]
pub mod convert;
mod generated;
#[cfg(feature = "server")]
pub mod plan;
#[cfg(feature = "server")]
pub mod portable;
#[cfg(feature = "server")]
pub mod write;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::generated::Generated;
use crate::base::resource::ObjectRef;

use crate::base::finding::Finding;
use crate::review::{Diff, Notice};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExportRequest {
    pub objects: Vec<ObjectRef>,
    /// Another name for the only object.
    pub name: Option<String>,
    /// Whether the text may hold the values of Secrets.
    pub reveal: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Export {
    pub text: String,
    /// Whether a Secret's values are left out, so that the text does not apply.
    pub hidden: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImportRequest {
    pub cluster: String,
    /// For the documents that name none.
    pub namespace: String,
    pub text: String,
    /// Whether the diffs may show the values of Secrets.
    pub reveal: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    /// About the text as a whole. After an error there are no steps.
    pub findings: Vec<Finding>,
    pub steps: Vec<Step>,
    pub conversion: Option<Conversion>,
}

/// The text again, for documents in an API version that the cluster does not serve.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conversion {
    /// The one that it does serve.
    pub version: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    pub line: usize,
    pub kind: String,
    pub write: Write,
    pub effect: Effect,
    pub findings: Vec<Finding>,
    pub notices: Vec<Notice>,
    pub sides: Option<Diff>,
    /// The fields and list items that the object loses.
    pub removed: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Effect {
    Create,
    /// It needs an earlier document to exist, so the cluster can only judge it when its turn comes.
    CreateLater,
    Change,
    /// The same for an object that exists, whose definition an earlier document changes.
    ChangeLater,
    /// The object has these values already, and only its record of the applied file changes.
    Record,
    Unchanged,
    /// It has a `generateName`, and an earlier try may have made its object.
    SentBefore,
    Refused,
}

impl Effect {
    pub fn writes(self) -> bool {
        matches!(self, Self::Create | Self::CreateLater) || self.changes()
    }

    pub fn changes(self) -> bool {
        matches!(self, Self::Change | Self::ChangeLater | Self::Record)
    }
}

/// One write, as the user saw it in the plan. It is refused if the cluster no longer matches.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Write {
    pub object: ObjectRef,
    pub manifest: Value,
    /// The object to change; none to create one.
    pub seen: Option<ObjectVersion>,
    /// Whether an earlier document changes the definition of its kind, which takes a moment to come into force.
    pub redefined: bool,
    /// The fields that the write takes from Helm, controllers and the like. It is sent only if the user agrees to these.
    pub takeovers: Vec<Takeover>,
}

/// Enough to tell whether an object is still as the plan found it, without a Secret's values.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ObjectVersion {
    pub uid: String,
    pub resource_version: String,
    /// The API version that it was read in.
    pub version: String,
    /// Of its editable part.
    pub digest: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Takeover {
    pub field: String,
    pub manager: String,
}

/// A write that went through.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Written {
    pub object: ObjectRef,
    pub warnings: Vec<Finding>,
}
