//! What the audit log keeps of an action.

use super::error::{Error, ErrorKind};

#[cfg(feature = "server")]
pub mod changes;

use serde::{Deserialize, Serialize};

pub const DEFAULT_RETENTION_DAYS: u32 = 90;

/// All that is kept of a result. A refusal's own words can quote the values that it objects to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AuditResult {
    Done,
    Forbidden,
    ReadOnly,
    NotFound,
    Conflict,
    Invalid,
    Failed,
    /// No answer came, or none has yet. The change may have been made.
    Unknown,
}

impl AuditResult {
    pub const ALL: [Self; 8] = [
        Self::Done,
        Self::Forbidden,
        Self::ReadOnly,
        Self::NotFound,
        Self::Conflict,
        Self::Invalid,
        Self::Failed,
        Self::Unknown,
    ];

    pub fn of(error: Option<&Error>) -> Self {
        let Some(error) = error else { return Self::Done };
        match error.kind {
            ErrorKind::Forbidden | ErrorKind::SignedOut | ErrorKind::Credentials => Self::Forbidden,
            ErrorKind::ReadOnly => Self::ReadOnly,
            ErrorKind::NotFound | ErrorKind::NotServed => Self::NotFound,
            ErrorKind::Conflict | ErrorKind::AlreadyExists => Self::Conflict,
            ErrorKind::Invalid => Self::Invalid,
            ErrorKind::Unreachable if was_refused(error) => Self::Forbidden,
            ErrorKind::Unreachable => Self::Unknown,
            _ => Self::Failed,
        }
    }

    /// Its name in the database and in URLs.
    pub fn code(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Forbidden => "forbidden",
            Self::ReadOnly => "read-only",
            Self::NotFound => "not-found",
            Self::Conflict => "conflict",
            Self::Invalid => "invalid",
            Self::Failed => "failed",
            Self::Unknown => "unknown",
        }
    }

    pub fn named(code: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|outcome| outcome.code() == code)
    }
}

/// Whether the cluster answered that it did not make the write. After any other 5xx it may have.
fn was_refused(error: &Error) -> bool {
    let said = |words| error.detail.as_ref().is_some_and(|detail| detail.contains(words));
    match error.status {
        // A disruption budget, or a rate limit.
        Some(429) => true,
        Some(500) => said("failed calling webhook") || said("more than one PodDisruptionBudget"),
        _ => false,
    }
}

/// Spells out the characters that could make a record look like another, or that PostgreSQL refuses.
pub fn storable(text: &str, limit: usize) -> String {
    let mut kept = String::new();
    for letter in text.chars().take(limit) {
        if letter.is_control() || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            kept.extend(letter.escape_default());
        } else {
            kept.push(letter);
        }
    }
    kept.extend(text.chars().nth(limit).map(|_| '…'));
    kept
}
