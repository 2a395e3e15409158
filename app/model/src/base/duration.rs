//! Lengths of time as users type them.

use jiff::{Span, SpanRelativeTo};

use super::text::half_width;

/// Reads `90s`, `1h30m` or `2 hours ago`, without its sign. A day has 24 hours; months and years are refused.
pub fn seconds(typed: &str) -> Option<i64> {
    let span: Span = typed.trim().chars().map(half_width).collect::<String>().parse().ok()?;
    Some(span.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?.as_secs().abs())
}
