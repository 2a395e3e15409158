//! A condition, apart from its object.

use super::views::Condition;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KeptCondition {
    pub type_: String,
    pub status: String,
    pub reason: String,
    pub message: String,
    /// Seconds since the Unix epoch, or 0 if it does not say.
    pub since: i64,
}

impl KeptCondition {
    pub fn of(condition: Condition) -> Self {
        let [type_, status, reason, message] =
            [condition.type_(), condition.status(), condition.reason(), condition.message()].map(str::to_owned);
        Self { type_, status, reason, message, since: second_of(condition.last_transition_time()) }
    }
}

/// An RFC 3339 time in seconds since the Unix epoch. What is no time is 0.
pub fn second_of(time: &str) -> i64 {
    if time.is_empty() { 0 } else { time.parse().map_or(0, jiff::Timestamp::as_second) }
}
