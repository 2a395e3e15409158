//! Events, whose old and new reporters fill different fields.

/// The first of these that is filled says when an event last happened.
pub const LAST_SEEN: &[&str] = &["series.lastObservedTime", "lastTimestamp", "eventTime", "metadata.creationTimestamp"];
