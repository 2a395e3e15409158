//! What is wrong with a field.

use crate::base::text::Text;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldFault {
    /// The id of the node at fault.
    pub id: String,
    pub message: Text,
    pub severity: Severity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// Text that cannot be read. It is shown at once.
    Invalid,
    /// Something that may only be unfinished. It is shown once the user has tried to save.
    Incomplete,
    /// The cluster's objection.
    Refused,
    /// The cluster's warning.
    Warning,
}

impl FieldFault {
    pub fn is_invalid(&self) -> bool {
        self.severity == Severity::Invalid
    }
}
