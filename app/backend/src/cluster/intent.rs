//! What a request is for, which decides how the gate treats it.

use crate::store::audit::AuditEntry;

pub(crate) enum Intent {
    /// Allowed when read-only, and not recorded. For an exec, the caller vouches that its command only reads.
    Read,
    /// Refused when read-only, and not recorded.
    DryRun,
    /// One more connection of something that was recorded as it began. Refused when read-only.
    Continue,
    /// Refused when read-only. Recorded before it starts and again with its result, refused or not.
    Write(AuditEntry),
}
