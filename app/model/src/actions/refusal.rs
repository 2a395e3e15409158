//! Refusals that any action can meet.

use crate::base::error::{Error, ErrorKind, changed_meanwhile};
use crate::base::resource::{ObjectRef, Target};
use crate::text;

pub fn replaced(target: &Target) -> Error {
    let name = target.object.qualified_name();
    let message = text!(
        "{name} was deleted and made again since you saw it. The new one was left alone.",
        "{name} 在您看到它之后已被删除并重新创建。新的对象未被改动。"
    );
    Error::new(ErrorKind::Conflict, message)
}

/// Rewords the refusal of a patch or a precondition that names another uid than the object has.
pub fn explain_other_uid(error: Error, target: &Target) -> Error {
    let said = error.detail.as_deref().unwrap_or_default();
    if error.causes.iter().any(|cause| cause.field == "metadata.uid") || said.contains("UID in ") {
        return Error { detail: error.detail, ..replaced(target) };
    }
    error
}

/// All that the API server says when a JSON Patch's `test` operation fails.
const FAILED_TEST: &str = "the server rejected our request due to an error in our request";

pub fn explain_failed_test(error: Error, object: &ObjectRef) -> Error {
    if error.detail.as_deref() != Some(FAILED_TEST) {
        return error;
    }
    Error { kind: ErrorKind::Conflict, message: changed_meanwhile(&object.qualified_name()), ..error }
}
