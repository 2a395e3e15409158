//! The traits that describe an action.

use jiff::Timestamp;
use serde_json::Value;

use crate::actions::{Rights, Write, refusal};
use crate::base::error::Error;
use crate::base::icon::Icon;
use crate::base::resource::{ObjectRef, Target};
use crate::base::text::{Label, Text};
use crate::kube::access::Permission;

/// How an action is offered. This is all that the first download holds of it.
pub trait ActionSpec {
    const LABEL: Label;
    /// Above a list, instead of the label followed by "selected".
    const BATCH_LABEL: Option<Label> = None;
    const ICON: Icon;
    const DANGEROUS: bool = false;
    /// How many rows must be selected, where not any number will do.
    const TARGETS: Option<usize> = None;

    /// Of two opposite actions, an object's page offers the one that would change it.
    fn applies_to(_object: &Value) -> bool {
        true
    }

    /// For the requests that it really sends. The API server enforces them.
    fn rights(object: &ObjectRef) -> Rights;

    /// What a user of a shared console needs besides. No request uses it, so the console enforces it.
    fn shared_console_right(_object: &ObjectRef) -> Option<Permission> {
        None
    }
}

/// An action that the server carries out with one write for each target.
pub trait WriteAction: ActionSpec {
    /// Stored in the audit log, so it never changes.
    const AUDIT_CODE: &'static str;
    const AUDIT_LABEL: Label = Self::LABEL;
    /// The word for one success.
    const DONE: Label;
    const READING: ReadFirst = ReadFirst::Never;

    /// It must not reach a later object of the same name. `current` is null unless it was read.
    fn write(&self, target: &Target, current: &Value, now: Timestamp) -> Result<Write, Error>;

    /// The command that does the same.
    fn kubectl(&self, target: &Target) -> String;

    /// Rewords the cluster's refusal of the write.
    fn explain(error: Error, target: &Target) -> Error {
        refusal::explain_other_uid(error, target)
    }

    /// What the user should know after a success, given the cluster's reply.
    fn notice(_written: &Value) -> Option<Text> {
        None
    }
}

/// An action for which the user chooses nothing.
pub trait OnePress: WriteAction {
    /// What its confirmation says will happen. With `None` it is sent unasked.
    const CONFIRMATION: Option<Label>;
}

/// Whether the target is read before the write is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadFirst {
    Never,
    /// A role may hold `patch` without `get`.
    IfAllowed,
    Always,
}
