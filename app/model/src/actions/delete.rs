//! Deleting an object.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::actions::{ActionSpec, Method, Rights, Write, WriteAction, kubectl, refusal};
use crate::base::error::{Error, ErrorKind};
use crate::base::icon::Icon;
use crate::base::resource::{ObjectRef, Target};
use crate::base::text::{Label, Text};
use crate::kube::access::Verb;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Delete(pub Propagation);

impl ActionSpec for Delete {
    const LABEL: Label = Label("Delete", "删除");
    const ICON: Icon = Icon::TRASH;
    const DANGEROUS: bool = true;

    fn rights(object: &ObjectRef) -> Rights {
        Rights::to(Verb::Delete, object)
    }
}

impl WriteAction for Delete {
    const AUDIT_CODE: &str = "delete";
    const DONE: Label = Label("Deleted", "已删除");

    fn write(&self, target: &Target, _: &Value, _: Timestamp) -> Result<Write, Error> {
        let options = json!({"propagationPolicy": self.0, "preconditions": {"uid": target.uid}});
        Ok(Write::new(Method::Delete, &target.object, options))
    }

    fn kubectl(&self, target: &Target) -> String {
        let cascade = match self.0 {
            Propagation::Background => "",
            Propagation::Foreground => " --cascade=foreground",
            Propagation::Orphan => " --cascade=orphan",
        };
        kubectl::command(target, "delete") + cascade
    }

    fn explain(error: Error, target: &Target) -> Error {
        if error.kind == ErrorKind::Conflict {
            Error { detail: error.detail, ..refusal::replaced(target) }
        } else {
            error
        }
    }
}

/// What becomes of a deleted object's dependents. The variants are spelt as the API spells them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Propagation {
    #[default]
    Background,
    Foreground,
    Orphan,
}

/// Whether a listed row still stands for an object of the cluster.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Presence {
    /// With a warning for each tool or owner that would make it again.
    InCluster(Vec<Text>),
    OnlyInCache,
}
